"""Runs learn, reproduce, keep their best, and say what went wrong."""

import threading
from dataclasses import replace

import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdcnn
from mdcnn import progress
from mdcnn.design import Design
from mdcnn.design.relatives import dense_rival
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.network import Layer, Network
from mdcnn.targets.gallery import gallery_target
from mdcnn.training import KINDS, Data, Examples, Run, Shape, equal_shapes, train, trainers
from mdcnn.training.weight_vector import Model

GAUSSIAN = gallery_target("gaussian", 3)
DATA = Data.from_target(GAUSSIAN, 4096)
SMALL = Shape(depth=3)


def rms(network, examples):
    return np.sqrt(np.mean((oracle.evaluate(network, examples.x) - examples.y) ** 2))


def weights(snapshot):
    return Model.of(snapshot.network).weights


def absolute_value(offset=0.0, slope=1.0):
    """|x| = 2 relu(x) - x, with x carried on an offset."""
    bias = np.array([[0.0], [1.0 + offset]])
    layer = Layer(np.ones((2, 1, 1)), np.arange(1), bias, ("term", "data"), bias, "stage", "text")
    readout = slope * np.array([[2.0], [-1.0]])
    constant = slope * (1.0 + offset)
    return Network(np.zeros(1), np.ones(1), (layer,), readout, constant, Domain.cube(1), None, "y")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_learns_and_reports_its_true_errors(kind):
    (shape,) = (s for s in equal_shapes(Shape(), 3) if s.kind == kind)
    snapshot = train(Run(shape, DATA), steps=20)
    assert (snapshot.steps, snapshot.ended, len(snapshot.history)) == (20, "steps", 21)
    assert snapshot.network.outline == shape.outline(3)
    assert snapshot.best.test == pytest.approx(rms(snapshot.network, DATA.test))
    assert snapshot.best.validation == min(record.validation for record in snapshot.history)
    assert snapshot.best.test < 0.08 * DATA.spread


@pytest.mark.parametrize(
    ("line", "grid"),
    [("6x3 5x3/2 mean", (16,)), ("5x3/2 6x2 mean", (4, 4)), ("3x4/2 8xall flat", (4, 4))],
)
def test_a_design_learns_on_a_grid_and_keeps_its_sharing_when_trained_further(line, grid):
    data = replace(Data.from_target(gallery_target("gaussian", 16), 2048), grid=grid)
    design = Design.parse(line)
    first = train(Run(design, data), steps=3)
    further = train(Run(first.network, data), steps=8)
    assert further.method == "Gauss-Newton"
    assert further.best.test < min(first.best.test, 0.6 * data.spread)
    assert further.network.outline == data.blueprint(design).outline
    assert further.network.grid == grid


def test_from_few_samples_a_convolution_beats_dense_unshared_and_linear_networks():
    data, design = Data.from_target(gallery_target("rosenbrock", 32), 500), Design.parse("6x3 mean")
    rivals = [replace(design, lacking=each) for each in ("sharing", "relu")]
    rivals.append(dense_rival(data.blueprint(design)))
    ours, *theirs = (train(Run(each, data), steps=12).best.test for each in (design, *rivals))
    assert 2 * ours < min(theirs)


@pytest.mark.slow
def test_a_mean_over_thousands_of_positions_is_learnt(rng):
    x = rng.normal(size=(400, 4096))
    rows = Examples(x, np.abs(np.diff(x)).mean(axis=1))
    parts = (rows.take(part) for part in np.split(np.arange(400), [320, 360]))
    data = Data(Domain(x.min(0), x.max(0)), *parts, grid=(4096,))
    assert train(Run(Design.parse("4x3 mean"), data), steps=12).best.test < 0.4 * data.spread


def test_a_deep_narrow_network_learns_where_plain_adam_does_not():
    ours, plain = (train(Run(Shape(depth=24), DATA, 0, m), steps=10) for m in ("auto", "plain"))
    assert ours.best.test < 0.05 * DATA.spread < 0.9 * DATA.spread < plain.best.test
    assert "constant" in plain.notes[-1]


