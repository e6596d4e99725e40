"""Budgets, accuracies and bounds hold as stated, on the networks as built."""

import re

import numpy as np
import pytest
from oracle import OF_SUMS

import mdcnn
from mdcnn import InputError
from mdcnn.architectures import COMPACT
from mdcnn.experiment import search
from mdcnn.experiment.construct import interpolant
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.spec import TargetSpec
from mdcnn.fitting import even
from tests import oracle

PROFILES = ["|t-0.3|", "sin(50t)", "sqrt|t-0.3137|", "|t|^0.1", "sin(3t)+sign(t-0.5002)"]


def problem(**settings):
    return FunctionProblem.of(TargetSpec(**settings))


@pytest.mark.parametrize(
    ("settings", "fit", "most"),
    [
        *(({"profile": profile}, fit, 70) for profile in PROFILES for fit in ("even", "best")),
        ({"target": "weierstrass"}, "best", 70),
        ({"formula": "x1x2x3x4x5x6x7x8"}, "best", 16),
        ({"target": "gaussian", "dim": 5}, "best", 16),
    ],
)
@pytest.mark.slow(keep=2)
def test_choices_agree_with_measuring_every_size(settings, fit, most):
    case = problem(**settings)
    sizes = case.sizes(case.method(fit, 0))
    errors = {terms: max(sizes.error(terms), sizes.noise) for terms in sizes.up_to(most)}
    for budget, error in errors.items():
        least = min(errors[terms] for terms in sizes.up_to(budget))
        assert errors[search.best(sizes, budget)] == pytest.approx(least, rel=1e-8)
        first = next(terms for terms in errors if errors[terms] <= 1.001 * error)
        assert search.smallest(sizes, 1.001 * error, most) == (first, None)


@pytest.mark.parametrize(
    "settings",
    [
        {"formula": "x1x2x3x4x5x6x7x8"},
        {"profile": "|t-0.3|"},
        {"profile": "sin(50t)", "architecture": COMPACT},
        {"profile": "1e9+sin(3t)", "architecture": "fnn"},
    ],
)
@pytest.mark.slow(keep=2)
def test_a_larger_budget_never_gives_a_worse_network(settings):
    budgets = [5, 7, 9, 12, 16] + [23, 24, 31, 400, 2000] * ("profile" in settings)
    errors = [mdcnn.build(**settings, terms=terms).errors.max for terms in budgets[::-1]]
    assert errors == sorted(errors)


def test_a_constant_is_taken_where_terms_do_only_harm():
    assert mdcnn.build(formula="x1x2x3x4x5x6x7x8", terms=16).errors.max == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"formula": "x+y+exp(-1000((x-0.3)^2+(y-0.6)^2))"}, 0.4),
        ({"profile": "t+exp(-1e10(t-0.3137)^2)", "fit": "best"}, 0.001),
        ({"target": "cosines", "dim": 32}, 1.0),
    ],
)
@pytest.mark.slow(keep=1)
def test_narrow_peaks_and_far_corners_are_fitted(settings, error):
    """Round-off can send any one seed to a poorer minimum."""
    assert any(mdcnn.build(**settings, terms=48, seed=seed).errors.max < error for seed in range(3))


def test_notes_say_only_what_is_true_of_more_terms():
    wave, kink = (
        mdcnn.build(profile=profile, architecture=COMPACT, depth=10)
        for profile in ("sin(50t)", "|t-0.3|")
    )
    assert wave.fit.terms == 1 and wave.notes == (
        "A larger network did no better: of the sizes tried, up to 24 terms (bends), "
        "this one with 1 has the least error.",
    )
    assert "More terms would not" in kink.notes[0] and kink.errors.max < 1e-12


def test_even_knots_meet_an_accuracy_with_the_first_n_that_lands_on_the_kink():
    assert mdcnn.build(profile="|t-0.3|", accuracy=0.001, fit="even").network.outline.depth == 26
    assert interpolant(problem(profile="|t-0.3|"), 11).fit.terms == 25


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "gaussian", "dim": 2},
        {"profile": "|t|^0.1"},
        {"profile": "1e9+sin(3t)"},
        {"target": "step", "fit": "even", "architecture": "fnn"},
    ],
)
@pytest.mark.slow(keep=2)
def test_the_best_reached_is_met_when_asked_for(settings):
    with pytest.raises(InputError) as refusal:
        mdcnn.build(**settings, accuracy=1e-11)
    best = float(re.search(r"best reached is (\S+),", str(refusal.value))[1])
    assert mdcnn.build(**settings, accuracy=best).errors.max <= best
    assert ("only sizes up to 48 terms were tried" in str(refusal.value)) == ("dim" in settings)


@pytest.mark.slow
def test_an_error_that_stands_still_at_first_is_not_given_up():
    assert mdcnn.build(formula="sin(100x)", accuracy=0.2).errors.max <= 0.2


@pytest.mark.parametrize("architecture", OF_SUMS)
@pytest.mark.parametrize(
    ("profile", "lipschitz"),
    [("1e9+sin(3t)", 3), ("1e15+sin(3t)", 3), ("1+1e-15t", 1e-15), ("5", 1e-300)],
)
def test_a_proved_bound_covers_round_off(architecture, profile, lipschitz):
    claim = {"profile": profile, "alpha": 1, "lipschitz": lipschitz, "fit": "even"}
    result = mdcnn.build(**claim, architecture=architecture, terms=41)
    assert result.errors.max <= result.bound


@pytest.mark.parametrize("architecture", OF_SUMS)
@pytest.mark.parametrize(("target", "dim"), [("sine", 1), ("cusp", 5), ("runge", 16)])
def test_the_term_for_round_off_covers_it_and_leaves_the_figure_alone(architecture, target, dim):
    result = mdcnn.build(target=target, dim=dim, fit="even", architecture=architecture, terms=41)
    n = even.resolution(result.fit.terms)
    exact = even.sharp_bound(result.problem.target.ridge, n)
    assert 10 * result.errors.round_off < result.bound - exact < 1e-4 * exact


@pytest.mark.parametrize("architecture", [COMPACT, "fnn"])
@pytest.mark.parametrize("profile", ["|t|^0.1", "|t-0.3|^0.25", "sign(t)|t|^0.1", "sign(t-0.3)"])
def test_another_order_of_summation_gives_the_same_output(architecture, profile, rng):
    result = mdcnn.build(profile=profile, architecture=architecture, terms=120, fit="best")
    target = result.problem.target
    at_knots = target.domain.along(target.ridge.direction, result.fit.thresholds, rng)
    x = np.vstack([target.sample(200, rng), at_knots])
    gap = oracle.evaluate(result.network, x) - result.network(x)
    assert np.abs(gap).max() < 1e-6 * np.ptp(target(x))
