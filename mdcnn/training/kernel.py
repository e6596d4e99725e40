"""Forward and backward passes over flat weights, LANES points at a time.

A cell stores relu(its sum) less its *centre*. ReLU's corner is rounded to a parabola over
[-rounding, rounding]; a rounding of 0 gives the network itself.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mdcnn.arrays import Array, Indices
from mdcnn.engine.lanes import (
    LANES,
    add,
    at_most,
    load,
    multiply,
    multiply_add,
    relu,
    spread,
    store,
    store_float32,
    sum_lanes,
)

Single = NDArray[np.float32]


class Wiring(NamedTuple):
    """The readout is the last layer. Each layer's cells are followed by one that stays 0."""

    # (layers, 7): channels, width, taps to a cell, then where the layer starts among the weights
    # (filters, then biases), among the sources, and where its input and its own cells start.
    layers: Indices
    sources: NDArray[np.uint32]  # (width, taps to a cell) a layer: which input cell a tap reads
    cells: int
    widest: int


@njit(cache=True, nogil=True)
def _rows(count: int) -> Array:
    """(count, LANES) zeros that start on a cache line."""
    room = np.zeros(count * LANES + 8)
    skip = -np.int64(room.ctypes.data // 8) % 8
    return room[skip : skip + count * LANES].reshape(count, LANES)


@njit(cache=True, nogil=True, error_model="numpy")
def _forward(
    wiring: Wiring, weights: Array, centres: Array, rounding: float, state: Array, slopes: Array
) -> None:
    layers, sources = wiring.layers, wiring.sources
    steepness = spread(0.5 / max(rounding, 1e-200))
    for row in range(len(layers)):
        channels, width, fan, first, table, before, own = layers[row]
        for out in range(channels):
            taps = np.uint64(first + out * fan)  # unsigned: numba then tests no index for sign
            for place in range(width):
                cell, reads = out * width + place, np.uint64(table + place * fan)
                total = spread(weights[np.uint64(first + channels * fan + cell)])
                for tap in range(np.uint64(fan)):
                    value = load(state, before + sources[reads + tap])
                    total = multiply_add(spread(weights[taps + tap]), value, total)
                if row < len(layers) - 1:
                    slope = multiply(add(total, spread(rounding)), steepness)
                    slope = at_most(relu(slope), spread(1.0))
                    store(slopes, own + cell, slope)
                    total = relu(add(total, spread(-rounding)))
                    total = multiply_add(multiply(slope, slope), spread(rounding), total)
                store(state, own + cell, add(total, spread(-centres[np.uint64(own + cell)])))


@njit(cache=True, nogil=True, error_model="numpy")
def _backward(
    wiring: Wiring,
    weights: Array,
    state: Array,
    slopes: Array,
    pulls: Array,
    gradient: Array,
    jacobian: Single,
    tile: int,
) -> None:
    """Carry pulls[0], a derivative by the output, back to every weight.

    Given a (weights, points) `jacobian`, fill its tile of points; else add the sum to `gradient`.
    """
    layers, sources = wiring.layers, wiring.sources
    tiles = jacobian.shape[1] // LANES
    here, back = 0, wiring.widest  # the two halves of `pulls`
    for row in range(len(layers) - 1, -1, -1):
        channels, width, fan, first, table, before, own = layers[row]
        for out in range(channels):
            for tap in range(fan):
                total, reads = spread(0.0), table + tap
                for place in range(width):
                    value = load(state, before + sources[np.uint64(reads + place * fan)])
                    total = multiply_add(load(pulls, here + out * width + place), value, total)
                index = first + out * fan + tap
                if tiles:
                    store_float32(jacobian, index * tiles + tile, total)
                else:
                    gradient[np.uint64(index)] += sum_lanes(total)
        for cell in range(channels * width):
            index = first + channels * fan + cell
            if tiles:
                store_float32(jacobian, index * tiles + tile, load(pulls, here + cell))
            else:
                gradient[np.uint64(index)] += sum_lanes(load(pulls, here + cell))
        if row == 0:
            break
        for cell in range(own - before):
            store(pulls, back + cell, spread(0.0))
        for place in range(width):
            for tap in range(fan):
                source = back + sources[np.uint64(table + place * fan + tap)]
                total = load(pulls, source)
                for out in range(channels):
                    weight = spread(weights[np.uint64(first + out * fan + tap)])
                    total = multiply_add(weight, load(pulls, here + out * width + place), total)
                store(pulls, source, total)
        for cell in range(own - before):
            pull = multiply(load(pulls, back + cell), load(slopes, before + cell))
            store(pulls, back + cell, pull)
        here, back = back, here


@njit(cache=True, nogil=True, error_model="numpy")
def sweep(
    wiring: Wiring,
    weights: Array,
    centres: Array,
    rounding: float,
    z: Array,
    y: Array,
    gradient: Array,
    jacobian: Single,
    moments: Array,
) -> Array:
    """The residuals at the (n, d) points z. Each of these is filled too, unless it is empty:

    `gradient` of half the sum of squares; the (weights, n rounded up to LANES) `jacobian`, in
    place of the gradient; `moments`, each cell's (sum, sum of squares, sum of slopes).
    """
    points, dim = z.shape
    state, slopes, pulls = _rows(wiring.cells), _rows(wiring.cells), _rows(2 * wiring.widest)
    residuals, present = np.empty(points), _rows(1)
    output = wiring.layers[-1, 6]
    for first in range(0, points, LANES):
        count = min(LANES, points - first)
        for lane in range(count):
            for axis in range(dim):
                state[axis, lane] = z[first + lane, axis] - centres[axis]
        _forward(wiring, weights, centres, rounding, state, slopes)
        for lane in range(LANES):
            present[0, lane] = pulls[0, lane] = lane < count
            if lane < count:
                residuals[first + lane] = state[output, lane] - y[first + lane]
                if len(gradient):
                    pulls[0, lane] = residuals[first + lane]
        for cell in range(len(moments)):
            value = multiply(load(state, cell), load(present, 0))
            moments[cell, 0] += sum_lanes(value)
            moments[cell, 1] += sum_lanes(multiply(value, value))
            moments[cell, 2] += sum_lanes(multiply(load(slopes, cell), load(present, 0)))
        if len(gradient) or len(jacobian):
            _backward(wiring, weights, state, slopes, pulls, gradient, jacobian, first // LANES)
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
