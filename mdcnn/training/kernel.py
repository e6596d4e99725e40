"""Forward and backward passes over flat weights, LANES points at a time.

A cell stores relu(its sum) less its *centre*. Values are found in float64. Derivatives are found
in float32, which is over twice as fast, and enough because the centres take out large offsets.

Channels go in pairs, which keeps the processor's multipliers busy; an odd one out is paired with
itself. Indices are unsigned in the inner loops, so numba does not test them for being negative.
"""

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array
from mdcnn.engine.lanes import (
    LANES,
    add,
    aligned_rows,
    at_least,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    sum_lanes,
    where_above,
)
from mdcnn.jit import njit
from mdcnn.optimisers.gauss_newton import Floats
from mdcnn.training.wiring import Wiring

Single = NDArray[np.float32]
Workspace = tuple[Floats, Floats]


@njit(cache=True, nogil=True)
def workspace(wiring: Wiring, centres: Array, precision: type) -> Workspace:
    """A row for each cell, then two layers' worth of derivatives; and each cell's least value."""
    state = aligned_rows(len(centres) + 2 * wiring.widest, precision)
    floors: Floats = np.empty(len(centres), precision)
    for cell, centre in enumerate(centres):
        state[cell] = -centre  # which the padding keeps
        floors[cell] = -centre if wiring.has_relu[cell] else -np.inf
    return state, floors


@njit(cache=True, nogil=True)
def _forward(
    wiring: Wiring, weights: Array, taps: Floats, centres: Array, room: Workspace, z: Array
) -> Floats:
    """The outputs at up to LANES points z. `taps` is `weights` in the precision of the `room`."""
    layers, sources = wiring.layers, wiring.sources
    state, floors = room
    rounded = state.dtype.type
    for axis in range(z.shape[1]):
        for lane in range(len(z)):
            state[axis, lane] = z[lane, axis] - centres[axis]
    for row in range(len(layers)):
        channels, width, fan, filter_sets, bias_sets, first, table, before, own = layers[row]
        biases = first + filter_sets * channels * fan
        filter_step, bias_step = (filter_sets > 1) * channels * fan, int(bias_sets > 1)
        for one in range(0, channels, 2):
            two = min(one + 1, channels - 1)
            for place in range(width):
                cell_a = np.uint64(own + one * width + place)
                cell_b = np.uint64(own + two * width + place)
                bias_a = weights[np.uint64(biases + one * bias_sets + place * bias_step)]
                bias_b = weights[np.uint64(biases + two * bias_sets + place * bias_step)]
                a = spread(rounded(bias_a - centres[cell_a]))
                b = spread(rounded(bias_b - centres[cell_b]))
                taps_a = np.uint64(first + place * filter_step + one * fan)
                taps_b = np.uint64(first + place * filter_step + two * fan)
                reads = np.uint64(table + place * fan)
                for tap in range(np.uint64(fan)):
                    value = load(state, before + sources[reads + tap])
                    a = multiply_add(spread(taps[taps_a + tap]), value, a)
                    b = multiply_add(spread(taps[taps_b + tap]), value, b)
                store(state, cell_a, at_least(a, spread(floors[cell_a])))
                store(state, cell_b, at_least(b, spread(floors[cell_b])))
    total, outputs = spread(rounded(0)), len(centres)
    for place in range(width):
        total = add(total, load(state, own + place))
    store(state, outputs, multiply(total, spread(rounded(1 / width))))
    return state[outputs]


