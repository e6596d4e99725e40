"""The Paper page: its examples are right, and its verdicts follow the numbers."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct, interpolant
from mdcnn.experiment.result import QUANTITIES
from mdcnn.experiment.spec import Spec
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.text import count
from mdcnn.views.compare import panels as compare
from mdcnn.views.paper import claims, sheets, theorems
from mdcnn.views.paper import example as examples
from mdcnn.views.paper.claims import FAILS, HOLDS, PARTLY, Case
from mdcnn.views.paper.example import Example

CASE = Case(dim=4, terms=17)


def function(**settings):
    return Settings(**settings).function([])


@pytest.mark.parametrize(
    ("keep", "kept"), [("first", np.s_[:4]), ("last", np.s_[2:]), ("all", np.s_[:])]
)
def test_example_is_convolution_then_downsampling_then_relu(keep, kept):
    typed = {"signal": "3 -1 4 2", "filter_a": "1, 2, -1", "filter_b": "-2", "filter_d": "3"}
    example = Example.of(Settings(keep=keep, **typed))
    x, middle, last = example.states()
    a, b = (np.maximum(np.convolve(x[0], w)[kept], 0) for w in ([1, 2, -1], [-2, 0, 0]))
    assert example.notes == []
    assert_allclose(middle, [a, b])
    assert_allclose(last, [a + 3 * b])


def test_toeplitz_matrices_of_the_two_downsamplings_are_triangular():
    taps, x = np.array([1.0, 2.0, -1.0]), np.array([3.0, -1.0, 4.0, 2.0])
    matrix = examples.toeplitz(taps, 4)
    first, last = (matrix[examples.kept(keep, 4, 3)] for keep in ("first", "last"))
    assert_allclose(matrix @ x, np.convolve(x, taps))
    assert (first == np.tril(first)).all() and (last == np.triu(last)).all()


@pytest.mark.parametrize("text", ["", "1", "1, x", "nan, 1", "100, 1", "1 2 3 4 5 6 7 8 9"])
def test_unusable_input_is_refused_and_a_link_falls_back(text):
    with pytest.raises(InputError, match="2 to 8 numbers"):
        Settings().changed(signal=text)
    example = Example.of(Settings(signal=text))
    assert len(example.notes) == 1
    assert_allclose(example.x, Example.of(Settings()).x)


@pytest.mark.parametrize("text", ["1,5; 2,5", "1,5 2,5", "1.5, 2.5"])
def test_a_decimal_comma_is_read_as_one(text):
    example = Example.of(Settings(signal=text))
    assert (example.x.tolist(), example.notes) == ([1.5, 2.5], [])


@pytest.mark.parametrize(("dim", "taps", "depth"), [(2, 4, 1), (6, 3, 3), (8, 2, 7), (8, 4, 3)])
def test_lemma_11_gathers_the_inner_product_and_keeps_the_data(dim, taps, depth):
    x = np.random.default_rng(dim).choice([-99.0, 99.0, 0.5], dim)
    a, network = examples.lemma_11(x, taps)
    gathered, _, data = examples.signals(network, x[None])[-1][:, :, 0]
    assert len(network.layers) == depth
    assert_allclose([gathered[-1], *data], [a @ x, *x], atol=1e-9)
    assert sheets.lemma_11(x, taps).figures


def test_lemma_16_banks_each_term_one_layer_later():
    result = interpolant(function(target="runge"), 4)
    _, before = examples.lemma_16(result, 6)
    _, after = examples.lemma_16(result, 7)
    assert_allclose(before["term"], np.maximum(before["position"], 0), atol=1e-9)
    assert_allclose(
        after["total"] - before["total"], result.fit.weights[5] * before["term"], atol=1e-9
    )
    _, last = examples.lemma_16(result, 12)
    assert_allclose(last["total"], result.fit.profile(last["position"].to_numpy()), atol=1e-9)


@pytest.mark.parametrize("target", ["sine", "cusp"])
def test_theorem_6_depth_is_the_least_whose_bound_meets_the_accuracy(target):
    problem = function(target=target)
    depth = theorems.proved_depth(problem, Spec(), 0.07)
    assert construct(problem, Spec(depth=depth)).bound <= 0.07
    assert construct(problem, Spec(depth=depth - 1)).bound > 0.07


def test_theorem_6_depth_may_pass_the_range_of_a_float():
    ridge = replace(function().target.ridge, alpha=0.1, lipschitz=1e300)
    assert theorems.proved_resolution(ridge, 1e-4) > 10**3000


def test_targets_that_a_theorem_does_not_cover_give_way_to_one_that_it_does():
    runge, step, cosines = (function(target=name) for name in ("runge", "step", "cosines"))
    assert theorems.ridge_problem(runge) is runge
    assert theorems.smooth_problem(cosines) is cosines
    for other in (None, step, cosines):
        assert theorems.ridge_problem(other).label == "Sine"
    assert theorems.smooth_problem(function(target="bump", smoothness=2.0)).label == "Gaussian"


def test_verdicts_on_a_middling_case():
    found = dict(zip(claims.CHECKS, claims.check_all(CASE), strict=True))
    assert {check.__name__: claim.verdict for check, claim in found.items()} == {
        "width": HOLDS,
        "units": HOLDS,
        "beats_zhou": FAILS,
        "filters": HOLDS,
        "benefit_of_depth": FAILS,
        "beats_fnn": FAILS,
        "dimension_free": PARTLY,
        "beats_yarotsky": PARTLY,
    }
    finding = found[claims.beats_fnn].finding
    assert (
        "They tie on largest error" in finding
        and "Shallow dense network wins on depth (1 against" in finding
    )


def test_verdict_on_units_turns_where_the_finding_says():
    # A fit may use fewer terms than it is allowed.
    used = {Case(4, terms).comparison().terms: Case(4, terms) for terms in range(7, 13)}
    sides = max(n for n in used if n < 9), min(n for n in used if n >= 9)
    few, enough = (claims.units(used[terms]) for terms in sides)
    assert "fewer from 9 terms on" in enough.finding
    assert (few.verdict, enough.verdict) == (PARTLY, HOLDS)
    assert "one-channel CNN wins" in few.finding and "wins" not in enough.finding


@pytest.mark.parametrize("check", claims.CHECKS)
def test_each_link_opens_the_sum_that_was_checked(check):
    query = Settings(**check(CASE).settings).to_query()
    settings, notes = Settings.from_query(query)
    problem = settings.function(notes)
    result = construct(problem, settings.spec(problem, notes))
    assert notes == []
    assert result.score == pytest.approx(CASE.comparison(problem.is_ridge).accuracy, rel=1e-4)


@pytest.mark.parametrize("check", [c for c in claims.CHECKS if c is not claims.dimension_free])
def test_each_link_to_compare_draws_the_counts_that_its_claim_gives(check):
    claim = check(CASE)
    settings = Settings(**claim.settings)
    view = compare.lead(Context(settings))
    bars = dict(view.figures[0].numbers.to_numpy())
    heading = next(name for name in claim.numbers if name.startswith(QUANTITIES[settings.cost][0]))
    for network, size in zip(claim.numbers["Network"], claim.numbers[heading], strict=True):
        assert count(int(bars[network])) == size
