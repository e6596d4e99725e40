"""A guide to the paper, in our own words."""

from dataclasses import replace

from mdcnn.architectures import inner_product
from mdcnn.charts.figure import Figure
from mdcnn.charts.style import ROLES
from mdcnn.experiment.construct import construct, interpolant
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import Spec
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.studies import sweeps
from mdcnn.text import at_most, count, number, plural
from mdcnn.views.errors.convergence import curve_figure
from mdcnn.views.overview.panels import section
from mdcnn.views.paper import charts, claims, example, matrix, questions, sheets, theorems
from mdcnn.views.paper.example import Example

PAPER = Page("Paper")
_MATRICES = "Convolution and downsampling, as matrices"
_LEMMA_11 = "Lemma 11: a weighted sum from short filters"
_LEMMA_14 = "Lemma 14: a curve from straight pieces"
_LEMMA_16 = "Lemma 16: one bend a layer"
_QUESTIONS = "The open questions: do depth and convolution pay?"
_THEOREMS = "The two theorems: how deep for an accuracy?"
_IMAGE = ("image", "image_filter")

PROVENANCE = (
    "This guide is in our own words. Our copy of the paper (Journal of Applied Mathematics, 2023, "
    "article 8208424) had lost its formulas, so those here are reconstructed from its prose, and "
    "tested. The compact and deep constructions are ours, not the paper's."
)


@PAPER.panel(LEAD, "What a channel is")
def lead(context: Context) -> View:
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
    return View(sentence, (sheets.channels(Example.of(context.settings)),), caption)


@PAPER.panel("matrices", "Convolution as a matrix", fold=_MATRICES)
def matrices(context: Context) -> View:
    return sheets.downsamplings(Example.of(context.settings))


@PAPER.panel(
    "multichannel", "Several channels as matrices", fold=_MATRICES, controls=example.TYPED[3:]
)
def multichannel(context: Context) -> View:
    return sheets.multichannel(Example.of(context.settings))


@PAPER.panel("lemma-11", "Lemma 11", fold=_LEMMA_11, controls=("lemma_taps",))
def lemma_11(context: Context) -> View:
    return sheets.lemma_11(Example.of(context.settings).x, context.settings.lemma_taps)


def _whose(problem: Problem, context: Context) -> str:
    if context.problem and problem.key == context.problem.key:
        return f" The target is the sidebar's: {problem.label}."
    wanted = "a ridge function with a known bound"
    wanted = wanted if problem.is_ridge else "a Sobolev function of a few inputs"
    return f" The target here is {problem.label}. To change it, choose {wanted} in the sidebar."


@PAPER.panel("lemma-14", "Lemma 14", fold=_LEMMA_14, controls=("lemma_n",))
def lemma_14(context: Context) -> View:
    problem, n = theorems.ridge_problem(context.problem), context.settings.lemma_n
    result = interpolant(problem, n)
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
    figure = replace(section(result, 1), title="Lemma 14")
    return View(sentence, (figure,), caption + _whose(problem, context))


@PAPER.panel("lemma-16", "Lemma 16", fold=_LEMMA_16, controls=("lemma_layer", "lemma_n"))
def lemma_16(context: Context) -> View:
    problem, n = theorems.ridge_problem(context.problem), context.settings.lemma_n
    step = min(context.settings.lemma_layer, 2 * n + 4)
    layer, data = example.lemma_16(interpolant(problem, n), step)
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
    return View(sentence, figures, caption + _whose(problem, context))


def _curve(title: str, problem: Problem, plan: Plan) -> tuple[list[sweeps.Summary], Figure]:
    curve = sweeps.by_size(problem, plan, sweeps.sizes(plan))
    return curve, replace(curve_figure(problem, plan, curve), title=title)


def _named(problem: Problem) -> str:
    assert problem.target
    return f"{problem.target.formula} with {plural(problem.domain.dim, 'input')}"


@PAPER.panel("theorem-6", "Theorem 6", fold=_THEOREMS, controls=("theorem_accuracy",))
def theorem_6(context: Context) -> View:
    problem, accuracy = theorems.ridge_problem(context.problem), context.settings.theorem_accuracy
    spec = Spec(accuracy=accuracy, fit="even", filter_size=context.settings.filter_size)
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
        f"by {count(theorems.proved_depth(problem, spec, accuracy))} layers "
        f"(proved); {enough}."
    )
    caption = (
        "The depth is k + 2N + 4, where k = ⌈(d − 1)/(s − 1)⌉ = "
        f"{inner_product.layers(plan.layout)} "
        "for d inputs and filters of size s. More inputs add to k, and not to the error."
    )
    return View(
        sentence, (_curve("Theorem 6", problem, plan)[1],), caption + _whose(problem, context)
    )


@PAPER.panel("theorem-9", "Theorem 9", fold=_THEOREMS)
def theorem_9(context: Context) -> View:
    problem, accuracy = theorems.smooth_problem(context.problem), context.settings.theorem_accuracy
    assert problem.target
    spec = Spec(accuracy=accuracy, filter_size=context.settings.filter_size)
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
        f"{number(claims.tenfold(problem.domain.dim))} times the depth. With terms that we "
        f"search for, {found} (measured)."
    )
    caption = (
        "For m terms the depth is (m + 1)(k + 1), and the rate is √(log m) / m^(1/2 + 1/d). The "
        f"function needs more than d/2 + 2 derivatives, so here {problem.target.least_order}. "
        "Only the dashed line's slope means anything, not its height."
    )
    return View(sentence, (figure,), caption + _whose(problem, context))


@PAPER.panel("square", "How depth squares", fold=_QUESTIONS, controls=("square_layers",))
def square(context: Context) -> View:
    return questions.square(context.settings.square_layers)


@PAPER.panel("sawtooth", "A sawtooth", fold=_QUESTIONS, controls=("sawtooth_folds",))
def sawtooth(context: Context) -> View:
    return questions.sawtooth(context.settings.sawtooth_folds)


@PAPER.panel("sharing", "What sharing saves", fold=_QUESTIONS)
def sharing(context: Context) -> View:
    return questions.sharing()


@PAPER.panel("images", "The open question on images", controls=_IMAGE)
def images(context: Context) -> View:
    notes: list[str] = []
    typed = (example.typed_numbers(name, getattr(context.settings, name), notes) for name in _IMAGE)
    shown = matrix.view(*typed)
    return replace(shown, caption=" ".join([*notes, shown.caption]))
