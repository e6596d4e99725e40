"""Turn layers into a flat list of the cells that matter, each with its non-zero taps.

Cells that cannot reach the readout are dropped, a cell that only copies another shares its value,
and a value's storage is reused after its last reader. None of this changes any output.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

from mdcnn.arrays import Array, Indices
from mdcnn.geometry import Geometry, window
from mdcnn.jit import njit

Slots = NDArray[np.int32]
# Only AVX-512 has the registers for two sums at once: with AVX2, twins ran 1.5 times slower.
_ROOM_FOR_TWINS = "+avx512f" in get_host_cpu_features()


class Program(NamedTuple):
    """Step i stores relu(bias[i] + weights[a:b] . slot[sources[a:b]]) in slot[targets[i]].

    Here a, b = starts[i : i + 2]. The inputs arrive in the first slots. The last `outputs` steps
    are the readout, and have no ReLU. Where twins[i], steps i and i + 1 read the same values.
    """

    starts: Slots
    sources: Slots
    weights: Array
    bias: Array
    targets: Slots
    twins: NDArray[np.bool_]
    slots: int
    outputs: int


def lower(
    layers: Sequence[tuple[Geometry, Array, Array]], readout: Array, constant: Array | float
) -> Program:
    """`layers` holds each one's geometry, filters and bias; the rest is as a `Network` holds it."""
    # The readout is one more layer: a filter as long as its input, at the last position.
    channels, width = readout.shape[-2:]
    dense = Geometry((width,), (width,), np.array([width - 1]))
    rows = [*layers, (dense, readout.reshape(-1, channels, width)[..., ::-1], np.ravel(constant))]
    geometries, filters, biases = zip(*rows, strict=True)
    dim, outputs = prod(geometries[0].before), np.size(constant)
    shapes = np.array(
        [(1, dim, 0, 0, 0, 0), *((len(f), g.keep.size, *g.sizes) for g, f, _ in rows)]
    )
    keep = np.concatenate([geometry.keep for geometry in geometries], axis=None)
    flat = shapes, np.concatenate(filters, axis=None), keep
    starts, values, weights, bias = _emit(
        *flat, np.concatenate(biases, axis=None), *_mark_live(*flat)
    )
    sources, targets, slots = _assign_slots(dim, starts, values)
    twins = _twins(starts, values, outputs) & _ROOM_FOR_TWINS
    return Program(starts, sources, weights, bias, targets, twins, slots, outputs)


@njit(cache=True, nogil=True)
def _first_entries(shapes: Indices) -> tuple[Indices, Indices, Indices]:
    """Where each row of (channels, width, *sizes) starts among all cells, taps and kept positions.

    Row 0 stands for the input, which has cells but neither taps nor a downsampling set.
    """
    cell, tap, kept = np.zeros((3, len(shapes) + 1), np.int64)
    for row, (channels, width, _, _, tap_rows, tap_columns) in enumerate(shapes):
        cell[row + 1] = cell[row] + channels * width
        tap[row + 1] = tap[row] + channels * shapes[row - 1, 0] * tap_rows * tap_columns
        kept[row + 1] = kept[row] + (width if row else 0)
    return cell, tap, kept


@njit(cache=True, nogil=True)
def _room(shapes: Indices) -> Indices:
    """Two arrays, each large enough for any cell's window or feeders."""
    return np.empty((2, (shapes[:-1, 0] * shapes[1:, 4] * shapes[1:, 5]).max(), 2), np.int64)


@njit(cache=True, nogil=True, inline="always")
def _feeders(
    shapes: Indices, row: int, out: int, filters: Array, start: int, reads: Indices, found: Indices
) -> int:
    """Fill `found` with (index in `filters`, cell of the layer before) for a cell's non-zero taps.

    The cell is in channel `out` of a layer whose filters begin at `start`; `reads` is its window.
    """
    inputs, width, taps = shapes[row - 1, 0], shapes[row - 1, 1], shapes[row, 4] * shapes[row, 5]
    count = 0
    for channel in range(inputs):
        for i in range(len(reads)):
            index = start + (out * inputs + channel) * taps + reads[i, 0]
            if filters[index] != 0.0:
                found[count, 0], found[count, 1] = index, channel * width + reads[i, 1]
                count += 1
    return count


