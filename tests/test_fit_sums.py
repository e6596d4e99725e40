"""The fit that finds Theorem 9's sum, judged on points that it has not seen."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mdcnn import limits, progress
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.fitting.sums import LADDER, SumFitter
from mdcnn.fitting.sums.loss import TAIL, Loss, from_rows, to_rows, weight_decay
from mdcnn.fitting.sums.sample import Sample
from mdcnn.fitting.sums.selection import choose, weigh
from mdcnn.targets.gallery import gallery_target
from mdcnn.targets.target import Target

GAUSSIAN = gallery_target("gaussian", 2)


def on_cube(dim, function):
    return Target("", "", Domain.cube(dim), function)


def errors(fit, target):
    """RMS over even points, and the maximum with the extremes too, over the target's spread."""
    rng = np.random.default_rng(99)
    x = np.vstack([target.domain.uniform(4000, rng), target.domain.extremes(1000, rng)])
    error = (fit(x) - target(x)) / target(x[:4000]).std()
    return np.sqrt(np.mean(error[:4000] ** 2)), np.abs(error).max()


def assert_same(fit, other):
    for part in ("constant", "linear", "directions", "thresholds", "weights"):
        assert_array_equal(getattr(fit, part), getattr(other, part))


@pytest.fixture(scope="module")
def gaussian():
    return SumFitter(GAUSSIAN, 0)


def test_the_ladder_is_roughly_geometric_up_to_the_limit():
    assert (LADDER[0], LADDER[-1]) == (1, limits.TERMS.most)
    assert 48 in LADDER
    assert all(low < high <= 2 * low for low, high in pairwise(LADDER))


@pytest.mark.slow
def test_errors_fall_along_the_ladder_at_the_theorem_s_rate_or_faster(gaussian):
    counts = [count for count in LADDER if 4 <= count <= 128]
    fits = [gaussian.fit(count) for count in counts]
    rms, worst = np.array([errors(fit, GAUSSIAN) for fit in fits]).T
    assert [fit.terms for fit in fits] == counts
    assert np.all(np.diff(rms) < 0)
    assert np.all(worst[2:] < worst[:-2])
    assert np.polyfit(np.log(counts), np.log(worst), 1)[0] < -1 / 2 - 1 / 2
    assert np.all(worst < 8 * rms)  # corners, faces and the centre are fitted too


def test_a_count_between_rungs_lies_between_them(gaussian):
    fits = [gaussian.fit(count) for count in (20, 23, 27)]
    below, between, above = (errors(fit, GAUSSIAN)[0] for fit in fits)
    assert fits[1].terms == 23
    assert below > between > above


@pytest.mark.parametrize(("name", "peer"), [("ishigami", 0.099), ("friedman", 0.017)])
@pytest.mark.slow
def test_48_terms_are_far_better_than_a_trained_network_of_48_units(name, peer):
    """`peer` is MLPRegressor's error in benchmarks/fitting.py.

    Round-off can send any one seed to a poorer minimum, so the typical seed is judged.
    """
    target = gallery_target(name)
    found = [errors(SumFitter(target, seed).fit(48), target)[0] for seed in range(9)]
    assert np.median(found) < 0.6 * peer
    assert max(found) < peer


def test_a_parabola_gets_the_best_broken_line():
    """On pieces of length h, the best lines miss x^2 by h^2 / sqrt(180) in RMS."""
    target = on_cube(1, lambda x: x[:, 0] ** 2)
    best = (2 / 16) ** 2 / np.sqrt(180) / np.sqrt(4 / 45)
    assert errors(SumFitter(target, 0).fit(15), target)[0] == pytest.approx(best, rel=0.1)


def test_a_fast_wave_is_followed_although_it_needs_large_weights():
    target = on_cube(1, lambda x: np.sin(30 * x[:, 0]))
    assert errors(SumFitter(target, 0).fit(48), target)[0] < 0.06


def test_a_sum_does_not_depend_on_what_was_asked_before(gaussian):
    for count in (27, 9, 12):
        gaussian.fit(count)
    assert_same(gaussian.fit(13), SumFitter(GAUSSIAN, 0).fit(13))
    assert not np.array_equal(gaussian.fit(13).weights, SumFitter(GAUSSIAN, 1).fit(13).weights)


def test_threads_that_share_a_fitter_get_the_same_sums(gaussian):
    counts = (11, 7, 11, 10)
    with ThreadPoolExecutor(4) as pool:
        fits = list(pool.map(SumFitter(GAUSSIAN, 0).fit, counts))
    for count, fit in zip(counts, fits, strict=True):
        assert_same(fit, gaussian.fit(count))


