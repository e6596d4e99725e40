"""Where the error lies, and how it and the depth change with dimension and channels."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mdcnn.architectures import COMPACT, PAPER
from mdcnn.charts import curves, networks
from mdcnn.charts.figure import Figure
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.result import Result
from mdcnn.studies import pictures, sweeps, table_verdict
from mdcnn.text import plural
from mdcnn.views import View
from mdcnn.views.errors import log_points


def applicable(result: Result) -> dict[str, Callable[[Result], View]]:
    """The further views that apply, by title."""
    found: dict[str, Callable[[Result], View]] = {}
    if result.problem:
        found["Residuals" if result.problem.inputs else "Where the error lies"] = place
    if result.problem and result.plan and sweeps.has_every_dimension(result.problem):
        found["Error against dimension"] = dimension
    is_mdcnn = result.plan and result.plan.name in (PAPER, COMPACT)
    if is_mdcnn and result.fit and result.fit.terms > 1 and not result.fit.is_ridge:
        found["Trading channels for depth"] = channels
    return found


def place(result: Result) -> View:
    """Where in the domain the error lies."""
    problem, target = result.problem, pictures.target_of(result)
    if problem and problem.dataset:
        data = table_verdict.test_rows(result, problem.dataset).rename(
            columns={"predicted": "position"}
        )
        name, joined, caption = (
            f"Predicted {problem.outcome}",
            False,
            table_verdict.dots_caption(result),
        )
    elif target and target.dim > 1 and not (result.fit and result.fit.is_ridge):
        data, joined = pictures.scattered_errors(result, target), False
        name = pictures.ALONG_RIDGE if target.ridge else "Distance from the centre (1 is a corner)"
        caption = (
            "Each dot is a point of the domain. The worst that the search found is among them."
        )
    else:
        (name, data), joined, caption = pictures.section(result, of_error=True), True, ""
    figure = Figure(
        "Where the error lies",
        curves.residual(name, joined),
        {"errors": data[["position", "error"]]},
    )
    return View("", (figure,), caption)


def dimension(result: Result) -> View:
    assert isinstance(result.problem, FunctionProblem) and result.plan and result.fit
    terms = result.fit.terms if result.plan.method.ridge else min(result.fit.terms, 32)
    table = sweeps.by_dimension(result.problem, result.plan, terms)
    figures = []
    for column, title, kind in (
        ("max_error", "Largest error", "measured"),
        ("depth", "Depth", "counted"),
    ):
        name = f"{result.label}, {kind}"
        points = log_points(
            [
                (name, dim, value)
                for dim, value in zip(table["dimension"], table[column], strict=True)
            ]
        )
        spec = curves.convergence("Dimension", title, (name,), (), 300)
        figures.append(
            Figure(
                f"{title} against dimension",
                spec,
                {"curves": points, "marks": log_points([])},
                table,
            )
        )
    sentence = f"With {plural(terms, 'term')}, "
    errors = table["max_error"].to_numpy()
    if len(errors) and np.ptp(errors) <= 0.05 * errors.max() + 1e-12:
        sentence += "the error is the same in every dimension; only the network's size grows."
    else:
        sentence += "this is the error in each dimension, and the depth that it takes."
    return View(sentence, tuple(figures))


def channels(result: Result) -> View:
    assert result.plan and result.fit
    table = sweeps.by_channels(result.plan, result.fit.terms)
    shape = result.network.outline
    current = pd.DataFrame({"channels": [shape.channels], "depth": [shape.depth]})
    spec = networks.trade(tuple(dict.fromkeys(table["network"])))
    sentence = (
        f"With more channels, a compact network forms {result.fit.terms} terms in fewer layers."
    )
    return View(
        sentence,
        (Figure("Channels against depth", spec, {"trade": table, "current": current}),),
        "The ring marks this network.",
    )
