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

PAPER = Page("Paper", "What does the paper prove?")
_LEMMA_11 = "Step 1: short filters add up all the inputs (Lemma 11)"
_LEMMA_14 = "Step 2: straight pieces can draw a curve (Lemma 14)"
_LEMMA_16 = "Step 3: each layer adds one bend (Lemma 16)"
_THEOREMS = "The result: how deep is deep enough? (Theorems 6 and 9)"
PROOF = (_LEMMA_11, _LEMMA_14, _LEMMA_16, _THEOREMS)
_QUESTIONS = "Do depth and convolution pay?"
_MATRICES = "Why is a filter a matrix?"
_IMAGE = ("image", "image_filter")

PROVENANCE = (
    "This guide is in our own words. Our copy of the paper (Journal of Applied Mathematics, 2023, "
    "article 8208424) had lost its formulas, so those here are reconstructed from its prose, and "
    "tested. The compact and deep constructions are ours, not the paper's."
)


@PAPER.panel(LEAD, "What a channel is")
def lead(context: Context) -> View:
    """What a channel is, on the small example."""
    small = Example.of(context.settings)
    sentence = (
        "With enough layers, a network of just four channels can imitate any continuous function."
    )
    evidence = (
        "A channel is a row of numbers, made by sliding a filter, a few weights, along the rows "
        f"before it. In this tiny network, {sheets.worked_cell(small)}."
    )
    caption = (
        "Point at a cell to see what it reads. A negative sum becomes 0: that rule is ReLU. "
        "Downsampling drops the spare sums, so that the rows keep their length."
    )
    return View(sentence, (sheets.channels(small),), caption, evidence=evidence)


@PAPER.panel("lemma-11", "Lemma 11", fold=_LEMMA_11, controls=("lemma_taps",))
def lemma_11(context: Context) -> View:
    return sheets.lemma_11(Example.of(context.settings).x, context.settings.lemma_taps)


def _whose(problem: Problem, context: Context) -> str:
    if context.problem and problem.key == context.problem.key:
        return f" The target is the sidebar's: {problem.label}."
    wanted = "a ridge with a known bound" if problem.is_ridge else "a smooth one of a few inputs"
    return f" The target here is {problem.label}; to change it, choose {wanted} in the sidebar."


@PAPER.panel("lemma-14", "Lemma 14", fold=_LEMMA_14, controls=("lemma_n",))
def lemma_14(context: Context) -> View:
    problem, n = theorems.ridge_problem(context.problem), context.settings.lemma_n
    result = interpolant(problem, n)
    assert result.fit and result.score is not None and result.bound is not None
    sentence = "Join points of a curve with straight lines. Each bend in that line is one ReLU."
    evidence = (
        f"With {2 * n + 1} evenly spaced points it takes {result.fit.terms} ReLU terms (counted), "
        f"two of them just outside. It is off by at most {at_most(result.score)} (measured), under "
        f"a bound of {at_most(result.bound)} (proved)."
    )
    caption = (
        "If |g(u) − g(v)| ≤ L |u − v|^α for the curve g, the error is at most L/(2N)^α. That is "
        "our sharper form of the usual 2L/N^α."
    )
    figure = replace(section(result, 1), title="Lemma 14")
    return View(sentence, (figure,), caption + _whose(problem, context), evidence=evidence)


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
        "Three channels add up the bends, one a layer, so more bends cost depth and not width."
    )
    evidence = f"In layer {step}: {layer.caption}"
    caption = (
        "t is the weighted sum from step 1. “total” follows the target, the wide band, as far as "
        "the bends that it has, and then runs straight on."
    )
    return View(sentence, figures, caption + _whose(problem, context), evidence=evidence)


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
        else f"in practice {found.network.outline.depth:,} are enough (measured)"
    )
    sentence = (
        "Theorem 6: three channels suffice for a ridge, a target that varies in one direction."
    )
    evidence = (
        f"For {_named(problem)}, an error of {accuracy:g} is guaranteed by "
        f"{count(theorems.proved_depth(problem, spec, accuracy))} layers (proved); {enough}."
    )
    caption = (
        "The depth is k + 2N + 4, where k = ⌈(d − 1)/(s − 1)⌉ = "
        f"{inner_product.layers(plan.layout)} "
        "for d inputs and filters of size s. More inputs add to k, and not to the error."
    )
    figure = _curve("Theorem 6", problem, plan)[1]
    return View(sentence, (figure,), caption + _whose(problem, context), evidence=evidence)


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
    sentence = "Theorem 9: four channels suffice for any smooth enough target."
    evidence = (
        f"It gives a rate and no depth: for {_named(problem)}, a bound ten times smaller takes "
        f"about {number(claims.tenfold(problem.domain.dim))} times the layers (proved). With "
        f"bends that we search for, {found} (measured)."
    )
    caption = (
        "For m bends the depth is (m + 1)(k + 1), and the rate is √(log m) / m^(1/2 + 1/d). The "
        f"function needs more than d/2 + 2 derivatives, so here {problem.target.least_order}. "
        "Only the dashed line's slope means anything, not its height."
    )
    return View(sentence, (figure,), caption + _whose(problem, context), evidence=evidence)


@PAPER.panel("square", "How depth squares", fold=_QUESTIONS, controls=("square_layers",))
def square(context: Context) -> View:
    return questions.square(context.settings.square_layers)


@PAPER.panel("sawtooth", "A sawtooth", fold=_QUESTIONS, controls=("sawtooth_folds",))
def sawtooth(context: Context) -> View:
    return questions.sawtooth(context.settings.sawtooth_folds)


@PAPER.panel("sharing", "What sharing saves", fold=_QUESTIONS)
def sharing(context: Context) -> View:
    return questions.sharing()


@PAPER.panel("matrices", "Convolution as a matrix", fold=_MATRICES)
def matrices(context: Context) -> View:
    return sheets.downsamplings(Example.of(context.settings))


@PAPER.panel(
    "multichannel", "Several channels as matrices", fold=_MATRICES, controls=example.TYPED[3:]
)
def multichannel(context: Context) -> View:
    return sheets.multichannel(Example.of(context.settings))


@PAPER.panel("images", "The open question on images", fold="What about pictures?", controls=_IMAGE)
def images(context: Context) -> View:
    notes: list[str] = []
    typed = (example.typed_numbers(name, getattr(context.settings, name), notes) for name in _IMAGE)
    shown = matrix.view(*typed)
    return replace(shown, caption=" ".join([*notes, shown.caption]))
