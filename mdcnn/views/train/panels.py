"""A network as it learns, the race, and error against samples."""

import numpy as np
import pandas as pd

from mdcnn.charts.figure import Figure, Spec
from mdcnn.charts.style import LOG_FLOOR
from mdcnn.experiment.result import Result
from mdcnn.panels import LEAD, RUN, Context, Page, View
from mdcnn.settings_table import TUNE
from mdcnn.text import at_most, compared, number, plural
from mdcnn.training import Snapshot
from mdcnn.views.layers import contents
from mdcnn.views.layers.charts import all_layers
from mdcnn.views.overview import panels as overview
from mdcnn.views.train import charts

TRAIN = Page("Train")

_POINTS = 200  # of a history that are drawn
_SPLIT = ("Training", "Test")


@TRAIN.panel(LEAD, "The network as trained")
def lead(context: Context) -> View:
    """The context's network is its run's best, with its errors once they are measured."""
    fitted, snapshot = overview.lead(context), context.runs.get(RUN)
    if not (snapshot and context.problem):
        return fitted
    constructed, is_tuned = context.constructed, context.settings.train == TUNE
    figures = fitted.figures[:2]  # of maps, the target and the network
    # A fine-tuning starts as the constructed network, so has its error on the very same examples.
    error, level = snapshot.best.test, snapshot.history[0].test if is_tuned else _rms(constructed)
    shape, outcome = constructed.network.outline, constructed.network.outcome
    what = f"the predicted {outcome}" if outcome else "it"
    off = f"{what} is typically off by {number(error)} (measured)"
    mark = (
        f"the sidebar's {constructed.label}, constructed with {plural(shape.depth, 'layer')} and "
        f"{plural(shape.stored, 'parameter')} (counted)"
    )
    if not snapshot.steps:
        sentence = f"{'As constructed,' if is_tuned else 'With random weights'} {off}."
        caption = f"{fitted.caption} The mark to beat is {number(level)}, from {mark}."
        return View(sentence, figures, caption.strip())
    sentence = f"After {plural(snapshot.steps, 'step')} {off}"
    if is_tuned and not snapshot.best.step:
        sentence += ": no step has improved on the constructed network, so it is unchanged."
    else:
        sentence += f", which is {compared(error, level)} the constructed one's typical error."
        sentence += _largest(context.result, constructed)
    caption = (
        f"{fitted.caption} The best network so far is drawn, and marked by the dots, from "
        f"{snapshot.seconds:.1f} seconds of "
        f"training by {snapshot.method}. Test error is on examples that it never learns from. "
        f"“Constructed” is {mark}."
    )
    caption += " A construction leaves some channels dead on purpose." * bool(
        is_tuned and snapshot.notes
    )
    return View(sentence, (*figures, _history(snapshot, level)), caption.strip())


def _largest(trained: Result, constructed: Result) -> str:
    """Training lowers the typical error, and may raise the largest meanwhile."""
    if not (trained.errors and constructed.errors):
        return ""
    ours, theirs = at_most(trained.errors.max), at_most(constructed.errors.max)
    if ours == theirs:
        return f" Its largest error is the same, {ours}."
    change = "higher" if trained.errors.max > constructed.errors.max else "lower"
    return f" Its largest error is {change}: {ours} against {theirs}."


@TRAIN.panel("inside", "Inside the network", fold=False, needs_rows=False)
def inside(context: Context) -> View:
    """The channels for one input, which stays the same while the weights change."""
    network = context.result.network
    x = network.input_domain.uniform(1, np.random.default_rng(0))[0]
    caption = (
        "Each band is a channel, and each block a cell, for one fixed input. A stronger colour "
        "is a larger number."
    )
    figure = all_layers(contents.cell_map(network, x, raw=True), contents.stages(network))
    return View("", (figure,), caption)


def _history(snapshot: Snapshot, level: float) -> Figure:
    history = snapshot.history
    kept = {*history[:: 1 + len(history) // _POINTS], snapshot.best, history[-1]}
    drawn = pd.DataFrame(sorted(kept))
    curves = _both_errors(drawn, "step")
    curves["dot"] = curves["step"] == snapshot.best.step
    spec = charts.errors("step", "Step", _SPLIT)
    return _figure("Error while training", spec, curves, level, pd.DataFrame(history))


def _both_errors(frame: pd.DataFrame, x: str) -> pd.DataFrame:
    named = frame.rename(columns=str.capitalize).rename(columns={x.capitalize(): x})
    return named.melt(x, list(_SPLIT), "network", "error").assign(repeat=1, dot=True)


def _figure(
    title: str, spec: Spec, curves: pd.DataFrame, constructed: float, table: pd.DataFrame
) -> Figure:
    curves = curves.assign(error=curves["error"].clip(lower=LOG_FLOOR))
    level = pd.DataFrame({"network": [charts.CONSTRUCTED], "error": max(constructed, LOG_FLOOR)})
    return Figure(title, spec, {"curves": curves, "level": level}, table)


def _rms(constructed: Result) -> float:
    assert constructed.errors is not None
    return constructed.errors.rms
