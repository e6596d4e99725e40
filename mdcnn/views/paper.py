"""A guide to the paper, in our own words."""

from dataclasses import replace
from typing import Protocol

from mdcnn.architectures import inner_product
from mdcnn.arrays import Array
from mdcnn.charts import paper as charts
from mdcnn.charts.figure import Figure
from mdcnn.charts.networks import ROLES
from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.studies import paper_claims, paper_example, paper_theorems, sweeps
from mdcnn.studies.paper_example import EXAMPLE, Example
from mdcnn.text import at_most, count, number, plural
from mdcnn.views import View, errors, overview, paper_cells

PROVENANCE = (
    "This guide is in our own words. Our copy of the paper (Journal of Applied Mathematics, 2023, "
    "article 8208424) had lost its formulas, so those here are reconstructed from its prose, and "
    "tested. The compact constructions are ours, not the paper's."
)


class Choices(Protocol):
    """Settings: this one, and one for each key of EXAMPLE."""

    @property
    def keep(self) -> str: ...


def example(settings: Choices) -> tuple[Example, list[str]]:
    """What a link got wrong keeps its default, with a note."""
    notes: list[str] = []

    def read(name: str) -> Array:
        try:
            return paper_example.read_numbers(name, getattr(settings, name))
        except InputError as error:
            notes.append(str(error))
            return paper_example.read_numbers(name, EXAMPLE[name])

    x, *filters = map(read, EXAMPLE)
    return Example.of(x, filters, settings.keep), notes


def lead(settings: Choices) -> View:
    """What a channel is, on the small example."""
    sentence = (
        "A channel is a row of numbers, made by sliding a small filter along the layer before; "
        "with enough layers, four channels can imitate any continuous function."
    )
    caption = (
        "This is a tiny multichannel deep convolutional network, or MDCNN. Each cell weighs the "
        "cells that it reads by its filter, and adds them; a negative sum becomes 0, which is "
        "called ReLU. Point at a cell to see what it reads."
    )
    return View(sentence, (paper_cells.channels(example(settings)[0]),), caption)


def lemma_14(result: Result, n: int) -> View:
    assert result.fit and result.score is not None and result.bound is not None
    sentence = (
        f"Join {2 * n + 1} evenly spaced points of a curve with straight lines. That broken line "
        f"is a sum of {result.fit.terms} ReLU terms, one for each point and two just "
        "outside. It is "
        f"off by at most {at_most(result.score)} (measured), where the bound is "
        f"{at_most(result.bound)} (proved)."
    )
    caption = (
        "If |g(u) − g(v)| ≤ L |u − v|^α for the curve g, the error is at most L/(2N)^α. That is "
        "our sharper form of the usual 2L/N^α."
    )
    return View(sentence, (replace(overview.section(result, 1), title="Lemma 14"),), caption)


def lemma_16(result: Result, step: int) -> View:
    layer, data = paper_example.lemma_16(result, step)
    low, high = data["target"].min(), data["target"].max()
    margin = 0.4 * (high - low) or 1.0
    drawn = {
        "value": ("“value” carries t", (-1.1, 1.1)),
        "term": ("“term” makes one bend", (-0.1, 2.1)),
        "total": ("“total” adds up the bends", (float(low - margin), float(high + margin))),
    }
    for name in ("value", "term"):
        if not layer.filters[(layer.names or ()).index(name)].any():
            drawn[name] = (f"“{name}” is no longer needed", drawn[name][1])
    figures = tuple(
        Figure(
            f"Lemma 16: {name}", charts.channel(name, title, ROLES[name], span), {"channels": data}
        )
        for name, (title, span) in drawn.items()
    )
    sentence = (
        "Three channels add up that sum, one term a layer, so more bends cost depth and not "
        f"width. In layer {step}: {layer.caption}"
    )
    caption = (
        "“total” follows the target, the wide band, as far as the bends that it has, and then "
        "runs straight on. A term joins it one layer after it is made."
    )
    return View(sentence, figures, caption)


def _curve(title: str, problem: FunctionProblem, plan: Plan) -> tuple[list[sweeps.Summary], Figure]:
    curve = sweeps.by_size(problem, plan, sweeps.sizes(plan))
    return curve, replace(errors.curve_figure(problem, plan, curve), title=title)


def _named(problem: FunctionProblem) -> str:
    return f"{problem.target.formula} with {plural(problem.domain.dim, 'input')}"


def theorem_6(problem: FunctionProblem, filter_size: int, accuracy: float) -> View:
    spec = Spec(accuracy=accuracy, fit="even", filter_size=filter_size)
    plan, found = Plan.of(problem, spec), construct(problem, spec, nearest=True)
    enough = (
        "no network within our limits is found to reach it"
        if found.shortfall
        else f"with the same even knots, {found.network.outline.depth:,} are enough (measured)"
    )
    sentence = (
        "Theorem 6: three channels approximate any ridge function, one that varies along a single "
        "direction, if its curve is not too rough. Lemma 11 finds the position along "
        "the ridge, and "
        f"Lemma 16 draws the curve. For {_named(problem)}, an error of {accuracy:g} is guaranteed "
        f"by {count(paper_theorems.proved_depth(problem, spec, accuracy))} layers "
        f"(proved); {enough}."
    )
    caption = (
        "The depth is k + 2N + 4, where k = ⌈(d − 1)/(s − 1)⌉ = "
        f"{inner_product.layers(plan.layout)} "
        "for d inputs and filters of size s. More inputs add to k, and not to the error."
    )
    return View(sentence, (_curve("Theorem 6", problem, plan)[1],), caption)


def theorem_9(problem: FunctionProblem, filter_size: int, accuracy: float) -> View:
    spec = Spec(accuracy=accuracy, filter_size=filter_size)
    curve, figure = _curve("Theorem 9", problem, Plan.of(problem, spec))
    row = min(curve, key=lambda row: row["max_error"])
    if row["max_error"] <= accuracy:  # the least depth may lie between two that are drawn
        depth = construct(problem, spec, nearest=True).network.outline.depth
        found = f"{depth:,} layers are enough for {accuracy:g}"
    else:
        found = (
            f"none drawn here reaches {accuracy:g}; {row['depth']:,} layers reach "
            f"{at_most(row['max_error'])}"
        )
    sentence = (
        "Theorem 9: four channels approximate any smooth enough function. Lemma 11 makes one ReLU "
        "term after another, and a fourth channel adds them up. Its bound has an unknown constant, "
        "so it names no depth for an accuracy. It gives only a rate: for "
        f"{_named(problem)}, a bound ten times smaller takes about "
        f"{number(paper_claims.tenfold(problem.domain.dim))} times the depth. With terms that we "
        f"search for, {found} (measured)."
    )
    caption = (
        "For m terms the depth is (m + 1)(k + 1), and the rate is √(log m) / m^(1/2 + 1/d). The "
        f"function needs more than d/2 + 2 derivatives, so here {problem.least_order}. Only the "
        "dashed line's slope means anything, not its height."
    )
    return View(sentence, (figure,), caption)
