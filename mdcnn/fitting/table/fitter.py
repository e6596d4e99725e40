"""Choosing the size and the penalty without the test rows.

Sizes form a ladder: the line, single fits of growing width, then averages of several of the widest.
A rung depends only on those below it, so every limit on the size shares the same work.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdcnn import limits, progress
from mdcnn.arrays import Array, Indices, rms
from mdcnn.fitting.table.descent import fit_model, parameters
from mdcnn.fitting.table.model import Model, Rows, average, thin
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import Dataset
from mdcnn.tables.split import FOLDS
from mdcnn.threads import one_core

_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_MEMBERS = (2, 3, 4, 6)
_TUNED_WIDTHS = (1, 4, 16)  # and the first average; others take the penalty of the rung below
_POWERS = range(-4, 2)  # the penalty is 10 to one of these
_MANY_ROWS, _MANY_CELLS = 2500, 30_000  # past either, one fold validates; below, each in turn
_SEARCH_ROWS = 40_000
_CONFIDENCE = 2.5  # standard errors by which terms must beat the line
_GAIN = 0.995  # a larger size must bring the validation error below this share


class Baselines(NamedTuple):
    """RMS errors on the test rows."""

    line: float
    mean: float


class _Rung(NamedTuple):
    width: int
    members: int = 1
    power: int = -1

    @property
    def terms(self) -> int:
        return self.width * self.members

    @property
    def penalty(self) -> float:
        return 10.0**self.power if self.width else 0.0


_LINE = _Rung(0)


@dataclass(frozen=True, eq=False)
class TableFit:
    tested: RidgeSum  # has not seen the test rows
    terms: int  # 0 if the line won; the sums then hold one term, of weight 0
    penalty: float
    validation_rms: float
    _refit: Callable[[], RidgeSum] = field(repr=False)

    @cached_property
    def final(self) -> RidgeSum:
        """The same size and penalty, refitted on all rows."""
        with one_core():
            return self._refit()


def baselines(dataset: Dataset) -> Baselines:
    with one_core():
        data = Rows(dataset)
        errors = data.errors(data.solve(data.known), dataset.test) * data.y_scale
    return Baselines(rms(errors), rms(dataset.y[dataset.test] - dataset.y[data.known].mean()))


class TableFitter:
    """Results are stored only when whole, so a cancelled fit goes on where it stopped."""

    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        limits.SEED.check(seed)
        self.dataset, self.seed = dataset, seed
        self._data = data = Rows(dataset)
        count = len(data.known)
        is_large = count > _MANY_ROWS or (count * dataset.dim > _MANY_CELLS and count > 1000)
        folds = dataset.folds[data.known]
        self._splits = [
            (thin(data.known[folds != fold], _SEARCH_ROWS), data.known[folds == fold])
            for fold in range(1 if is_large else FOLDS)
        ]
        # The penalty lets weights outnumber rows, which helps; past 24 terms it mostly costs time.
        widths = [w for w in _WIDTHS if w <= max(count / 6, 4)]
        widths = [w for w in widths if w <= 24 or 4 * parameters(dataset.dim, w) <= count]
        self._ladder = [_Rung(width) for width in widths]
        self._ladder += [_Rung(widths[-1], members) for members in _MEMBERS]
        self._models: dict[tuple[object, ...], Model] = {}
        self._errors: dict[_Rung, Array] = {}
        self._fits: dict[_Rung, TableFit] = {}

    @property
    def nbytes(self) -> int:
        """What the fitter holds, apart from the dataset."""
        indices = [self._data.known, *(rows for pair in self._splits for rows in pair)]
        held: list[np.ndarray | Model] = [*self._models.values(), *self._errors.values(), *indices]
        terms = sum(fit.terms + 1 for fit in list(self._fits.values()))
        return sum(part.nbytes for part in held) + 16 * terms * (self.dataset.dim + 2)

    def fit(self, most_terms: int) -> TableFit:
        """The size that validates best within the limit; the line, unless terms clearly beat it."""
        return self._choose(most_terms, 0.0)

    def smallest(self, accuracy: float, most_terms: int) -> TableFit:
        """The fit under the lowest limit that meets `accuracy` in validation, or else the best."""
        limits.ACCURACY.check(accuracy)
        return self._choose(most_terms, accuracy)

    def _choose(self, most_terms: int, enough: float) -> TableFit:
        with one_core():
            best = _LINE
            for rung in self._climb(most_terms):
                if self._score(rung) < _GAIN * self._score(best) and self._beats_line(rung):
                    best = rung
                if self._score(best) <= enough:
                    break
            return self._finish(best)

    def _climb(self, most_terms: int) -> Iterator[_Rung]:
        """Each size within the limit, validated, with its penalty."""
        limits.TERMS.check(most_terms)
        yield _LINE
        if self._score(_LINE) < 1e-7 * self._data.y_scale:  # only round-off is left to fit
            return
        ladder = [rung for rung in self._ladder if rung.terms <= most_terms]
        power = _LINE.power
        for done, rung in enumerate(ladder):
            rung = rung._replace(power=power)
            with progress.part(done, len(ladder) + 1, f"Validating a sum of size {rung.terms}"):
                if rung.terms in _TUNED_WIDTHS or rung.members == 2:
                    rung = self._tune(rung)
                score = self._score(rung)
            power = rung.power
            yield rung
            if rung.members > 1 and score > self._score(_LINE):
                return  # averaging more fits of noise will not help

    def _tune(self, rung: _Rung) -> _Rung:
        """Walk the penalty up, or else down, for as long as validation improves."""
        for step in (1, -1):
            start = rung
            while rung.power + step in _POWERS:
                neighbour = rung._replace(power=rung.power + step)
                if self._score(neighbour) >= self._score(rung):
                    break
                rung = neighbour
            if rung != start:
                break
        return rung

    def _score(self, rung: _Rung) -> float:
        return rms(self._validate(rung)) * self._data.y_scale

    def _validate(self, rung: _Rung) -> Array:
        """The error on each validation row, of a fit that did not see it."""
        if rung not in self._errors:
            errors = []
            for fold, (rows, held_out) in enumerate(self._splits):
                members = [self._model(rung, j, fold, rows) for j in range(rung.members)]
                errors.append(self._data.errors(average(members), held_out))
            self._errors[rung] = np.concatenate(errors)
        return self._errors[rung]

    def _beats_line(self, rung: _Rung) -> bool:
        """A paired test: among many sizes, one will beat the line a little by luck."""
        gains = self._validate(_LINE) ** 2 - self._validate(rung) ** 2
        return bool(gains.mean() * np.sqrt(len(gains)) > _CONFIDENCE * gains.std(ddof=1))

    def _model(
        self, rung: _Rung, member: int, stage: int, rows: Indices, start: Model | None = None
    ) -> Model:
        """`stage` names the rows: a fold, then all but the test rows, then all."""
        key = (rung.width, rung.power, member, stage)
        if key not in self._models:
            rng = np.random.default_rng([self.seed, rung.width, member, stage])
            self._models[key] = (
                fit_model(self._data, rows, rung.width, rung.penalty, rng, start)
                if rung.width
                else self._data.solve(rows)
            )
        return self._models[key]

    def _finish(self, rung: _Rung) -> TableFit:
        if rung not in self._fits:
            data = self._data
            starts = [self._best_fold(rung, member) for member in range(rung.members)]
            members = self._refit(rung, FOLDS, data.known, starts)
            every_row = len(self.dataset.y)
            self._fits[rung] = TableFit(
                data.ridge_sum(average(members)),
                rung.terms,
                rung.penalty,
                self._score(rung),
                lambda: data.ridge_sum(
                    average(self._refit(rung, FOLDS + 1, np.arange(every_row), members))
                ),
            )
        return self._fits[rung]

    def _best_fold(self, rung: _Rung, member: int) -> Model:
        """A new random start could land somewhere worse than the fits that were validated."""
        sample = thin(self._data.known, _MANY_ROWS)

        def loss(model: Model) -> float:
            return float(np.sum(self._data.errors(model, sample) ** 2)) + rung.penalty * model.size

        splits = enumerate(self._splits)
        return min((self._model(rung, member, fold, rows) for fold, (rows, _) in splits), key=loss)

    def _refit(self, rung: _Rung, stage: int, rows: Indices, starts: list[Model]) -> list[Model]:
        members = []
        for member, start in enumerate(starts):
            with progress.part(member, len(starts), "Refitting the chosen size"):
                members.append(self._model(rung, member, stage, rows, start))
        return members
