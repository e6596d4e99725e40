"""A line plus ReLU terms, on standardised rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array, Indices, rms
from mdcnn.fitting.ordering import greedy_order
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import Dataset
from mdcnn.tables.split import FEW_ROWS, TEST, Split
from mdcnn.threads import one_core

_BLOCK = 4096
_RANK = 1e-12  # of the largest eigenvalue: below it, columns count as collinear


def bend(v: Array, blur: float) -> tuple[Array, Array]:
    """The mean of relu(v + t) over |t| < blur, and its slope: a corner rounded to a parabola."""
    slopes = np.clip(v * (0.5 / max(blur, 1e-100)) + 0.5, 0.0, 1.0)
    return slopes * (v + blur * (1 - slopes)), slopes


@dataclass(frozen=True, eq=False)
class Model:
    """line.u + outer.bend(inner u), where u is the standardised row with a 1 at its end."""

    line: Array  # (d + 1,)
    inner: Array  # (m, d + 1)
    outer: Array  # (m,)
    blur: float = 0.0

    def __call__(self, u: Array) -> Array:
        return u @ self.line + bend(u @ self.inner.T, self.blur)[0] @ self.outer

    @property
    def size(self) -> float:
        """About what the penalty weighs. The line is free, so a heavy one leaves just the line."""
        return float(np.sum(self.inner[:, :-1] ** 2) + np.sum(self.outer**2))

    @property
    def nbytes(self) -> int:
        return self.line.nbytes + self.inner.nbytes + self.outer.nbytes


def average(models: Sequence[Model], pieces: int) -> Model:
    """Their mean in plain ReLUs: each bend becomes `pieces` of them, spread over its blur."""
    inner = np.vstack([model.inner for model in models]).repeat(pieces, axis=0)
    shifts = models[0].blur * (2 * np.arange(pieces) + 1 - pieces) / pieces
    inner[:, -1] += np.resize(shifts, len(inner))
    outer = np.concatenate([model.outer for model in models]).repeat(pieces)
    line = np.mean([model.line for model in models], axis=0)
    return Model(line, inner, outer / (len(models) * pieces))


class Rows:
    """A dataset, standardised on its known rows, a block at a time to save a copy of it."""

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
        """u as (rows, d + 1), and the standardised outcome."""
        u = np.ones((len(rows), self.dataset.dim + 1))
        np.divide(self.dataset.x[rows] - self.shift, self.scale, out=u[:, :-1])
        return u, (self.dataset.y[rows] - self.y_shift) / self.y_scale

    def blocks(self, rows: Indices) -> Iterator[tuple[Array, Array]]:
        for first in range(0, len(rows), _BLOCK):
            progress.report(1.0, "Fitting")
            yield self.take(rows[first : first + _BLOCK])

    def errors(self, model: Model, rows: Indices) -> Array:
        return np.concatenate([model(u) - y for u, y in self.blocks(rows)])

    def solve(
        self, rows: Indices, inner: Array | None = None, penalty: float = 0.0, blur: float = 0.0
    ) -> Model:
        """The best line and outer weights for these terms; with none, the least-squares line."""
        free = self.dataset.dim + 1
        inner = np.empty((0, free)) if inner is None else inner
        gram = np.diag(np.repeat([0.0, penalty], [free, len(inner)]))
        moments = np.zeros(len(gram))
        for u, y in self.blocks(rows):
            features = np.hstack([u, bend(u @ inner.T, blur)[0]])
            gram += features.T @ features
            moments += y @ features
        weights = np.linalg.pinv(gram, _RANK, hermitian=True) @ moments
        return Model(weights[:free], inner, weights[free:], blur)

    def ridge_sum(self, model: Model) -> RidgeSum:
        """The same function of the table's own numbers, with its terms in a telling order."""
        domain = self.dataset.domain
        model = _arrange(model, *self.take(thin(self.known, 2000)))
        stretch, offset = domain.radius / self.scale, (domain.centre - self.shift) / self.scale
        directions = model.inner[:, :-1] * stretch
        thresholds = -(model.inner[:, :-1] @ offset + model.inner[:, -1])
        # Directions of one length keep a network's offsets, and so its round-off, small.
        lengths = np.maximum(np.abs(directions).sum(axis=1), np.abs(thresholds))
        lengths[lengths == 0] = 1.0
        return RidgeSum(
            domain,
            float(self.y_shift + self.y_scale * (model.line[:-1] @ offset + model.line[-1])),
            self.y_scale * model.line[:-1] * stretch,
            directions / lengths[:, None],
            thresholds / lengths,
            self.y_scale * model.outer * lengths,
        )


class Baselines(NamedTuple):
    """RMS errors on rows that were held out."""

    line: float
    mean: float


def baselines(dataset: Dataset, splits: Sequence[Split] = ()) -> Baselines:
    """Over these splits, or else on the test rows."""
    data, y = Rows(dataset), dataset.y
    splits = splits or [(np.flatnonzero(dataset.folds != TEST), dataset.test)]
    with one_core():
        line = [data.errors(data.solve(rows), held_out) for rows, held_out in splits]
    mean = [y[held_out] - y[rows].mean() for rows, held_out in splits]
    return Baselines(rms(np.concatenate(line)) * data.y_scale, rms(np.concatenate(mean)))


def thin(rows: Indices, most: int) -> Indices:
    """At most so many of the rows, drawn at random since a file's order is seldom innocent."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def _arrange(model: Model, u: Array, y: Array) -> Model:
    if not len(model.outer):
        return Model(model.line, np.eye(1, len(model.line)), np.zeros(1))
    # relu(v) = v + relu(-v): turn each term to be 0 on most rows, so that the line carries those.
    turned = np.mean(u @ model.inner.T > 0, axis=0) > 0.5
    line = model.line + model.outer[turned] @ model.inner[turned]
    inner = np.where(turned[:, None], -model.inner, model.inner)
    terms = np.maximum(u @ inner.T, 0.0) * model.outer
    order = greedy_order(terms, y - u @ line)
    return Model(line, inner[order], model.outer[order])