def test_progress_rises_and_a_cancelled_fit_resumes_unharmed(gaussian):
    fitter, seen = SumFitter(GAUSSIAN, 0), []

    def cancel_late(fraction, text):
        assert text == "Fitting 11 terms"
        seen.append(fraction)
        if fraction > 0.8:
            raise KeyboardInterrupt

    with progress.listen(cancel_late), pytest.raises(KeyboardInterrupt):
        fitter.fit(11)
    assert np.all(np.diff(seen) >= 0)
    assert np.diff(seen).max() < 0.1
    assert_same(fitter.fit(11), gaussian.fit(11))


def test_a_sweep_reuses_its_rungs_and_holds_little_else():
    calls = []
    fitter = SumFitter(on_cube(2, lambda x: calls.append(len(x)) or GAUSSIAN(x)), 0)
    assert (fitter.nbytes, calls) == (0, [])
    fitter.fit(8)
    calls.clear()
    for count in (1, 2, 3, 4, 6, 8):
        fitter.fit(count)
    assert not calls
    assert 0 < fitter.nbytes < 20_000


@pytest.mark.parametrize(
    ("function", "terms"),
    [
        (lambda x: np.zeros(len(x)), 1),
        (lambda x: np.full(len(x), -7.3), 1),
        (lambda x: 2 + x @ [1.0, -2.0, 0.5], 1),
        (lambda x: np.abs(x[:, 0] - 0.3) + 2 * np.abs(x[:, 1] + x[:, 2]), 2),
        (lambda x: np.abs(x).sum(axis=1), 3),
    ],
    ids=["zero", "constant", "linear", "two kinks", "three kinks"],
)
def test_a_target_that_is_a_short_sum_is_found_exactly(function, terms, rng):
    target = on_cube(3, function)
    fit, x = SumFitter(target, 0).fit(20), target.domain.extremes(500, rng)
    assert fit.terms == terms
    assert_allclose(fit(x), target(x), rtol=0, atol=1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(1e-100, 0), (1e100, 0), (1, 1e9)])
def test_the_target_s_units_do_not_matter(scale, shift, gaussian):
    target = on_cube(2, lambda x: scale * GAUSSIAN(x) + shift)
    plain = errors(gaussian.fit(15), GAUSSIAN)[0]
    assert errors(SumFitter(target, 0).fit(15), target)[0] == pytest.approx(plain, rel=0.3)


@pytest.mark.parametrize(
    "domain", [Domain(np.array([0.1, -3e5, 0]), np.array([0.7, 1e5, 1e-3])), Domain.unit_ball(3)]
)
def test_the_target_is_evaluated_only_inside_its_domain(domain):
    seen = []

    def function(x):
        seen.append(x)
        return np.sin(domain.to_unit(x) @ [2.0, 1.0, 0.0])

    target = Target("", "", domain, function)
    fit = SumFitter(target, 0).fit(11)
    x = np.vstack(seen)
    assert np.all((x >= domain.low) & (x <= domain.high))
    assert not domain.ball or np.linalg.norm(x, axis=1).max() < 1 + 1e-11
    assert errors(fit, target)[0] < 0.02


@pytest.mark.filterwarnings("error")
def test_a_needle_that_few_points_touch_gives_a_finite_sum(rng):
    target = on_cube(
        5, lambda x: np.exp(-3000 * np.sum((x - [0.3, -0.6, 0.1, 0.5, 0]) ** 2, axis=1))
    )
    assert np.abs(SumFitter(target, 0).fit(8)(target.domain.uniform(1000, rng))).max() < 1


def test_a_point_where_the_target_is_undefined_is_passed_over():
    fit = SumFitter(on_cube(1, lambda x: np.sin(4 * x[:, 0]) / (4 * x[:, 0])), 0).fit(15)
    assert errors(fit, on_cube(1, lambda x: np.sinc(4 * x[:, 0] / np.pi)))[1] < 0.03


def test_three_directions_hidden_among_128_inputs_are_found(rng):
    hidden = np.linalg.qr(rng.standard_normal((128, 3)))[0]

    def function(x):
        u, v, w = (x @ hidden).T
        return np.sin(2 * u) + v * w

    target = on_cube(128, function)
    fit = SumFitter(target, 0).fit(48)
    rms, worst = errors(fit, target)
    assert rms < 0.025
    assert worst < 1
    assert_allclose(np.linalg.norm(fit.directions @ hidden, axis=1), 1, atol=1e-6)


