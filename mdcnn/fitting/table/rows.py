"""A table's rows as a fit sees them, and the line and mean that it has to beat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array, Indices, rms
from mdcnn.fitting.bends import BendSum, Chunks, column_products
from mdcnn.optimisers.gauss_newton import solver
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import Dataset
from mdcnn.tables.split import FEW_ROWS, TEST, Split
from mdcnn.threads import one_core

_CHUNK = 4096
_RANK = 1e-12  # of the largest eigenvalue: below it, columns count as collinear


class Rows:
    """A dataset, standardised on its known rows, a chunk at a time to save a copy of it."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.are_few = len(dataset.y) < FEW_ROWS  # then none can be spared for a test
        self.known = np.flatnonzero((dataset.folds != TEST) | self.are_few)
        sample = thin(self.known, 20_000)
        x, y = dataset.x[sample], dataset.y[sample]
        # A rare category has a tiny spread, and dividing by that would exempt it from the penalty.
        is_number = [source.category is None for source in dataset.inputs]
        varies = np.ptp(x, axis=0) > 0
        self.shift = x.mean(axis=0)
        self.scale = np.where(is_number & varies, x.std(axis=0), dataset.domain.radius)
        self.y_shift, self.y_scale = float(y.mean()), float(y.std()) or 1.0

    def take(self, rows: Indices) -> tuple[Array, Array]:
        """The standardised (d + 1, rows) points, and their outcomes."""
        points = np.ones((len(rows), self.dataset.dim + 1))
        np.divide(self.dataset.x[rows] - self.shift, self.scale, out=points[:, :-1])
        return points.T, (self.dataset.y[rows] - self.y_shift) / self.y_scale

    def chunks(self, rows: Indices) -> Chunks:
        for first in range(0, len(rows), _CHUNK):
            progress.report(0.0, "Fitting")
            yield self.take(rows[first : first + _CHUNK])

    def least_squares(
        self, rows: Indices, planes: Array | None = None, penalty: float = 0.0, blur: float = 0.0
    ) -> BendSum:
        """The best line and weights for bends at these planes; with none, the best line."""
        free = self.dataset.dim + 1
        planes = np.empty((0, free)) if planes is None else planes
        products = column_products(planes, self.chunks(rows), blur)
        normal = products[:-1, :-1] + np.diag(np.repeat([0.0, penalty], [free, len(planes)]))
        weights = np.linalg.pinv(normal, _RANK, hermitian=True) @ products[-1, :-1]
        return BendSum(weights[:free], planes, weights[free:], blur)

    def penalised_line(self, rows: Indices) -> BendSum:
        """Ridge regression, for a grid: least squares would learn its many cells by heart."""
        none, validation = np.empty((0, self.dataset.dim + 1)), self.dataset.validation

        def products(rows: Indices) -> Array:
            return column_products(none, self.chunks(thin(rows, 20_000)), 0.0)

        def line(sums: Array, penalty: float) -> BendSum:
            return BendSum(solver(sums[:-1, :-1], penalty)(sums[-1, :-1]), none, np.empty(0), 0.0)

        seen = products(np.setdiff1d(rows, validation))
        penalty = min(
            len(rows) * 10.0 ** np.array([-8, -3, -2, -1, 0, 1]),
            key=lambda each: rms(line(seen, each).errors(self.chunks(validation))),
        )
        return line(seen + products(validation), penalty)

    def ridge_sum(self, bends: BendSum) -> RidgeSum:
        """A sum of sharp bends as a function of the table's own numbers, largest gains first."""
        domain = self.dataset.domain
        frame = np.diag(np.append(domain.radius / self.scale, 1.0))
        frame[:-1, -1] = (domain.centre - self.shift) / self.scale
        # Directions of one length keep a network's offsets, and so its round-off, small.
        sizes = np.abs(bends.planes @ frame)
        lengths = np.maximum(sizes[:, :-1].sum(axis=1), sizes[:, -1])
        bends = bends.divided(np.where(lengths > 0, lengths, 1.0))
        bends = bends.arranged(*self.take(thin(self.known, 2000)))
        return bends.ridge_sum(domain, frame, self.y_shift, self.y_scale)


class Baselines(NamedTuple):
    """RMS errors on rows that were held out."""

    line: float
    mean: float


def baselines(dataset: Dataset, splits: Sequence[Split] = ()) -> Baselines:
    """The errors of the best line and of the mean over these splits, or else on the test rows."""
    data, y = Rows(dataset), dataset.y
    splits = splits or [(np.flatnonzero(dataset.folds != TEST), dataset.test)]
    with one_core():
        fit = data.penalised_line if dataset.grid else data.least_squares
        line = [fit(rows).errors(data.chunks(held_out)) for rows, held_out in splits]
    mean = [y[held_out] - y[rows].mean() for rows, held_out in splits]
    return Baselines(rms(np.concatenate(line)) * data.y_scale, rms(np.concatenate(mean)))


def thin(rows: Indices, most: int) -> Indices:
    """At most so many of the rows, drawn at random since a file's order is seldom innocent."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
