"""The shallow network and Zhou's two networks equal their sum, and have their counted shape."""

import math
from dataclasses import replace
from functools import reduce

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

from mdcnn import limits, progress
from mdcnn.architectures import dcnn, dcnn_downsampled, factorise, fnn
from mdcnn.architectures.architecture import Layout
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.ridge_sum import RidgeSum

RIVALS = [fnn, dcnn, dcnn_downsampled]


def random_sum(rng, dim, terms, **domain):
    box = Domain(rng.uniform(-3, -1, dim), rng.uniform(0, 5, dim), **domain)
    linear, *directions = rng.normal(size=(terms + 1, dim))
    directions = np.reshape(directions, (terms, dim))
    return RidgeSum(box, 0.3, linear, directions, *rng.normal(size=(2, terms)))


def cusp(direction, terms, crowding=1):
    """The broken line through sqrt|t|."""
    direction = np.array(direction, float) / np.linalg.norm(np.array(direction, float))
    t = np.linspace(-1, 1, terms + 1)
    t = np.sign(t) * np.abs(t) ** crowding
    weights = np.diff(np.diff(np.sqrt(np.abs(t))) / np.diff(t), prepend=0)
    return RidgeSum.along(Domain.unit_ball(len(direction)), direction, t[:-1], weights, 1.0)


def built(rival, fit, filter_size=3, run=lambda network, x: network(x)):
    """The network, once it is seen to have its counted outline and to equal `fit`."""
    layout, rng, domain = Layout.of(fit, filter_size), np.random.default_rng(1), fit.domain
    network = rival.ARCHITECTURE.build(fit, layout)
    assert network.outline == rival.ARCHITECTURE.outline(layout, fit.terms)
    assert network.outline.stored == network.parameters.stored
    x = np.vstack([domain.uniform(32, rng), domain.extremes(32, rng)[-64:]])
    x = np.vstack([x, domain.from_unit(domain.reach * domain.to_unit(x))])
    assert_allclose(run(network, x), fit(x), rtol=0, atol=1e-6)
    return network


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("filter_size", [*range(2, 10), 128])
def test_rival_equals_its_sum_by_toeplitz_matrices(rival, filter_size, rng):
    for dim, terms in [(1, 1), (1, 6), (2, 1), (3, 5), (4, 2), (9, 4)]:
        built(rival, cusp(rng.normal(size=dim), terms), filter_size, oracle.evaluate)
        if not rival.ARCHITECTURE.ridge_only:
            for fit in random_sum(rng, dim, terms, reach=100.0), random_sum(rng, dim, 0, ball=True):
                built(rival, fit, filter_size, oracle.evaluate)


