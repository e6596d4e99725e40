"""Approximating a function that can be evaluated anywhere."""

from dataclasses import replace

from mdcnn.cache import SHARED
from mdcnn.experiment import search
from mdcnn.experiment.measure import Errors, measure
from mdcnn.experiment.problem import Method, Problem, Solution
from mdcnn.experiment.sizes import FunctionSizes
from mdcnn.experiment.spec import TargetSpec, given
from mdcnn.fitting import even
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.text import plural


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
        sizes = FunctionSizes.of(self.target, method, self.key)
        if method.name == "sampled":  # it shows the proof at the size asked for
            return Solution(sizes.fit(terms))
        chosen = search.best(sizes, terms)
        fit, notes = sizes.fit(chosen), []
        if sizes.error(chosen) <= sizes.noise and fit.terms < terms:
            notes.append("More terms would not lower this target's error, which is only round-off.")
        elif fit.terms + 1 < 0.9 * terms or chosen < sizes.up_to(terms)[-1]:
            notes.append(
                f"Of the sizes tried, up to {terms:,} terms, this one with "
                f"{plural(fit.terms, 'term')} has the least error."
            )
        return Solution(fit, bound=self._bound(method, chosen), notes=tuple(notes))

    def _bound(self, method: Method, terms: int) -> float | None:
        if method.name != "even" or self.target.ridge is None:
            return None
        return even.sharp_bound(self.target.ridge, even.resolution(terms))

    def exactly(self, method: Method, terms: int) -> Solution:
        """The sum of this size, even where a smaller one is better."""
        fit = FunctionSizes.of(self.target, method, self.key).fit(terms)
        return Solution(fit, bound=self._bound(method, terms))

    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        return search.smallest(FunctionSizes.of(self.target, method, self.key), accuracy, most)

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
