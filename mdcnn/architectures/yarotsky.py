"""Yarotsky's deep network, which is far too large to build: counted exactly, and run locally.

On [0, 1]^d it blends the Taylor polynomials of order n at the (N + 1)^d nodes of a grid. Every
product in them is made of ReLUs, from a sawtooth whose teeth are halved k times. A unit may
read any earlier unit.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdcnn import limits, progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError
from mdcnn.targets.derivatives import Derivatives, Series, log_factorial, of_waves
from mdcnn.targets.target import Target

LABEL = "Yarotsky's deep network"
MEASURED_DIMENSIONS = 6
HIGHEST_ORDER = 1024  # about twice the best order in 128 dimensions
# Past this many monomials at a node, taking products as exact moves the output by at most
# e^d / 2d^n of the accuracy, which is below a thousandth, and spares millions of steps a point.
MOST_MONOMIALS = 500
_BATCH = 512  # points at a time, which bounds the memory


@dataclass(frozen=True)
class Count:
    """The network's size, in Python integers: they soon pass int64, and then float64."""

    dim: int
    order: int  # n
    intervals: int  # N, along each axis
    halvings: int  # k

    @property
    def nodes(self) -> int:
        return (self.intervals + 1) ** self.dim

    @property
    def monomials(self) -> int:
        return math.comb(self.order - 1 + self.dim, self.dim)

    @property
    def products(self) -> int:
        """At each node: d - 1 to join the bumps, and one for each monomial but the constant."""
        return self.dim + self.monomials - 2

    @property
    def depth(self) -> int:
        return 2 + (self.dim + self.order - 2) * (self.halvings + 1)

    @property
    def units(self) -> int:
        return 4 * self._bumps + self.nodes * self.products * (9 * self.halvings + 6)

    @property
    def widest_layer(self) -> int:
        """With each product's units placed just after its later factor. Skips are not counted."""
        highest_degree = math.comb(self.order + self.dim - 2, self.dim - 1)
        return max(2 * self._bumps, 9 * self.nodes * highest_degree if self.products else 0)

    @property
    def stored(self) -> int:
        """Every edge, every unit's bias, and the output's constant."""
        d, k, monomials = self.dim, self.halvings, self.monomials
        blend = 2 if d == 1 else 9 * k  # the units whose sum is a node's product of bumps
        factors = 4 + (d - 2) * (9 * k + 2) if d > 1 else 0  # the same, for all products' factors
        if self.order > 1:
            factors += d * (blend + 1) + (monomials - 1 - d) * (9 * k + 1)
        at_node = self.products * (27 * k - 9) + 4 * factors + blend + 9 * k * (monomials - 1)
        return 6 * self._bumps + self.nodes * at_node + self.units + 1

    @property
    def dependent(self) -> int:
        """The parameters that depend on the target: its Taylor coefficients."""
        return self.nodes * self.monomials

    @property
    def measurable(self) -> bool:
        return self.dim <= MEASURED_DIMENSIONS

    @property
    def _bumps(self) -> int:
        return self.dim * (self.intervals + 1)


def why_not(target: Target) -> str | None:
    """A sentence on why the target has no such network, or None if it has one."""
    if target.derivatives or target.spectrum:
        return None
    return f"{LABEL} needs proved bounds on the target's derivatives, and this target has none."


def count(target: Target, accuracy: float, order: int | None = None) -> Count:
    """The network that is proved to reach `accuracy`; by default, the order with fewest units."""
    limits.ACCURACY.check(accuracy)
    d, n = target.dim, np.arange(1, HIGHEST_ORDER + 1)
    # The theorem is for [0, 1]^d, where each derivative is twice that in z, and for derivatives
    # up to order n bounded by 1. Dividing the target by their bound divides the accuracy too.
    up_to = np.append(0, n)
    log_size = np.maximum.accumulate(_derivatives(target).log_bounds(up_to) + up_to * np.log(2))
    log_need = (d + 1) * np.log(2) + n * np.log(d) + log_size[1:] - np.log(accuracy)
    # The least N with N^n >= need / n!, and the least k with 4^k >= need (d + n)^3.
    intervals = _round_up(np.exp(np.minimum((log_need - log_factorial(n)) / n, 700)))
    halvings = _round_up((log_need + 3 * np.log(d + n)) / np.log(4))
    # A higher order can only pay by making the grid coarser.
    coarser = np.diff(np.minimum.accumulate(intervals), prepend=np.inf) < 0
    orders = n[coarser].tolist() if order is None else [order]
    counts = (Count(d, j, int(intervals[j - 1]), int(halvings[j - 1])) for j in orders)
    return min(counts, key=lambda size: size.units)


