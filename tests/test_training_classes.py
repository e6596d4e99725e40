"""Training with torch's kernels: classifiers, every kind of design, and given networks."""

import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import oracle
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from mdcnn.design import Blueprint, Design
from mdcnn.design.relatives import dense_rival, linear_rival
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.training import Data, Examples, Run, Shape, health, train, usual_steps
from mdcnn.training.stack import Stack
from mdcnn.training.updates import AdamRule

SMALL = Design.parse("8x3 8x3/2 mean")


def table(x, y, grid=None, classes=None):
    """Of every five rows, three train, one validates and one tests."""
    kind = np.maximum(np.random.default_rng(0).permutation(len(y)) % 5 - 2, 0)
    parts = (Examples(x[kind == each], y[kind == each]) for each in range(3))
    names = tuple(f"{n:03}" for n in range(classes or y.max() + 1)) if y.dtype == int else None
    return Data(Domain(x.min(0), x.max(0)), *parts, outcome="kind", grid=grid, classes=names)


def patterns(count, grid):
    """One of three patterns at any place, in noise. Only the order of their cells differs."""
    rng, size = np.random.default_rng(1), np.prod(grid)
    x, y = rng.normal(0, 0.1, (count, size)), rng.integers(3, size=count)
    places = rng.integers(size - 2, size=(count, 1)) + np.arange(3)
    x[np.arange(count)[:, None], places] += np.array([[1, 2, -1], [2, 1, -1], [1, -1, 2]])[y]
    return table(50 + 9 * x, y, grid)


SIGNALS = patterns(500, (64,))


def wrong(scores, examples):
    return np.mean(scores.argmax(axis=1) != examples.y)


@pytest.fixture(scope="module")
def trained():
    return train(Run(SMALL, SIGNALS), steps=8)


@pytest.mark.parametrize("seed", range(12))
def test_a_stack_gives_what_torchs_layers_and_toeplitz_matrices_give(seed):
    rng = np.random.default_rng(seed)
    (designed, model), free = oracle.random_design(rng), oracle.random_network(rng)
    x, z = rng.normal(size=(5, designed.dim)), rng.normal(size=(5, free.dim))
    free_outputs = oracle.evaluate(free, z * free.input_scale + free.input_shift)
    for network, inputs, expected in (designed, x, model(torch.tensor(x))), (free, z, free_outputs):
        stack, weights = Stack.of_network(network)
        for dtype, tolerance in (torch.float64, 1e-9), (torch.float32, 1e-3):
            parts = stack.parts(torch.tensor(weights, dtype=dtype))
            found = stack.run(parts, torch.tensor(inputs, dtype=dtype))
            assert_allclose(found.ravel(), expected.ravel(), atol=tolerance)


@pytest.mark.parametrize("lacking", ["", "sharing", "relu"])
def test_folding_keeps_what_normalising_gives(lacking, rng):
    design = replace(Design.parse("3x3/2 2x2:paper 4xall flat"), lacking=lacking)
    blueprint = Blueprint(design, (5, 6), 3)
    stack = Stack.of_design(blueprint)
    assert stack.size == blueprint.stored
    weights, z = torch.tensor(rng.normal(size=stack.size)), torch.tensor(rng.normal(size=(9, 30)))
    normalised = stack.run(stack.parts(weights), z, normalise=True)
    stack.fold(weights, z)
    assert_allclose(stack.run(stack.parts(weights), z), normalised, atol=1e-9)


@pytest.mark.parametrize("method", ["auto", "plain"])
@pytest.mark.parametrize("grid", [(24,), (4, 6)])
@pytest.mark.parametrize(
    "line", ["4x4/2 3x3 mean", "3x3:paper*2 2x2:wide flat", "4x3/3 5xall flat"]
)
def test_the_network_is_the_design_with_the_weights_that_were_measured(line, grid, method):
    data, design = patterns(100, grid), Design.parse(line)
    run = Run(design, data, method=method)
    snapshot = train(run, steps=2)
    network, (x, _) = snapshot.network, data.test
    assert network.outline == data.blueprint(design).outline
    assert (network.grid, network.classes, network.outcome) == (grid, data.classes, "kind")
    assert np.ptp(network.input_shift) == np.ptp(network.input_scale) == 0
    assert_allclose(network(x), run.outputs(x), atol=1e-4)
    assert snapshot.best.test == wrong(run.outputs(x), data.test)
    assert run.refit() is network


def test_a_convolution_finds_shifted_patterns_where_its_rivals_do_not(trained):
    blueprint = SIGNALS.blueprint(SMALL)
    assert wrong(trained.network(SIGNALS.test.x), SIGNALS.test) < 0.03
    for rival in dense_rival(blueprint), replace(SMALL, lacking="locality"):
        assert train(Run(rival, SIGNALS), steps=8).best.test > 0.2


@pytest.mark.parametrize("lacking", ["sharing", "locality", "relu"])
@pytest.mark.parametrize("method", ["auto", "plain"])
@pytest.mark.parametrize("has_classes", [True, False])
def test_an_ablation_has_outputs_but_no_network(lacking, method, has_classes, rng):
    x = rng.normal(size=(200, 6))
    data = table(x, (x[:, 0] > 0).astype(int) if has_classes else x[:, 0] + abs(x[:, 0]) / 2)
    run = Run(replace(Design.parse("4x3 flat"), lacking=lacking), data, method=method)
    snapshot, (x, y) = train(run, steps=8), data.test
    found = run.outputs(x)
    error = wrong(found, data.test) if has_classes else np.sqrt(np.mean((found - y) ** 2))
    assert snapshot.best.test == pytest.approx(error)
    assert error < 0.8 * snapshot.history[0].test
    is_linear = np.allclose(found + run.outputs(-x), 2 * run.outputs(0 * x), atol=1e-4)
    assert is_linear == (lacking == "relu")
    with pytest.raises(InputError, match=lacking):
        snapshot.network  # noqa: B018