def test_many_inputs_that_all_matter_are_fitted():
    """A bend on each axis leaves a quarter of the spread of |x|^2."""
    target = on_cube(26, lambda x: np.sum(x**2, axis=1))
    assert errors(SumFitter(target, 0).fit(36), target)[0] < 0.4


def test_a_jump_that_gradients_miss_is_fitted_with_modest_weights():
    target = on_cube(3, lambda x: x[:, 0] ** 2 + (x[:, 1] > 0.2))
    fit = SumFitter(target, 0).fit(20)
    assert errors(fit, target)[0] < 0.15
    assert np.abs(fit.weights).max() < 1e4


def test_every_term_is_alive_and_brings_the_partial_sum_closer(gaussian, rng):
    fit, x = gaussian.fit(27), GAUSSIAN.domain.uniform(4000, rng)
    partial = (replace(fit, weights=fit.weights * (np.arange(27) < k)) for k in range(28))
    left = np.array([np.sqrt(np.mean((each(x) - GAUSSIAN(x)) ** 2)) for each in partial])
    assert np.all(np.diff(left) < 0.02 * left[0])
    assert left[13] < left[0] / 3
    assert np.all(np.abs(fit.thresholds) < fit.domain.bound(fit.directions))


@pytest.mark.parametrize("terms", [0, 1001, 2.5])
def test_a_count_outside_the_limits_is_refused(terms, gaussian):
    with pytest.raises(InputError, match="1 to 1,000"):
        gaussian.fit(terms)


@pytest.fixture
def points(rng):
    return np.column_stack([rng.uniform(-1, 1, (256, 3)), np.ones(256)])


@pytest.mark.parametrize("blur", [0.0, 0.3])
def test_the_gradient_is_the_loss_s_derivative(blur, points, rng):
    sample = Sample(points, rng.standard_normal(256), 0.0)
    loss = Loss(sample, np.array([1.0, -1.0, 1.0]), blur, error=1e-5)  # in double precision
    rows, move = rng.standard_normal((2, 16))
    difference = (loss(rows + 1e-7 * move)[0] - loss(rows - 1e-7 * move)[0]) / 2e-7
    assert np.vdot(loss(rows)[1], move) == pytest.approx(difference, rel=1e-6)


@pytest.mark.parametrize("blur", [0.0, 0.3])
def test_the_compiled_loss_is_that_of_the_same_bends(blur, points, rng):
    rows, signs, values = rng.standard_normal((4, 4)), np.array([1.0, -1.0, 1.0]), points[:, 0] ** 2
    bends = replace(from_rows(rows, signs), blur=blur)
    squares = (bends(points.T) - values) ** 2
    penalty = weight_decay(1e-5) * bends.weights @ bends.weights
    wanted = (np.mean(squares + TAIL * squares**2 / 1e-10) + penalty) / 2
    loss = Loss(Sample(points, values, 0.0), signs, blur, 1e-5)
    assert loss(rows.ravel())[0] == pytest.approx(wanted)
    assert_allclose(to_rows(bends), rows)


def test_the_loss_is_the_same_when_it_pauses_for_the_listener(points, rng, monkeypatch):
    model = Sample(points, rng.standard_normal(256), 0.0), np.array([1.0, -1.0, 1.0]), 0.3, 1e-5
    rows, pulses = rng.standard_normal(16), []
    whole = Loss(*model)(rows)
    monkeypatch.setattr("mdcnn.fitting.sums.loss.WORK_BETWEEN_PULSES", 2000)
    with progress.listen(lambda *report: pulses.append(report)):
        in_parts = Loss(*model)(rows)
    assert len(pulses) == 1
    assert_allclose(np.append(*in_parts), np.append(*whole))


def test_choosing_and_dropping_agree_with_trying_every_plane(points, rng):
    planes, values = rng.standard_normal((9, 4)) * [1, 1, 1, 0.3], rng.standard_normal(256)
    sample = Sample(points, values, 0.0)

    def left(indices):
        columns = np.column_stack([points, np.abs(points @ planes[indices].T)])
        return np.linalg.lstsq(columns, values)[1][0]

    held = [0, 1]
    for _ in range(3):
        held.append(min(set(range(9)) - set(held), key=lambda new: left([*held, new])))
    assert_array_equal(choose(planes[:2], planes[2:], sample, 3, 0.0), planes[held[2:]])
    least = min(left([j for j in range(9) if j != out]) for out in range(9))
    assert np.sum((weigh(planes, sample, 8, 0.0)(points.T) - values) ** 2) == pytest.approx(least)
