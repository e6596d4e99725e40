"""How each architecture's cost grows with accuracy and with dimension.

Counts can pass the range of a float, so curves hold their base-10 logarithms.
"""

import math
from dataclasses import replace

import pandas as pd

from mdcnn.architectures import yarotsky
from mdcnn.experiment.problem import Problem
from mdcnn.studies import sweeps
from mdcnn.studies.comparison import Comparison
from mdcnn.text import count

MAIOROV = "Maiorov's rate (slope only)"
_OF_YAROTSKY = ("stored", "units", "depth", "widest_layer")  # his network has no filters


def _frame(x: str, rows: list[tuple[str, float, int]]) -> pd.DataFrame:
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
        return _frame("error", rows)
    if with_yarotsky and _has_yarotsky(problem, cost):
        sizes = [(error, yarotsky.count(target, max(error, 1e-12))) for _, error in points]
        rows += [(yarotsky.LABEL, error, getattr(size, cost)) for error, size in sizes]
    has_rate = target.meets_theorem_9 and not target.ridge and target.dim > 1
    if has_rate and cost not in ("depth", "filter_size"):
        # n ridge functions leave n^(-r/(d-1)) in the worst case. Only the slope is known, so it
        # is drawn from the FNN's first point, for the least order r that Theorem 9 allows.
        (terms, first), last = points[0], min(error for _, error in points)
        start = getattr(plan.outline(terms), cost)
        growth = math.log(first / last) * (target.dim - 1) / target.least_order
        rows += [(MAIOROV, first, start), (MAIOROV, last, round(start * math.exp(growth)))]
    return _frame("error", rows)


def against_dimension(comparison: Comparison, cost: str, with_yarotsky: bool) -> pd.DataFrame:
    """At the same number of terms; for Yarotsky's network, at the same accuracy."""
    problem, terms = comparison.problem, comparison.terms
    rows = [
        (plan.architecture.label, float(dim), getattr(wider.outline(terms), cost))
        for plan in comparison.plans().values()
        for dim in sweeps.DIMENSIONS
        for wider in [replace(plan, layout=replace(plan.layout, dim=dim))]
    ]
    if with_yarotsky and _has_yarotsky(problem, cost) and sweeps.has_every_dimension(problem):
        for dim in sweeps.dimensions(problem):
            target = problem.in_dimension(dim).target
            assert target
            size = yarotsky.count(target, max(comparison.accuracy, 1e-12))
            rows.append((yarotsky.LABEL, dim, getattr(size, cost)))
    return _frame("dimension", rows)


def _has_yarotsky(problem: Problem, cost: str) -> bool:
    return bool(cost in _OF_YAROTSKY and problem.target and not yarotsky.why_not(problem.target))
