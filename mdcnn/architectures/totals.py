"""Offsets for the channel that banks terms: no smaller than the running total can ever be."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.ridge_sum import RidgeSum


def ridge_offsets(fit: RidgeSum) -> Array:
    """Entry j is for the total of the first j terms.

    That total follows the broken line up to its last knot and then runs straight on, so it is
    largest at a knot or at the far end. Only layers near a cusp need a huge offset, and giving
    it to no others keeps their round-off small.
    """
    slopes, heights = fit.pieces
    heights = heights - fit.constant
    end = fit.domain.bound(fit.directions[0])
    at_end = heights + slopes * np.maximum(end - fit.thresholds, 0.0)
    needed = np.maximum(np.abs(at_end), np.abs(heights).max())
    return _round_up(np.maximum(np.concatenate([[0.0], needed]), np.median(needed)))


def sum_offset(fit: RidgeSum) -> float:
    largest_terms = np.maximum(fit.domain.bound(fit.directions) - fit.thresholds, 0.0)
    return float(_round_up(fit.domain.bound(fit.linear) + np.abs(fit.weights) @ largest_terms))


def _round_up(needed: Array) -> Array:
    """To a power of two, so that the offset seldom changes and the bias is then exactly 0."""
    return np.ldexp(1.0, np.frexp(needed)[1])
