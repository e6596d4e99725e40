"""A compiled network's error against its depth, on axes where a steady gain is a straight line."""

from dataclasses import replace

from mdcnn import limits
from mdcnn.architectures import COMPACT, PAPER
from mdcnn.charts.figure import Figure
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.panels import View
from mdcnn.studies import sweeps
from mdcnn.studies.sweeps import Summary
from mdcnn.text import listing
from mdcnn.views.errors import charts, headline
from mdcnn.views.errors import pinned as pins
from mdcnn.views.errors.convergence import log_points
from mdcnn.views.errors.pinned import Point

_BOUND = "The deep one's bound (proved)"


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
    marks = [("This network", depth, result.score), *pins.marks(result, pinned, "depth")]
    caption = (
        "The deep network is built from the target's formula, each layer refining the last. The "
        "others see only its values, and add up bends."
    )
    caption += f" For a single bend, {listing(late)}, which is off this chart." if late else ""
    recipe = problem.settings | {"command": "sweep"} | spec.given
    sentence, evidence = headline.answer(result, own, "depth")
    return View(sentence, (figure(curves, marks),), caption, recipe=recipe, evidence=evidence)


def figure(curves: dict[str, list[Summary]], marks: list[Point]) -> Figure:
    """The first curve is the compiled network's."""
    points = [
        (f"{label}, measured", row["depth"], row["max_error"])
        for label, rows in curves.items()
        for row in {row["depth"]: row for row in rows}.values()
    ]
    bounds = [(_BOUND, r["depth"], r["bound"]) for r in next(iter(curves.values())) if r["bound"]]
    names = tuple(f"{label}, measured" for label in curves)
    guides = (_BOUND,) * bool(bounds)
    spec = charts.convergence("Depth, in layers", "Largest error", names, guides, is_linear=True)
    data = {"curves": log_points(points + bounds), "marks": log_points(marks)}
    return Figure("Error against depth", spec, data)
