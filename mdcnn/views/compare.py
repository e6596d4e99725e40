"""Which network is smallest for this function and this accuracy."""

from dataclasses import replace

import pandas as pd

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts import curves, networks
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline
from mdcnn.studies import costs, verdicts
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.studies.comparison import cost as cost_of
from mdcnn.text import at_most, count, plural
from mdcnn.views import View
from mdcnn.views.errors import TERMS, pin_name

Extra = tuple[str, Result]  # a network shown beside the rivals, with its name there
_LONGEST = 1e300  # bar; Yarotsky's counts can pass the range of a float


def comparison_for(result: Result, spec: Spec) -> Comparison | None:
    """What `mdcnn compare` gives for the sidebar's accuracy or terms.

    At a set depth, the network's own sum is shared if its fit is the best or was asked for. The
    paper's even knots would handicap the rivals, so they then get the fewest terms for its error,
    as they do beside a trained network.
    """
    if result.problem is None or result.errors is None or result.score is None:
        return None
    if result.plan and spec.accuracy:
        return Comparison.of(result.problem, spec)
    if result.plan and (spec.fit or result.plan.method.name == "best"):
        return Comparison(result.problem, replace(result.plan, name="fnn"), result.allowed)
    if result.plan and spec.terms:
        return Comparison.of(result.problem, spec)
    round_off = 1e-12 * (result.errors.spread or 1.0)
    error = _as_printed(max(result.score, round_off, limits.ACCURACY.low))
    accuracy = min(error, limits.ACCURACY.high)
    return Comparison.of(result.problem, replace(spec, depth=None, terms=None, accuracy=accuracy))


def accuracy(comparison: Comparison) -> float:
    """The error that the comparison is for, as it is printed."""
    return comparison.met or _as_printed(comparison.accuracy)


def _as_printed(error: float) -> float:
    return float(at_most(error).replace(",", ""))


def extras(
    result: Result, pinned: Result | None, comparison: Comparison | None = None
) -> list[Extra]:
    """The pinned network, and the one on show unless it is among those compared."""
    found = []
    if result.plan is None:
        found.append((result.label, result))
    elif comparison and not _is_among(result, comparison):
        found.append((f"Sidebar's {result.label}", result))
    return found + ([(f"{pin_name(result, pinned)}: {pinned.label}", pinned)] if pinned else [])


def _is_among(result: Result, comparison: Comparison) -> bool:
    plan = comparison.plans().get(result.architecture)
    if not (plan and result.problem and result.problem.key == comparison.problem.key):
        return False
    same_fit = result.plan is not None and result.plan.method == plan.method
    same_terms = result.fit is not None and result.fit.terms == comparison.terms
    return same_fit and same_terms and result.network.outline == plan.outline(comparison.terms)


def lead(
    result: Result,
    comparison: Comparison | None,
    cost: str,
    pinned: Result | None = None,
    with_yarotsky: bool = False,
) -> View:
    if comparison is None:
        return View(verdicts.closeness(result))
    others = extras(result, pinned, comparison)
    figure = ranking(comparison, cost, others, with_yarotsky)
    bars = _bars(comparison, cost, others, with_yarotsky)
    misses = {name: why for name, other in others if (why := _misses(other, comparison))}
    entered = {name: size for name, size in bars.items() if name not in misses}
    verdict, in_return = verdicts.smallest(comparison.outlines(), cost, entered)
    least, condition = min(entered.values()), _condition(result, comparison)
    if not comparison.met and least < min(comparison.sizes(cost).values()):  # it has other terms
        condition = f"Of those with an error of at most {accuracy(comparison):g}"
    sentence = f"{condition}, {verdict}"
    for name, why in misses.items():
        if bars[name] < least:
            sentence += f" “{name}” is smaller ({bars[name]:,}), but {why}."
    if result.plan is None and bars[result.label] > least:
        sentence += (
            f" Your network has {bars[result.label]:,}, for an error of {verdicts.score(result)}."
        )
    remarks = [
        *comparison.notes,
        in_return,
        f"The coloured bars all add up the same {plural(comparison.terms, 'ReLU term')}, "
        f"{TERMS[comparison.plan.method.name]}, and so have the same error.",
        *(
            f"“{name}” has {plural(other.fit.terms, 'term')} of its own, "
            f"{TERMS[other.plan.method.name]}."
            for name, other in others
            if other.plan and other.fit and not _is_among(other, comparison)
        ),
        *(
            f"{plan.architecture.label} cannot be built here, so this count is not known."
            for plan in comparison.plans().values()
            if plan.architecture.label not in bars
        ),
    ]
    if with_yarotsky:
        remarks += comparison.yarotsky(run=False)["notes"]
    return View(sentence, (figure,), " ".join(filter(None, remarks)))


