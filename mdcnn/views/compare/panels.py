"""Which network is smallest, their shapes, and how their costs grow."""

from dataclasses import replace

import pandas as pd

from mdcnn.architectures import ARCHITECTURES, DEEP
from mdcnn.charts.figure import Figure
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.studies import verdicts
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.text import plural
from mdcnn.views.compare import charts, costs, headline, ranking
from mdcnn.views.verdict import views as verdict

COMPARE = Page("Compare", "Which kind of network wins?")
_GROWTH = "How do they grow?"


def _has_target(context: Context) -> bool:
    return bool(context.result.problem and context.result.problem.fits)


def _comparison(context: Context) -> Comparison:
    found = ranking.comparison_for(context.result, context.spec)
    assert found
    return found


@COMPARE.panel(LEAD, "The smallest network", lambda c: c.result.problem)
def lead(context: Context) -> View:
    result, settings, pinned = context.result, context.settings, context.pinned
    if verdict.is_trained_only(result):
        view = verdict.standing(result, with_sizes=True)
        sentence = headline.of_trained(result, view.figures[0].numbers)
        view = replace(view, sentence=sentence, evidence=view.evidence or view.sentence)
    elif comparison := ranking.comparison_for(result, context.spec):
        return ranking.smallest(result, comparison, settings.cost, pinned, settings.yarotsky)
    else:
        sentence = "Nothing can be compared until this network has a target."
        view = View(sentence, evidence=verdicts.closeness(result))
    return (
        replace(view, evidence=f"{view.evidence} {verdicts.pin_text(pinned)}") if pinned else view
    )


@COMPARE.panel("shapes", "Shapes, to scale", _has_target, "What do they look like?")
def shapes(context: Context) -> View:
    """The networks one under another, on common scales of layers and of cells."""
    comparison = _comparison(context)
    outlines = {ARCHITECTURES[name].label: shape for name, shape in comparison.outlines().items()}
    for name, other in ranking.extras(context.result, context.pinned, comparison):
        outlines[name] = other.network.outline
    gap = 0.11 * sum(outline.widest_layer for outline in outlines.values())
    corners: list[tuple[object, ...]] = []
    names, top = [], gap
    for name, outline in outlines.items():
        middle, layer = top + outline.widest_layer / 2, 0
        for stretch in outline.stretches:
            for at, width in ((layer, stretch.width), (layer + stretch.layers, stretch.last_width)):
                cells = stretch.channels * width
                corners.append((name, at, middle - cells / 2, middle + cells / 2, cells))
            layer += stretch.layers
        names.append((f"{name}: {outline.depth:,} deep, {outline.widest_layer:,} wide", top))
        top += outline.widest_layer + gap
    data = {
        "shapes": pd.DataFrame(corners, columns=["network", "layer", "top", "bottom", "cells"]),
        "names": pd.DataFrame(names, columns=["label", "top"]),
    }
    figure = Figure(
        "The networks' shapes",
        charts.shapes(tuple(outlines)),
        data,
        data["shapes"][["network", "layer", "cells"]],
    )
    return View("", (figure,), "All are to one scale (counted): long is deep, and tall is wide.")


@COMPARE.panel("accuracy", "Cost against accuracy", _has_target, _GROWTH, ("yarotsky",))
def against_accuracy(context: Context) -> View:
    comparison, with_yarotsky = _comparison(context), context.settings.yarotsky
    data = costs.against_accuracy(comparison, _countable(context), with_yarotsky)
    caption = "Further right is more accurate, and lower is smaller."
    caption += " The deep networks stand at their proved errors." * bool(comparison.programs)
    caption += " Yarotsky's network stands at its proved error." * with_yarotsky
    if costs.MAIOROV in set(data["network"]):
        caption += " Maiorov's rate is a shallow network's worst case; only its slope counts."
    title = f"{comparison.problem.score_name} (measured)"
    return View("", (cost_figure("accuracy", title, _countable(context), data),), caption)


@COMPARE.panel("dimension", "Cost against dimension", _has_target, _GROWTH)
def against_dimension(context: Context) -> View:
    comparison = _comparison(context)
    data = costs.against_dimension(comparison, _countable(context), context.settings.yarotsky)
    gives = "give this target" if comparison.plan.method.ridge else "need not give"
    terms = plural(comparison.terms, "bend")
    caption = f"For {terms}, which {gives} the same error in every dimension."
    if ARCHITECTURES[DEEP].label in set(data["network"]):
        caption = (
            f"The two deep networks keep a proved error of {comparison.goal:g} in every dimension. "
            f"The others keep their {terms}, which {gives} the same error."
        )
    return View(
        "", (cost_figure("dimension", "Inputs (dimension)", _countable(context), data),), caption
    )


def _countable(context: Context) -> str:
    """A curve's networks are not built, and only built ones show which parameters are free."""
    return "stored" if context.settings.cost == "free" else context.settings.cost


def cost_figure(against: str, title: str, cost: str, data: pd.DataFrame) -> Figure:
    names = tuple(dict.fromkeys(data["network"]))
    spec = charts.costs(data.columns[1], title, f"{COSTS[cost]} (counted)", names)
    return Figure(f"{COSTS[cost]} against {against}", spec, {"costs": data})
