"""How each architecture's cost grows with accuracy and with dimension.

Counts can pass the range of a float, so curves hold their base-10 logarithms.
"""

import math
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE, yarotsky
from mdcnn.deep.program import Program
from mdcnn.errors import InputError
from mdcnn.experiment import compiled
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import Spec
from mdcnn.studies import sweeps
from mdcnn.studies.comparison import Comparison
from mdcnn.text import count

MAIOROV = "Maiorov's rate (slope only)"
_OF_YAROTSKY = ("stored", "units", "depth", "widest_layer")  # his network has no filters


def frame(x: str, rows: list[tuple[str, float, int]]) -> pd.DataFrame:
    rows_with_logs = [(name, at, math.log10(size), count(size)) for name, at, size in rows]
    return pd.DataFrame(rows_with_logs, columns=["network", x, "log10_cost", "cost"])


def against_accuracy(comparison: Comparison, cost: str, with_yarotsky: bool) -> pd.DataFrame:
    problem, plan = comparison.problem, comparison.plan
    curve = sweeps.by_size(problem, plan, sweeps.sizes(plan, comparison.allowed))
    points = [(row["terms"], max(row[problem.score_key], 1e-16)) for row in curve]
    rows = [
        (other.architecture.label, error, getattr(other.outline(terms), cost))
        for other in comparison.plans().values()
        for terms, error in points
    ]
    if (target := problem.target) is None:
        return frame("error", rows)
    if comparison.programs:
        spec = replace(comparison.deep_spec(DEEP), accuracy=None)
        for program in compiled.ladder(problem, spec):
            if program.unproved or program.aim < min(comparison.goal, points[-1][1]) / 100:
                break
            sizes = _compiled(problem, spec, program, cost)
            rows += [(label, max(program.error, 1e-16), size) for label, size in sizes.items()]
    if with_yarotsky and _has_yarotsky(problem, cost):
        his = [(error, yarotsky.count(target, max(error, 1e-12))) for _, error in points]
        rows += [(yarotsky.LABEL, error, getattr(size, cost)) for error, size in his]
    has_rate = target.meets_theorem_9 and not target.ridge and target.dim > 1
    if has_rate and cost not in ("depth", "filter_size"):
        # n ridge functions leave n^(-r/(d-1)) in the worst case. Only the slope is known, so it
        # is drawn from the FNN's first point, for the least order r that Theorem 9 allows.
        (terms, first), last = points[0], min(error for _, error in points)
        start = getattr(plan.outline(terms), cost)
        growth = math.log(first / last) * (target.dim - 1) / target.least_order
        rows += [(MAIOROV, first, start), (MAIOROV, last, round(start * math.exp(growth)))]
    return frame("error", rows)


def against_dimension(comparison: Comparison, cost: str, with_yarotsky: bool) -> pd.DataFrame:
    """At the same number of terms; for the deep networks and Yarotsky's, at one accuracy."""
    problem, terms = comparison.problem, comparison.terms
    rows = [
        (plan.architecture.label, float(dim), getattr(wider.outline(terms), cost))
        for plan in comparison.plans().values()
        for dim in sweeps.DIMENSIONS
        for wider in [replace(plan, layout=replace(plan.layout, dim=dim))]
    ]
    if (
        comparison.programs
        and DEEP not in comparison.misses
        and sweeps.has_every_dimension(problem)
    ):
        rows += by_dimension(problem, comparison.deep_spec(DEEP), cost)
    if with_yarotsky and _has_yarotsky(problem, cost) and sweeps.has_every_dimension(problem):
        for dim in sweeps.dimensions(problem):
            target = problem.in_dimension(dim).target
            assert target
            size = yarotsky.count(target, max(comparison.accuracy, 1e-12))
            rows.append((yarotsky.LABEL, dim, getattr(size, cost)))
    return frame("dimension", rows)


def by_dimension(problem: Problem, spec: Spec, cost: str) -> list[tuple[str, float, int]]:
    """The compiled networks' costs at the spec's accuracy, in each dimension that is proved."""
    rows: list[tuple[str, float, int]] = []
    for dim in sweeps.dimensions(problem):
        with suppress(InputError):
            program = compiled.for_accuracy(other := problem.in_dimension(dim), spec)
            if not compiled.why_unproved(program, spec.accuracy):
                rows += [
                    (n, dim, size) for n, size in _compiled(other, spec, program, cost).items()
                ]
    return rows


def _compiled(problem: Problem, spec: Spec, program: Program, cost: str) -> dict[str, int]:
    layout, both = compiled.layout(problem, spec), (ARCHITECTURES[DEEP], ARCHITECTURES[DENSE])
    return {each.label: getattr(each.outline(layout, program), cost) for each in both}


def _has_yarotsky(problem: Problem, cost: str) -> bool:
    return bool(cost in _OF_YAROTSKY and problem.target and not yarotsky.why_not(problem.target))
