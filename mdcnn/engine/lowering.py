"""Turn layers into a flat list of the cells that matter, each with its non-zero taps.

Cells that cannot reach the readout are dropped, a cell that only copies another shares its value,
and a value's storage is reused after its last reader. None of this changes any output.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

from mdcnn.arrays import Array, Indices
from mdcnn.engine.convolution import taps_in_range
from mdcnn.jit import njit

Slots = NDArray[np.int32]
# Only AVX-512 has the registers for two sums at once: with AVX2, twins ran 1.5 times slower.
_ROOM_FOR_TWINS = "+avx512f" in get_host_cpu_features()


class Program(NamedTuple):
    """Step i stores relu(bias[i] + weights[a:b] . slot[sources[a:b]]) in slot[targets[i]].

    Here a, b = starts[i : i + 2]. The inputs arrive in the first slots. The last step is the
    readout, which has no ReLU. Where twins[i], steps i and i + 1 read the same values.
    """

    starts: Slots
    sources: Slots
    weights: Array
    bias: Array
    targets: Slots
    twins: NDArray[np.bool_]
    slots: int


def lower(
    dim: int, layers: Sequence[tuple[Array, Indices, Array]], readout: Array, constant: float
) -> Program:
    """`layers` holds (filters, keep, bias) for each layer."""
    # The readout is one more layer: a filter as long as its input, at the last position.
    last = (readout[None, :, ::-1], np.array([readout.shape[1] - 1]), np.array([[constant]]))
    filters, keep, bias = (np.concatenate(p, axis=None) for p in zip(*layers, last, strict=True))
    shapes = np.array([(1, 0, 0, dim), *((*f.shape, len(k)) for f, k, _ in (*layers, last))])
    live, connections = _mark_live(shapes, filters, keep)
    starts, values, weights, step_bias = _emit(shapes, filters, keep, bias, live, connections)
    sources, targets, slots = _assign_slots(dim, starts, values)
    twins = _twins(starts, values) & _ROOM_FOR_TWINS
    return Program(starts, sources, weights, step_bias, targets, twins, slots)


@njit(cache=True, nogil=True)
def _first_entries(shapes: Indices) -> tuple[Indices, Indices, Indices]:
    """Where each row of (out, in, taps, width) starts among all cells, taps and kept positions.

    Row 0 stands for the input, which has cells but neither taps nor a downsampling set.
    """
    cell, tap, kept = np.zeros((3, len(shapes) + 1), np.int64)
    for row, (outputs, inputs, taps, width) in enumerate(shapes):
        cell[row + 1] = cell[row] + outputs * width
        tap[row + 1] = tap[row] + outputs * inputs * taps
        kept[row + 1] = kept[row] + (width if row else 0)
    return cell, tap, kept


@njit(cache=True, nogil=True)
def _feeders(
    filters: Array, start: int, shape: Indices, position: int, width: int, found: Indices
) -> int:
    """Fill `found` with (cell of the layer before, index in `filters`) for one cell's taps."""
    _, inputs, taps, _ = shape
    first, last = taps_in_range(position, taps, width)
    count = 0
    for channel in range(inputs):
        for tap in range(first, last):
            index = start + channel * taps + tap
            if filters[index] != 0.0:
                found[count, 0] = channel * width + position - tap
                found[count, 1] = index
                count += 1
    return count


@njit(cache=True, nogil=True)
def _mark_live(shapes: Indices, filters: Array, keep: Indices) -> tuple[NDArray[np.bool_], int]:
    cell, tap, kept = _first_entries(shapes)
    found = np.empty(((shapes[:, 1] * shapes[:, 2]).max(), 2), np.int64)
    live = np.zeros(cell[-1], np.bool_)
    live[-1] = True
    connections = 0
    for row in range(len(shapes) - 1, 0, -1):
        shape, before = shapes[row], shapes[row - 1, 3]
        outputs, inputs, taps, width = shape
        for out in range(outputs):
            for place in range(width):
                if live[cell[row] + out * width + place]:
                    start = tap[row] + out * inputs * taps
                    count = _feeders(filters, start, shape, keep[kept[row] + place], before, found)
                    connections += count
                    for i in range(count):
                        live[cell[row - 1] + found[i, 0]] = True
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
    found = np.empty(((shapes[:, 1] * shapes[:, 2]).max(), 2), np.int64)
    dim = shapes[0, 3]
    value_of = np.arange(cell[-1], dtype=np.int32)
    starts, step_bias = np.zeros(live.sum() + 1, np.int32), np.empty(live.sum())
    values, weights = np.empty(connections, np.int32), np.empty(connections)
    step = used = 0
    for row in range(1, len(shapes)):
        shape, before = shapes[row], shapes[row - 1, 3]
        outputs, inputs, taps, width = shape
        for place in range(width):  # cells at one position read the same values: keep them close
            for out in range(outputs):
                index = cell[row] + out * width + place
                if not live[index]:
                    continue
                start = tap[row] + out * inputs * taps
                count = _feeders(filters, start, shape, keep[kept[row] + place], before, found)
                for i in range(count):
                    values[used + i] = value_of[cell[row - 1] + found[i, 0]]
                    weights[used + i] = filters[found[i, 1]]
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
def _twins(starts: Slots, values: Slots) -> NDArray[np.bool_]:
    """Under dense filters, every channel at one position reads the same values."""
    twins = np.zeros(len(starts) - 1, np.bool_)
    for step in range(len(twins) - 2):  # never the readout
        first, second, end = starts[step : step + 3]
        twins[step] = np.array_equal(values[first:second], values[second:end])
    return twins
