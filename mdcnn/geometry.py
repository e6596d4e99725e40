"""Which cell reads which: Definitions 1 and 2, over one axis or two.

A *grid* is the shape of one channel: (width,) or (rows, columns). Cells, taps and the positions of
a full convolution are all numbered row by row, from 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.jit import njit

Grid = tuple[int, ...]


class Slide(NamedTuple):
    """A downsampling set as torch and ONNX state it, with one number for each axis."""

    stride: Grid
    padding: Grid  # zeros on each side, fewer than the taps

    def keep(self, before: Grid, taps: Grid) -> Indices:
        """The set itself, for filters of shape `taps` on the grid `before`."""
        axes = zip(before, taps, *self, strict=True)
        kept = [range(size - 1 - pad, n + pad, stride) for n, size, stride, pad in axes]
        return positions(kept, before, taps)


@dataclass(frozen=True, eq=False)
class Geometry:
    """One layer's. Every channel reads the same cells of every channel before it."""

    before: Grid  # that it reads
    taps: Grid
    keep: Indices  # for each cell, its position in the full convolution; its shape is their grid

    @property
    def full(self) -> Grid:
        """The grid of the full convolution."""
        return _full(self.before, self.taps)

    @cached_property
    def sizes(self) -> Grid:
        """As `window` takes them. One axis is a single row."""
        return *(1, *self.before)[-2:], *(1, *self.taps)[-2:]

    @cached_property
    def slide(self) -> Slide | None:
        """The stride and padding that keep the same positions, if there are any."""
        kept = np.unravel_index(self.keep, self.full)
        stride, padding = [], []
        for axis, positions in enumerate(map(np.unique, kept)):
            padding.append(self.taps[axis] - 1 - int(positions[0]))
            after = positions[1] if len(positions) > 1 else self.before[axis] + padding[-1]
            stride.append(int(after - positions[0]))
        slide = Slide(tuple(stride), tuple(padding))
        if min(stride) < 1 or min(padding) < 0:
            return None
        return slide if np.array_equal(slide.keep(self.before, self.taps), self.keep) else None

    def reads(self, cell: int) -> tuple[Indices, Indices]:
        """The taps of `cell` that are not in the padding, and the cell before that each reads."""
        found = np.empty((prod(self.taps), 2), np.int64)
        taps, sources = found[: window(self.sizes, self.keep.flat[cell], found)].T
        return taps, sources

    def table(self) -> Indices:
        """(cells, taps): the cell before that each tap reads, or -1 in the padding."""
        return _table(self.sizes, self.keep.ravel())

    def multiplications(self, filters: Array) -> int:
        """The most that one point takes, if taps that are 0 or in the padding are skipped."""
        in_reach = prod(filters.shape[:2]) * min(prod(self.taps), prod(self.before))
        return min(int(np.count_nonzero(filters)), in_reach) * self.keep.size


def positions(kept: Sequence[range], before: Grid, taps: Grid) -> Indices:
    """The downsampling set that keeps these positions of the full convolution on each axis."""
    return np.asarray(np.ravel_multi_index(np.ix_(*kept), _full(before, taps)), np.int64)


def chain(grid: Grid, layers: Iterable[tuple[Grid, Indices]]) -> Iterator[Geometry]:
    """The geometry of each (taps, keep) in turn, from inputs on `grid`. Layers alike share one."""
    known: dict[object, Geometry] = {}
    for taps, keep in layers:
        key = (grid, taps, keep.shape, keep.tobytes())
        yield known.get(key) or known.setdefault(key, Geometry(grid, taps, keep))
        grid = keep.shape


def receptive_field(layers: Sequence[Geometry], cell: int) -> Indices:
    """The inputs that `cell` of the last of these layers sees, in order, whatever the weights."""
    cells = np.array([cell])
    for layer in reversed(layers):
        cells = _sources(layer.sizes, layer.keep.ravel()[cells])
    return cells


def field_sizes(layers: Sequence[Geometry]) -> Iterator[int]:
    """For each layer, the most inputs that one of its cells sees."""
    count = prod(layers[0].before)
    seen = np.packbits(np.eye(count, count + -count % 64, dtype=bool), axis=1).view(np.uint64)
    for layer in layers:
        seen = _joined(layer.sizes, layer.keep.ravel(), seen)
        yield int(np.bitwise_count(seen).sum(axis=1).max())


@njit(cache=True, nogil=True, inline="always")
def window(sizes: Grid, position: int, found: Indices) -> int:
    """Fill rows of `found` with (k, j) for each term w[k] h[j] of (w * h)[position]; count them.

    `sizes` holds the rows and columns of h, then those of w. On each axis, j = position - k.
    """
    rows, columns, tap_rows, tap_columns = sizes
    row, column = divmod(position, columns + tap_columns - 1)
    count = 0
    for down in range(max(0, row - rows + 1), min(tap_rows, row + 1)):
        for across in range(max(0, column - columns + 1), min(tap_columns, column + 1)):
            found[count, 0] = down * tap_columns + across
            found[count, 1] = (row - down) * columns + column - across
            count += 1
    return count


@njit(cache=True, nogil=True)
def _table(sizes: Grid, positions: Indices) -> Indices:
    table = np.full((len(positions), sizes[2] * sizes[3]), -1)
    found = np.empty((table.shape[1], 2), np.int64)
    for cell, position in enumerate(positions):
        for i in range(window(sizes, position, found)):
            table[cell, found[i, 0]] = found[i, 1]
    return table


@njit(cache=True, nogil=True)
def _sources(sizes: Grid, positions: Indices) -> Indices:
    """The cells that any of these positions reads. A table could be too large to make."""
    is_read = np.zeros(sizes[0] * sizes[1], np.bool_)
    found = np.empty((sizes[2] * sizes[3], 2), np.int64)
    for position in positions:
        for i in range(window(sizes, position, found)):
            is_read[found[i, 1]] = True
    return np.flatnonzero(is_read)


@njit(cache=True, nogil=True)
def _joined(sizes: Grid, positions: Indices, sets: np.ndarray) -> np.ndarray:
    """For each position, the union of the rows of bits in `sets` of the cells that it reads."""
    joined = np.zeros((len(positions), sets.shape[1]), np.uint64)
    found = np.empty((sizes[2] * sizes[3], 2), np.int64)
    for cell, position in enumerate(positions):
        for i in range(window(sizes, position, found)):
            for word in range(sets.shape[1]):
                joined[cell, word] |= sets[found[i, 1], word]
    return joined


def _full(before: Grid, taps: Grid) -> Grid:
    return tuple(n + size - 1 for n, size in zip(before, taps, strict=True))
