"""A run as still pictures, for scenes and exports. The page itself draws them in the editor."""

import pandas as pd

from mdcnn.charts.figure import Figure
from mdcnn.charts.style import LOG_FLOOR
from mdcnn.panels import LEAD, RUN, Context, Page, View
from mdcnn.settings_table import TUNE
from mdcnn.text import plural
from mdcnn.training import Snapshot
from mdcnn.views.editor import frames
from mdcnn.views.editor.charts import stacks
from mdcnn.views.overview import panels as overview
from mdcnn.views.train import charts, wording

TRAIN = Page("Train", "Can your own design learn this?")

_POINTS = 200  # of a history that are drawn


@TRAIN.panel(LEAD, "The network as trained")
def lead(context: Context) -> View:
    """The context's network is its run's best."""
    fitted, snapshot, problem = overview.lead(context), context.runs.get(RUN), context.problem
    if not (snapshot and problem):
        return fitted
    is_constructed = context.settings.train == TUNE and bool(problem.fits)
    is_tuned = is_constructed or "start" in (context.result.network.settings or {})
    figures = fitted.figures[:2]  # of maps, the target and the network
    sentence = f"{wording.standing(snapshot, problem, is_tuned)}."
    evidence = wording.evidence(snapshot, problem)
    if not snapshot.steps:
        return View(sentence, figures, fitted.caption, evidence=evidence)
    if is_constructed and snapshot.best.step:
        evidence += f" {wording.largest(context.result, context.constructed)}"
    caption = (
        f"{fitted.caption} The best network so far is drawn, and marked by the dots, from "
        f"{snapshot.seconds:.1f} seconds of training by {snapshot.method}. Test error is on "
        "examples that it never learns from."
    )
    history = _history(snapshot, bool(problem.classes))
    return View(sentence, (*figures, history), caption.strip(), evidence=evidence.strip())


@TRAIN.panel("inside", "Inside the network", fold=False, needs_rows=False)
def inside(context: Context) -> View:
    network = context.result.network
    layers, stored = network.outline.depth, network.outline.stored
    sentence = f"It has {plural(layers, 'layer')} and {plural(stored, 'parameter')} (counted)."
    caption = (
        "Each stack is a layer's channels, with its design above and its shape below. A grey "
        "wedge is the window that one cell reads."
    )
    return View(sentence, (stacks(network),), caption)


def _history(snapshot: Snapshot, of_classes: bool) -> Figure:
    drawn = pd.DataFrame(frames.recorded(snapshot, _POINTS))
    named = drawn.rename(columns={name.lower(): name for name in charts.SPLIT})
    curves = named.melt("step", list(charts.SPLIT), "examples", "error")
    curves["error"] = curves["error"].clip(lower=LOG_FLOOR)
    curves["dot"] = curves["step"] == snapshot.best.step
    spec, table = charts.errors(of_classes), pd.DataFrame(snapshot.history)
    return Figure("Error while training", spec, {"curves": curves}, table)
