"""Choosing the size and the penalty on validation rows.

Sizes form a ladder: the line, then sharp and rounded bends, each as single fits of growing width
and as averages of the widest. A rung depends only on those below it, so every limit on the size
shares the same work.
"""

from collections.abc import Callable, Sequence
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
from mdcnn.tables.split import FOLDS, TEST, cross_validation
from mdcnn.threads import one_core

_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_MEMBERS = (2, 3, 4, 6)
_PIECES = 8  # the terms that draw one rounded bend
_POWERS = range(-4, 2)  # the penalty is 10 to one of these
_MANY_ROWS = 2500  # past this, or with very many inputs, one fold validates; below, each in turn
_SEARCH_ROWS = 40_000
_WORK = 3.5e8  # multiplications in one step on every fold, for up to a thousand rows
_EVIDENCE = 10.0  # twice the log of the likelihood ratio by which terms must beat the line
_GAIN = 0.99  # a larger size must bring the validation error below this share
_PROMISE = 1.15  # more fits are averaged only while their error is within this of the best


class _Rung(NamedTuple):
    width: int
    members: int = 1
    pieces: int = 1  # terms to a bend; with several it is rounded
    power: int = -1

    @property
    def terms(self) -> int:
        return self.width * self.members * self.pieces

    @property
    def penalty(self) -> float:
        return 10.0**self.power if self.width else 0.0


_LINE = _Rung(0)


def _is_quick(rows: int, dim: int, width: int, folds: int) -> bool:
    count = parameters(dim, width)
    return folds * (min(rows, 1000) + count) * count**2 <= _WORK


def _ladder(rows: int, dim: int, folds: int) -> list[_Rung]:
    # The penalty lets weights outnumber rows, which helps; past 24 bends it mostly costs time.
    widths = [w for w in _WIDTHS if w <= max(rows / 6, 12)]
    widths = [w for w in widths if w <= 24 or 4 * parameters(dim, w) <= rows]
    widths = [w for w in widths if w <= 2 or folds == 1 or _is_quick(rows, dim, w, folds)]
    widest = widths[-1]
    rungs = [_Rung(w) for w in widths] + [_Rung(widest, members) for members in _MEMBERS]
    rungs += [_Rung(w, 1, _PIECES) for w in widths if w in (1, 2, 4, 8, 16, widest)]
    return sorted([*rungs, _Rung(widest, 2, _PIECES)], key=lambda rung: rung.terms)


@dataclass(frozen=True, eq=False)
class TableFit:
    tested: RidgeSum  # not fitted to the test rows; chosen without them too, unless rows are few
    terms: int  # 0 if the line won; the sums then hold one term, of weight 0
    penalty: float
    validation_rms: float
    validation_errors: (
        Array  # on the fitter's `validated` rows, each from a fit that did not see it
    )
    _refit: Callable[[], RidgeSum] = field(repr=False)

    @cached_property
    def final(self) -> RidgeSum:
        """The same size and penalty, refitted on all rows."""
        with one_core():
            return self._refit()


