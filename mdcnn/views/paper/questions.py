"""The paper's open questions, each with our answer on a live case."""

import numpy as np
import pandas as pd

from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE
from mdcnn.charts.figure import Figure
from mdcnn.charts.style import ROLES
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
        "gap": ("What is left, magnified", (0.0, 1.1 * float(gap.max())), ROLES["bend"]),
    }
    figures = tuple(
        Figure(f"Squaring: {name}", charts.channel(name, title, colour, span), {"channels": data})
        for name, (title, span, colour) in drawn.items()
    )
    sentence = (
        "The paper asks how these networks relate to fully connected ones. Its own constructions "
        "copy a shallow sum, so they cannot beat it; but a deep network can also compose. Each "
        f"layer here folds the last one's zigzag, and after {plural(folds, 'layer')} x² is within "
        f"{at_most(float(np.abs(gap).max()))} (measured). With "
        f"{len(result.network.layers)} it is within {at_most(result.bound)} (proved)."
    )
    caption = (
        "The zigzag is Yarotsky's idea. Folding with several hinges at once, and compiling any "
        "formula from such squares inside the paper's definition, is ours."
    )
    return View(sentence, figures, caption)


def sawtooth(folds: int) -> View:
    problem = FunctionProblem.of(TargetSpec(profile=sawtooth_text(folds), dim=1))
    result = construct(problem, Spec(DEEP, accuracy=_ACCURACY))
    assert result.bound
    shape = result.network.outline
    sentence = (
        f"The paper also asks what they can express. These {2**folds:,} strokes take "
        f"{plural(shape.depth, 'layer')} and {plural(shape.units, 'unit')} (counted), and are "
        f"exact to {at_most(result.bound)} (proved). A shallow network bends once for each "
        f"unit, so it needs {2**folds - 1:,} to be off by under 1 (proved)."
    )
    caption = "The sawtooth is Telgarsky's example, and not the paper's."
    return View(sentence, (section(result, 1),), caption)


def sharing() -> View:
    problem = FunctionProblem.of(TargetSpec("rosenbrock"))
    rows = costs.by_dimension(problem, Spec(DEEP, accuracy=_ACCURACY), "stored")
    sizes = {(label, dim): size for label, dim, size in rows}
    most = max(dim for _, dim in sizes)
    shared, dense = (sizes[ARCHITECTURES[name].label, most] for name in (DEEP, DENSE))
    sentence = (
        "A deep dense network can fold too, so what does convolution add? It does the same work at "
        f"every position with the same filters. For Rosenbrock's valley in {most:g} dimensions, "
        f"within {_ACCURACY:g} (proved), it stores {shared:,} parameters, and the dense network "
        f"{number(dense / shared)} times that (counted)."
    )
    caption = (
        "This comparison is ours. The convolutional count still grows, because the paper gives "
        "every position a bias of its own."
    )
    figure = cost_figure("dimension", "Dimension", "stored", costs.frame("dimension", rows))
    return View(sentence, (figure,), caption)
