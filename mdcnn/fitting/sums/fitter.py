"""Sums of any size for one target, each grown from the rung below it on a fixed ladder."""

import threading

import numpy as np

from mdcnn import limits, progress
from mdcnn.fitting.sums.growth import grow
from mdcnn.fitting.sums.model import Folds
from mdcnn.fitting.sums.selection import weigh
from mdcnn.fitting.sums.survey import Survey
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target
from mdcnn.threads import one_core

LADDER = (1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 90, 128, 180, 256, 360, 500, 700, 1000)


class SumFitter:
    def __init__(self, target: Target, seed: int) -> None:
        self._target, self._seed = target, seed
        self._lock = threading.Lock()
        self._survey: Survey | None = None
        self._rungs: dict[int, Folds] = {}

    @property
    def nbytes(self) -> int:
        return sum(folds.rows.nbytes for folds in list(self._rungs.values()))

    def fit(self, terms: int) -> RidgeSum:
        limits.TERMS.check(terms)
        with self._lock, one_core():
            if self._survey is None:
                self._survey = Survey.of(self._target, np.random.default_rng([self._seed, 0]))
            survey, folds = self._survey, None
            for count in [*(rung for rung in LADDER if rung < terms), terms]:
                if count not in self._rungs:

                    def tick():
                        progress.report(count / terms, "Fitting")

                    rng = np.random.default_rng([self._seed, count])
                    sample = survey.sample(count, rng)
                    folds = folds or weigh(np.empty((0, sample.points.shape[1])), sample, 0, tick)
                    self._rungs[count] = grow(folds, sample, count, survey.bends, rng, tick)
                folds = self._rungs[count]
        if not folds.terms:
            folds = Folds(np.vstack([folds.rows, np.ones(folds.rows.shape)]), np.zeros(1))
        affine = survey.spread * (folds.rows[0] - folds.signs @ folds.rows[1:])
        return RidgeSum(
            self._target.domain,
            survey.level + affine[0],
            survey.basis @ affine[1:],
            folds.planes[:, 1:] @ survey.basis.T,
            -folds.planes[:, 0],
            2 * survey.spread * folds.signs * folds.sizes,
        )