def measure(target: Target, accuracy: float, points: Array, order: int | None = None) -> Array:
    """The outputs of that network at (n, d) points, from the few nodes whose bumps reach each."""
    size = count(target, accuracy, order)
    if not size.measurable:
        raise InputError(
            f"{LABEL} is run only up to {MEASURED_DIMENSIONS} dimensions; choose fewer, "
            "or use its counts alone."
        )
    x = (target.domain.to_unit(points) + 1) / 2
    outputs = np.zeros(len(x))
    for first in range(0, len(x), _BATCH):
        progress.report(first / len(x), f"Running {LABEL}")
        batch = x[first : first + _BATCH]
        point, nodes, bumps = _nodes_in_reach(batch, size.intervals)
        series = _derivatives(target).series(2 * nodes - 1, size.order)
        series *= 2.0 ** np.arange(size.order)[:, None, None, None]  # from z to x
        run = _relu_products if size.monomials <= MOST_MONOMIALS else _exact_products
        np.add.at(outputs, first + point, run(size, series, bumps, batch[point] - nodes))
    return outputs


def square_excess(u: Array, halvings: int) -> Array:
    """The sawtooth's 3k units interpolate u^2 between multiples of 2^-k, and exceed it by this."""
    scaled = u * 2.0**halvings
    along = scaled - np.floor(scaled)
    return along * (1 - along) * 4.0**-halvings


def multiply(a: Array, b: Array, halvings: int, bound: float) -> Array:
    """2 R^2 (S(a + b) - S(a) - S(b)), where S(v) is the sawtooth's square of |v| / 2R.

    The exact squares come to ab, which is written out so that they need not cancel in float64.
    """
    halvings = min(halvings, 500)  # the excess has underflowed by then
    both, left, right = (square_excess(np.abs(v) / (2 * bound), halvings) for v in (a + b, a, b))
    return a * b + 2 * bound**2 * (both - left - right)


def _derivatives(target: Target) -> Derivatives:
    if target.derivatives:
        return target.derivatives
    if waves := target.spectrum:
        return of_waves(waves.amplitudes, waves.frequencies, waves.phases)
    raise InputError(
        f"{LABEL} needs proved bounds on derivatives; choose a target such as the Gaussian."
    )


def _round_up(numbers: Array) -> Array:
    """At least 1, and not pushed past a whole number by the round-off of logarithms."""
    return np.maximum(np.ceil(numbers * (1 - 1e-13)), 1)


def _nodes_in_reach(x: Array, intervals: int) -> tuple[Indices, Array, Array]:
    """For each pair of a point and a node whose bumps are all non-zero: point, node and bumps."""
    dim = x.shape[1]
    corners = np.indices((2,) * dim).reshape(dim, -1).T
    nodes = (np.clip(np.floor(intervals * x), 0, intervals - 1)[:, None] + corners) / intervals
    bumps = np.clip(2 - 3 * intervals * np.abs(x[:, None] - nodes), 0, 1)  # (points, 2^d, d)
    reached = bumps.all(axis=2)
    return np.nonzero(reached)[0], nodes[reached], bumps[reached]


def _relu_products(size: Count, series: Series, bumps: Array, steps: Array) -> Array:
    """Each node's share of the output, with every product made as the network makes it."""
    bound = size.dim + size.order

    def monomials(term: Array, coefficient: Series, axis: int, room: int) -> Iterator[Array]:
        if axis == size.dim:
            yield coefficient.real.sum(axis=0) * term
            return
        for power in range(room):
            if power:
                term = multiply(term, steps[:, axis], size.halvings, bound)
            factor = series[power, :, :, axis]
            yield from monomials(term, coefficient * factor, axis + 1, room - power)

    blend = bumps[:, 0]
    for bump in bumps.T[1:]:
        blend = multiply(blend, bump, size.halvings, bound)
    return sum(monomials(blend, np.ones_like(series[0, :, :, 0]), 0, size.order), 0 * blend)


def _exact_products(size: Count, series: Series, bumps: Array, steps: Array) -> Array:
    """The same share with exact products, which can be summed by degree in d n^2 steps."""
    terms = series * steps ** np.arange(size.order)[:, None, None, None]
    by_degree, *others = np.moveaxis(terms, 3, 0).copy()
    for factor in others:
        for degree in reversed(range(size.order)):
            by_degree[degree] = (by_degree[: degree + 1] * factor[degree::-1]).sum(axis=0)
    return bumps.prod(axis=1) * by_degree.real.sum(axis=(0, 1))
