"""Sums of any size for one target, each grown from the rung below it on a fixed ladder."""

import threading

import numpy as np
from scipy.linalg import block_diag

from mdcnn import limits, progress
from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.sums.growth import grow
from mdcnn.fitting.sums.sample import WIDE, draw_sample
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
        self._rungs: dict[int, BendSum] = {}

    @property
    def nbytes(self) -> int:
        rungs = sum(bends.nbytes for bends in self._rungs.copy().values())
        return rungs + (self._survey.nbytes if self._survey else 0)

    @property
    def rungs(self) -> tuple[int, ...]:
        """The sizes whose sums are kept, each grown from the one before."""
        return LADDER if 1 + self._surveyed().basis.shape[1] > WIDE else FINE_LADDER

    def fit(self, terms: int) -> RidgeSum:
        """A sum of `terms` terms; of fewer, but at least one, if they are exact to round-off."""
        limits.TERMS.check(terms)
        text = f"Fitting {terms:,} terms" if terms > 1 else "Fitting one term"
        with progress.span(0.0, 0.0, text):
            found = self._surveyed()
        counts = [*(rung for rung in self.rungs if rung < terms), terms]
        work = np.cumsum([0, *(0 if count in self._rungs else count**1.5 for count in counts)])
        marks = (work / max(work[-1], 1)).tolist()
        with one_core():
            bends = None
            for index, count in enumerate(counts):
                with progress.span(marks[index], marks[index + 1], text):
                    bends = self._grown(bends, count, found)
            assert bends is not None
            return self._ridge_sum(bends, found)

    def _surveyed(self) -> Survey:
        if self._survey is None:  # threads that race here find the same
            with one_core():
                self._survey = survey(self._target, np.random.default_rng([self._seed, 0]))
        return self._survey

    def _grown(self, below: BendSum | None, terms: int, found: Survey) -> BendSum:
        """The sum of `terms` terms. A rung is kept, and only one thread grows it."""
        if terms not in self.rungs:
            return self._grow(below, terms, found)
        while terms not in self._rungs:
            progress.pulse()  # a thread that waits can still be cancelled
            if self._lock.acquire(timeout=0.1):
                try:
                    if terms not in self._rungs:
                        self._rungs[terms] = self._grow(below, terms, found)
                finally:
                    self._lock.release()
        return self._rungs[terms]

    def _grow(self, below: BendSum | None, terms: int, found: Survey) -> BendSum:
        rng = np.random.default_rng([self._seed, terms])
        return grow(below, terms, draw_sample(self._target, found, terms, rng), found.hints, rng)

    def _ridge_sum(self, bends: BendSum, found: Survey) -> RidgeSum:
        domain, frame = self._target.domain, block_diag(found.basis.T, np.eye(1))
        # With points in opposite pairs, each term comes out off at the centre, as in the proof.
        z = domain.to_unit(domain.uniform(1024, np.random.default_rng(0)))
        points = frame @ np.column_stack([np.vstack([z, -z]), np.ones(2 * len(z))]).T
        bends = bends.arranged(points, bends(points))
        return bends.ridge_sum(domain, frame, found.level, found.spread)
