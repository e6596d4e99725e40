"""Definitions 1 and 2, one layer at a time, for when every cell is wanted."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.jit import njit


@njit(cache=True, nogil=True)
def taps_in_range(position: int, taps: int, width: int) -> tuple[int, int]:
    """The range of k for which h[position - k] exists in (w*h)[position]."""
    return max(0, position - width + 1), min(taps, position + 1)


@njit(cache=True, nogil=True)
def convolve(filters: Array, keep: Indices, state: Array) -> Array:
    """(out, in, taps) filters on an (in, width, points) state give (out, len(keep), points)."""
    outputs, inputs, taps = filters.shape
    _, width, points = state.shape
    result = np.zeros((outputs, len(keep), points))
    for out in range(outputs):
        for cell, position in enumerate(keep):
            first, last = taps_in_range(position, taps, width)
            total = result[out, cell]
            for channel in range(inputs):
                for tap in range(first, last):
                    weight = filters[out, channel, tap]
                    if weight != 0.0:
                        source = state[channel, position - tap]
                        for point in range(points):
                            total[point] += weight * source[point]
    return result
