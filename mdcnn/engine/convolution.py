"""Definitions 1 and 2, one layer at a time, for when every cell is wanted."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.geometry import window
from mdcnn.jit import njit


@njit(cache=True, nogil=True)
def convolve(filters: Array, keep: Indices, state: Array) -> Array:
    """(out, in, *taps) filters on an (in, *grid, points) state give (out, keep.size, points)."""
    outputs, inputs, points = len(filters), len(state), state.shape[-1]
    sizes = (1, *state.shape[1:-1])[-2:] + (1, *filters.shape[2:])[-2:]
    weights = np.ascontiguousarray(filters).reshape(outputs, inputs, sizes[2] * sizes[3])
    before = np.ascontiguousarray(state).reshape(inputs, sizes[0] * sizes[1], points)
    result = np.zeros((outputs, keep.size, points))
    found = np.empty((weights.shape[2], 2), np.int64)
    for cell, position in enumerate(keep.flat):
        count = window(sizes, position, found)
        for out in range(outputs):
            total = result[out, cell]
            for channel in range(inputs):
                for i in range(count):
                    weight = weights[out, channel, found[i, 0]]
                    if weight != 0.0:
                        source = before[channel, found[i, 1]]
                        for point in range(points):
                            total[point] += weight * source[point]
    return result
