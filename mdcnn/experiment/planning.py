"""How many terms a network may have, worked out from its outline before anything is built."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, PAPER, Architecture, Layout
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Method, Problem
from mdcnn.experiment.search import least_terms
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline


@dataclass(frozen=True)
class Plan:
    """Everything about a construction but its size."""

    name: str  # of the architecture
    layout: Layout
    method: Method

    @classmethod
    def of(cls, problem: Problem, spec: Spec) -> "Plan":
        # An accuracy asks for the smallest network, so it takes the best fit everywhere.
        as_in_paper = spec.architecture == PAPER and problem.is_ridge and spec.accuracy is None
        method = problem.method(spec.fit or ("even" if as_in_paper else "best"), spec.seed)
        if ARCHITECTURES[spec.architecture].ridge_only and not method.ridge:
            raise InputError(
                f"{ARCHITECTURES[spec.architecture].label} only builds a ridge function from "
                "knots; choose a ridge target or another architecture."
            )
        layout = Layout(problem.domain.dim, method.ridge, spec.filter_size, spec.channel_count)
        return cls(spec.architecture, layout, method)

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[self.name]

    @property
    def settings(self) -> dict[str, Any]:
        layout = {"filter_size": self.layout.filter_size, "channels": self.layout.channels}
        return layout | {"fit": self.method.name, "seed": self.method.seed}

    def outline(self, terms: int) -> Outline:
        return self.architecture.outline(self.layout, terms)

    def passed_limit(self, terms: int) -> str | None:
        """The limit that this many terms would pass, in words."""
        if terms > self.method.limit.high:
            return f"{self.method.limit.most:,} {'knots' if self.method.ridge else 'fitted terms'}"
        demands = self.outline(terms).demands() | self.architecture.demands(self.layout, terms)
        return passed(demands)

    def most_terms(self, depth: int = limits.DEPTH.most) -> int:
        """The most terms within a depth and every limit, but never fewer than the fit needs."""

        def too_many(terms: int) -> bool:
            return self.outline(terms).depth > depth or self.passed_limit(terms) is not None

        sizes = range(least_terms(self.method), self.method.limit.most + 1)
        return sizes[max(bisect_right(sizes, False, key=too_many) - 1, 0)]

    def terms_for(self, spec: Spec, nearest: bool) -> tuple[int, tuple[str, ...]]:
        """The terms for a depth or a number of terms, and a note if something else decided.

        With `nearest`, a size out of range gives the nearest network and not an error.
        """
        least = least_terms(self.method)
        if spec.depth is not None:
            terms, needed = self.most_terms(spec.depth), self.outline(least).depth
            wants_more = self.outline(terms + 1).depth <= spec.depth
            small = (
                f"Depth {spec.depth} is too small for this target" if spec.depth < needed else None
            )
        elif spec.terms is not None:
            if not nearest:
                self.method.limit.check(spec.terms)
            terms, needed = max(min(spec.terms, self.most_terms()), least), least
            wants_more = terms < spec.terms
            small = f"Even knots need more than {spec.terms} terms" if spec.terms < least else None
        else:
            raise InputError("The size is missing; give a depth, a number of terms or an accuracy.")
        if small and not nearest:
            raise InputError(f"{small}; choose {needed} or more.")
        if small:
            return terms, (f"{small}, so this is the smallest network, with {needed}.",)
        if wants_more:
            limit = self.passed_limit(terms + 1)
            return terms, (f"The limit of {limit} binds first, at {terms:,} terms.",)
        return terms, ()


def passed(demands: dict[limits.Limit, int]) -> str | None:
    """The first limit that these amounts pass, in words."""
    return next(
        (f"{limit.most:,} {limit.name}" for limit, n in demands.items() if n > limit.high), None
    )
