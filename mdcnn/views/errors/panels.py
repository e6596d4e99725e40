"""How the error changes with size, dimension and channels, and where it lies."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, COMPACT, DEEP, PAPER
from mdcnn.architectures.compact_sum import LEAST_CHANNELS
from mdcnn.charts.figure import Figure
from mdcnn.errors import InputError
from mdcnn.experiment import compiled
from mdcnn.experiment.construct import construct
from mdcnn.experiment.spec import Spec
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.studies import plot_points, sweeps, table_verdict, verdicts
from mdcnn.text import at_most, plural, rounded_up, share_text
from mdcnn.views.errors import charts
from mdcnn.views.errors import pinned as pins
from mdcnn.views.errors.convergence import against_size, log_points
from mdcnn.views.errors.digits import against_depth
from mdcnn.views.verdict import views as verdict

ERRORS = Page("Errors", "Does depth help?")


def _has_dimensions(context: Context) -> bool:
    result = context.result
    return bool(
        result.problem and result.construction and sweeps.has_every_dimension(result.problem)
    )


def leads_with_dimension(context: Context) -> bool:
    return context.settings.against == "dimension" and _has_dimensions(context)


def _can_trade_channels(context: Context) -> bool:
    fit, is_mdcnn = context.result.fit, context.result.architecture in (PAPER, COMPACT)
    is_deep = context.result.program and context.result.architecture == DEEP
    return bool(is_deep or (is_mdcnn and fit and fit.terms > 1 and not fit.is_ridge))


def _at_its_accuracy(context: Context) -> Spec:
    """For other networks that are proved to be as good as the compiled one on show."""
    program = context.result.program
    assert program
    reached = rounded_up(program.aim if program.unproved else program.error)
    return replace(
        context.spec, depth=None, accuracy=context.spec.accuracy or reached or program.aim
    )


@ERRORS.panel(LEAD, "Error against size", lambda c: c.result.problem)
def lead(context: Context) -> View:
    view = _lead(context)
    if (pinned := context.pinned) and not _has_pin(view):
        words = f"{verdicts.pin_text(pinned)} This chart has no place for it."
        return replace(view, evidence=f"{view.evidence} {words}".strip())
    return view


def _lead(context: Context) -> View:
    result = context.result
    if verdict.is_trained_only(result):
        return _trained_only(context)
    if leads_with_dimension(context):
        return dimension(context)
    if result.program:
        return against_depth(result, context.spec, context.pinned)
    return against_size(result, context.spec, context.pinned)


def _has_pin(view: View) -> bool:
    marks = (figure.data["marks"] for figure in view.figures if "marks" in figure.data)
    return any(each["network"].str.startswith("Pinned").any() for each in marks)


def _trained_only(context: Context) -> View:
    """No construction gives a curve, so this is where the one network goes wrong."""
    result = context.result
    opening = f"Only training can tell. With {plural(result.network.outline.depth, 'layer')}, it"
    if grades := result.grades:
        view = verdict.confusion(result)
        sentence = f"{opening} is right {share_text(grades.correct)} of the time."
        return replace(view, sentence=sentence, evidence=view.evidence or view.sentence)
    sentence = f"{opening} is typically off by {verdicts.score(result)}."
    return replace(place(context), sentence=sentence, evidence=verdicts.closeness(result))


@ERRORS.panel(
    "mistakes", "The worst mistakes", lambda c: verdict.has_mistakes_to_draw(c.result), fold=False
)
def mistakes(context: Context) -> View:
    return verdict.worst_mistakes(context.result)


@ERRORS.panel(
    "place",
    "Where the error lies",
    lambda c: c.result.problem and c.result.problem.fits,
    "Where is the error?",
)
def place(context: Context) -> View:
    result, target, joined = context.result, context.result.target, False
    if result.dataset:
        data = table_verdict.test_rows(result, result.dataset)
        data["position"], name = data["predicted"], f"Predicted {result.dataset.outcome}"
        caption = table_verdict.dots_caption(result)
    elif target and target.dim > 1 and not (result.fit and result.fit.is_ridge):
        data, name = plot_points.scattered_errors(result, target), plot_points.ALONG_RIDGE
        name = name if target.ridge else "Distance from the centre (1 is a corner)"
        caption = "Each dot is one input. The worst that was found is among them."
    else:
        (name, data), joined, caption = plot_points.section(result, of_error=True), True, ""
    spec, errors = charts.residual(name, joined), data[["position", "error"]]
    caption = f"Above 0 the network is too high, and below 0 too low. {caption}".strip()
    return View("", (Figure("Where the error lies", spec, {"errors": errors}),), caption)


@ERRORS.panel(
    "dimension",
    "Error against dimension",
    lambda c: _has_dimensions(c) and not leads_with_dimension(c),
    "Do more inputs hurt?",
)
def dimension(context: Context) -> View:
    result, problem = context.result, context.result.problem
    assert problem
    if made := result.fitted:
        terms = made.fit.terms if made.plan.method.ridge else min(made.fit.terms, 32)
        rows = sweeps.by_dimension(problem, made.plan, terms)
        alike = f"With {plural(terms, 'bend')}"
    else:
        spec, rows = _at_its_accuracy(context), []
        alike = f"Built for an error of {spec.accuracy:g}"
        for dim in sweeps.dimensions(problem):
            with suppress(InputError):  # past a limit
                rows.append(
                    {"dimension": dim} | construct(problem.in_dimension(dim), spec).summary()
                )
    table = pd.DataFrame(rows, columns=["dimension", "depth", "max_error", "rms_error"])

    def figure(column: str, title: str, kind: str) -> Figure:
        name = f"{result.label}, {kind}"
        points = log_points([(name, row["dimension"], row[column]) for row in rows])
        spec = charts.convergence("Inputs (dimension)", title, (name,), (), 300)
        marks = list[pins.Point]()
        if (pinned := context.pinned) and pins.is_comparable(result, pinned):
            at = pinned.network.dim, pinned.summary()[column]
            marks.append((verdicts.pin_name(result, pinned), *at))
        data = {"curves": points, "marks": log_points(marks)}
        return Figure(f"{title} against dimension", spec, data, table)

    figures = figure("max_error", "Largest error", "measured"), figure("depth", "Depth", "counted")
    if not rows:
        return View(f"{alike}, no dimension tried is within the limits.", figures)
    first, last, errors = rows[0], rows[-1], table["max_error"].to_numpy()
    if np.ptp(errors) <= 0.05 * errors.max() + 1e-12:
        sentence = "The error is the same in every dimension; only the network's size grows."
    elif last["max_error"] > 2 * first["max_error"] and made:
        sentence = "More inputs hurt: the same number of bends leaves a larger error."
    else:
        sentence = "The error and the depth that it takes both vary with the number of inputs."
        if last["depth"] == first["depth"]:
            sentence = "The error varies with the number of inputs."
    start, end = (
        f"{at_most(row['max_error'])} with {plural(row['dimension'], 'input')} and "
        f"{plural(row['depth'], 'layer')}"
        for row in (first, last)
    )
    evidence = f"{alike}, the largest error is {start}, and {end} (measured)."
    return View(sentence, figures, evidence=evidence)


@ERRORS.panel(
    "channels",
    "Trading channels for depth",
    _can_trade_channels,
    "Can more channels replace depth?",
)
def channels(context: Context) -> View:
    """The depth for each number of channels: of one sum, beside Theorem 9's, or at one accuracy."""
    result, own = context.result, context.result.network.outline
    if made := result.fitted:
        plan, terms = made.plan, made.fit.terms
        counts = range(LEAST_CHANNELS, min(terms + 2, limits.CHANNELS.most) + 1)
        plans = [
            replace(plan, name=COMPACT, layout=replace(plan.layout, channels=c)) for c in counts
        ]
        shapes = [
            (p.architecture.label, p.outline(terms)) for p in [replace(plan, name=PAPER), *plans]
        ]
        job = f"a compact network makes {terms} bends"
    else:
        assert result.problem
        spec, shapes = _at_its_accuracy(context), []
        for count in (4, 5, 6, 8, 12, 16, 24, 32, 48, 64):
            with suppress(InputError):  # past a limit
                program = compiled.for_accuracy(
                    result.problem, other := replace(spec, channels=count)
                )
                layout = compiled.layout(result.problem, other)
                shapes.append((result.label, ARCHITECTURES[DEEP].outline(layout, program)))
        job = f"it reaches an error of {spec.accuracy:g}"
    rows = [(label, shape.channels, shape.depth, shape.stored) for label, shape in shapes]
    table = pd.DataFrame(rows, columns=["network", "channels", "depth", "stored"])
    current = pd.DataFrame({"channels": [own.channels], "depth": [own.depth]})
    chart = charts.trade(tuple(dict.fromkeys(table["network"])))
    figure = Figure("Channels against depth", chart, {"trade": table, "current": current})
    varied = [shape for label, shape in shapes if label == shapes[-1][0]] or [own]
    narrowest, shallowest = varied[0], min(varied, key=lambda shape: shape.depth)
    sentence = f"Not here: with any number of channels, {job} in no fewer layers."
    if shallowest is not narrowest:
        sentence = (
            f"Yes: {job} in {narrowest.depth:,} layers of {narrowest.channels} channels, or in "
            f"{shallowest.depth:,} of {shallowest.channels} (counted)."
        )
    caption = "A channel is one row of numbers in a layer. The ring is this network."
    return View(sentence, (figure,), caption)