@njit(cache=True, nogil=True)
def _mark_live(shapes: Indices, filters: Array, keep: Indices) -> tuple[NDArray[np.bool_], int]:
    """Whether each cell reaches the readout, and how many non-zero taps those cells have."""
    cell, tap, kept = _first_entries(shapes)
    spare, found = _room(shapes)
    live = np.zeros(cell[-1], np.bool_)
    live[cell[-2] :] = True
    connections = 0
    for row in range(len(shapes) - 1, 0, -1):
        channels, width, sizes = shapes[row, 0], shapes[row, 1], shapes[row, 2:]
        for place in range(width):
            reads = spare[: window(sizes, keep[kept[row] + place], spare)]
            for out in range(channels):
                if live[cell[row] + out * width + place]:
                    count = _feeders(shapes, row, out, filters, tap[row], reads, found)
                    connections += count
                    for i in range(count):
                        live[cell[row - 1] + found[i, 1]] = True
    return live, connections


@njit(cache=True, nogil=True)
def _emit(
    shapes: Indices,
    filters: Array,
    keep: Indices,
    bias: Array,
    live: NDArray[np.bool_],
    connections: int,
) -> tuple[Slots, Slots, Array, Array]:
    """Steps that read *values*: 0..d-1 are the inputs, and step i makes value d + i."""
    cell, tap, kept = _first_entries(shapes)
    spare, found = _room(shapes)
    dim = shapes[0, 1]
    value_of = np.arange(cell[-1], dtype=np.int32)
    starts, step_bias = np.zeros(live.sum() + 1, np.int32), np.empty(live.sum())
    values, weights = np.empty(connections, np.int32), np.empty(connections)
    step = used = 0
    for row in range(1, len(shapes)):
        channels, width, sizes = shapes[row, 0], shapes[row, 1], shapes[row, 2:]
        for place in range(width):  # cells at one position read the same values: keep them close
            reads = spare[: window(sizes, keep[kept[row] + place], spare)]
            for out in range(channels):
                index = cell[row] + out * width + place
                if not live[index]:
                    continue
                count = _feeders(shapes, row, out, filters, tap[row], reads, found)
                for i in range(count):
                    weights[used + i] = filters[found[i, 0]]
                    values[used + i] = value_of[cell[row - 1] + found[i, 1]]
                copies = count == 1 and weights[used] == 1.0 and bias[index - dim] == 0.0
                if copies and 1 < row < len(shapes) - 1:  # relu(relu(v)) = relu(v)
                    value_of[index] = values[used]
                    continue
                value_of[index] = dim + step
                step_bias[step] = bias[index - dim]
                used += count
                step += 1
                starts[step] = used
    return starts[: step + 1].copy(), values[:used], weights[:used].copy(), step_bias[:step].copy()


@njit(cache=True, nogil=True)
def _assign_slots(dim: int, starts: Slots, values: Slots) -> tuple[Slots, Slots, int]:
    steps = len(starts) - 1
    last_read = np.full(dim + steps, -1, np.int32)
    for i, value in enumerate(values):
        last_read[value] = i
    slot_of = np.arange(dim + steps, dtype=np.int32)
    sources, free = np.empty_like(values), np.empty_like(slot_of)
    slots, spare = dim, 0
    for step in range(steps):
        for i in range(starts[step], starts[step + 1]):
            sources[i] = slot_of[values[i]]
            if last_read[values[i]] == i:
                free[spare] = sources[i]
                spare += 1
        if spare:
            spare -= 1
            slot_of[dim + step] = free[spare]
        else:
            slot_of[dim + step] = slots
            slots += 1
    return sources, slot_of[dim:], slots


@njit(cache=True, nogil=True)
def _twins(starts: Slots, values: Slots, outputs: int) -> NDArray[np.bool_]:
    """Under dense filters, every channel at one position reads the same values."""
    twins = np.zeros(len(starts) - 1, np.bool_)
    for step in range(len(twins) - outputs - 1):  # never the readout
        first, second, end = starts[step : step + 3]
        twins[step] = np.array_equal(values[first:second], values[second:end])
    return twins
