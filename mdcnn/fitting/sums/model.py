"""The sum as the fit sees it, and the sample that it is fitted to.

Since relu(u) = (u + |u|)/2 and the linear part is free, the fit works with folds |u|, which need
no choice of side. A point carries a leading 1, so a row holds an offset and then a direction.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array
from mdcnn.fitting.sums.stages import pulse

BLOCK = 128  # points that are worked on together; a drawn sample holds whole blocks
WIDE = 24  # points with more coordinates than this are slow to fit
CHUNK = 512  # points in a work array with a row for each term


@dataclass(frozen=True, eq=False)
class Sample:
    """Folds are homogeneous, so a point is weighted by scaling it, its 1 and its value alike."""

    points: Array  # (n, 1 + r), in an order such that any first part is a fair sample
    values: Array  # (n,)
    round_off: float  # an RMS error below this is an exact fit

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return self.points.shape[1]

    @property
    def is_wide(self) -> bool:
        return self.width > WIDE

    def head(self, count: int) -> "Sample":
        return Sample(self.points[:count], self.values[:count], self.round_off)

    def chunks(self) -> Iterator[tuple[Array, Array]]:
        """Transposed points and their values, few enough at once to bound work arrays."""
        for first in range(0, len(self), CHUNK):
            pulse()
            yield self.points[first : first + CHUNK].T, self.values[first : first + CHUNK]

    @cached_property
    def blocks(self) -> Array:
        """(n / BLOCK, 1 + r, BLOCK)"""
        return self._blocked().copy()

    @cached_property
    def single_blocks(self) -> NDArray[np.float32]:
        return self._blocked().astype(np.float32, order="C")

    def _blocked(self) -> Array:
        return self.points.reshape(-1, BLOCK, self.width).transpose(0, 2, 1)


@dataclass(frozen=True, eq=False)
class Folds:
    """rows[0].p + sum_j signs[j] |rows[1 + j].p| at a point p. A row's length is its weight."""

    rows: Array  # (1 + m, 1 + r)
    signs: Array  # (m,)

    @classmethod
    def of(cls, affine: Array, planes: Array, weights: Array) -> "Folds":
        return cls(np.vstack([affine, planes * np.abs(weights)[:, None]]), np.sign(weights))

    def __call__(self, points: Array) -> Array:
        """The sum at (1 + r, n) points."""
        inner = self.rows @ points
        return inner[0] + self.signs @ np.abs(inner[1:], out=inner[1:])

    @property
    def terms(self) -> int:
        return len(self.signs)

    @property
    def sizes(self) -> Array:
        return np.linalg.norm(self.rows[1:, 1:], axis=1)

    @property
    def planes(self) -> Array:
        """(m, 1 + r): where each term folds, with a direction of length 1."""
        return self.rows[1:] / self.sizes[:, None]
