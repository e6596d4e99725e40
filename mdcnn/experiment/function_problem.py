"""Approximating a function that can be evaluated anywhere."""

from dataclasses import replace

from mdcnn.cache import SHARED
from mdcnn.experiment import search
from mdcnn.experiment.measure import Errors, measure
from mdcnn.experiment.problem import Method, Problem, Solution
from mdcnn.experiment.spec import TargetSpec, given
from mdcnn.fitting import even
from mdcnn.fitting.levelled import level
from mdcnn.fitting.sampled import sample_spectrum
from mdcnn.fitting.sums import SumFitter
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum


class FunctionProblem(Problem):
    score_key, score_name = "max_error", "Largest error"

    def __init__(self, spec: TargetSpec) -> None:
        target = self.target = spec.make()
        self.spec = self.key = replace(spec, dim=target.dim)
        self.label, self.domain, self.notes = target.label, target.domain, target.notes
        self.input_names, self.is_ridge = target.input_names, target.ridge is not None
        self.settings, self.cache = given(self.spec), SHARED
        self.fits = ("even",) * self.is_ridge + ("best",) + ("sampled",) * bool(target.spectrum)

    @staticmethod
    def of(spec: TargetSpec) -> "FunctionProblem":
        return SHARED.get(spec, lambda: FunctionProblem(spec))

    def solve(self, method: Method, terms: int) -> Solution:
        return self.cache.get((self.key, method, terms), lambda: self._solve(method, terms))

    def _solve(self, method: Method, terms: int) -> Solution:
        ridge = self.target.ridge
        if method.name == "sampled":
            return Solution(sample_spectrum(self.target, terms))
        if ridge is not None and method.name == "even":
            n = even.resolution(terms)
            return Solution(
                even.interpolate(self.domain, ridge, n), bound=even.sharp_bound(ridge, n)
            )
        fit = level(self.domain, ridge, terms) if ridge else self._fit_sum(terms, method.seed)
        spare = 2 * fit.terms < terms
        return Solution(fit, notes=("More terms would not lower this target's error.",) * spare)

    def _fit_sum(self, terms: int, seed: int) -> RidgeSum:
        key = (self.key, "fitter", seed)
        fitter = self.cache.get(key, lambda: SumFitter(self.target, seed))
        try:
            return fitter.fit(terms)
        finally:
            self.cache.put(key, fitter)

    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        def errors(terms: int) -> Errors:
            def compute() -> Errors:
                fit = self.solve(method, terms).judged
                return measure(fit, self.target, fit, method.seed)

            return self.cache.get((self.key, method, terms, "errors"), compute)

        return search.smallest(errors, method, accuracy, most, self.domain.dim)

    def measure(self, network: Network, fit: RidgeSum | None, seed: int) -> Errors:
        return measure(network, self.target, fit, seed)

    @property
    def meets_theorem_9(self) -> bool | None:
        """Is it in H^r for a whole r > d/2 + 2? None where its smoothness is not known."""
        smoothness = self.target.smoothness
        return None if smoothness is None else self.least_order < smoothness

    @property
    def least_order(self) -> int:
        return self.domain.dim // 2 + 3
