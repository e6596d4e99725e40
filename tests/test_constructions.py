"""Lemmas 11, 14 and 16, Theorems 6 and 9, and the compact constructions."""

import math

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import mdcnn
from mdcnn import network_file
from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER, Layout, inner_product
from mdcnn.architectures.wiring import Wiring
from mdcnn.domain import Domain
from mdcnn.experiment.construct import interpolant
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.fitting import even
from mdcnn.ridge_sum import RidgeSum


def k_of(dim, size):
    return 1 if dim == 1 else math.ceil((dim - 1) / (min(size, dim) - 1))


def literal_sum(fit, x):
    z = (x - fit.domain.centre) / fit.domain.radius
    terms = zip(fit.directions, fit.thresholds, fit.weights, strict=True)
    return fit.constant + z @ fit.linear + sum(c * np.maximum(z @ a - t, 0) for a, t, c in terms)


@st.composite
def cases(draw, ridge=None):
    """A random sum, a layout for it, and points out to the very edge of its reach."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    dim, terms = draw(st.integers(1, 12)), draw(st.integers(1, 12))
    low = rng.normal(size=dim)
    reach = draw(st.sampled_from([1.0, 100.0]))
    domain = Domain(low, low + rng.uniform(0.1, 9, dim), draw(st.booleans()), reach)
    knots, weights = rng.uniform(-2, 2, terms), rng.normal(size=terms)
    if draw(st.booleans()) if ridge is None else ridge:
        fit = RidgeSum.along(domain, rng.normal(size=dim), np.sort(knots), weights, 0.7)
    else:
        fit = RidgeSum(
            domain, 0.7, rng.normal(size=dim), rng.normal(size=(terms, dim)), knots, weights
        )
    z = domain.to_unit(np.vstack([domain.uniform(20, rng), domain.extremes(40, rng)]))
    steepest = domain.clip(1e6 * np.vstack([fit.directions, -fit.directions]))
    x = domain.from_unit(np.vstack([z, reach * z, reach * steepest]))
    return fit, Layout.of(fit, draw(st.integers(2, 9)), draw(st.integers(3, 7))), x


@pytest.mark.parametrize("name", [PAPER, COMPACT])
@given(cases())
def test_network_equals_its_sum(name, case):
    fit, layout, x = case
    network = ARCHITECTURES[name].build(fit, layout)
    assert_allclose(oracle.evaluate(network, x), literal_sum(fit, x), rtol=0, atol=1e-9)
    assert_allclose(network(x), fit(x), rtol=0, atol=1e-9)
    assert network.outline == ARCHITECTURES[name].outline(layout, fit.terms)


@pytest.mark.parametrize("name", [PAPER, COMPACT])
@pytest.mark.parametrize("size", [2, 9, 128])
def test_network_equals_its_sum_in_128_dimensions(name, size, rng):
    domain = Domain.cube(128)
    fit = RidgeSum(
        domain, 1.0, rng.normal(size=128), rng.normal(size=(3, 128)), *rng.normal(size=(2, 3))
    )
    x = domain.extremes(40, rng)
    assert_allclose(
        ARCHITECTURES[name].build(fit, Layout.of(fit, size))(x), literal_sum(fit, x), atol=1e-9
    )


def test_lemma_11_filters_are_the_worked_example():
    filters = inner_product.split(np.array([0.5, -0.25, 0.25, 0, 0.75]), Layout(5, True, 3))
    assert filters.tolist() == [[0.75, 0, 0.25], [0, -0.25, 0.5]]


@given(cases(ridge=True))
def test_lemma_11_puts_the_inner_product_in_the_last_cell(case):
    fit, layout, x = case
    wiring = Wiring(fit, inner_product.taps(layout))
    inner_product.remark_12(wiring, layout)
    *_, last = oracle.layer_states(wiring.network(), x)
    signal = last[0] - wiring.offsets[0, :, None]
    assert len(wiring.layers) == k_of(layout.dim, layout.filter_size)
    assert_allclose(signal[-1], fit.domain.to_unit(x) @ fit.directions[0], atol=1e-10)
    assert not signal[:-1].any()


@pytest.mark.parametrize(
    ("profile", "errors"),
    [
        ("sqrt|t|", {4: 0.125, 16: 0.0625, 64: 0.03125, 1000: 7.9057e-3}),
        ("t^2", {4: 0.015625, 16: 0.000976562, 64: 6.10352e-05}),
        ("sin t", {4: 0.00599044, 16: 0.000402403, 64: 2.55499e-05}),
    ],
)
def test_lemma_14_errors_are_the_reference_values(profile, errors):
    for n, expected in errors.items():
        result = mdcnn.build(profile=profile, dim=4, terms=2 * n + 3)
        assert result.errors.max == pytest.approx(expected, rel=1e-4)


def test_lemma_14_bound_is_attained():
    result = mdcnn.build(profile="|t - 1/8|^0.5", dim=3, alpha=0.5, lipschitz=1, terms=11)
    assert result.errors.max == pytest.approx(result.bound, rel=1e-6)


@given(cases(ridge=True))
def test_lemma_16_adds_one_term_a_layer(case):
    fit, layout, x = case
    network = ARCHITECTURES[PAPER].build(fit, layout)
    t = fit.domain.to_unit(x) @ fit.directions[0]
    partial = fit.constant + np.cumsum(
        fit.weights * np.maximum(t[:, None] - fit.thresholds, 0), axis=1
    )
    stages = list(zip(network.layers, oracle.layer_states(network, x), strict=True))
    for (layer, cells), expected in zip(stages[-fit.terms - 1 : -1], partial.T, strict=True):
        so_far = np.einsum("cw,cwn->n", layer.running.weights, cells) + layer.running.constant
        assert_allclose(so_far, expected, atol=1e-9)


@pytest.mark.parametrize(
    "target", ["sine", "runge", "abs", "cusp", "weierstrass", "sigmoid", "corner-peak"]
)
@pytest.mark.parametrize(("dim", "size", "n"), [(1, 3, 1), (5, 2, 7), (6, 4, 100)])
def test_theorem_6_holds(target, dim, size, n):
    depth = k_of(dim, size) + 2 * n + 4
    problem = FunctionProblem.of(TargetSpec(target, dim=dim))
    plan = Plan.of(problem, Spec(filter_size=size))
    assert even.resolution(plan.most_terms(depth + 1)) == n
    result = interpolant(problem, n, size)
    shape = result.network.outline
    assert (shape.depth, shape.channels, shape.width) == (depth, 3, dim)
    assert shape.filter_size <= size and result.errors.max <= result.bound


@pytest.mark.parametrize(
    ("settings", "rate"),
    [
        ({"target": "cusp", "alpha": 0.3}, 0.3),
        ({"target": "weierstrass"}, 0.63),
        ({"target": "sine"}, 2),
    ],
)
def test_theorem_6_rate_is_alpha_unless_the_profile_is_smooth(settings, rate):
    n = np.array([10, 40, 160, 640])
    errors = [interpolant(FunctionProblem.of(TargetSpec(**settings)), int(i)).errors.max for i in n]
    assert -np.polyfit(np.log(n), np.log(errors), 1)[0] == pytest.approx(rate, abs=0.06)


def test_theorem_6_error_does_not_depend_on_dimension():
    errors = [mdcnn.build(target="runge", dim=dim, terms=35).errors.max for dim in (1, 8, 128)]
    assert_allclose(errors, errors[0], rtol=1e-9)


def test_ten_thousand_layers_keep_round_off_small():
    result = mdcnn.build(target="sine", dim=5, depth=10_000)
    assert result.network.outline.depth == 10_000
    assert result.errors.round_off < 1e-9 < result.errors.fitting < 1e-7


@given(cases(ridge=False))
def test_theorem_9_shape_and_the_compact_sum_halves_it(case):
    fit, layout, _ = case
    layout = Layout.of(fit, layout.filter_size, channels=4)
    paper, compact = (ARCHITECTURES[name].build(fit, layout).outline for name in (PAPER, COMPACT))
    assert paper.depth == (fit.terms + 1) * (k_of(layout.dim, layout.filter_size) + 1)
    assert 2 * compact.depth <= paper.depth
    for shape in (paper, compact):
        assert shape.channels <= 4 and shape.width == layout.dim
        assert shape.filter_size <= layout.filter_size


def test_theorem_9_rate_is_reached():
    terms = np.array([8, 16, 32])
    errors = [mdcnn.build(target="gaussian", dim=2, terms=int(m)).errors.max for m in terms]
    assert np.polyfit(np.log(terms), np.log(errors), 1)[0] <= -(1 / 2 + 1 / 2)


def test_counts_are_the_reference_values():
    shapes = (ARCHITECTURES[name].outline(Layout(8, False), 64) for name in (PAPER, COMPACT))
    assert [(s.depth, s.units, s.stored) for s in shapes] == [
        (325, 10_400, 25_997),
        (128, 4096, 10_237),
    ]


def test_file_keeps_what_a_construction_knows():
    network = mdcnn.build(target="cusp", dim=4, depth=9, architecture=COMPACT).network
    again = network_file.from_json(network_file.to_json(network))
    assert again.settings == network.settings and again.domain.ball
    for old, new in zip(network.layers, again.layers, strict=True):
        assert (old.names, old.stage, old.caption) == (new.names, new.stage, new.caption)
        assert (old.offsets == new.offsets).all() and (
            old.running.weights == new.running.weights
        ).all()
