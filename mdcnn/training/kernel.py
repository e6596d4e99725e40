"""Forward and backward passes over flat weights, LANES points at a time.

A cell stores relu(its sum) less its *centre*. Channels go in pairs, which keeps the processor's
multipliers busy; an odd one out is paired with itself. Indices are unsigned in the inner loops, so
that numba does not test them for being negative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array, Indices
from mdcnn.engine.lanes import (
    LANES,
    add,
    aligned_rows,
    load,
    multiply,
    multiply_add,
    relu,
    spread,
    store,
    sum_lanes,
    where_above,
)
from mdcnn.jit import njit

Single = NDArray[np.float32]


class Wiring(NamedTuple):
    """The readout is the last layer. Each layer's cells are followed by one that stays 0."""

    # (layers, 7): channels, width, taps to a cell, then where the layer starts among the weights
    # (filters, then biases) and among the sources, and where its input and its own cells start.
    layers: Indices
    sources: NDArray[np.uint32]  # (width, taps to a cell) a layer: which input cell a tap reads
    cells: int  # the last is the output
    widest: int


@njit(cache=True, nogil=True)
def workspace(wiring: Wiring) -> Array:
    """A row for each cell, then two layers' worth of derivatives."""
    return aligned_rows(wiring.cells + 2 * wiring.widest)


@njit(cache=True, nogil=True)
def _forward(wiring: Wiring, weights: Array, centres: Array, state: Array) -> None:
    layers, sources = wiring.layers, wiring.sources
    for row in range(len(layers)):
        channels, width, fan, first, table, before, own = layers[row]
        biases = first + channels * fan
        for one in range(0, channels, 2):
            two = min(one + 1, channels - 1)
            taps_a, taps_b = np.uint64(first + one * fan), np.uint64(first + two * fan)
            for place in range(width):
                cell_a, cell_b = one * width + place, two * width + place
                a = spread(weights[np.uint64(biases + cell_a)])
                b = spread(weights[np.uint64(biases + cell_b)])
                reads = np.uint64(table + place * fan)
                for tap in range(np.uint64(fan)):
                    value = load(state, before + sources[reads + tap])
                    a = multiply_add(spread(weights[taps_a + tap]), value, a)
                    b = multiply_add(spread(weights[taps_b + tap]), value, b)
                if row < len(layers) - 1:
                    a, b = relu(a), relu(b)
                store(state, own + cell_a, add(a, spread(-centres[np.uint64(own + cell_a)])))
                store(state, own + cell_b, add(b, spread(-centres[np.uint64(own + cell_b)])))


@njit(cache=True, nogil=True)
def _backward(
    wiring: Wiring,
    weights: Array,
    centres: Array,
    state: Array,
    gradient: Array,
    jacobian: Single,
    tile: int,
) -> None:
    """Carry a derivative by the output, in the row after the cells, back to every weight.

    Given a (weights, points) `jacobian`, fill its tile of points; else add the sum to `gradient`.
    """
    layers, sources = wiring.layers, wiring.sources
    tiles = jacobian.shape[1] // LANES
    here, back = wiring.cells, wiring.cells + wiring.widest

    def record(index: int, derivative: object) -> None:
        if tiles:
            store(jacobian, index * tiles + tile, derivative)
        else:
            gradient[np.uint64(index)] += sum_lanes(derivative)

    for row in range(len(layers) - 1, -1, -1):
        channels, width, fan, first, table, before, own = layers[row]
        for cell in range(channels * width):
            record(first + channels * fan + cell, load(state, here + cell))
        for cell in range(own - before):
            store(state, back + cell, spread(0.0))
        for one in range(0, channels, 2):
            two = min(one + 1, channels - 1)
            taps_a, taps_b = first + one * fan, first + two * fan
            pulls_a, pulls_b = here + one * width, here + two * width
            for tap in range(fan):
                a = b = spread(0.0)
                weight_a = spread(weights[np.uint64(taps_a + tap)])
                weight_b = spread(weights[np.uint64(taps_b + tap)] * (two - one))
                for place in range(width):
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
            value, off = load(state, before + cell), spread(-centres[np.uint64(before + cell)])
            store(state, back + cell, where_above(value, off, load(state, back + cell)))
        here, back = back, here


@njit(cache=True, nogil=True)
def sweep(
    wiring: Wiring,
    weights: Array,
    centres: Array,
    state: Array,
    z: Array,
    y: Array,
    gradient: Array,
    jacobian: Single,
    moments: Array,
) -> Array:
    """The residuals at the (n, d) points z. Each of these is filled too, unless it is empty:

    `gradient` of half the sum of squares; or the (weights, n rounded up to LANES) `jacobian`;
    `moments`, each cell's sum and the number of points at which it is on.
    """
    points, dim = z.shape
    residuals, seed = np.empty(points), wiring.cells
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        for lane in range(count):
            for axis in range(dim):
                state[axis, lane] = z[first + lane, axis] - centres[axis]
        _forward(wiring, weights, centres, state)
        for lane in range(LANES):
            state[seed, lane] = lane < count
        for cell in range(len(moments)):
            value, present = load(state, cell), load(state, seed)
            moments[cell, 0] += sum_lanes(multiply(value, present))
            moments[cell, 1] += sum_lanes(where_above(value, spread(-centres[cell]), present))
        for lane in range(count):
            residuals[first + lane] = state[seed - 1, lane] - y[first + lane]
            if len(gradient):
                state[seed, lane] = residuals[first + lane]
        if len(gradient) or len(jacobian):
            _backward(wiring, weights, centres, state, gradient, jacobian, first // LANES)
    return residuals


@njit(cache=True, nogil=True)
def shift_biases(wiring: Wiring, weights: Array, shift: Array) -> None:
    """Keep every sum as it is when each cell's stored value falls by its `shift`."""
    for row in range(len(wiring.layers)):
        channels, width, fan, first, table, before, _ = wiring.layers[row]
        for out in range(channels):
            for place in range(width):
                total = 0.0
                for tap in range(fan):
                    source = before + wiring.sources[table + place * fan + tap]
                    total += weights[first + out * fan + tap] * shift[source]
                weights[first + channels * fan + out * width + place] += total
