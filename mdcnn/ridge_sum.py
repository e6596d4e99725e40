"""The common currency: a fit makes a sum of ReLU terms, and a construction builds it exactly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain

EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class RidgeSum:
    """constant + linear.z + sum_j weights[j] relu(directions[j].z - thresholds[j]).

    z is the input in the domain's unit coordinates. Terms are built in the order given.
    """

    domain: Domain
    constant: float
    linear: Array  # (d,)
    directions: Array  # (m, d)
    thresholds: Array  # (m,)
    weights: Array  # (m,)
    is_ridge: bool = False  # one direction, rising thresholds (the knots), and no linear part

    @classmethod
    def along(
        cls, domain: Domain, direction: Array, knots: Array, weights: Array, constant: float = 0.0
    ) -> "RidgeSum":
        """A broken line in t = direction.z. A slope at the left end is a knot at -1."""
        directions = np.broadcast_to(direction, (len(knots), domain.dim))
        return cls(domain, constant, np.zeros(domain.dim), directions, knots, weights, True)

    @property
    def terms(self) -> int:
        return len(self.weights)

    def __call__(self, x: Array) -> Array:
        """The sum at (n, d) points in the user's units."""
        z = self.domain.to_unit(x)
        if self.is_ridge:
            return self.profile(z @ self.directions[0])
        y = self.constant + z @ self.linear
        for first in range(0, len(z), 1024):  # bounds the (points, terms) array
            inner = z[first : first + 1024] @ self.directions.T - self.thresholds
            y[first : first + 1024] += np.maximum(inner, 0.0, out=inner) @ self.weights
        return y

    def profile(self, t: Array) -> Array:
        """A ridge's broken line at t."""
        slopes, heights = self.pieces
        piece = np.maximum(np.searchsorted(self.thresholds, t) - 1, 0)
        return heights[piece] + slopes[piece] * np.maximum(t - self.thresholds[piece], 0.0)

    @cached_property
    def pieces(self) -> tuple[Array, Array]:
        """A ridge's slope after each knot, and its height at each knot."""
        slopes = np.cumsum(self.weights)
        rises = slopes[:-1] * np.diff(self.thresholds)
        return slopes, self.constant + np.concatenate([[0.0], np.cumsum(rises)])