def test_rivals_nearly_match_the_best_rule_on_a_hundred_unequal_classes_in_any_units(rng):
    centres, shares = 1.5 * rng.normal(size=(100, 12)), 1 / np.arange(1, 101)
    y = rng.choice(100, 3000, p=shares / shares.sum())
    units = 10.0 ** np.arange(-6, 6)
    data = table((centres[y] + rng.normal(size=(3000, 12)) + 1e4) * units, y, classes=100)
    gaps = data.test.x[:, None] / units - 1e4 - centres
    least = wrong(np.log(shares) - np.sum(gaps**2, axis=2) / 2, data.test)  # Bayes's rule
    blueprint = data.blueprint(Design.parse("32xall*2 flat"))
    for rival in linear_rival(blueprint), dense_rival(blueprint):
        assert train(Run(rival, data), steps=8).best.test < least + 0.1


def test_ten_rows_are_learnt_and_the_run_ends_by_itself():
    y = np.arange(10) % 2
    data = table(np.column_stack([y + np.arange(10) / 50, np.full(10, 0.1)]), y)
    snapshot = train(Run(Shape(depth=2), data), steps=1000)
    assert snapshot.ended == "converged"
    assert wrong(snapshot.network(data.all_rows.x), data.all_rows) == 0


def test_fine_tuning_keeps_the_sharing_and_learns_new_labels(trained):
    swapped = (Examples(x, 2 - y) for x, y in (SIGNALS.training, SIGNALS.validation, SIGNALS.test))
    data = Data(SIGNALS.domain, *swapped, grid=SIGNALS.grid, classes=SIGNALS.classes)
    snapshot = train(Run(trained.network, data), steps=12)
    assert snapshot.network.outline == trained.network.outline
    assert snapshot.history[0].test > 0.5 > 0.1 > snapshot.best.test


def test_fine_tuning_on_noise_keeps_the_given_network(trained, rng):
    noise = Examples(SIGNALS.training.x, rng.permutation(SIGNALS.training.y))
    snapshot = train(Run(trained.network, replace(SIGNALS, training=noise)), steps=4)
    assert health.NOT_IMPROVED in snapshot.notes
    assert_allclose(snapshot.network(noise.x), trained.network(noise.x), atol=1e-12)


def test_a_seed_and_steps_reproduce_a_timed_run_in_threads_whatever_their_torch_modes():
    state, x, found = torch.get_rng_state(), SIGNALS.test.x, {}
    timed = train(Run(SMALL, SIGNALS, 5), seconds=0.05)

    def repeat(mode, seed):
        with mode():
            found[mode] = train(Run(SMALL, SIGNALS, seed), steps=timed.steps).network(x)

    tasks = (torch.no_grad, 5), (torch.inference_mode, 5), (torch.enable_grad, 6)
    threads = [threading.Thread(target=repeat, args=task) for task in tasks]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_array_equal(found[torch.no_grad], timed.network(x))
    assert_array_equal(found[torch.inference_mode], timed.network(x))
    assert not np.array_equal(found[torch.enable_grad], timed.network(x))
    assert torch.equal(state, torch.get_rng_state())


def test_nothing_is_chosen_on_test_examples(trained):
    x, y = SIGNALS.test
    other = replace(SIGNALS, test=Examples(1e3 * x[:9], 0 * y[:9]))
    assert_array_equal(train(Run(SMALL, other), steps=8).network(x), trained.network(x))


def test_dead_channels_and_divergence_are_named(trained, monkeypatch):
    first, last = trained.network.layers
    dead = replace(last, bias=last.bias - 1e6 * (np.arange(8) < 2)[:, None])
    run = Run(replace(trained.network, layers=(first, dead)), SIGNALS)
    assert run.snapshot.notes[0].startswith("2 of 16 channels are dead")
    monkeypatch.setattr(AdamRule, "update", lambda self, weights, *_: 1e30 * weights)
    snapshot = run.step()
    assert (snapshot.ended, snapshot.notes[0]) == ("diverged", health.DIVERGED)
    assert np.isfinite(snapshot.network(SIGNALS.test.x)).all()


def test_pictures_in_float32_are_never_copied_whole_and_end_on_an_exact_error(rng):
    x = rng.random((30_000, 784), np.float32)
    rows = Examples(x, (x[:, :300].mean(axis=1) > 0.5).astype(int))
    few = Examples(x[:200], rows.y[:200])
    tracemalloc.start()
    data = Data(Domain.cube(784), rows, few, few, grid=(28, 28), classes=("a", "b"))
    run = Run(Design.parse("16x5/2 16x3/2 flat"), data)
    snapshot = train(run, steps=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    assert snapshot.best.test == wrong(run.outputs(few.x), few)


def test_larger_networks_get_fewer_usual_steps():
    small, large = (Blueprint(Design.parse(f"{n}x3*4 mean"), (28, 28), 10) for n in (4, 32))
    assert 1 <= usual_steps(large, 4000) < usual_steps(small, 4000) < 100


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"classes": None}, "need a number"),
        ({"classes": tuple("abcd")}, "need scores for 4 classes"),
        ({"classes": tuple("abc")}, "classes are not those"),
        ({"classes": tuple("ab")}, "has no class"),
    ],
)
def test_examples_that_do_not_match_are_refused(change, cause, trained):
    with pytest.raises(InputError, match=cause):
        Run(trained.network, replace(SIGNALS, **change))
