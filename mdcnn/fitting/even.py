"""Lemma 14: interpolate a profile at evenly spaced knots."""

from typing import TypeVar

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.domain import Domain
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Ridge

LEAST_TERMS = 5
Count = TypeVar("Count", int, Indices)


def resolution(terms: Count) -> Count:
    """The paper's N: the largest whose 2N + 3 knots fit in `terms`."""
    return (terms - 3) // 2


def interpolate(domain: Domain, ridge: Ridge, n: int) -> RidgeSum:
    """The sum of 2n + 3 terms that meets the profile at every multiple of 1/n."""
    knots = np.arange(-n - 1, n + 2) / n
    heights = ridge.profile(knots[1:-1])
    # The line climbs from 0 in one step, so a profile far from 0 would need huge weights.
    constant = float(heights[0]) if abs(heights[0]) > 16 * np.ptp(heights) > 0 else 0.0
    weights = n * np.diff(np.pad(heights - constant, 2), 2)
    return RidgeSum.along(domain, ridge.direction, knots, weights, constant)


def worst(ridge: Ridge, n: int, t: Array, y: Array) -> tuple[float, float]:
    """The largest error among samples (t, y) and the midpoints between knots, and where it is."""
    halves = np.arange(-2 * n, 2 * n + 1) / (2 * n)
    heights = ridge.profile(halves)
    t, y = np.append(t, halves), np.append(y, heights)
    errors = np.abs(np.interp(t, halves[::2], heights[::2]) - y)
    return float(errors.max()), float(t[errors.argmax()])


def errors_near(ridge: Ridge, n: Indices, t: float) -> Array:
    """For each N, the larger of its errors at t and midway between the knots around t."""
    knot = np.clip(np.floor(t * n), -n, n - 1)
    left, middle, right = (ridge.profile((knot + share) / n) for share in (0.0, 0.5, 1.0))
    at_t = left + (right - left) * (t * n - knot) - ridge.profile(np.array([t]))
    return np.maximum(np.abs(at_t), np.abs((left + right) / 2 - middle))


def sharp_bound(ridge: Ridge, n: int) -> float | None:
    """L/(2N)^alpha: no point is further than half a step from a knot, and h^alpha is concave."""
    if ridge.alpha is None or ridge.lipschitz is None:
        return None
    return float(ridge.lipschitz / (2 * n) ** ridge.alpha)


def usual_bound(ridge: Ridge, n: int) -> float | None:
    """The looser 2L/N^alpha of the literature."""
    if ridge.alpha is None or ridge.lipschitz is None:
        return None
    return float(2 * ridge.lipschitz / n**ridge.alpha)
