"""Sums of any size for one target, each grown from the rung below it on a fixed ladder."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from mdcnn import limits
from mdcnn.fitting.sums.growth import affine_fit, grow
from mdcnn.fitting.sums.model import WIDE, Folds
from mdcnn.fitting.sums.ordering import to_ridge_sum
from mdcnn.fitting.sums.sampling import draw_sample
from mdcnn.fitting.sums.stages import pulse, stage
from mdcnn.fitting.sums.survey import Survey, survey
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target
from mdcnn.threads import one_core

LADDER = (1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 90, 128, 180, 256, 360, 500, 700, 1000)
# The ladder with rungs between, each a smaller step, for targets of few enough coordinates.
_BETWEEN = (5, 7, 9, 10, 12, 13, 14, 16, 18, 22, 25, 30, 32, 40, 44, 53, 58, 72, 80, 100, 150, 215)
FINE_LADDER = tuple(sorted(LADDER + _BETWEEN))


class SumFitter:
    """Fits one target. A sum depends on the seed and its size alone, not on earlier calls."""

    def __init__(self, target: Target, seed: int) -> None:
        self._target, self._seed = target, seed
        self._lock = threading.Lock()
        self._survey: Survey | None = None
        self._rungs: dict[int, Folds] = {}

    @property
    def nbytes(self) -> int:
        rungs = sum(folds.rows.nbytes + folds.signs.nbytes for folds in self._rungs.copy().values())
        return rungs + (self._survey.nbytes if self._survey else 0)

    @property
    def rungs(self) -> tuple[int, ...]:
        """The sizes whose sums are kept, each grown from the one before."""
        return LADDER if 1 + self._surveyed().basis.shape[1] > WIDE else FINE_LADDER

    def fit(self, terms: int) -> RidgeSum:
        """A sum of `terms` terms; of fewer, but at least one, if they are exact to round-off."""
        limits.TERMS.check(terms)
        text = f"Fitting {terms:,} terms" if terms > 1 else "Fitting one term"
        with stage(0.0, 0.0, text):
            known = self._surveyed()
        counts = [*(rung for rung in self.rungs if rung < terms), terms]
        work = np.cumsum([0, *(0 if count in self._rungs else count**1.5 for count in counts)])
        marks = (work / max(work[-1], 1)).tolist()
        with one_core():
            folds = None
            for index, count in enumerate(counts):
                with stage(marks[index], marks[index + 1], text):
                    folds = self._grown(folds, count, known)
            assert folds is not None
            return to_ridge_sum(folds, known, self._target.domain)

    def _surveyed(self) -> Survey:
        if self._survey is None:  # threads that race here find the same
            with one_core():
                self._survey = survey(self._target, self._generator(0))
        return self._survey

    def _grown(self, below: Folds | None, terms: int, known: Survey) -> Folds:
        if terms not in self.rungs:
            return self._grow(below, terms, known)
        if terms not in self._rungs:
            with self._turn():
                if terms not in self._rungs:
                    self._rungs[terms] = self._grow(below, terms, known)
        return self._rungs[terms]

    def _grow(self, below: Folds | None, terms: int, known: Survey) -> Folds:
        rng = self._generator(terms)
        sample = draw_sample(self._target, known, terms, rng)
        return grow(below or affine_fit(sample), terms, sample, known.hints, rng)

    def _generator(self, terms: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, terms])

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Wait for the rung that another thread is growing, but stay cancellable."""
        while not self._lock.acquire(timeout=0.1):
            pulse()
        try:
            yield
        finally:
            self._lock.release()