@njit(cache=True, nogil=True)
def _backward(
    wiring: Wiring, taps: Single, room: Workspace, gradient: Single, jacobian: Single, tile: int
) -> None:
    """Carry a derivative by the output, in the row after the cells, back to every weight.

    Given a (weights, points) `jacobian`, fill its tile of points; else add the sum to `gradient`.
    """
    layers, sources = wiring.layers, wiring.sources
    state, floors = room
    tiles, zero = jacobian.shape[1] // LANES, spread(np.float32(0))
    here, back = len(floors), len(floors) + wiring.widest

    def record(index: int, derivative: object) -> None:
        if tiles:
            store(jacobian, index * tiles + tile, derivative)
        else:
            gradient[np.uint64(index)] += sum_lanes(derivative)

    share = multiply(load(state, here), spread(np.float32(1 / layers[-1, 1])))
    for place in range(layers[-1, 1]):
        store(state, here + place, share)
    for row in range(len(layers) - 1, -1, -1):
        channels, width, fan, filter_sets, bias_sets, first, table, before, own = layers[row]
        served = width // bias_sets  # cells to a bias
        for bias in range(channels * bias_sets):
            a = zero
            for cell in range(bias * served, (bias + 1) * served):
                a = add(a, load(state, here + cell))
            record(first + filter_sets * channels * fan + bias, a)
        for cell in range(own - before):
            store(state, back + cell, zero)
        served = width // filter_sets
        for group in range(filter_sets):
            for one in range(0, channels, 2):
                two = min(one + 1, channels - 1)
                taps_a = first + (group * channels + one) * fan
                taps_b = first + (group * channels + two) * fan
                pulls_a, pulls_b = here + one * width, here + two * width
                for tap in range(fan):
                    a = b = zero
                    weight_a = spread(taps[np.uint64(taps_a + tap)])
                    weight_b = spread(taps[np.uint64(taps_b + tap)] * np.float32(two - one))
                    for place in range(group * served, (group + 1) * served):
                        source = sources[np.uint64(table + place * fan + tap)]
                        pull_a, pull_b = load(state, pulls_a + place), load(state, pulls_b + place)
                        value = load(state, before + source)
                        a, b = multiply_add(pull_a, value, a), multiply_add(pull_b, value, b)
                        passed = multiply_add(weight_a, pull_a, load(state, back + source))
                        store(state, back + source, multiply_add(weight_b, pull_b, passed))
                    record(taps_a + tap, a)
                    if two > one:
                        record(taps_b + tap, b)
        for cell in range(own - before):
            value, floor = load(state, before + cell), spread(floors[np.uint64(before + cell)])
            store(state, back + cell, where_above(value, floor, load(state, back + cell)))
        here, back = back, here


@njit(cache=True, nogil=True)
def evaluate(wiring: Wiring, weights: Array, centres: Array, z: Array, moments: Array) -> Array:
    """The outputs at the (n, d) points z.

    Unless it is empty, `moments` gains each cell's sum and the number of points at which it is on.
    """
    room, outputs = workspace(wiring, centres, np.float64), np.empty(len(z))
    state, floors = room
    present = np.empty(LANES)
    for first in range(0, len(z), LANES):
        points = z[first : first + LANES]
        found = _forward(wiring, weights, weights, centres, room, points)
        for lane in range(LANES):
            present[lane] = lane < len(points)
            if present[lane]:
                outputs[first + lane] = found[lane]
        for cell in range(len(moments)):
            value, counted = load(state, cell), load(present, 0)
            moments[cell, 0] += sum_lanes(multiply(value, counted))
            moments[cell, 1] += sum_lanes(where_above(value, spread(floors[cell]), counted))
    return outputs


@njit(cache=True, nogil=True)
def differentiate(
    wiring: Wiring,
    weights: Array,
    centres: Array,
    room: Workspace,
    z: Array,
    y: Array,
    shares: Array,
    gradient: Single,
    jacobian: Single,
) -> Array:
    """The residuals at the (n, d) points z. One of the last two is empty:

    `gradient` gains that of half the sum of `shares` times the squared residuals; `jacobian`,
    (weights, n rounded up to LANES), is set to the outputs' derivatives times `shares`.
    """
    taps, residuals = weights.astype(np.float32), np.empty(len(z))
    for first in range(0, len(z), LANES):
        points = z[first : first + LANES]
        seeds = _forward(wiring, weights, taps, centres, room, points)  # overwritten in place
        for lane, point in enumerate(range(first, first + len(points))):
            residuals[point] = seeds[lane] - y[point]
            seeds[lane] = shares[point] * (residuals[point] if len(gradient) else 1.0)
        seeds[len(points) :] = 0.0
        _backward(wiring, taps, room, gradient, jacobian, first // LANES)
    return residuals
