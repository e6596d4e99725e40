"""Error against size, beside what the theorems promise."""

import math
from dataclasses import replace

import pandas as pd

from mdcnn.architectures import COMPACT, PAPER
from mdcnn.charts.figure import Figure
from mdcnn.charts.style import LOG_FLOOR, SAMPLED
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.fitting import even
from mdcnn.panels import View
from mdcnn.studies import sweeps, verdicts
from mdcnn.studies.sweeps import Summary
from mdcnn.studies.verdicts import TERMS
from mdcnn.views.errors import charts, headline
from mdcnn.views.errors import pinned as pins
from mdcnn.views.errors.pinned import Point

_COLUMNS = ["network", "size", "error"]
_AXES = {"depth": "Depth, in layers", "terms": "Bends (ReLU terms)"}
_USUAL = "The usual bound (proved)"


def against_size(result: Result, spec: Spec, pinned: Result | None = None) -> View:
    """`spec` is the construction to sweep; a trained or loaded network is one point beside it."""
    problem = result.problem
    if problem is None:
        return View(verdicts.closeness(result))
    made = result.fitted
    plan = made.plan if made else Plan.of(problem, replace(spec, architecture=PAPER))
    terms = sweeps.sizes(plan, result.fit.terms if result.fit else 0)
    found = {plan: sweeps.by_size(problem, plan, terms)}
    for other, other_terms in _companions(problem, plan, spec, terms):
        found[other] = sweeps.by_size(problem, other, other_terms)
    size = _size(plan)
    curve, marks = _drawn(found[plan], size), list[Point]()
    if result.score is not None:
        name = "This network" if made else result.label
        marks.append((name, result.summary()[size] or curve[0][size], result.score))
    marks += pins.marks(result, pinned, size, curve[0][size])
    caption = " ".join(filter(None, [_likeness(list(found)), _caption(problem, plan)]))
    if not result.dataset and (rate := sweeps.steady_rate(curve, problem.score_key)):
        caption += f" The error falls with the number of bends, to the power {rate.power:.2g}."
    if any(row[problem.score_key] < LOG_FLOOR for curve in found.values() for row in curve):
        caption += f" An error of 0 is drawn at {LOG_FLOOR:g}."
    figure = _figure(problem, found, marks, without=_USUAL)
    swept = {"command": "sweep", "architecture": plan.name, "terms": terms[-1]}
    recipe = problem.settings | swept | plan.settings if made else None
    sentence, evidence = headline.answer(result, curve, size)
    return View(sentence, (figure,), caption, recipe=recipe, evidence=evidence)


def curve_figure(problem: Problem, plan: Plan, curve: list[Summary]) -> Figure:
    return _figure(problem, {plan: curve}, [])


def _companions(
    problem: Problem, plan: Plan, spec: Spec, terms: list[int]
) -> list[tuple[Plan, list[int]]]:
    """The other MDCNN construction of the same sums, or the fitted sum beside a sampled one."""
    if plan.method.name == "sampled":
        best = problem.method("best", spec.seed)
        others = [replace(plan, method=best, layout=replace(plan.layout, ridge=best.ridge))]
    elif plan.name in (PAPER, COMPACT):
        others = [replace(plan, name=PAPER if plan.name == COMPACT else COMPACT)]
    else:
        others = []
    depth = plan.outline(terms[-1]).depth
    reach = [
        other.most_terms(depth) * (other.method.ridge and _size(plan) == "depth")
        for other in others
    ]
    return [(other, sweeps.sizes(other, most)) for other, most in zip(others, reach, strict=True)]


def _size(plan: Plan) -> str:
    return "terms" if plan.architecture.fixed_depth else "depth"


def _drawn(curve: list[Summary], size: str) -> list[Summary]:
    """One depth can hold several numbers of terms; the last is the fullest."""
    return list({row[size]: row for row in curve}.values())


def _figure(
    problem: Problem, found: dict[Plan, list[Summary]], marks: list[Point], without: str = ""
) -> Figure:
    size = _size(next(iter(found)))
    measured, guides = list[Point](), list[Point]()
    for plan, curve in found.items():
        name = f"{SAMPLED if plan.method.name == 'sampled' else plan.architecture.label}, measured"
        measured += [(name, row[size], row[problem.score_key]) for row in _drawn(curve, size)]
        guides = guides or _guides(problem, plan, curve, size)
    guides = [point for point in guides if point[0] != without]
    names = [tuple(dict.fromkeys(point[0] for point in points)) for points in (measured, guides)]
    spec = charts.convergence(_AXES[size], problem.score_name, names[0], names[1])
    return Figure(
        "Error against size",
        spec,
        {"curves": log_points(measured + guides), "marks": log_points(marks)},
    )


def log_points(points: list[Point]) -> pd.DataFrame:
    rows = [(name, float(size), max(error, LOG_FLOOR)) for name, size, error in points]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _guides(problem: Problem, plan: Plan, curve: list[Summary], size: str) -> list[Point]:
    if problem.target is None:
        ends = (curve[0][size], max(curve[-1][size], 2 * curve[0][size]))
        levels = {
            "Straight line, measured": "line_rms_error",
            "Plain mean, measured": "mean_rms_error",
        }
        return [(name, end, problem.facts[key]) for name, key in levels.items() for end in ends]
    if ridge := problem.target.ridge if plan.method.name == "even" else None:
        ours, usual = list[Point](), list[Point]()
        for row in _drawn(curve, size):
            n = even.resolution(row["terms"])
            sharp, loose = even.sharp_bound(ridge, n), even.usual_bound(ridge, n)
            if row["bound"] is not None and sharp is not None and loose is not None:
                ours.append(("Theorem 6's bound (proved)", row[size], row["bound"]))
                # Both get the same allowance for round-off.
                usual.append((_USUAL, row[size], loose + row["bound"] - sharp))
        return ours + usual
    rows = [row for row in curve if row["terms"] >= 2]
    if plan.method.ridge or problem.target.meets_theorem_9 is False or len(rows) < 2:
        return []
    rates = [
        math.sqrt(math.log(row["terms"])) * row["terms"] ** (-0.5 - 1 / plan.layout.dim)
        for row in rows
    ]
    scale = rows[0]["max_error"] / rates[0]
    return [
        ("Theorem 9's rate (slope only)", row[size], scale * rate)
        for row, rate in zip(rows, rates, strict=True)
    ]


def _likeness(plans: list[Plan]) -> str:
    """Whether the curves differ in their networks or in their sums."""
    if len(plans) == 1:
        return ""
    first, second = (TERMS[plan.method.name] for plan in plans)
    if first == second:
        return "Both multichannel CNNs (MDCNNs) build the target from the same simple bends."
    return f"Both curves are of one architecture: its bends are {first} or else {second}."


def _caption(problem: Problem, plan: Plan) -> str:
    if problem.target is None:
        return "RMS error is the typical size of a miss. The dashed lines need no network."
    if plan.method.ridge:
        assert problem.target.ridge
        if problem.target.ridge.alpha is None:
            return "No bound is proved: that needs a target with no jump and a known steepness."
        if plan.method.name != "even":
            return "No bound is drawn: the paper proves one only for evenly spaced bends."
        return "The dashed bound allows for the roughest targets; smooth ones do better."
    order = problem.target.least_order
    return {
        True: "The paper proves how fast the error falls: only the dashed line's slope counts.",
        None: f"Only the dashed line's slope counts, if the target has {order} derivatives.",
        False: f"Theorem 9 does not apply: in this dimension it needs smoothness above {order}.",
    }[problem.target.meets_theorem_9]
