"""A compiled network's error against its depth, on axes where a steady gain is a straight line."""

import math
from dataclasses import replace

from mdcnn import limits
from mdcnn.architectures import COMPACT, PAPER
from mdcnn.charts.figure import Figure
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.panels import View
from mdcnn.studies import sweeps, verdicts
from mdcnn.studies.sweeps import Summary
from mdcnn.text import at_most, listing, number, plural
from mdcnn.views.errors import charts
from mdcnn.views.errors.convergence import Point, log_points

_BOUND = "Its bound (proved)"


def against_depth(result: Result, spec: Spec, pinned: Result | None) -> View:
    problem, depth = result.problem, len(result.network.layers)
    assert problem and result.score is not None
    spec = replace(spec, accuracy=None, depth=min(depth + max(depth // 2, 12), limits.DEPTH.most))
    own = sweeps.by_accuracy(problem, spec)
    curves, late = {result.label: own}, []
    for name in (COMPACT, PAPER):
        plan = Plan.of(
            problem, Spec(name, fit="best", filter_size=spec.filter_size, seed=spec.seed)
        )
        most = plan.most_terms(max(own[-1]["depth"], depth))
        if plan.outline(most).depth <= 2 * max(own[-1]["depth"], depth):
            terms = [
                count for count in sweeps.sizes(plan, most * plan.method.ridge) if count <= most
            ]
            curves[plan.architecture.label] = sweeps.by_size(problem, plan, terms)
        else:
            late.append(f"{plan.architecture.label} takes {plan.outline(1).depth:,} layers")
    marked = {"This network": result}
    if pinned and pinned.target:
        marked[verdicts.pin_name(result, pinned)] = pinned
    marks: list[Point] = [
        (name, len(each.network.layers), each.score or 0.0) for name, each in marked.items()
    ]
    caption = (
        "The error is on a log axis, so a straight line gains the same digits in every layer. The "
        "deep network is given the formula, and the others only its samples."
    )
    caption += f" For a single term, {listing(late)}, which is off this chart." if late else ""
    recipe = problem.settings | {"command": "sweep"} | spec.given
    return View(_sentence(result, own), (figure(curves, marks),), caption, recipe=recipe)


def figure(curves: dict[str, list[Summary]], marks: list[Point]) -> Figure:
    """The first curve is the compiled network's."""
    points = [
        (f"{label}, measured", row["depth"], row["max_error"])
        for label, rows in curves.items()
        for row in {row["depth"]: row for row in rows}.values()
    ]
    bounds = [(_BOUND, r["depth"], r["bound"]) for r in next(iter(curves.values())) if r["bound"]]
    names = tuple(f"{label}, measured" for label in curves)
    spec = charts.convergence("Depth", "Largest error", names, (_BOUND,) * bool(bounds), 400, True)
    data = {"curves": log_points(points + bounds), "marks": log_points(marks)}
    return Figure("Error against depth", spec, data)


def _sentence(result: Result, curve: list[Summary]) -> str:
    sentence = f"The largest error is {verdicts.score(result)} (measured)"
    if result.bound is not None:
        sentence += f", against a proved bound of {at_most(result.bound)}"
    first, last = curve[0], curve[-1]
    if last["max_error"] <= 1e-12 * last["spread"] and len(curve) == 1:
        return f"{sentence}: this formula is built exactly, and only round-off is left."
    if not 0 < 10 * last["max_error"] < first["max_error"]:
        return f"{sentence}; more layers gain little here."
    digits = math.log10(first["max_error"] / last["max_error"]) / (last["depth"] - first["depth"])
    return (
        f"{sentence}; from {first['depth']:,} to {plural(last['depth'], 'layer')}, each layer "
        f"gains {number(digits)} digits on average, or one digit in {number(1 / digits)} layers."
    )
