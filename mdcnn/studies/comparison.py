"""Every architecture at one error, counted by one code and run by one engine.

Those that build a sum all build the same one. The others compile the formula to its error.
"""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mdcnn import progress
from mdcnn.architectures import ARCHITECTURES, DEEP, yarotsky
from mdcnn.deep.program import LEAST_CHANNELS, Program
from mdcnn.errors import InputError
from mdcnn.experiment import compiled, measure
from mdcnn.experiment.construct import build, construct
from mdcnn.experiment.planning import Plan, passed
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, describe
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline
from mdcnn.studies.sweeps import Summary
from mdcnn.text import rounded_up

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
    spec: Spec = field(default_factory=Spec)  # what was asked for

    @classmethod
    def of(cls, problem: Problem, spec: Spec) -> "Comparison":
        """For the terms of `spec`, or the fewest that `construct` finds for its accuracy."""
        plan = Plan.of(problem, replace(spec, architecture="fnn"))
        if spec.accuracy is None:
            return cls(problem, plan, *plan.terms_for(spec, nearest=False), spec=spec)
        asked = Spec("fnn", accuracy=spec.accuracy, fit=plan.method.name, seed=spec.seed)
        found = construct(problem, asked, nearest=True)
        assert found.fitted
        if found.shortfall:
            return cls(problem, plan, found.fitted.allowed, (found.shortfall,), spec=spec)
        return cls(problem, plan, found.fitted.allowed, met=spec.accuracy, spec=spec)

    @property
    def settings(self) -> dict[str, Any]:
        """What reproduces it."""
        size = {"accuracy": self.goal} if self.is_as_asked else {"terms": self.allowed}
        chosen = self.plan.settings | {"channels": self.spec.channels}
        return self.problem.settings | {"command": "compare"} | size | chosen

    @cached_property
    def is_as_asked(self) -> bool:
        """Does some network meet the accuracy that was asked for?"""
        asked = self.spec.accuracy
        return bool(self.met or (asked and self.problem.has_formula and self._reaches(asked)))

    @cached_property
    def goal(self) -> float:
        """The error that it is for, as it is printed: that asked for, or else the shared sum's."""
        return (
            self.spec.accuracy
            if self.is_as_asked and self.spec.accuracy
            else rounded_up(self.accuracy)
        )

    def deep_spec(self, name: str, accuracy: float | None = None) -> Spec:
        """For an architecture that compiles the formula."""
        channels = self.spec.channels and max(self.spec.channels, LEAST_CHANNELS)
        sizes = {"depth": None, "terms": None, "accuracy": max(accuracy or self.goal, 1e-300)}
        return Spec.of(
            self.spec.given | sizes | {"architecture": name, "fit": None, "channels": channels}
        )

    def _reaches(self, accuracy: float) -> bool:
        """Does the compiled formula? Without a proof, it is measured."""
        spec = self.deep_spec(DEEP, accuracy)
        try:
            is_proved = not compiled.why_unproved(
                compiled.for_accuracy(self.problem, spec), accuracy
            )
            return is_proved or (construct(self.problem, spec).score or 0.0) <= accuracy
        except InputError:
            return False

    @cached_property
    def misses(self) -> dict[str, float]:
        """The architectures that do not meet the goal, with their errors."""
        if self.is_as_asked and not self.met:
            return dict.fromkeys(self.plans(), self.accuracy)
        if not self.programs or self._reaches(self.goal):
            return {}
        return dict.fromkeys(self.programs, float(self.built(DEEP)["max_error"]))

    @cached_property
    def programs(self) -> dict[str, Program]:
        """By the architectures that compile the formula, if there is one within the limits."""
        names = [name for name, each in ARCHITECTURES.items() if each.from_formula]
        try:
            return dict.fromkeys(names, compiled.for_accuracy(self.problem, self.deep_spec(DEEP)))
        except InputError:
            return {}

    @cached_property
    def terms(self) -> int:
        return self.problem.solve(self.plan.method, self.allowed).tested.terms

    @cached_property
    def accuracy(self) -> float:
        """The error of the shared sum, measured on its FNN."""
        return float(self.built("fnn")[self.problem.score_key])

    def plans(self) -> dict[str, Plan]:
        """Of the architectures that can build the sum."""
        return {
            name: replace(self.plan, name=name)
            for name, each in ARCHITECTURES.items()
            if not each.from_formula and (self.plan.method.ridge or not each.ridge_only)
        }

    def outlines(self) -> dict[str, Outline]:
        return self._outlines

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        terms, layout = self.terms, compiled.layout(self.problem, self.deep_spec(DEEP))
        sums = {name: plan.outline(terms) for name, plan in self.plans().items()}
        return sums | {n: ARCHITECTURES[n].outline(layout, p) for n, p in self.programs.items()}

    def sizes(self, quantity: str) -> dict[str, int]:
        """One of COSTS, by architecture. Free parameters are known only of what can be built."""
        rows = {n: self.built(n) for n in self._outlines} if quantity == "free" else self._counts
        found = {name: cost(row, quantity) for name, row in rows.items()}
        return {name: size for name, size in found.items() if size is not None}

    @cached_property
    def _counts(self) -> dict[str, Summary]:
        return {name: self.counted(name) for name in self._outlines}

    def counted(self, name: str) -> Summary:
        """What is known of an architecture without building it. Its status says what it can be."""
        architecture = ARCHITECTURES[name]
        if plan := self.plans().get(name):
            outline, limit = plan.outline(self.terms), plan.passed_limit(self.terms)
        elif architecture.from_formula and name in self.programs:
            outline = self.outlines()[name]
            limit = passed(outline.demands())
        else:
            does = (
                "compiles a formula"
                if architecture.from_formula
                else "builds a ridge function from knots"
            )
            note = f"{architecture.label} only {does}, so it does not apply."
            return _not_applicable(name, architecture.label, note)
        row = describe(name, outline, self.terms if plan else None) | {"label": architecture.label}
        if limit:
            note = (
                f"{row['label']} would pass the limit of {limit}, so it is counted and not built."
            )
            return row | {"status": "counted", "notes": [note]}
        return row | {"status": "pending"}

    def built(self, name: str) -> Summary:
        spec = self.deep_spec(name) if ARCHITECTURES[name].from_formula else None

        def compute() -> Summary:
            row = self.counted(name)
            if row["status"] != "pending":
                return row
            try:
                if spec:
                    return timed_summary(construct(self.problem, spec))
                plan = replace(self.plan, name=name)
                return timed_summary(build(self.problem, plan, self.allowed, refit=False))
            except InputError as refusal:
                return row | {"status": "counted", "notes": [f"{row['label']}: {refusal}"]}

        key = (self.problem.key, spec or (self.plan, self.allowed), name)
        return self.problem.cache.get(key, compute)

    def yarotsky(self, run: bool = True) -> Summary:
        """His network for the same accuracy. The engine cannot run its skip connections."""
        problem, target, label = self.problem, self.problem.target, yarotsky.LABEL
        if target is None:
            return _not_applicable(YAROTSKY, label, f"{label} needs derivatives; a table has none.")
        if reason := yarotsky.why_not(target):
            return _not_applicable(YAROTSKY, label, reason)
        accuracy = max(min(self.accuracy, self.goal), 1e-12)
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
        notes = [f"As a sum of terms: {note}" if self.is_as_asked else note for note in self.notes]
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
