"""A function on [0, 1] as polynomial pieces, in the form that takes the fewest products.

On a piece, let v run from 0 to 1, and q = 4v(1 - v). A polynomial of degree 2n + 1 is then

    A_0 + q (A_1 + q (A_2 + ... + q A_n))

with each A_k linear in v, and so takes n products. Over all pieces, v and each A_k is one broken
line. Only A_0 agrees where pieces meet, so they stand a little apart: in the gaps the other lines
can climb unseen, since q is 0 there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.deep.linear import Span, size
from mdcnn.ridge_sum import EPSILON

# A polynomial up to this degree is nowhere more than PEAK times its largest value on these points
# (Ehlich and Zeller).
DEGREE = 23
POINTS = (1 - np.cos(np.pi * (np.arange(64) + 0.5) / 64)) / 2
PEAK = 1 / np.cos(np.pi * DEGREE / (2 * len(POINTS)))


@dataclass(frozen=True, eq=False)
class Pieces:
    knots: Array  # (m + 1,), rising from 0 to 1; every other piece is a gap, unless n is 0
    lines: Array  # (n + 1, m + 1): each A_k at the knots

    @classmethod
    def through(cls, function: Callable[[Array], Array], ends: Array, order: int) -> "Pieces":
        """Interpolate on the pieces with these (2, pieces) ends, with `order` as n."""
        places, basis = _nodes(order)
        values = function(ends[0] + np.outer(places, ends[1] - ends[0]))
        lines: Array = np.linalg.solve(basis, values).astype(float).reshape(order + 1, 2, -1)
        lines[0] = values[[0, -1]]
        if order == 0:
            return cls(np.append(ends[0], 1.0), np.append(lines[:, 0], lines[:, 1, -1:], axis=1))
        return cls(ends.T.ravel(), lines.transpose(0, 2, 1).reshape(order + 1, -1))

    @property
    def order(self) -> int:
        return len(self.lines) - 1

    @property
    def zigzag(self) -> Array:
        """v at the knots: up, level, down, level."""
        return (np.arange(1, len(self.knots) + 1) // 2 % 2).astype(np.float64)

    def values(self, piece: Indices, v: Array) -> Array:
        """The whole, at (pieces, points) places."""
        q, whole = np.where((piece % 2 == 1)[:, None], 0.0, 4 * v * (1 - v)), 0.0
        left, right = self.lines[::-1, piece, None], self.lines[::-1, piece + 1, None]
        for line in left + (right - left) * v:
            whole = line + q * whole
        return np.asarray(whole)

    def horner(self, piece: Indices, v: Array) -> tuple[Array, Array]:
        """At (pieces, points) places: each bracket, the whole first; and its slope in v."""
        is_gap = (piece % 2 == 1)[:, None]
        q, rise = np.where(is_gap, 0.0, 4 * v * (1 - v)), np.where(is_gap, 0.0, 4 - 8 * v)
        brackets, slope = [np.zeros_like(q)], np.zeros_like(q)
        for line in self.lines[::-1]:
            left, right = line[piece, None], line[piece + 1, None]
            slope = right - left + rise * brackets[-1] + q * slope
            brackets.append(left + (right - left) * v + q * brackets[-1])
        return np.array(brackets[:0:-1]), slope

    @cached_property
    def _sampled(self) -> tuple[Array, Array]:
        return self.horner(np.arange(len(self.knots) - 1, dtype=np.int64), POINTS[None])

    @cached_property
    def spans(self) -> list[Span]:
        """Of each bracket, the whole first."""
        low, high = (extreme(self._sampled[0], axis=(1, 2)) for extreme in (np.min, np.max))
        beyond = (PEAK - 1) * (high - low) / 2
        return list(zip((low - beyond).tolist(), (high + beyond).tolist(), strict=True))

    @cached_property
    def slope(self) -> float:
        """A bound on the slope of the whole."""
        return float(PEAK * (np.abs(self._sampled[1]).max(axis=1) / np.diff(self.knots)).max())

    @cached_property
    def round_off(self) -> float:
        """About what the proof must allow for it, since each hinge's is scaled by its weight."""
        weight = 4 * sum(map(size, self.spans[1:]))
        rises = np.abs(np.diff(self.lines)).sum(axis=0) + weight * np.abs(np.diff(self.zigzag))
        return float(100 * EPSILON * np.sum(rises / np.diff(self.knots)))


@cache
def _nodes(order: int) -> tuple[Array, Array]:
    """Chebyshev's extreme points, which include the ends, and the form's basis on them."""
    v = (1 - np.cos(np.linspace(0, np.pi, 2 * order + 2))) / 2
    powers = (4 * v * (1 - v)) ** np.arange(order + 1)[:, None]
    return v, np.stack([powers * (1 - v), powers * v], axis=1).reshape(-1, len(v)).T
