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
from mdcnn.studies.verdicts import TERMS, pin_name
from mdcnn.text import at_most, plural
from mdcnn.views.errors import charts

_COLUMNS = ["network", "size", "error"]
Point = tuple[str, float, float]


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
    marked = {"This network" if made else result.label: result}
    if pinned and pinned.problem and pinned.problem.score_key == problem.score_key:
        marked[pin_name(result, pinned)] = pinned
    marks = [
        (name, size, shown.score)
        for name, shown in marked.items()
        if shown.score is not None and (size := shown.summary()[_size(plan)])
    ]
    caption = f"{_likeness(list(found))} {_caption(problem, plan)}".strip()
    if any(row[problem.score_key] < LOG_FLOOR for curve in found.values() for row in curve):
        caption += f" An error of 0 is drawn at {LOG_FLOOR:g}."
    figure = _figure(problem, found, marks)
    swept = {"command": "sweep", "architecture": plan.name, "terms": terms[-1]}
    recipe = problem.settings | swept | plan.settings if made else None
    return View(_sentence(result, plan, found[plan]), (figure,), caption, recipe=recipe)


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


def _figure(problem: Problem, found: dict[Plan, list[Summary]], marks: list[Point]) -> Figure:
    size = _size(next(iter(found)))
    measured, guides = list[Point](), list[Point]()
    for plan, curve in found.items():
        name = f"{SAMPLED if plan.method.name == 'sampled' else plan.architecture.label}, measured"
        measured += [(name, row[size], row[problem.score_key]) for row in _drawn(curve, size)]
        guides = guides or _guides(problem, plan, curve, size)
    names = [tuple(dict.fromkeys(point[0] for point in points)) for points in (measured, guides)]
    spec = charts.convergence(size.capitalize(), problem.score_name, names[0], names[1])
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
                ours.append(("Theorem 6 bound, ours (proved)", row[size], row["bound"]))
                # Both get the same allowance for round-off.
                usual.append(("Usual bound (proved)", row[size], loose + row["bound"] - sharp))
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
        ("Theorem 9 rate (slope only)", row[size], scale * rate)
        for row, rate in zip(rows, rates, strict=True)
    ]


def _sentence(result: Result, plan: Plan, curve: list[Summary]) -> str:
    assert result.problem and result.score is not None
    name = result.problem.score_name.replace("Largest", "largest")
    key, size = result.problem.score_key, _size(plan)
    unit = "term" if size == "terms" else "layer"
    sentence = f"The {name} is {verdicts.score(result)} (measured)"
    if result.bound is not None:
        sentence += f", against a proved bound of {at_most(result.bound)}"
    best = min(_drawn(curve, size), key=lambda row: row[key])
    lowest = f"{verdicts.figure(key, best[key])}, with {plural(best[size], unit)}"
    if result.problem.dataset:
        return f"{sentence}; the lowest on its curve is {lowest}."
    if result.fitted is None:
        return f"{sentence}."
    if result.score <= 1e-12 * curve[0]["spread"]:
        return f"{sentence}; only round-off is left."
    if rate := sweeps.steady_rate(_drawn(curve, size), key):
        return (
            f"{sentence}; from {rate.first[size]:,} to {plural(rate.last[size], unit)}, each "
            f"doubling of the terms divides it by about {2**rate.power:.2g} "
            f"(a rate of {rate.power:.2g})."
        )
    if result.score <= 1.05 * best[key]:
        return f"{sentence}, and no size on its curve does much better."
    return f"{sentence}; its curve falls at no steady rate, to {lowest}."


def _likeness(plans: list[Plan]) -> str:
    """Whether the curves differ in their networks or in their sums."""
    if len(plans) == 1:
        return ""
    first, second = (TERMS[plan.method.name] for plan in plans)
    if first == second:
        return f"Both networks add up the same terms, {first}."
    return f"Both curves are of one architecture: its terms are {first} or else {second}."


def _caption(problem: Problem, plan: Plan) -> str:
    if problem.target is None:
        return "Each point is the size that validation chose under a larger limit."
    if plan.method.ridge:
        assert problem.target.ridge
        if problem.target.ridge.alpha is None:
            return "No bound is drawn: Theorem 6 needs a continuous target with known alpha and L."
        if plan.method.name != "even":
            return "No bound is drawn: Theorem 6's is for the paper's fit, “Even knots”."
        return (
            "The dashed lines are what Theorem 6 promises for these terms. "
            "Smooth targets do much better; the Cusp keeps to their slope."
        )
    order = problem.target.least_order
    return {
        True: "Theorem 9 gives a rate but not its constant, so only the slope is drawn.",
        None: f"Theorem 9 gives only a slope, and only for a smoothness of {order} or more.",
        False: f"Theorem 9 does not apply: in this dimension it needs smoothness above {order}.",
    }[problem.target.meets_theorem_9]
