"""A convolution that has no ReLU yet, and so can still be joined with what follows it.

Everything here has two axes. A signal is an image of one row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mdcnn import engine, limits
from mdcnn.arrays import Array, Indices
from mdcnn.geometry import Geometry, Grid
from mdcnn.network import Layer

Shape = tuple[int, ...]  # of one row's values


class Note(NamedTuple):
    """What a layer came from, where the model has no such layer."""

    stage: str | None = None
    caption: str | None = None


def check_size(limit: limits.Limit, amount: int) -> None:
    limit.refuse_above(amount, "As a network, the model", "use a smaller one")


@dataclass(frozen=True, eq=False)
class Sliding:
    """out[o, r, c] = bias + sum of filters[o, i, j, k] in[i, starts[0][r] + j, starts[1][c] + k].

    Cells outside the grid `before` are 0.
    """

    before: Grid
    filters: Array  # (out, in, rows, columns), in torch's order
    starts: Sequence[Indices]  # for each axis
    bias: Array  # (out, 1, 1) if it is shared, else (out, rows, columns)
    note: Note = field(default_factory=Note)
    is_dense: bool = False

    @classmethod
    def by_channel(
        cls, shape: Shape, patterns: Array, starts: Sequence[Indices] | None = None
    ) -> "Sliding":
        """(out, in, rows, columns) patterns between blocks of channels, each channel on its own."""
        out, blocks, *taps = patterns.shape
        channels = shape[0] // blocks
        check_size(limits.STORED, patterns.size * channels**2)
        filters = np.einsum("oirc,mn->ominrc", patterns, np.eye(channels))
        return cls(
            shape[1:],
            filters.reshape(out * channels, shape[0], *taps),
            starts or [np.arange(side) for side in shape[1:]],
            np.zeros((out * channels, 1, 1)),
        )

    @classmethod
    def mixing(cls, shape: Shape, *weights: float) -> "Sliding":
        """A weighted sum of equal blocks of channels. One weight of 1 changes nothing."""
        return cls.by_channel(shape, np.array(weights, float).reshape(1, -1, 1, 1))

    @classmethod
    def dense(cls, weights: Array, bias: Array, after: Shape) -> "Sliding":
        """Any (cells after, in, rows, columns) weights: each position has its own run of taps."""
        (out, rows, columns), (inputs, *before) = after, weights.shape[1:]
        blocks = weights.reshape(*after, inputs, *before).transpose(0, 3, 1, 4, 2, 5)
        filters = blocks.reshape(out, inputs, rows * before[0], columns * before[1])
        starts = [-side * np.arange(count) for side, count in zip(before, after[1:], strict=True)]
        return cls(tuple(before), filters, starts, bias.reshape(after), is_dense=True)

    @property
    def after(self) -> Shape:
        return len(self.filters), *map(len, self.starts)

    @property
    def is_pointwise(self) -> bool:
        """Whether it only mixes channels and pads, so that the next filter can read through it."""
        return self.filters.shape[2:] == (1, 1) and all(
            starts[0] <= 0 and starts[-1] >= side - 1 and (np.diff(starts) == 1).all()
            for starts, side in zip(self.starts, self.before, strict=True)
        )

    def then(self, second: "Sliding") -> "Sliding":
        """Both as one, if this one is pointwise. Padding between them makes the bias vary."""
        out, _, *taps = second.filters.shape
        check_size(limits.STORED, out * self.filters.shape[1] * prod(taps))
        mixed = np.moveaxis(np.tensordot(second.filters, self.filters[:, :, 0, 0], (1, 0)), 3, 1)
        starts = [new + old[0] for old, new in zip(self.starts, second.starts, strict=True)]
        bias = second.bias
        if self.bias.any():
            layer, picture = second.layer(), np.broadcast_to(self.bias, self.after)[..., None]
            carried = engine.convolve(layer.filters, layer.keep, picture.copy())
            bias = once_if_shared(bias + carried.reshape(second.after))
        return Sliding(self.before, mixed, starts, bias, second.note)

    def scaled(self, factor: Array, shift: Array) -> "Sliding":
        """Times a (channels, 1, 1) factor, plus a shift that is shaped as a bias."""
        filters = self.filters * factor[..., None]
        return replace(self, filters=filters, bias=self.bias * factor + shift)

    def with_negatives(self) -> "Sliding":
        """Each channel and then its negative: v = relu(v) - relu(-v)."""
        filters, bias = (np.concatenate([part, -part]) for part in (self.filters, self.bias))
        return replace(self, filters=filters, bias=bias)

    def pull(self, rows: Array) -> tuple[Array, Array]:
        """As `Step.pull`."""
        pulled = np.zeros((len(rows), self.filters.shape[1], *self.before))
        for tap in np.argwhere(self.filters.any(axis=(0, 1))):
            reads = [starts + offset for starts, offset in zip(self.starts, tap, strict=True)]
            inside = [(at >= 0) & (at < side) for at, side in zip(reads, self.before, strict=True)]
            sources = np.ix_(*(at[is_in] for at, is_in in zip(reads, inside, strict=True)))
            weights, part = self.filters[:, :, *tap], rows[:, :, *np.ix_(*inside)]
            terms = np.einsum("korc,oi->kirc", part, weights, optimize=True)
            index: Any = np.s_[:, :, *sources]
            np.add.at(pulled, index, terms)  # two cells may read the same one
        return pulled, (rows * self.bias).sum(axis=(1, 2, 3))

    def layer(self) -> Layer:
        """With a ReLU after it."""
        check_size(limits.CELLS, prod(self.after))
        filters, kept, full = self.filters[:, :, ::-1, ::-1], [], []
        for axis, (starts, side) in enumerate(zip(self.starts, self.before, strict=True), 2):
            taps = filters.shape[axis]
            is_outside = (starts <= -taps) | (starts >= side)
            if is_outside.any():  # one more tap, of 0, gives a last position that reads nothing
                filters = np.insert(filters, taps, 0.0, axis)
            kept.append(np.where(is_outside, side, starts) + taps - 1)
            full.append(side + filters.shape[axis] - 1)
        keep = np.asarray(np.ravel_multi_index(np.ix_(*kept), full), np.int64)
        geometry = Geometry(self.before, filters.shape[2:], keep)
        check_size(limits.CONNECTIONS, geometry.multiplications(filters))
        return Layer(
            filters.copy(),
            keep,
            np.broadcast_to(self.bias, self.after).reshape(len(filters), -1).copy(),
            stage=self.note.stage,
            caption=self.note.caption,
            shared_bias=self.bias.shape[1:] == (1, 1) and not self.is_dense,
        )


def once_if_shared(cells: Array) -> Array:
    """(channels, rows, columns) values, as (channels, 1, 1) if each channel holds only one."""
    first = cells[:, :1, :1]
    return first if (cells == first).all() else cells
