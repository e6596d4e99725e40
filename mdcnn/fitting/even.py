"""Lemma 14: interpolate a profile at evenly spaced knots."""

import numpy as np

from mdcnn.domain import Domain
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Ridge

LEAST_TERMS = 5


def resolution(terms: int) -> int:
    """The paper's N: the largest whose 2N + 3 knots fit in `terms`."""
    return (terms - 3) // 2


def interpolate(domain: Domain, ridge: Ridge, n: int) -> RidgeSum:
    knots = np.arange(-n - 1, n + 2) / n
    heights = np.pad(ridge.profile(knots[1:-1]), 2)
    return RidgeSum.along(domain, ridge.direction, knots, n * np.diff(heights, 2))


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
