"""The paper's open questions, each with our answer on a live case."""

import numpy as np
import pandas as pd

from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE
from mdcnn.charts.figure import Figure
from mdcnn.charts.style import ERROR, ROLES
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.panels import View
from mdcnn.targets.composed import sawtooth_text
from mdcnn.text import at_most, number, plural
from mdcnn.views.compare import costs
from mdcnn.views.compare.panels import cost_figure
from mdcnn.views.layers import parts
from mdcnn.views.overview.panels import section
from mdcnn.views.paper import charts

_ACCURACY = 1e-6


def square(folds: int) -> View:
    """The first layers of the real network for x^2, with the fewest channels."""
    result = construct(
        FunctionProblem.of(TargetSpec(formula="x^2")), Spec(DEEP, accuracy=_ACCURACY, channels=4)
    )
    x = np.linspace(-1, 1, 2**5 * 3**4 + 1)
    (step,) = parts.progress(result, x[:, None], 0, range(folds - 1, folds))
    assert step and step.zigzag is not None and result.bound
    data = pd.DataFrame(
        {"position": x, "target": x**2, "zigzag": step.zigzag, "total": step.so_far}
    )
    data["gap"] = gap = step.so_far - x**2
    drawn = {
        "zigzag": ("The zigzag", (-0.05, 1.05), ROLES["zigzag"]),
        "total": ("The total, on x²", (-0.1, 1.1), ROLES["total"]),
        "gap": ("The error, magnified", (0.0, 1.1 * float(gap.max())), ERROR),
    }
    figures = tuple(
        Figure(f"Squaring: {name}", charts.channel(name, title, colour, span), {"channels": data})
        for name, (title, span, colour) in drawn.items()
    )
    sentence = "Depth pays when each layer builds on the last: here, each folds a zigzag again."
    evidence = (
        f"After {plural(folds, 'layer')}, x² is within {at_most(float(np.abs(gap).max()))} "
        f"(measured). With {len(result.network.layers)} it is within {at_most(result.bound)} "
        "(proved)."
    )
    caption = (
        "The paper's own networks copy a shallow sum, so they cannot beat it. The zigzag is "
        "Yarotsky's idea; building any formula from it, by the paper's rules, is ours."
    )
    return View(sentence, figures, caption, evidence=evidence)


def sawtooth(folds: int) -> View:
    problem = FunctionProblem.of(TargetSpec(profile=sawtooth_text(folds), dim=1))
    result = construct(problem, Spec(DEEP, accuracy=_ACCURACY))
    assert result.bound
    shape = result.network.outline
    sentence = "Each layer doubles the teeth, where a shallow network must double its size."
    evidence = (
        f"These {2**folds:,} strokes take {plural(shape.depth, 'layer')} and "
        f"{plural(shape.units, 'unit')} (counted), and are exact to {at_most(result.bound)} "
        f"(proved). A shallow network bends once for each unit, so it needs {2**folds - 1:,} to "
        "be off by under 1 (proved)."
    )
    caption = "A unit is one number that the network works out. The example is Telgarsky's."
    return View(sentence, (section(result, 1),), caption, evidence=evidence)


def sharing() -> View:
    problem = FunctionProblem.of(TargetSpec("rosenbrock"))
    rows = costs.by_dimension(problem, Spec(DEEP, accuracy=_ACCURACY), "stored")
    sizes = {(label, dim): size for label, dim, size in rows}
    most = max(dim for _, dim in sizes)
    shared, dense = (sizes[ARCHITECTURES[name].label, most] for name in (DEEP, DENSE))
    sentence = "Convolution pays when every input needs the same work: one filter does it all."
    evidence = (
        f"For Rosenbrock's valley with {most:g} inputs, within {_ACCURACY:g} (proved), it stores "
        f"{shared:,} parameters, and a dense network, which has no filters, "
        f"{number(dense / shared)} times that (counted)."
    )
    caption = (
        "This comparison is ours. The convolutional count still grows, because the paper gives "
        "every position a bias of its own."
    )
    figure = cost_figure(
        "dimension", "Inputs (dimension)", "stored", costs.frame("dimension", rows)
    )
    return View(sentence, (figure,), caption, evidence=evidence)
