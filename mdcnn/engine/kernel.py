"""Run a lowered network, LANES points at a time: for its values, or for their gradients too."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.engine.lanes import LANES, aligned_rows, load, multiply_add, relu, spread, store
from mdcnn.engine.lowering import Program
from mdcnn.jit import njit


@njit(cache=True, nogil=True, error_model="numpy")
def run(program: Program, x: Array, shift: Array, scale: Array) -> Array:
    """The (n, outputs) values at (x - shift) / scale, in memory that does not grow with depth."""
    starts, sources, weights, bias, targets, twins, slots, outputs = program
    points, dim = x.shape
    result, state = np.empty((points, outputs)), aligned_rows(slots)
    steps, readout, one = np.uint64(len(bias)), np.uint64(len(bias) - outputs), np.uint64(1)
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        for axis in range(dim):
            for lane in range(count):
                state[axis, lane] = (x[first + lane, axis] - shift[axis]) / scale[axis]
        step = np.uint64(0)  # unsigned, so that numba does not test each index for being negative
        while step < steps:
            after = step + one
            begin, end = np.uint64(starts[step]), np.uint64(starts[after])
            # The constant goes last, or every term would be rounded at the constant's size.
            total = spread(0.0 if step >= readout else bias[step])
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
            store(state, targets[step], total if step >= readout else relu(total))
            step = after
        for output in range(outputs):
            slot, constant = targets[output - outputs], bias[output - outputs]
            for lane in range(count):
                result[first + lane, output] = state[slot, lane] + constant
    return result


@njit(cache=True, nogil=True)
def run_with_slopes(program: Program, z: Array) -> tuple[Array, Array]:
    """The (n, outputs) values and (n, outputs, d) gradients at (n, d) points, already scaled."""
    starts, sources, weights, bias, targets, _, slots, outputs = program
    (points, dim), readout = z.shape, len(bias) - outputs
    result, slopes = np.empty((points, outputs)), np.empty((points, outputs, dim))
    state, pull = aligned_rows(slots), aligned_rows(1)
    is_on = np.empty((len(bias), LANES), np.bool_)
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        state[:dim, :count] = z[first : first + count].T
        for step in range(len(bias)):
            total, slot = spread(bias[step]), targets[step]
            for tap in range(starts[step], starts[step + 1]):
                total = multiply_add(spread(weights[tap]), load(state, sources[tap]), total)
            store(state, slot, total if step >= readout else relu(total))
            for lane in range(LANES):
                is_on[step, lane] = step >= readout or state[slot, lane] > 0
        result[first : first + count] = state[targets[readout:], :count].T
        for output in range(outputs):
            # Backwards, each slot holds the output's derivative in the value that was there.
            state[:] = 0.0
            state[targets[readout + output]] = 1.0
            for step in range(readout + output, -1, -1):
                slot = targets[step]
                for lane in range(LANES):
                    pull[0, lane] = state[slot, lane] if is_on[step, lane] else 0.0
                    state[slot, lane] = 0.0
                own = load(pull, 0)
                for tap in range(starts[step], starts[step + 1]):
                    passed = multiply_add(spread(weights[tap]), own, load(state, sources[tap]))
                    store(state, sources[tap], passed)
            slopes[first : first + count, output] = state[:dim, :count].T
    return result, slopes
