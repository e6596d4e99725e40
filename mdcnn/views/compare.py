"""Which network is smallest for this function and this accuracy."""

from dataclasses import replace

import pandas as pd

from mdcnn.charts import curves, networks
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline
from mdcnn.studies import costs, verdicts
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.text import number, plural
from mdcnn.views import View
from mdcnn.views.errors import pin_name

Extra = tuple[str, Result]  # a network shown beside the rivals, with its name there


def comparison_for(result: Result, spec: Spec) -> Comparison | None:
    """At the accuracy that was asked for; else for this network's own sum, or its accuracy."""
    if result.problem is None:
        return None
    if result.plan and spec.accuracy is None:
        return Comparison(result.problem, replace(result.plan, name="fnn"), result.allowed)
    accuracy = spec.accuracy if result.plan else max(result.score or 0.0, 1e-300)
    return Comparison.of(result.problem, replace(spec, depth=None, terms=None, accuracy=accuracy))


def extras(result: Result, pinned: Result | None) -> list[Extra]:
    own = [] if result.plan else [(result.label, result)]
    return own + ([(f"{pin_name(result, pinned)}: {pinned.label}", pinned)] if pinned else [])


def lead(
    result: Result, comparison: Comparison | None, cost: str, pinned: Result | None = None
) -> View:
    if comparison is None:
        return View(verdicts.closeness(result))
    verdict, in_return = verdicts.smallest(comparison.outlines(), cost)
    sentence = f"For an error of {number(comparison.accuracy)}, {verdict}"
    if result.plan is None and result.score is not None:
        own = getattr(result.network.outline, cost)
        sentence += f" Your network has {own:,}, for an error of {number(result.score)}."
    terms = plural(comparison.terms, "ReLU term")
    remarks = [*comparison.notes, in_return]
    remarks.append(f"Every construction here adds up the same {terms}, and so has the same error.")
    if result.plan and result.plan.method != comparison.plan.method:
        remarks.append("They are the best terms found, so fewer than on the other pages.")
    if pinned and pinned.score is not None and pinned.problem:
        error = number(pinned.score)
        remarks.append(f"The pinned network has an error of {error} on {pinned.problem.label}.")
    figure = ranking(comparison, cost, extras(result, pinned))
    return View(sentence, (figure,), " ".join(filter(None, remarks)))


def _named(comparison: Comparison, others: list[Extra]) -> dict[str, Outline]:
    labels = {name: plan.architecture.label for name, plan in comparison.plans().items()}
    outlines = {labels[name]: outline for name, outline in comparison.outlines().items()}
    return outlines | {name: result.network.outline for name, result in others}


def ranking(comparison: Comparison, cost: str, others: list[Extra]) -> Figure:
    sizes = {name: getattr(outline, cost) for name, outline in _named(comparison, others).items()}
    rows = [(name, float(size), f"{name}: {size:,}") for name, size in sizes.items()]
    data = pd.DataFrame(rows, columns=["network", "cost", "label"]).sort_values("cost")
    spec = networks.ranking(COSTS[cost], tuple(sizes))
    return Figure(
        f"{COSTS[cost]} of each network", spec, {"ranking": data}, data[["network", "cost"]]
    )


def shapes(comparison: Comparison, others: list[Extra]) -> View:
    """The networks one under another, on common scales of layers and of cells."""
    outlines = _named(comparison, others)
    gap = 0.09 * sum(outline.widest_layer for outline in outlines.values())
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
        networks.shapes(tuple(outlines)),
        data,
        data["shapes"][["network", "layer", "cells"]],
    )
    return View("", (figure,), "All are drawn to one scale, from counts.")


def against_accuracy(comparison: Comparison, cost: str, with_yarotsky: bool) -> View:
    data = costs.against_accuracy(comparison, cost, with_yarotsky)
    title = f"{comparison.problem.score_name} (measured)"
    caption = (
        "Further right is more accurate. Yarotsky's network stands at its proved error."
        if with_yarotsky
        else "Further right is more accurate."
    )
    if costs.MAIOROV in set(data["network"]):
        caption += (
            " Maiorov's rate is the worst case over a Sobolev class; only its slope is known."
        )
    return View("", (_costs("accuracy", "error", title, cost, data),), caption)


def against_dimension(comparison: Comparison, cost: str, with_yarotsky: bool) -> View:
    data = costs.against_dimension(comparison, cost, with_yarotsky)
    caption = f"For {plural(comparison.terms, 'term')}, which "
    caption += (
        "give a ridge function the same error"
        if comparison.plan.method.ridge
        else "need not give the same error"
    )
    return View(
        "",
        (_costs("dimension", "dimension", "Dimension", cost, data),),
        f"{caption} in every dimension.",
    )


def _costs(against: str, field: str, title: str, cost: str, data: pd.DataFrame) -> Figure:
    spec = curves.costs(
        field, title, f"{COSTS[cost]} (counted)", tuple(dict.fromkeys(data["network"]))
    )
    return Figure(f"{COSTS[cost]} against {against}", spec, {"costs": data})