def _condition(result: Result, comparison: Comparison) -> str:
    """What the networks share. Only a search for the fewest terms can speak for an error."""
    method = comparison.plan.method.name
    if comparison.met:
        only = f", with terms {TERMS[method]}" * (method != "best")
        return f"For an error of at most {comparison.met:,.12g}{only}"
    if _is_among(result, comparison):
        error = verdicts.score(result)
    else:
        error = verdicts.figure(comparison.problem.score_key, comparison.accuracy)
    return f"For the same {plural(comparison.terms, 'term')}, which leave an error of {error}"


def _misses(other: Result, comparison: Comparison) -> str | None:
    """Why a network that is drawn cannot win."""
    if other.problem is None or other.score is None or other.problem.key != comparison.problem.key:
        return "it is for another target"
    if other.score > accuracy(comparison):
        return f"its error is {verdicts.score(other)}"
    return None


def _bars(
    comparison: Comparison, cost: str, others: list[Extra], with_yarotsky: bool
) -> dict[str, int]:
    rows = {name: other.summary() for name, other in others}
    if with_yarotsky:
        his = comparison.yarotsky(run=False)
        rows[his["label"]] = his
    sizes = {ARCHITECTURES[name].label: size for name, size in comparison.sizes(cost).items()}
    return sizes | {name: size for name, row in rows.items() if (size := cost_of(row, cost))}


def ranking(
    comparison: Comparison, cost: str, others: list[Extra], with_yarotsky: bool = False
) -> Figure:
    sizes = _bars(comparison, cost, others, with_yarotsky)
    errors = {name: f" (error {verdicts.score(other)})" for name, other in others if other.errors}
    rows = [
        (name, float(min(size, _LONGEST)), f"{name}: {count(size)}{errors.get(name, '')}")
        for name, size in sizes.items()
    ]
    data = pd.DataFrame(rows, columns=["network", "cost", "label"])
    data = data.sort_values("cost", kind="stable")
    is_log = with_yarotsky and max(sizes.values()) > 1000 * min(sizes.values())
    spec = networks.ranking(COSTS[cost], tuple(sizes), is_log)
    return Figure(
        f"{COSTS[cost]} of each network", spec, {"ranking": data}, data[["network", "cost"]]
    )


def _named(comparison: Comparison, others: list[Extra]) -> dict[str, Outline]:
    outlines = {ARCHITECTURES[name].label: shape for name, shape in comparison.outlines().items()}
    return outlines | {name: result.network.outline for name, result in others}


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
    cost = _countable(cost)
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
    cost = _countable(cost)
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


def _countable(cost: str) -> str:
    """A curve's networks are not built, and only built ones show which parameters are free."""
    return "stored" if cost == "free" else cost


def _costs(against: str, field: str, title: str, cost: str, data: pd.DataFrame) -> Figure:
    spec = curves.costs(
        field, title, f"{COSTS[cost]} (counted)", tuple(dict.fromkeys(data["network"]))
    )
    return Figure(f"{COSTS[cost]} against {against}", spec, {"costs": data})
