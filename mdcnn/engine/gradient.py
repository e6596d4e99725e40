"""A lowered network's outputs together with their gradients in the inputs."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.engine.lanes import LANES, load, multiply_add, relu, spread, store
from mdcnn.engine.lowering import Program, Slots
from mdcnn.jit import njit


def run_with_slopes(program: Program, z: Array) -> tuple[Array, Array]:
    """The (n,) outputs and (n, d) gradients at (n, d) points that are already scaled."""
    starts, sources, weights, bias, targets, _, slots = program
    return _run(starts, sources, weights, bias, targets, slots, np.ascontiguousarray(z))


@njit(cache=True, nogil=True)
def _run(
    starts: Slots, sources: Slots, weights: Array, bias: Array, targets: Slots, slots: int, z: Array
) -> tuple[Array, Array]:
    (points, dim), readout = z.shape, len(bias) - 1
    outputs, slopes = np.empty(points), np.empty((points, dim))
    state, pull = np.zeros((slots, LANES)), np.empty((1, LANES))
    is_on = np.empty((len(bias), LANES), np.bool_)
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        state[:dim, :count] = z[first : first + count].T
        for step in range(len(bias)):
            total, slot = spread(bias[step]), targets[step]
            for tap in range(starts[step], starts[step + 1]):
                total = multiply_add(spread(weights[tap]), load(state, sources[tap]), total)
            store(state, slot, total if step == readout else relu(total))
            for lane in range(LANES):
                is_on[step, lane] = step == readout or state[slot, lane] > 0
        outputs[first : first + count] = state[targets[readout], :count]
        # Backwards, each slot holds the output's derivative in the value that was there.
        state[:] = 0.0
        state[targets[readout]] = 1.0
        for step in range(readout, -1, -1):
            slot = targets[step]
            for lane in range(LANES):
                pull[0, lane] = state[slot, lane] if is_on[step, lane] else 0.0
                state[slot, lane] = 0.0
            own = load(pull, 0)
            for tap in range(starts[step], starts[step + 1]):
                source = sources[tap]
                store(state, source, multiply_add(spread(weights[tap]), own, load(state, source)))
        slopes[first : first + count] = state[:dim, :count].T
    return outputs, slopes
