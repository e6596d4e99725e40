"""Every architecture computing the same sum, counted by one code and run by one engine."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mdcnn import progress
from mdcnn.architectures import ARCHITECTURES, yarotsky
from mdcnn.errors import InputError
from mdcnn.experiment import measure
from mdcnn.experiment.construct import build, construct
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, describe
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline
from mdcnn.studies.sweeps import Summary

YAROTSKY = "yarotsky"
COSTS = {
    "stored": "Stored parameters",
    "units": "Units",
    "depth": "Depth",
    "widest_layer": "Widest layer",
    "filter_size": "Longest filter",
    "free": "Free parameters",
}
_TIMED_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Comparison:
    problem: Problem
    plan: Plan  # of the FNN, which no limit stops before the fit's own
    allowed: int  # the terms that the fit was allowed
    notes: tuple[str, ...] = ()
    met: float | None = None  # the accuracy that was asked for, if these terms meet it

    @classmethod
    def of(cls, problem: Problem, spec: Spec) -> "Comparison":
        """For the terms of `spec`, or the fewest that `construct` finds for its accuracy."""
        plan = Plan.of(problem, replace(spec, architecture="fnn"))
        if spec.accuracy is None:
            return cls(problem, plan, *plan.terms_for(spec, nearest=False))
        asked = Spec("fnn", accuracy=spec.accuracy, fit=plan.method.name, seed=spec.seed)
        found = construct(problem, asked, nearest=True)
        assert found.construction
        if found.shortfall:
            return cls(problem, plan, found.construction.allowed, (found.shortfall,))
        return cls(problem, plan, found.construction.allowed, met=spec.accuracy)

    @property
    def settings(self) -> dict[str, Any]:
        """What reproduces it."""
        size = {"accuracy": self.met} if self.met else {"terms": self.allowed}
        return self.problem.settings | {"command": "compare"} | size | self.plan.settings

    @property
    def terms(self) -> int:
        return self.problem.solve(self.plan.method, self.allowed).tested.terms

    @property
    def accuracy(self) -> float:
        """The error of the shared sum, measured on its FNN."""
        return float(self.built("fnn")[self.problem.score_key])

    def plans(self) -> dict[str, Plan]:
        """The architectures that apply."""
        names = (n for n, a in ARCHITECTURES.items() if self.plan.method.ridge or not a.ridge_only)
        return {name: replace(self.plan, name=name) for name in names}

    def outlines(self) -> dict[str, Outline]:
        terms = self.terms
        return {name: plan.outline(terms) for name, plan in self.plans().items()}

    def sizes(self, quantity: str) -> dict[str, int]:
        """One of COSTS, by architecture. Free parameters are known only of what can be built."""
        know = self.built if quantity == "free" else self.counted
        found = {name: cost(know(name), quantity) for name in self.plans()}
        return {name: size for name, size in found.items() if size is not None}

    def counted(self, name: str) -> Summary:
        """What is known of an architecture without building it. Its status says what it can be."""
        plan, label = self.plans().get(name), ARCHITECTURES[name].label
        if plan is None:
            note = f"{label} only builds a ridge function from knots, so it does not apply."
            return _not_applicable(name, label, note)
        row = describe(name, plan.outline(self.terms), self.terms) | {"label": label}
        if limit := plan.passed_limit(self.terms):
            note = f"{label} would pass the limit of {limit}, so it is counted and not built."
            return row | {"status": "counted", "notes": [note]}
        return row | {"status": "pending"}

    def built(self, name: str) -> Summary:
        def compute() -> Summary:
            row = self.counted(name)
            if row["status"] != "pending":
                return row
            try:
                result = build(
                    self.problem, replace(self.plan, name=name), self.allowed, refit=False
                )
            except InputError as refusal:
                return row | {"status": "counted", "notes": [f"{row['label']}: {refusal}"]}
            return timed_summary(result)

        return self.problem.cache.get((self.problem.key, self.plan, self.allowed, name), compute)

    def yarotsky(self, run: bool = True) -> Summary:
        """His network for the same accuracy. The engine cannot run its skip connections."""
        problem, target, label = self.problem, self.problem.target, yarotsky.LABEL
        if target is None:
            return _not_applicable(YAROTSKY, label, f"{label} needs derivatives; a table has none.")
        if reason := yarotsky.why_not(target):
            return _not_applicable(YAROTSKY, label, reason)
        accuracy = max(self.accuracy, 1e-12)
        size = yarotsky.count(target, accuracy)
        row: Summary = describe(YAROTSKY, None, None) | {
            "label": label,
            "status": "counted",
            "bound": accuracy,
        }
        row |= {"depth": size.depth, "widest_layer": size.widest_layer, "units": size.units}
        row["parameters"]["stored"] = size.stored
        note = f"{label} is sized by its proof, and never built whole"
        if not (run and size.measurable):
            return row | {"notes": [f"{note}."]}

        def compute() -> Summary:
            x = measure.typical_points(target, self.plan.method.seed, 1024)
            y = yarotsky.measure(target, accuracy, x)
            errors = measure.summarise(y, target(x), None)
            return {"max_error": errors.max, "rms_error": errors.rms}

        errors = problem.cache.get(
            (problem.key, self.plan.method.seed, accuracy, YAROTSKY), compute
        )
        return row | errors | {"notes": [f"{note}; its error is from the units near each point."]}

    def rows(self) -> list[Summary]:
        found = []
        for index, name in enumerate(ARCHITECTURES):
            with progress.part(index, len(ARCHITECTURES), f"Building {ARCHITECTURES[name].label}"):
                found.append(self.built(name))
        notes = list(self.notes)
        if not (self.met or notes) and self.plan.method.name == "best" and self.problem.is_ridge:
            notes.append(
                "All share the best terms found. Built alone, MDCNN (paper) has evenly spaced "
                "terms, unless you choose the fit “best”."
            )
        return [row | {"notes": [*notes, *row["notes"]]} for row in [*found, self.yarotsky()]]


def timed_summary(result: Result) -> Summary:
    """A summary with the least of a few timings of the network on 1,000 points."""
    x = result.network.input_domain.uniform(_TIMED_POINTS, np.random.default_rng(0))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result.network(x)
        times.append(time.perf_counter() - start)
    return result.summary() | {
        "label": result.label,
        "status": "built",
        "run_ms": 1000 * min(times),
    }


def cost(row: Summary, name: str) -> Any:
    return row["parameters"].get(name, row.get(name))


def _not_applicable(name: str, label: str, why: str) -> Summary:
    return describe(name, None, None) | {"label": label, "status": "not applicable", "notes": [why]}
