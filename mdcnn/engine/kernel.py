"""Run a lowered network, LANES points at a time, in memory that does not grow with depth."""

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array
from mdcnn.engine.lanes import LANES, aligned_rows, load, multiply_add, relu, spread, store
from mdcnn.engine.lowering import Program, Slots
from mdcnn.jit import njit


def run(program: Program, x: Array, shift: Array, scale: Array) -> Array:
    """The outputs for the (n, d) points (x - shift) / scale."""
    return _run(*program, x, shift, scale)


@njit(cache=True, nogil=True, error_model="numpy")
def _run(
    starts: Slots,
    sources: Slots,
    weights: Array,
    bias: Array,
    targets: Slots,
    twins: NDArray[np.bool_],
    slots: int,
    x: Array,
    shift: Array,
    scale: Array,
) -> Array:
    points, dim = x.shape
    result = np.empty(points)
    state = aligned_rows(slots)
    readout, one = np.uint64(len(bias) - 1), np.uint64(1)
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        for axis in range(dim):
            for lane in range(count):
                state[axis, lane] = (x[first + lane, axis] - shift[axis]) / scale[axis]
        step = np.uint64(0)  # unsigned, so that numba does not test each index for being negative
        while step <= readout:
            after = step + one
            begin, end = np.uint64(starts[step]), np.uint64(starts[after])
            # The constant goes last, or every term would be rounded at the constant's size.
            total = spread(0.0 if step == readout else bias[step])
            if twins[step]:  # two sums share each load, and neither waits for the other
                other = spread(bias[after])
                for tap in range(begin, end):
                    source = load(state, sources[tap])
                    total = multiply_add(spread(weights[tap]), source, total)
                    other = multiply_add(spread(weights[tap + end - begin]), source, other)
                store(state, targets[after], relu(other))
                after += one
            else:
                for tap in range(begin, end):
                    total = multiply_add(spread(weights[tap]), load(state, sources[tap]), total)
            store(state, targets[step], total if step == readout else relu(total))
            step = after
        for lane in range(count):
            result[first + lane] = state[targets[readout], lane] + bias[readout]
    return result