def test_plain_adam_does_train_a_shallow_network():
    assert train(Run(SMALL, DATA, 0, "plain"), steps=10).best.test < 0.3 * DATA.spread


def test_a_network_too_large_for_gauss_newton_still_trains():
    snapshot = train(Run(Shape("fnn", 16, 64), DATA), steps=8)
    assert snapshot.method != "Gauss-Newton"
    assert snapshot.best.test < 0.5 * DATA.spread


def test_a_seed_and_steps_reproduce_a_timed_run_beside_other_threads():
    timed = train(Run(SMALL, DATA, seed=5), seconds=0.05)
    assert timed.ended == "time"
    found = {}

    def repeat(name, seed):
        found[name] = weights(train(Run(SMALL, DATA, seed), steps=timed.steps))

    threads = [threading.Thread(target=repeat, args=pair) for pair in enumerate([5, 5, 6])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_array_equal(found[0], weights(timed))
    assert_array_equal(found[1], weights(timed))
    assert not np.array_equal(found[2], weights(timed))


def test_nothing_is_chosen_on_test_examples():
    other = replace(DATA, test=Examples(DATA.test.x[:9], np.full(9, 1e3)))
    assert_array_equal(*(weights(train(Run(SMALL, data), steps=8)) for data in (DATA, other)))


def test_fine_tuning_improves_on_large_offsets_and_drops_the_proofs_names():
    data = Data.from_target(gallery_target("abs", 1), 1024)
    start = absolute_value(offset=1e6, slope=1.1)
    tuned = train(Run(start, data), steps=15).network
    assert rms(tuned, data.test) < rms(start, data.test) / 20
    (layer,) = tuned.layers
    assert (layer.names, layer.offsets, layer.stage, layer.caption) == (None,) * 4
    assert (tuned.domain, tuned.outcome) == (start.domain, "y")


@pytest.mark.parametrize("method", ["auto", "plain"])
@pytest.mark.parametrize("noise", [0.0, 0.3])
def test_fine_tuning_keeps_an_exact_start(noise, method):
    data = Data.from_target(gallery_target("abs", 1), 200, noise)
    snapshot = train(Run(absolute_value(), data, 0, method), steps=20)
    assert rms(snapshot.network, data.test) < 1e-12


def test_a_small_noisy_table_stops_by_itself_and_refits(rng):
    x = np.column_stack([rng.uniform(0, 1e4, 300), rng.normal(size=300), np.full(300, 7.0)])
    truth = 1e6 + 50 * (np.sin(x[:, 0] / 2e3) + x[:, 1])
    rows = Examples(x, truth + rng.normal(0, 20, 300))
    parts = (rows.take(part) for part in np.split(np.arange(300), [200, 250]))
    run = Run(Shape(), Data(Domain(x.min(0), x.max(0)), *parts, outcome="price"))
    snapshot = train(run, steps=2000)
    assert snapshot.ended == "converged"
    assert run.step() is snapshot
    assert rms(snapshot.network, Examples(x, truth)) < 15  # below the noise
    refitted = run.refit()
    assert rms(refitted, rows) < rms(snapshot.network, rows)
    assert refitted.outcome == "price"


def test_constant_outcomes_and_single_rows_give_finite_errors():
    row = Examples(np.ones((1, 2)), np.array([4.0]))
    snapshot = train(Run(SMALL, Data(Domain(np.ones(2), np.ones(2)), row, row, row)), steps=30)
    assert np.isfinite(snapshot.history).all()
    assert snapshot.network(row.x) == pytest.approx(4.0, abs=1e-3)


def test_divergence_is_named_and_leaves_no_nan(monkeypatch):
    run = Run(SMALL, DATA)
    sound = run.step()
    monkeypatch.setattr(trainers, "_RATE", 1e200)
    snapshot = run.step()
    assert snapshot.ended == "diverged"
    assert "diverged" in snapshot.notes[0]
    assert snapshot.history == sound.history
    assert snapshot.network is sound.network


def test_dead_channels_are_counted():
    network, data = absolute_value(), Data.from_target(gallery_target("abs", 1), 64)
    assert Run(network, data).snapshot.notes == ()
    layer = replace(network.layers[0], bias=np.array([[-2.0], [1.0]]))
    (note,) = Run(replace(network, layers=(layer,)), data).snapshot.notes
    assert note.startswith("1 of 2 channels is dead")


def test_ctrl_c_returns_the_best_so_far():
    fractions = []

    def listener(fraction, text):
        fractions.append(fraction)
        if len(fractions) == 4:
            raise KeyboardInterrupt

    with progress.listen(listener):
        snapshot = train(Run(SMALL, DATA), steps=10)
    assert fractions == [0.0, 0.1, 0.2, 0.3]
    assert (snapshot.steps, snapshot.ended) == (3, "stopped")
    assert rms(snapshot.network, DATA.test) < snapshot.history[0].test


def test_noise_is_a_share_of_the_spread_and_spares_the_test_examples():
    data = Data.from_target(GAUSSIAN, 8000, noise=0.2)
    shares = [np.std(y - GAUSSIAN(x)) for x, y in (data.training, data.validation, data.test)]
    assert_allclose(shares / data.test.y.std(), [0.2, 0.2, 0.0], atol=0.01)
    assert_array_equal(data.test.x, DATA.test.x)
    assert data.training.x.shape == (8000, 3)
    assert (np.abs(data.training.x) == 1).all(axis=1).any()  # a corner


@pytest.mark.parametrize("dim", [1, 3, 8, 32])
@pytest.mark.parametrize(
    "shape", [Shape(), Shape(depth=24), Shape("dcnn", 20), Shape("fnn", 8, 12)]
)
def test_a_race_has_about_equal_parameters(shape, dim):
    shapes, data = equal_shapes(shape, dim), Data.from_target(gallery_target("gaussian", dim), 8)
    assert [other.kind for other in shapes] == list(KINDS)
    assert shape in shapes
    stored = [Run(other, data).snapshot.network.parameters.stored for other in shapes]
    assert_allclose(stored, shape.outline(dim).stored, rtol=0.2)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Shape("rnn"), "cannot be trained"),
        (lambda: Shape(depth=10**9), "depth"),
        (lambda: Run(Shape("dcnn", 10_000), DATA), "to train"),
        (lambda: Run(Shape(depth=10_000, channels=64), DATA), "to train"),
        (lambda: Run(absolute_value(), DATA), "takes 1 inputs"),
        (lambda: Run(SMALL, DATA, method="sgd"), "no method"),
        (lambda: Run(SMALL, DATA, seed=-1), "seed"),
        (lambda: train(Run(SMALL, DATA), seconds=float("nan")), "seconds"),
        (lambda: train(Run(SMALL, DATA), steps=0), "steps"),
        (lambda: Data.from_target(GAUSSIAN, 10**9), "samples"),
        (lambda: Data.from_target(GAUSSIAN, noise=-1), "noise"),
        (lambda: replace(DATA, test=Examples(np.ones((0, 3)), np.ones(0))), "shapes"),
        (lambda: replace(DATA, test=Examples(np.ones((1, 3)), np.full(1, np.nan))), "missing"),
    ],
)
def test_bad_input_is_refused(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_a_short_table_is_not_flattened_to_a_constant():
    x, fine = np.linspace(-3, 3.5, 19), np.linspace(-3, 3.5, 200)
    result = mdcnn.train(table=pd.DataFrame({"x": x, "y": np.exp(-(x**2))}), seed=1, steps=80)
    assert np.abs(result.network(fine[:, None]) - np.exp(-(fine**2))).max() < 0.15


@pytest.mark.parametrize("seed", range(4))
def test_a_narrow_peak_does_not_switch_a_deep_strided_design_off(seed):
    data = Data.from_target(gallery_target("corner-peak", 6))
    snapshot = train(Run(Design.parse("6x3*5 6x3/2 6x3*6 flat"), data, seed), steps=10)
    assert snapshot.best.test < 0.25 * data.spread
