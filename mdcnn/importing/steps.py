"""The plain steps that a model is read into.

Shapes leave out the batch. A step reads the values of the one before it in row-major order, in
whatever shape it states, so reshaping needs no step.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.importing.sliding import Shape, Sliding


@dataclass(frozen=True, eq=False)
class Step:
    name: str  # of the model's layer, such as "layer 'features.0' (Conv1d)"
    before: Shape
    after: Shape

    def pull(self, rows: Array) -> tuple[Array, Array | float]:
        """Sums that weigh its outputs by (k, *after) rows, as (k, *before) rows and k constants."""
        raise TypeError(f"{self.name} is not linear")


class Relu(Step):
    pass


@dataclass(frozen=True, eq=False)
class Scale(Step):
    """Batch normalisation, or arithmetic with constants. Both arrays broadcast to its shape."""

    factor: Array
    shift: Array

    def spread(self, shape: Shape) -> tuple[Array, Array]:
        """The factor and shift of every value."""
        factor, shift = (np.broadcast_to(part, self.before) for part in (self.factor, self.shift))
        return factor.reshape(shape), shift.reshape(shape)

    def pull(self, rows: Array) -> tuple[Array, Array]:
        return rows * self.factor, (rows * self.shift).reshape(len(rows), -1).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Linear(Step):
    """Along the last axis."""

    weights: Array  # (out, in)
    bias: Array  # (out,)

    def pull(self, rows: Array) -> tuple[Array, Array]:
        return rows @ self.weights, (rows @ self.bias).reshape(len(rows), -1).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Sum(Step):
    """Over the axes that are 1 long afterwards, as in a mean over positions."""

    divisor: float

    def pull(self, rows: Array) -> tuple[Array, float]:
        return np.broadcast_to(rows / self.divisor, (len(rows), *self.before)), 0.0


@dataclass(frozen=True, eq=False)
class Transpose(Step):
    order: tuple[int, ...]

    def pull(self, rows: Array) -> tuple[Array, float]:
        return rows.transpose(0, *(1 + np.argsort(self.order))), 0.0


@dataclass(frozen=True, eq=False)
class Convolution(Step):
    """On (channels, rows, columns). Padding alone is one too."""

    sliding: Sliding

    def pull(self, rows: Array) -> tuple[Array, Array]:
        return self.sliding.pull(rows)


class Windows(NamedTuple):
    """A pool's windows along one axis, without the parts that lie in the padding."""

    first: Indices  # each one's first cell
    length: Indices  # in cells
    gap: int  # from one of them to the next
    divisor: Indices  # of its sum, for a mean


@dataclass(frozen=True, eq=False)
class Pool(Step):
    """On (channels, rows, columns)."""

    windows: tuple[Windows, ...]  # for each axis


class MaxPool(Pool):
    pass


class MeanPool(Pool):
    pass
