"""What a reader calls for each layer of a model: it checks shapes and sizes, and lists the steps.

Arguments mean what they do in torch and ONNX. Axes are numbered with the batch as 0.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError
from mdcnn.importing import steps
from mdcnn.importing.sliding import Shape, Sliding, check_size
from mdcnn.importing.steps import Windows

_KNOWN = "convolutions, batch normalisation, pooling, dropout, flattening, linear layers and ReLU"
_OTHER_SHAPE = "check the shape of the model's input"


class Stride(NamedTuple):
    """How a filter or a pool moves along one axis."""

    taps: int = 1
    stride: int = 1
    padding: tuple[int, int] = (0, 0)
    dilation: int = 1

    @property
    def span(self) -> int:
        return self.dilation * (self.taps - 1) + 1


class Chain:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape  # of one row's values, after the steps so far
        self.steps: list[steps.Step] = []
        self.name = "input"  # of the layer being read
        self._weights = self._values = 0

    def refuse(self, fault: str, way_out: str = f"use only a chain of {_KNOWN}") -> NoReturn:
        raise InputError(f"The model's {self.name} {fault}; {way_out}.")

    def refuse_unknown(self, operation: str) -> NoReturn:
        if any(word in operation.lower() for word in ("softmax", "sigmoid")):
            way_out = "leave it off if it comes last, as scores pick the same class, or use ReLU"
            self.refuse("is not made of linear steps and ReLU", way_out)
        self.refuse("cannot be imported")

    def refuse_branch(self) -> NoReturn:
        way_out = "use a chain, in which each layer reads only the one before it"
        self.refuse("is part of a branch or a skip connection", way_out)

    def relu(self) -> None:
        self._add(steps.Relu, self.shape, self.shape)

    def clip(self, low: Any, high: Any) -> None:
        if high is not None or low is None or np.any(low):
            self.refuse_unknown("clip")
        self.relu()

    def scale(self, factor: ArrayLike = 1.0, shift: ArrayLike = 0.0) -> None:
        """x * factor + shift, where both broadcast as they would against a batch."""
        parts, whole = [self._numbers(part) for part in (factor, shift)], (1, *self.shape)
        if np.broadcast_shapes(whole, *(part.shape for part in parts)) != whole:
            self.refuse("spreads its input over a larger shape")
        parts = [part[0] if part.ndim == len(whole) else part for part in parts]
        self._add(steps.Scale, self.shape, self.shape, *parts)

    def normalise(self, mean: Any, variance: Any, eps: float, weight: Any, bias: Any) -> None:
        """Batch normalisation. The weight and the bias may be None."""
        if np.shape(mean) != self.shape[:1]:
            self._refuse_channels(np.size(mean))
        factor = (1.0 if weight is None else np.asarray(weight)) / np.sqrt(np.add(variance, eps))
        shift = (0.0 if bias is None else np.asarray(bias)) - np.asarray(mean) * factor
        self.scale(*(part.reshape(-1, *[1] * (len(self.shape) - 1)) for part in (factor, shift)))

    def linear(self, weights: ArrayLike, bias: ArrayLike | None = None) -> None:
        matrix = self._numbers(weights)
        if matrix.ndim != 2 or matrix.shape[1:] != self.shape[-1:]:
            self.refuse(f"has weights {matrix.shape}, but is given {self.shape}", _OTHER_SHAPE)
        self.shape = self._add(
            steps.Linear,
            self.shape,
            (*self.shape[:-1], len(matrix)),
            matrix,
            self._bias(bias, len(matrix)),
        )

    def product(self, matrix: ArrayLike) -> None:
        """x @ matrix, which may be a vector."""
        self.linear(np.atleast_2d(np.transpose(matrix)))
        self.shape = self.shape[:-1] if np.ndim(matrix) == 1 else self.shape

    def transpose(self, order: Sequence[int]) -> None:
        if order[0] % len(order):
            self._refuse_batch()
        axes = self._axes(order[1:])
        after, moved = tuple(self.shape[a] for a in axes), [a for a in axes if self.shape[a] > 1]
        if moved != sorted(moved):
            self._add(steps.Transpose, self.shape, after, tuple(axes))
        self.shape = after

    def reshape(self, shape: Sequence[int], batch: int) -> None:
        """To a `shape` that has the batch in it."""
        if not shape or shape[0] != batch:
            self._refuse_batch()
        self.shape = tuple(shape[1:])

    def convolve(
        self, weights: ArrayLike, bias: ArrayLike | None, strides: Sequence[Stride], groups: int = 1
    ) -> None:
        given = self._numbers(weights)
        if given.ndim != len(self.shape) + 1:
            self.refuse(f"has filters {given.shape}, but is given {self.shape}", _OTHER_SHAPE)
        before, (down, across) = self._picture(len(strides)), (Stride(), *strides)[-2:]
        out, inputs = given.shape[:2]
        if inputs * groups != before[0]:
            self._refuse_channels(inputs * groups)
        starts = [self._starts(*axis) for axis in zip(before[1:], (down, across), strict=True)]
        shape = (out, before[0], down.span, across.span)
        self._count(prod(shape) - given.size)
        filters = np.zeros(shape)  # dilation and groups leave zeros
        taps = filters[:, :, :: down.dilation, :: across.dilation]
        for group, part in enumerate(np.split(given.reshape(out, inputs, down.taps, -1), groups)):
            taps[group * len(part) :, group * inputs :][: len(part), :inputs] = part
        self._slide(Sliding(before[1:], filters, starts, self._bias(bias, out)[:, None, None]))

    def pad(self, padding: Sequence[tuple[int, int]], mode: str, value: float) -> None:
        """Along the last axes. A negative amount crops."""
        while padding and not any(padding[0]):
            padding = padding[1:]
        if not padding:
            return
        if mode != "constant" or value:
            self.refuse("pads with something other than zeros", "use zero padding")
        before = self._picture(len(padding))
        axes = zip(before[1:], ((0, 0), *padding)[-2:], strict=True)
        starts = [self._starts(side, Stride(padding=amounts)) for side, amounts in axes]
        self._count(before[0] ** 2)
        self._slide(Sliding.by_channel(before, np.ones((1, 1, 1, 1)), starts))

    def pool(
        self,
        is_max: bool,
        strides: Sequence[Stride],
        ceil: bool,
        counts_padding: bool = False,
        divisor: int | None = None,
    ) -> None:
        windows, sides = [], self._picture(len(strides))[-len(strides) :]
        for side, along in zip(sides, strides, strict=True):
            starts, gap = self._starts(side, along, ceil), along.dilation
            first = np.where(starts < 0, starts % gap, starts)
            count = (np.minimum(starts + along.span, side) - first + gap - 1) // gap
            padded = np.minimum(along.taps, (side + along.padding[1] - starts + gap - 1) // gap)
            if count.min() < 1:
                self.refuse("has a window that lies wholly in the padding", "use less padding")
            windows.append(Windows(first, count, gap, padded if counts_padding else count))
        if divisor:  # for the whole window, so the other axis takes none
            ones = [axis._replace(divisor=np.ones_like(axis.length)) for axis in windows]
            windows = [*ones[:-1], ones[-1]._replace(divisor=ones[-1].divisor * divisor)]
        self._pool(is_max, windows)

    def pool_to(self, is_max: bool, sizes: Sequence[int | None]) -> None:
        """Adaptive pooling. None leaves an axis as it is."""
        sides = self._picture(len(sizes))[-len(sizes) :]
        self._pool(is_max, list(map(_adaptive, sides, sizes)))

    def reduce(self, kind: str, axes: Sequence[int], keeps_axes: bool) -> None:
        """The "mean", "sum" or "max" over whole axes."""
        chosen, before = self._axes(axes), self.shape
        after = tuple(1 if axis in chosen else side for axis, side in enumerate(before))
        if kind != "max":
            self._add(steps.Sum, before, after, prod(before) / prod(after) if kind == "mean" else 1)
        elif before != after:
            self.pool_to(True, after[min(chosen) :])
        left = (side for axis, side in enumerate(after) if keeps_axes or axis not in chosen)
        self.shape = tuple(left)

    def _pool(self, is_max: bool, given: list[Windows]) -> None:
        before = self._picture(len(given))
        windows = (_adaptive(before[1], None), *given)[-2:]
        after = (before[0], *(len(axis.first) for axis in windows))
        if not is_max and [axis.length.tolist() for axis in windows] == [[n] for n in before[1:]]:
            self._add(steps.Sum, before, after, prod(axis.divisor[0] for axis in windows))
        else:
            self._add(steps.MaxPool if is_max else steps.MeanPool, before, after, windows)
        self.shape = _in_rank(after, len(self.shape))

    def _slide(self, sliding: Sliding) -> None:
        before = (sliding.filters.shape[1], *sliding.before)
        after = self._add(steps.Convolution, before, sliding.after, sliding)
        self.shape = _in_rank(after, len(self.shape))

    def _add(self, kind: type[steps.Step], before: Shape, after: Shape, *parts: Any) -> Shape:
        self._values += prod(after)
        check_size(limits.CELLS, prod(after))
        check_size(limits.CONNECTIONS, self._values)  # each value takes at least one
        self.steps.append(kind(self.name, before, after, *parts))
        return after

    def _picture(self, axes: int) -> Shape:
        """The shape as (channels, rows, columns), for a layer that works along its last `axes`."""
        if not 1 <= axes <= min(2, len(self.shape)) or len(self.shape) > 3:
            self.refuse(f"works along {axes} axes of {self.shape}", "use signals or images")
        if len(self.shape) == 2 and axes == 1:
            return self.shape[0], 1, self.shape[1]
        return (1, 1, *self.shape)[-3:]

    def _starts(self, side: int, along: Stride, ceil: bool = False) -> Indices:
        """Where each window starts. Rounding up adds none that starts past the last cell."""
        if min(along.taps, along.stride, along.dilation) < 1:
            self.refuse("has a size, stride or dilation below 1", "mend it")
        left, right = along.padding
        count, spare = divmod(side + left + right - along.span, along.stride)
        count += 1 + (ceil and spare > 0)
        count -= ceil and (count - 1) * along.stride - left >= side
        if count < 1:
            self.refuse(f"spans {along.span} cells, but is given {side}", _OTHER_SHAPE)
        check_size(limits.CELLS, count)
        return np.arange(count) * along.stride - left

    def _axes(self, axes: Sequence[int]) -> list[int]:
        """As indices of `shape`."""
        found = [range(len(self.shape) + 1)[axis] - 1 for axis in axes]
        if -1 in found or (self.shape and not found):
            self._refuse_batch()
        return found

    def _bias(self, bias: ArrayLike | None, size: int) -> Array:
        return np.zeros(size) if bias is None else np.broadcast_to(self._numbers(bias), size)

    def _numbers(self, values: ArrayLike) -> Array:
        self._count(np.size(values))
        array = np.asarray(values, np.float64)
        if not array.size or not np.isfinite(array).all():
            self.refuse("has a weight that is missing or infinite", "train or save it again")
        return array

    def _count(self, weights: int) -> None:
        self._weights += weights
        check_size(limits.STORED, self._weights)

    def _refuse_batch(self) -> NoReturn:
        self.refuse("mixes the rows of a batch", "keep the batch as the first axis")

    def _refuse_channels(self, wanted: int) -> NoReturn:
        is_first = all(isinstance(step, steps.Scale) for step in self.steps)
        way_out = "use a model whose input has one channel" if is_first else _OTHER_SHAPE
        self.refuse(f"reads {wanted} channels, but is given {self.shape[0]}", way_out)


def _adaptive(side: int, size: int | None) -> Windows:
    check_size(limits.CELLS, size := size or side)
    edges = np.arange(size + 1) * side
    first = edges[:-1] // size
    count = -(-edges[1:] // size) - first
    return Windows(first, count, 1, count)


def _in_rank(picture: Shape, rank: int) -> Shape:
    """Undoes `Chain._picture`."""
    return picture if rank == 3 else (picture[0] * picture[1], picture[2])[-rank:]
