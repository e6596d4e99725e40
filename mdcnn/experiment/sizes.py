"""For each way to fit a function: its sizes, their sums, and lower bounds on their errors."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.cache import Cache
from mdcnn.experiment.measure import Errors, measure, typical_points
from mdcnn.experiment.problem import Method
from mdcnn.experiment.search import Ceiling, Sizes
from mdcnn.fitting import even, levelled
from mdcnn.fitting.sampled import sample_spectrum
from mdcnn.fitting.sums import SumFitter
from mdcnn.ridge_sum import EPSILON, RidgeSum
from mdcnn.targets.target import Ridge, Target

T = TypeVar("T")
_MARGIN = 1.05  # a measured error may be a little below the true one


class FunctionSizes(Sizes):
    """Whatever is slow to compute is kept in the cache, under the target's `key`."""

    exact = 1e-12  # the error of a fit that is exact, as a share of the target's range

    def __init__(self, target: Target, method: Method, key: Hashable, cache: Cache) -> None:
        self._cache = cache
        self.target, self.method, self.dim, self._key = target, method, target.dim, (key, method)
        self._points, self._values = self._kept("points", self._trial_points)
        rounding = 8 * EPSILON * np.abs(self._values).max()
        self.noise = float(self.exact * np.ptp(self._values) + rounding)

    @staticmethod
    def of(target: Target, method: Method, key: Hashable, cache: Cache) -> "FunctionSizes":
        kinds = {"even": EvenKnots, "sampled": Sampled}
        kind = kinds.get(method.name, PlacedKnots if method.ridge else Sums)
        return kind(target, method, key, cache)

    def fit(self, terms: int) -> RidgeSum:
        return self._kept(("fit", terms), lambda: self._fit(terms))

    def error(self, terms: int) -> float:
        return self._errors(terms).max

    def promising(self, sizes: list[int], ceiling: Ceiling, rising: bool) -> Iterator[int]:
        """Try each on the trial points, and then where the sums before it were worst."""
        worst = np.empty((0, self.dim))
        for terms in sizes if rising else sorted(sizes, key=self._floor):
            if self._floor(terms) > ceiling():
                continue
            if len(worst) and self._missed(terms, worst, self.target(worst)) > _MARGIN * ceiling():
                continue
            yield terms
            worst = np.vstack([worst, np.asarray(self._errors(terms).worst)])

    @abstractmethod
    def _fit(self, terms: int) -> RidgeSum: ...

    def _errors(self, terms: int) -> Errors:
        fit, seed = self.fit(terms), self.method.seed
        return self._kept(("errors", terms), lambda: measure(fit, self.target, fit, seed))

    def _floor(self, terms: int) -> float:
        return self._kept(("floor", terms), lambda: self._missed(terms, self._points, self._values))

    def _missed(self, terms: int, x: Array, y: Array) -> float:
        return float(np.abs(self.fit(terms)(x) - y).max())

    def _trial_points(self) -> tuple[Array, Array]:
        extremes = self.target.domain.extremes(512, np.random.default_rng(0))
        typical = typical_points(self.target, self.method.seed, 512)
        x = np.vstack([typical, extremes, self.target.landmarks])
        with np.errstate(all="ignore"):
            y = self.target(x)
        return x[np.isfinite(y)], y[np.isfinite(y)]

    def _kept(self, name: Hashable, compute: Callable[[], T]) -> T:
        return self._cache.get((self._key, name), compute)


class _Knots(FunctionSizes):
    @cached_property
    def ridge(self) -> Ridge:
        assert self.target.ridge is not None
        return self.target.ridge

    def _samples(self, terms: int) -> tuple[Array, Array]:
        """Of the profile, fine enough to judge a fit of this size."""
        fineness = 2 ** max((terms - 1).bit_length(), 7)
        return self._kept(("samples", fineness), lambda: levelled.sample(self.ridge, fineness))


class EvenKnots(_Knots):
    def up_to(self, most: int) -> list[int]:
        return list(range(even.LEAST_TERMS, most + 1, 2))

    def promising(self, sizes: list[int], ceiling: Ceiling, rising: bool) -> Iterator[int]:
        """Where one N misses most, the others are likely to miss too, so try them all there."""
        left = even.resolution(np.array(sizes[:: 1 if rising else -1], dtype=np.int64))
        floors = np.zeros(len(left))
        while len(left):
            index = 0 if rising else int(floors.argmin())
            n = int(left[index])
            floor, where = even.worst(self.ridge, n, *self._samples(n))
            if floor <= ceiling():
                yield 2 * n + 3
            floors = np.maximum(floors, even.errors_near(self.ridge, left, where))
            floors[index] = np.inf
            left, floors = left[floors <= ceiling()], floors[floors <= ceiling()]

    def _fit(self, terms: int) -> RidgeSum:
        return even.interpolate(self.target.domain, self.ridge, even.resolution(terms))


class PlacedKnots(_Knots):
    def up_to(self, most: int) -> list[int]:
        sizes = self._kept("sizes", lambda: levelled.sizes(self.ridge, *self._samples(1)))
        return [terms for terms in sizes if terms <= most]

    def promising(self, sizes: list[int], ceiling: Ceiling, rising: bool) -> Iterator[int]:
        """No line with fewer pieces than the tube needs can stay inside it."""
        for terms in sizes if rising else sizes[::-1]:
            if terms >= self._fewest(ceiling(), terms):
                yield terms
            elif not rising:
                return

    def _fewest(self, width: float, terms: int) -> int:
        t, y = self._samples(terms)
        return self._kept(("fewest", width, len(t)), lambda: levelled.fewest(t, y, width))

    def _fit(self, terms: int) -> RidgeSum:
        return levelled.level(self.target.domain, self.ridge, terms, *self._samples(terms))


class Sums(FunctionSizes):
    exact = 1e-9

    def up_to(self, most: int) -> list[int]:
        return [terms for terms in self._fitter.rungs if terms <= most]

    @cached_property
    def _fitter(self) -> SumFitter:
        return self._kept("fitter", lambda: SumFitter(self.target, self.method.seed))

    def _fit(self, terms: int) -> RidgeSum:
        try:
            fit = self._fitter.fit(terms)
        finally:
            self._cache.put((self._key, "fitter"), self._fitter)
        if terms > 1:
            return fit
        # Where one term does only harm, the smallest size is a constant.
        middle = (self._values.min() + self._values.max()) / 2
        flat, bent = np.abs(self._values - middle), np.abs(self._values - fit(self._points))
        if flat.max() < bent.max() and rms(flat) < rms(bent):
            return replace(fit, constant=middle, linear=0 * fit.linear, weights=np.zeros(1))
        return fit


class Sampled(FunctionSizes):
    def up_to(self, most: int) -> list[int]:
        return list(range(1, most + 1))

    def _fit(self, terms: int) -> RidgeSum:
        return sample_spectrum(self.target, terms)