def sampled_cosine(rng, dim, terms):
    directions = np.outer(np.repeat([1, -1], terms // 2), np.full(dim, 1 / dim))
    return replace(random_sum(rng, dim, terms), linear=np.ones(dim), directions=directions)


AWKWARD = {
    "at the limit": lambda rng: random_sum(rng, 8, 249),
    "one input": lambda rng: cusp([1], 1999),
    "widest input": lambda rng: random_sum(rng, 128, 14, reach=100.0),
    "ridge": lambda rng: cusp([1, -2, 3, 1, 1], 399, crowding=2),
    "one axis": lambda rng: cusp(np.eye(8)[3], 100),
    "repeated roots": lambda rng: cusp([math.comb(7, i) for i in range(8)], 30),
    "sampled cosine": lambda rng: sampled_cosine(rng, 2, 998),
    "no linear part": lambda rng: replace(random_sum(rng, 6, 50), linear=np.zeros(6)),
    "tiny linear part": lambda rng: replace(random_sum(rng, 6, 50), linear=np.full(6, 1e-13)),
    "huge linear part": lambda rng: replace(random_sum(rng, 6, 50), linear=np.full(6, 1e5)),
    "large weights": lambda rng: replace(random_sum(rng, 4, 40), weights=np.logspace(-9, 4, 40)),
    "all zero": lambda rng: replace(
        random_sum(rng, 3, 4), linear=np.zeros(3), directions=np.zeros((4, 3))
    ),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.slow(keep=4)
def test_zhou_equals_awkward_sums(case, rng):
    built(dcnn, AWKWARD[case](rng))


@pytest.mark.parametrize(
    "direction",
    [np.ones(128), np.eye(128)[0], 0.5 ** np.arange(128), [math.comb(127, i) for i in range(128)]],
)
def test_downsampled_network_is_exact_at_the_limits(direction):
    network = built(dcnn_downsampled, cusp(direction, limits.KNOTS.most))
    assert (network.outline.depth, network.outline.filter_size) == (65, 200_001)


def test_factors_have_their_golden_values():
    long = np.array([-0.25, 0.5, 0.5, 0.5, 0.75, -0.25])
    factors = factorise.factorise(long, layers=3, taps=3, dim=2)
    golden = [
        [-0.470090325, -0.390743942, 0.139165734],
        [0.508506068, 0.081550545, 0.574174710],
        [1.045833518, -3.128697933, 0],
    ]
    assert_allclose(factors.filters, golden, atol=1e-9)
    assert_allclose(factors.peaks, [0.860834266, 0.476075570, 1.25], atol=1e-9)
    assert_allclose(reduce(np.convolve, factors.filters)[:6], long, atol=1e-14)


def test_networks_give_their_golden_outputs():
    directions, knots = np.array([[0.5, 0.5], [-0.25, 0.75]]), np.array([0.25, 0])
    fit = RidgeSum(
        Domain.cube(2), 0.3, np.array([0.5, -0.25]), directions, knots, np.array([2, -1])
    )
    for rival in fnn, dcnn:
        assert_allclose(built(rival, fit)([[0.4, 0.8], [-1, 1], [1, -1]]), [0.5, -1.45, 1.05])
    weights = np.array([2, -3.5, 1, 1, 1, -3.5, 2])
    xi, knots = np.array([0.6, 0, 0.8]), np.linspace(-1.5, 1.5, 7)
    network = built(dcnn_downsampled, RidgeSum.along(Domain.unit_ball(3), xi, knots, weights))
    assert_allclose(network([[0.5, 0.1, -0.25]]), 0.05)
    assert (network.outline.depth, network.outline.units) == (3, 15)


def test_counts_for_64_terms_in_8_dimensions():
    zhou, shallow = (rival.outline(Layout(8, ridge=False), 64) for rival in (dcnn, fnn))
    assert (zhou.depth, zhou.widest_layer, zhou.units, zhou.stored) == (260, 528, 69_940, 71_249)
    assert (shallow.depth, shallow.units, shallow.stored) == (1, 65, 651)
    assert fnn.outline(Layout(8, ridge=True), 64).units == 64


def test_zhou_biases_are_equal_away_from_the_edges(rng):
    for layer in built(dcnn, random_sum(rng, 6, 8), filter_size=4).layers[:-1]:
        assert len(set(layer.bias[0, 3:-3])) == 1


def test_offsets_are_what_the_cells_hold_at_the_centre(rng):
    fit = random_sum(rng, 4, 5)
    network = built(dcnn, fit)
    *states, _ = oracle.layer_states(network, fit.domain.centre[None])
    for layer, state in zip(network.layers, states, strict=False):
        assert_allclose(state[:, :, 0], layer.offsets, atol=1e-12)


@pytest.mark.parametrize("rival", RIVALS)
def test_layers_are_described_and_only_the_last_has_a_total(rival):
    layers = built(rival, cusp([1, 2, 3, 4, 5], 6)).layers
    assert all(layer.names and layer.stage and layer.caption for layer in layers)
    assert [layer for layer in layers if layer.running] == [layers[-1]]


def test_filter_size_two_is_noted():
    for rival in dcnn, dcnn_downsampled:
        assert "became 3" in rival.ARCHITECTURE.notes(Layout(4, True, filter_size=2))[0]
        assert not rival.ARCHITECTURE.notes(Layout(4, True, filter_size=3))


def test_zhou_is_counted_but_not_built_past_the_limit(rng):
    fit = random_sum(rng, 8, 250)
    assert dcnn.ARCHITECTURE.demands(Layout.of(fit), 250) == {limits.ZHOU_TAPS: 2008}
    assert dcnn.outline(Layout(128, False), 10**9).depth == 64 * (10**9 + 1)
    with pytest.raises(InputError, match="2,000 taps"):
        dcnn.build(fit, Layout.of(fit))


def test_what_cannot_be_built_exactly_is_refused(rng, monkeypatch):
    fit = random_sum(rng, 3, 4)
    with pytest.raises(InputError, match="only ridge"):
        built(dcnn_downsampled, fit)
    with pytest.raises(InputError, match="Round-off"):
        built(dcnn, cusp([1, 2], 200, crowding=12))
    monkeypatch.setattr(factorise, "_root_sets", lambda taps: [np.ones(len(taps) - 1, complex)])
    with pytest.raises(InputError, match="cannot be factorised"):
        built(dcnn, fit)


def test_root_finding_reports_progress(rng):
    heard = []
    with progress.listen(lambda fraction, text: heard.append(fraction)):
        built(dcnn, random_sum(rng, 4, 20))
    assert heard[0] == 0 < heard[-1]
