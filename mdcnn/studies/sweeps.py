"""One construction at a range of sizes or dimensions."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mdcnn import limits, progress
from mdcnn.deep.program import Program
from mdcnn.errors import InputError
from mdcnn.experiment import compiled
from mdcnn.experiment.construct import build
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.search import ladder
from mdcnn.experiment.spec import Spec

Summary = dict[str, Any]
DIMENSIONS = [2**power for power in range(8)]


def point(problem: Problem, plan: Plan, terms: int) -> Summary:
    """The summary of one built network; the network itself is not kept."""
    key = (problem.key, plan, terms, "summary")
    return problem.cache.get(key, lambda: build(problem, plan, terms, refit=False).summary())


def sizes(plan: Plan, at_least: int = 0) -> list[int]:
    """Terms for a sweep: a range that is quick to compute, continued up to `at_least`."""
    usual = 260 if plan.method.ridge else 48
    return ladder(plan.method, min(max(usual, at_least), plan.most_terms()))


def by_size(problem: Problem, plan: Plan, terms: list[int]) -> list[Summary]:
    found: dict[int, Summary] = {}  # a fit may need fewer terms than it is allowed
    for index, most in enumerate(terms):
        with progress.part(index, len(terms), f"Building a network of {most:,} terms"):
            try:
                summary = point(problem, plan, most)
            except InputError:  # round-off defeats this construction from here on
                if not found:
                    raise
                break
        found[summary["terms"]] = summary
    return [found[count] for count in sorted(found)]


def by_accuracy(problem: Problem, spec: Spec) -> list[Summary]:
    """A compiled formula, each time about ten times more accurate, as far as the spec's depth."""
    found: dict[int, Program] = {}
    for program in compiled.ladder(problem, spec):
        if found and len(program.layers) > (spec.depth or limits.DEPTH.most):
            break
        if not found or program.error < min(each.error for each in found.values()):
            found = {d: each for d, each in found.items() if d < len(program.layers)}
            found[len(program.layers)] = program
    rows = []
    for index, program in enumerate(found.values()):
        with progress.part(index, len(found), f"Building {len(program.layers):,} layers"):
            rows.append(_compiled_point(problem, spec, program))
    return rows


def _compiled_point(problem: Problem, spec: Spec, program: Program) -> Summary:
    """As `point`. The depth only chooses among programs, so every depth shares it."""
    key = (problem.key, replace(spec, depth=None), program.aim, "summary")
    return problem.cache.get(key, lambda: compiled.build(problem, spec, program).summary())


class Rate(NamedTuple):
    power: float  # p in error ~ terms^-p
    first: Summary  # the networks between which it holds
    last: Summary


def steady_rate(curve: list[Summary], error: str) -> Rate | None:
    """The rate over the last three doublings of the terms, if each of them shows that same rate."""
    rungs = [curve[-1]]
    for row in reversed(curve):
        if len(rungs) < 4 and 1.75 * row["terms"] <= rungs[0]["terms"]:
            rungs.insert(0, row)
    if len(rungs) < 4 or any(
        row[error] <= 1e-13 * row["spread"] or not row["terms"] for row in rungs
    ):
        return None
    terms, errors = np.log([[row["terms"], row[error]] for row in rungs]).T
    slopes = -np.diff(errors) / np.diff(terms)
    power = float((errors[0] - errors[-1]) / (terms[-1] - terms[0]))
    is_steady = power >= 0.05 and np.ptp(slopes) <= 0.1 * power
    return Rate(power, rungs[0], rungs[-1]) if is_steady else None


def has_every_dimension(problem: Problem) -> bool:
    return limits.DIMENSION.most in problem.dims


def dimensions(problem: Problem) -> list[int]:
    return sorted({max(dim, problem.dims[0]) for dim in DIMENSIONS})


def by_dimension(problem: Problem, plan: Plan, terms: int) -> list[Summary]:
    """At a fixed number of terms, where the limits allow that many. Each has its "dimension"."""
    dims, rows = dimensions(problem), []
    for index, dim in enumerate(dims):
        other = replace(plan, layout=replace(plan.layout, dim=dim))
        if other.passed_limit(terms) is None:
            with (
                progress.part(index, len(dims), f"Fitting in {dim} dimensions"),
                suppress(InputError),
            ):
                rows.append({"dimension": dim} | point(problem.in_dimension(dim), other, terms))
    return rows
