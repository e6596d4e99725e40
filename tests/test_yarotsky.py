"""Yarotsky's counts and local evaluation, against networks built unit by unit."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

from mdcnn.architectures import yarotsky
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.targets.gallery import GALLERY, gallery_target
from mdcnn.targets.target import Spectrum, Target

COVERED = [name for name in GALLERY if yarotsky.why_not(gallery_target(name)) is None]


def sine_of_sum(dim):
    """sin(x1 + ... + xd) on [0, 1]^d, all of whose derivatives are bounded by 1."""
    waves = Spectrum(np.ones(1), np.full((1, dim), 0.5), np.array([(dim - np.pi) / 2]))
    return Target("", "", Domain.cube(dim, 0.0, 1.0), lambda x: np.sin(x.sum(1)), spectrum=waves)


def mix(*parts, constant=0.0):
    """An affine form is {unit: weight}, its constant under None. `parts` are (weight, form)."""
    form = {None: constant}
    for weight, part in parts:
        for unit, inner in part.items():
            form[unit] = form.get(unit, 0.0) + weight * inner
    return form


class CompleteBuild:
    """The whole network for sine_of_sum, every unit run on the points x."""

    def __init__(self, size, x):
        self.size, self.values, self.layers, self.edges = size, list(x.T), [0] * size.dim, 0
        d, grid = size.dim, np.linspace(0, 1, size.intervals + 1)
        steps = {(i, z): {i: 1.0, None: -z} for i in range(d) for z in grid}
        bumps = {key: self.bump(step) for key, step in steps.items()}
        powers = [p for p in product(range(size.order), repeat=d) if sum(p) < size.order]
        parts = []
        for node in product(grid, repeat=d):
            terms = {powers[0]: bumps[0, node[0]]}
            for i in range(1, d):
                terms[powers[0]] = self.multiply(terms[powers[0]], bumps[i, node[i]])
            for p in powers[1:]:
                i = np.flatnonzero(p)[-1]
                terms[p] = self.multiply(terms[*p[:i], p[i] - 1, *p[i + 1 :]], steps[i, node[i]])
            for p, term in terms.items():
                derivative = np.sin(sum(node) + sum(p) * np.pi / 2)
                parts.append((derivative / math.prod(map(math.factorial, p)), term))
        self.coefficients, self.outputs = len(parts), self.read(mix(*parts))

    def read(self, form):
        self.edges += len(form) - 1
        return sum(w * (1 if unit is None else self.values[unit]) for unit, w in form.items())

    def after(self, *forms):
        return 1 + max(self.layers[unit] for form in forms for unit in form if unit is not None)

    def relu(self, form, sign=1, plus=0.0, layer=None):
        self.values.append(np.maximum(self.read(mix((sign, form), constant=plus)), 0))
        self.layers.append(layer or self.after(form))
        return {len(self.values) - 1: 1.0}

    def absolute(self, form, layer=None):
        return mix(*((1, self.relu(form, sign, layer=layer)) for sign in (1, -1)))

    def bump(self, step):
        distance = self.absolute(mix((3 * self.size.intervals, step)))
        return mix((1, self.relu(distance, -1, 2)), (-1, self.relu(distance, -1, 1)))

    def square(self, u):
        parts = []
        for level in range(1, self.size.halvings + 1):
            units = [self.relu(u, plus=-knot) for knot in (0, 0.5, 1)]
            u = mix(*zip((2, -4, 2), units, strict=True))
            parts += [(1, units[0])] * (level == 1) + [(-(4.0**-level), u)]
        return mix(*parts)

    def multiply(self, a, b):
        bound, layer = self.size.dim + self.size.order, self.after(a, b)
        sizes = [mix((0.5 / bound, self.absolute(v, layer))) for v in (mix((1, a), (1, b)), a, b)]
        weights = 2 * bound**2 * np.array([1, -1, -1])
        return mix(*zip(weights, map(self.square, sizes), strict=True))


@pytest.mark.parametrize(
    ("dim", "order", "accuracy"),
    [
        (1, 1, 0.3),
        (1, 2, 0.1),
        (1, 4, 1e-3),
        (2, 1, 4),
        (2, 2, 2),
        (2, 3, 1),
        (3, 3, 20),
        (4, 2, 99),
    ],
)
def test_counts_and_outputs_equal_a_complete_build(dim, order, accuracy, rng):
    target = sine_of_sum(dim)
    size, x = yarotsky.count(target, accuracy, order), target.domain.extremes(40, rng)
    whole = CompleteBuild(size, x)
    layers = Counter(whole.layers[dim:])
    assert (size.depth, size.widest_layer) == (max(layers), max(layers.values()))
    assert (size.units, size.dependent) == (layers.total(), whole.coefficients)
    assert size.stored == whole.edges + layers.total() + 1
    assert_allclose(yarotsky.measure(target, accuracy, x, order), whole.outputs, atol=1e-12)


def test_golden_values():
    table = {
        (1, 2): [384, 1168, 4186],
        (2, 2): [45_976, 439_069, 5_161_984],
        (3, 2): [9_549_456, 333_930_432, 12_105_048_240],
    }
    for (dim, order), units in table.items():
        sizes = [yarotsky.count(sine_of_sum(dim), eps, order) for eps in (0.1, 0.01, 0.001)]
        assert [size.units for size in sizes] == units
    third = [yarotsky.count(sine_of_sum(dim), 0.001, 3).units for dim in (1, 2, 3)]
    assert third == [1780, 394_176, 115_444_680]
    assert_allclose([0.09 + yarotsky.square_excess(0.3, k) for k in (2, 3)], [0.1, 0.09375])
    assert_allclose(yarotsky.multiply(0.3, -0.7, halvings=3, bound=1), -0.2125)
    size = yarotsky.count(sine_of_sum(2), 0.1, 2)
    assert (size.depth, size.stored - size.units - 1) == (20, 281_820)
    output = yarotsky.measure(sine_of_sum(2), 0.1, np.array([[0.3, 0.6]]), 2)
    assert_allclose(output, 0.783538006317, rtol=1e-11)


@pytest.mark.parametrize(("name", "dim"), [("sine", 1), ("gaussian", 3), ("cosines", 12)])
def test_no_order_has_fewer_units_than_the_chosen_one(name, dim):
    target = gallery_target(name, dim)
    fewest = min(yarotsky.count(target, 1e-3, order).units for order in range(1, 90))
    assert yarotsky.count(target, 1e-3).units == fewest


def test_counts_stay_exact_integers_at_the_extremes():
    target = gallery_target("gaussian", 128)
    units = [yarotsky.count(target, accuracy).units for accuracy in (1e300, 1e3, 1e-12, 1e-300)]
    assert units == sorted(units)
    assert all(type(number) is int and number > 2**128 for number in units)


@pytest.mark.parametrize("name", COVERED)
@pytest.mark.parametrize("accuracy", [10, 1e-2, 1e-5])
def test_measured_error_is_within_the_accuracy(name, accuracy, rng):
    for dim in {1, 3, 5} & set(GALLERY[name].dims):
        target = gallery_target(name, dim)
        x = np.vstack([target.sample(100, rng), target.domain.extremes(100, rng)])
        assert np.abs(yarotsky.measure(target, accuracy, x) - target(x)).max() <= accuracy


@pytest.mark.parametrize(("dim", "order"), [(3, 14), (5, 8), (6, 7)])
def test_taking_products_as_exact_hardly_moves_the_error(dim, order, rng, monkeypatch):
    target = gallery_target("cosines", dim)
    x = target.sample(50, rng)
    assert yarotsky.count(target, 0.1, order).monomials > yarotsky.MOST_MONOMIALS
    quick = yarotsky.measure(target, 0.1, x, order)
    monkeypatch.setattr(yarotsky, "MOST_MONOMIALS", np.inf)
    full = yarotsky.measure(target, 0.1, x, order)
    assert np.abs(quick - full).max() < 0.1 * np.abs(full - target(x)).max() < 1e-4


z1, z2, z3 = Z = sympy.symbols("z1:4")
IN_UNIT_COORDINATES = {
    "gaussian": sympy.exp(-2 * (z1**2 + z2**2 + z3**2) / 3),
    "product-peak": sympy.prod(1 / (0.04 + z**2 / 4) for z in Z),
    "ishigami": sympy.sin(np.pi * z1) * (1 + (np.pi * z3) ** 4 / 10)
    + 7 * sympy.sin(np.pi * z2) ** 2,
}


@pytest.mark.parametrize("name", IN_UNIT_COORDINATES)
def test_series_and_bounds_agree_with_symbolic_derivatives(name, rng):
    target = gallery_target(name, 3)
    z = target.domain.to_unit(target.domain.extremes(2000, rng))
    series = target.derivatives.series(z, 6)
    largest = np.zeros(6)
    for p in [p for p in product(range(6), repeat=3) if sum(p) < 4 or p.count(0) == 2]:
        symbolic = IN_UNIT_COORDINATES[name].diff(*zip(Z, p, strict=True))
        wanted = sympy.lambdify(Z, symbolic)(*z.T)
        ours = math.prod(series[j, :, :, i] * math.factorial(j) for i, j in enumerate(p))
        assert_allclose(ours.real.sum(axis=0), wanted, atol=1e-9 * (1 + np.abs(wanted).max()))
        largest[sum(p)] = max(largest[sum(p)], np.abs(wanted).max())
    bounds = np.exp(target.derivatives.log_bounds(np.arange(6)))
    assert (largest <= bounds * (1 + 1e-12)).all() and (bounds < 2 * largest).all()


def test_what_it_cannot_do_is_said():
    assert {"sine", "cosines", "gaussian", "ishigami", "product-peak"} <= set(COVERED)
    assert "derivatives" in yarotsky.why_not(gallery_target("cusp"))
    with pytest.raises(InputError, match="derivatives"):
        yarotsky.count(gallery_target("cusp"), 0.1)
    with pytest.raises(InputError, match="accuracy"):
        yarotsky.count(sine_of_sum(2), 0.0)
    with pytest.raises(InputError, match="up to 6 dimensions"):
        yarotsky.measure(sine_of_sum(7), 0.1, np.zeros((1, 7)))