class TableFitter:
    """Results are stored only when whole, so a cancelled fit goes on where it stopped."""

    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        limits.SEED.check(seed)
        self.dataset, self.seed = dataset, seed
        self._data = data = Rows(dataset)
        count = len(data.known)
        is_large = count > _MANY_ROWS or (
            count > 500 and not _is_quick(count, dataset.dim, 6, FOLDS)
        )
        folds = dataset.folds[data.known]
        self.splits = [
            (thin(data.known[folds != fold], _SEARCH_ROWS), data.known[folds == fold])
            for fold in range(1 if is_large else FOLDS)
        ]
        if data.are_few:
            self.splits = cross_validation(dataset.x, dataset.y, seed)
        self.validated = np.concatenate([held_out for _, held_out in self.splits])
        self._ladder = _ladder(count, dataset.dim, len(self.splits))
        self._round_off = 1e-7 * data.y_scale
        self._models: dict[tuple[object, ...], Model] = {}
        self._errors: dict[_Rung, Array] = {}
        self._fits: dict[_Rung, TableFit] = {}

    @property
    def nbytes(self) -> int:
        """What the fitter holds, apart from the dataset."""
        indices = [self._data.known, *(rows for pair in self.splits for rows in pair)]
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

    def is_bound_by(self, most_terms: int) -> bool:
        """Did the limit stop the search while it was still gaining, or before it had begun?"""
        fit = self.fit(most_terms)
        untried = [rung.terms for rung in self._ladder if rung.terms > max(fit.terms, _PIECES - 1)]
        return fit.validation_rms > self._round_off and min(untried, default=0) > most_terms

    def _choose(self, most_terms: int, enough: float) -> TableFit:
        limits.TERMS.check(most_terms)
        ladder = [rung for rung in self._ladder if rung.terms <= most_terms]
        enough = max(enough, self._round_off)
        # Other widths take the penalty of the last rung of their kind.
        tuned = (1, 4, min(self._ladder[-1].width, 16))
        best, last = _LINE, {1: _LINE, _PIECES: _LINE}  # the last rung of each kind
        with one_core():
            for done, rung in enumerate(ladder):
                if self._score(best) <= enough:
                    break
                below = last[rung.pieces]
                if rung.members > 1 and not self._is_promising(below, best):
                    continue
                rung = rung._replace(power=below.power)
                with progress.part(done, len(ladder) + 1, f"Validating a sum of size {rung.terms}"):
                    if rung.members == 1 and rung.width in tuned:
                        rung = self._tune(rung)
                    if self._score(rung) < _GAIN * self._score(best) and self._beats_line(rung):
                        best = rung
                last[rung.pieces] = rung
            return self._finish(best)

    def _is_promising(self, rung: _Rung, best: _Rung) -> bool:
        """Is it worth averaging more such fits? It is not if they are fits of noise."""
        is_noise = rung.members > 1 and self._score(rung) > self._score(_LINE)
        return not is_noise and self._score(rung) < _PROMISE * self._score(best)

    def _tune(self, rung: _Rung) -> _Rung:
        """Walk the penalty up, or else down, for as long as validation improves."""
        for step in (1, -1):
            start = rung
            while rung.power + step in _POWERS:
                neighbour = rung._replace(power=rung.power + step)
                if self._score(neighbour) >= _GAIN * self._score(rung):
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
            for fold, (rows, held_out) in enumerate(self.splits):
                members = [self._model(rung, j, fold, rows) for j in range(rung.members)]
                errors.append(self._data.errors(average(members, rung.pieces), held_out))
            self._errors[rung] = np.concatenate(errors)
        return self._errors[rung]

    def _beats_line(self, rung: _Rung) -> bool:
        """A likelihood ratio test: among many sizes, one will beat the line a little by luck."""
        margin = np.exp(-_EVIDENCE / (2 * len(self.validated)))
        return bool(self._score(rung) < margin * self._score(_LINE))

    def _model(
        self, rung: _Rung, member: int, stage: int, rows: Indices, start: Model | None = None
    ) -> Model:
        """`stage` names the rows: a fold, then all but the test rows, then all."""
        key = (rung.width, rung.pieces, rung.power, member, stage)
        if key not in self._models:
            rng = np.random.default_rng([self.seed, rung.width, member, stage])
            self._models[key] = (
                fit_model(
                    self._data, rows, rung.width, rung.penalty, float(rung.pieces > 1), rng, start
                )
                if rung.width
                else self._data.solve(rows)
            )
        return self._models[key]

    def _finish(self, rung: _Rung) -> TableFit:
        if rung not in self._fits:
            data, stage = self._data, len(self.splits)
            starts = [self._best_fold(rung, member) for member in range(rung.members)]
            # The folds of a small table have seen its test rows, so `tested` starts afresh.
            unseen = [None] * len(starts) if data.are_few else starts
            tested = self._refit(rung, stage, np.flatnonzero(self.dataset.folds != TEST), unseen)
            final = (stage + 1, np.arange(len(self.dataset.y)), starts if data.are_few else tested)
            self._fits[rung] = TableFit(
                data.ridge_sum(average(tested, rung.pieces)),
                rung.terms,
                rung.penalty,
                self._score(rung),
                self._validate(rung) * data.y_scale,
                lambda: data.ridge_sum(average(self._refit(rung, *final), rung.pieces)),
            )
        return self._fits[rung]

    def _best_fold(self, rung: _Rung, member: int) -> Model:
        """A new random start could land somewhere worse than the fits that were validated."""
        sample = thin(self._data.known, _MANY_ROWS)

        def loss(model: Model) -> float:
            return float(np.sum(self._data.errors(model, sample) ** 2)) + rung.penalty * model.size

        splits = enumerate(self.splits)
        return min((self._model(rung, member, fold, rows) for fold, (rows, _) in splits), key=loss)

    def _refit(
        self, rung: _Rung, stage: int, rows: Indices, starts: Sequence[Model | None]
    ) -> list[Model]:
        members = []
        for member, start in enumerate(starts):
            with progress.part(member, len(starts), "Refitting the chosen size"):
                members.append(self._model(rung, member, stage, rows, start))
        return members
