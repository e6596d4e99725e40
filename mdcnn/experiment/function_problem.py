"""Approximating a function that can be evaluated anywhere."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from mdcnn import limits
from mdcnn.cache import SHARED, Cache
from mdcnn.experiment import search
from mdcnn.experiment.measure import Errors, measure
from mdcnn.experiment.problem import Method, Problem, Solution
from mdcnn.experiment.sizes import FunctionSizes
from mdcnn.experiment.spec import TargetSpec
from mdcnn.fitting import even
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.gallery import GALLERY
from mdcnn.targets.target import Target
from mdcnn.targets.typed import has_positions, least_dim
from mdcnn.text import plural

if TYPE_CHECKING:
    from mdcnn.training import Data


class FunctionProblem(Problem):
    score_key, score_name = "max_error", "Largest error"

    target: Target

    def __init__(self, spec: TargetSpec) -> None:
        target = self.target = spec.make()
        self.spec = spec = replace(spec, dim=target.dim)
        self.label, self.domain, self.notes = target.label, target.domain, target.notes
        self.input_names = target.input_names
        named = "" if target.label == target.formula else f"{target.label}: "
        self.subject = f"{named}{target.formula} · {plural(target.dim, 'input')}"
        self.fits = ("even",) * self.is_ridge + ("best",) + ("sampled",) * bool(target.spectrum)
        self.key, self.cache, self.settings = spec, SHARED, spec.given
        if spec.function:  # it may give other values when it is next passed in
            self.key, self.cache = object(), Cache(limits.SHARED_CACHE.most)
            self.settings["function"] = target.label
        elif spec.target:
            self.dims = GALLERY[spec.target].dims
        elif spec.profile or (target.expression and has_positions(target.expression)):
            self.dims = range(least_dim(spec.formula or "0"), limits.DIMENSION.most + 1)

    @staticmethod
    def of(spec: TargetSpec) -> "FunctionProblem":
        make = partial(FunctionProblem, spec)
        return SHARED.get(spec, make) if spec.function is None else make()

    def in_dimension(self, dim: int) -> "FunctionProblem":
        return FunctionProblem.of(replace(self.spec, dim=dim, direction=None))

    def sizes(self, method: Method) -> FunctionSizes:
        return FunctionSizes.of(self.target, method, self.key, self.cache)

    def solve(self, method: Method, terms: int) -> Solution:
        return self.cache.get((self.key, method, terms), lambda: self._solve(method, terms))

    def _solve(self, method: Method, terms: int) -> Solution:
        sizes = self.sizes(method)
        if method.name == "sampled":  # it shows the proof at the size asked for
            return Solution(sizes.fit(terms))
        chosen = search.best(sizes, terms)
        fit, notes = sizes.fit(chosen), []
        if sizes.error(chosen) <= sizes.noise and fit.terms < terms:
            notes.append("More terms would not lower this target's error, which is only round-off.")
        elif fit.terms + 1 < 0.9 * terms or chosen < sizes.up_to(terms)[-1]:
            notes.append(
                f"A larger network did no better: of the sizes tried, up to {terms:,} terms "
                f"(bends), this one with {fit.terms:,} has the least error."
            )
        ridge = self.target.ridge if method.name == "even" else None
        bound = even.sharp_bound(ridge, even.resolution(chosen)) if ridge else None
        return Solution(fit, bound=bound, notes=tuple(notes))

    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        return search.smallest(self.sizes(method), accuracy, most)

    def measure(self, network: Network, fit: RidgeSum | None, seed: int) -> Errors:
        return measure(network, self.target, fit, seed)

    def examples(self, samples: int, noise: float, seed: int) -> "Data":
        from mdcnn.training import Data  # slow to load

        return Data.from_target(self.target, samples, noise, seed)
