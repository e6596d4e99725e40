"""Choosing the size and the penalty on validation rows.

A rung's fit depends only on the rungs below it, so every limit on the size shares the same work.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdcnn import limits, progress
from mdcnn.arrays import Array, Indices, rms
from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.table.rows import Rows, thin
from mdcnn.fitting.table.rungs import LINE, PIECES, Rung, is_quick, ladder
from mdcnn.fitting.table.weights import fit_bends
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import Dataset
from mdcnn.tables.split import FOLDS, TEST, cross_validation
from mdcnn.threads import one_core

_POWERS = range(-4, 2)  # the penalty is 10 to one of these
_MANY_ROWS = 2500  # past this, or with very many inputs, one fold validates; below, each in turn
_SEARCH_ROWS = 40_000
_EVIDENCE = 10.0  # twice the log of the likelihood ratio by which terms must beat the line
_GAIN = 0.99  # a larger size must bring the validation error below this share
_PROMISE = 1.15  # more fits are averaged only while their error is within this of the best


@dataclass(frozen=True, eq=False)
class TableFit:
    tested: RidgeSum  # not fitted to the test rows; chosen without them too, unless rows are few
    terms: int  # 0 if the line won; the sums then hold one term, of weight 0
    penalty: float
    validation_rms: float
    validation_errors: Array  # on the `validated` rows, each from a fit that did not see it
    _refit: Callable[[], RidgeSum] = field(repr=False)

    @cached_property
    def final(self) -> RidgeSum:
        """The same size and penalty, refitted on all rows."""
        with one_core():
            return self._refit()


class TableFitter:
    """Fits one table, within any limit on the size. A cancelled fit goes on where it stopped."""

    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        limits.SEED.check(seed)
        self.dataset, self.seed = dataset, seed
        self._data = data = Rows(dataset)
        count = len(data.known)
        is_large = count > _MANY_ROWS or (
            count > 500 and not is_quick(count, dataset.dim, 6, FOLDS)
        )
        folds = dataset.folds[data.known]
        self.splits = [
            (thin(data.known[folds != fold], _SEARCH_ROWS), data.known[folds == fold])
            for fold in range(1 if is_large else FOLDS)
        ]
        if data.are_few:
            self.splits = cross_validation(dataset.x, dataset.y, seed)
        self.validated = np.concatenate([held_out for _, held_out in self.splits])
        self._ladder = ladder(count, dataset.dim, len(self.splits))
        self._round_off = 1e-7 * data.y_scale
        self._members: dict[tuple[object, ...], BendSum] = {}
        self._errors: dict[Rung, Array] = {}
        self._fits: dict[Rung, TableFit] = {}

    @property
    def nbytes(self) -> int:
        """What the fitter holds, apart from the dataset."""
        indices = [self._data.known, *(rows for pair in self.splits for rows in pair)]
        held: list[np.ndarray | BendSum] = [*self._members.values(), *self._errors.values()]
        terms = sum(fit.terms + 1 for fit in list(self._fits.values()))
        return sum(part.nbytes for part in held + indices) + 16 * terms * (self.dataset.dim + 2)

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
        untried = [rung.terms for rung in self._ladder if rung.terms > max(fit.terms, PIECES - 1)]
        return fit.validation_rms > self._round_off and min(untried, default=0) > most_terms

    def _choose(self, most_terms: int, enough: float) -> TableFit:
        """Climb the ladder until the validation error is `enough`, and keep the best rung."""
        limits.TERMS.check(most_terms)
        allowed = [rung for rung in self._ladder if rung.terms <= most_terms]
        enough = max(enough, self._round_off)
        # Other widths take the penalty of the last rung of their kind.
        tuned = (1, 4, min(self._ladder[-1].width, 16))
        best, last = LINE, {1: LINE, PIECES: LINE}  # the last rung of each kind
        with one_core():
            for done, rung in enumerate(allowed):
                if self._score(best) <= enough:
                    break
                below = last[rung.pieces]
                if rung.members > 1 and not self._is_promising(below, best):
                    continue
                rung = rung._replace(power=below.power)
                with progress.part(
                    done, len(allowed) + 1, f"Validating a sum of size {rung.terms}"
                ):
                    if rung.members == 1 and rung.width in tuned:
                        rung = self._tune(rung)
                    if self._score(rung) < _GAIN * self._score(best) and self._beats_line(rung):
                        best = rung
                last[rung.pieces] = rung
            return self._finish(best)

    def _is_promising(self, rung: Rung, best: Rung) -> bool:
        """Is it worth averaging more such fits? It is not if they are fits of noise."""
        is_noise = rung.members > 1 and self._score(rung) > self._score(LINE)
        return not is_noise and self._score(rung) < _PROMISE * self._score(best)

    def _tune(self, rung: Rung) -> Rung:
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

    def _score(self, rung: Rung) -> float:
        return rms(self._validate(rung)) * self._data.y_scale

    def _validate(self, rung: Rung) -> Array:
        """The error on each validation row, of a fit that did not see it."""
        if rung not in self._errors:
            errors = []
            for fold, (rows, held_out) in enumerate(self.splits):
                members = [self._member(rung, j, fold, rows) for j in range(rung.members)]
                errors.append(rung.average(members).errors(self._data.chunks(held_out)))
            self._errors[rung] = np.concatenate(errors)
        return self._errors[rung]

    def _beats_line(self, rung: Rung) -> bool:
        """A likelihood ratio test: among many sizes, one will beat the line a little by luck."""
        margin = np.exp(-_EVIDENCE / (2 * len(self.validated)))
        return bool(self._score(rung) < margin * self._score(LINE))

    def _member(
        self, rung: Rung, member: int, stage: int, rows: Indices, start: BendSum | None = None
    ) -> BendSum:
        """One of a rung's fits. `stage` names the rows: a fold, all but the test rows, or all."""
        key = (rung.width, rung.pieces, rung.power, member, stage)
        if key not in self._members:
            rng = np.random.default_rng([self.seed, rung.width, member, stage])
            size = rung.width, rung.penalty, float(rung.pieces > 1)
            self._members[key] = fit_bends(self._data, rows, *size, rng, start)
        return self._members[key]

    def _finish(self, rung: Rung) -> TableFit:
        if rung not in self._fits:
            data, stage = self._data, len(self.splits)
            starts = [self._best_fold(rung, member) for member in range(rung.members)]
            # The folds of a small table have seen its test rows, so `tested` starts afresh.
            unseen = [None] * len(starts) if data.are_few else starts
            tested = self._refit(rung, stage, np.flatnonzero(self.dataset.folds != TEST), unseen)
            final = (stage + 1, np.arange(len(self.dataset.y)), starts if data.are_few else tested)
            self._fits[rung] = TableFit(
                data.ridge_sum(rung.average(tested)),
                rung.terms,
                rung.penalty,
                self._score(rung),
                self._validate(rung) * data.y_scale,
                lambda: data.ridge_sum(rung.average(self._refit(rung, *final))),
            )
        return self._fits[rung]

    def _best_fold(self, rung: Rung, member: int) -> BendSum:
        """The validated fit with the least loss: a new random start could land somewhere worse."""
        sample = thin(self._data.known, _MANY_ROWS)

        def loss(bends: BendSum) -> float:
            size = np.sum(bends.planes[:, :-1] ** 2) + np.sum(bends.weights**2)
            return float(np.sum(bends.errors(self._data.chunks(sample)) ** 2) + rung.penalty * size)

        splits = enumerate(self.splits)
        return min((self._member(rung, member, fold, rows) for fold, (rows, _) in splits), key=loss)

    def _refit(
        self, rung: Rung, stage: int, rows: Indices, starts: Sequence[BendSum | None]
    ) -> list[BendSum]:
        members = []
        for member, start in enumerate(starts):
            with progress.part(member, len(starts), "Refitting the chosen size"):
                members.append(self._member(rung, member, stage, rows, start))
        return members
