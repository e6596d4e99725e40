"""One input on its way through the layers."""

import numpy as np
import pandas as pd

from mdcnn.charts.figure import Figure
from mdcnn.pages.layers import charts, contents, trace
from mdcnn.pages.layers.player import payload
from mdcnn.pages.layers.probe import probe
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.text import number, plural

LAYERS = Page("Layers")

_TABLE = (64, 128)  # the most rows and columns of numbers
_READINGS = {
    "none": "No term has been formed yet",
    "running": "Approximation so far",
    "fitted": "Best linear readout",
    "output": "Network’s output",
}


def picked(context: Context) -> int:
    """Counted from 1."""
    result, settings = context.result, context.settings
    if settings.layer:
        return min(settings.layer, len(result.network.layers))
    return result.derived("opening layer", lambda: contents.under_way(result.network))


@LAYERS.panel(LEAD, "The layer player", needs_rows=False)
def lead(context: Context) -> View:
    result, settings = context.result, context.settings
    network, layer, point = result.network, picked(context), probe(result, settings)
    run = payload.run_around(network, layer, len(trace.backdrop(result, point).x))
    key = ("player", run, point.x.tobytes(), point.moved)
    drawn = result.derived(key, lambda: payload.build(result, point, run))
    output = network(point.x[None])[0]
    target = drawn["plot"]["targetHere"] if result.target else None
    subject = f"The input at {point.name} = {point.value}"
    if len(point.dials) > 1:
        subject = "This input"
    outcome = f"{network.outcome} = " if network.outcome else ""
    sentence = (
        f"{subject} passes through {plural(len(network.layers), 'layer')} and comes out as "
        f"{outcome}{number(output, 4)}"
    )
    sentence += "." if target is None else f"; the target is {number(target, 4)}."
    start = {"layer": layer, "raw": settings.raw, "readings": _READINGS}
    return View(sentence, player=drawn | start)


@LAYERS.panel("all-layers", "Every layer at once", needs_rows=False)
def all_layers(context: Context) -> View:
    result, settings = context.result, context.settings
    network, x = result.network, probe(result, settings).x

    def compute() -> View:
        found = contents.cell_map(network, x, settings.raw)
        caption = (
            "Each band is a channel, with the cells that it uses from top to bottom. Orange is "
            "positive, blue negative and grey 0, on the channel’s own scale."
        )
        if any(layer.offsets is not None for layer in network.layers):
            caption += " Offsets are left in." if settings.raw else " Offsets are subtracted."
        caption += " An even sample of the cells is drawn." * found.sampled
        return View("", (charts.all_layers(found, contents.stages(network)),), caption)

    return result.derived(("all layers", x.tobytes(), settings.raw), compute)


def weights(context: Context) -> list[tuple[str, pd.DataFrame, str]]:
    """The picked layer's tables: each one's title, numbers and explanation."""
    place = picked(context)
    layer, before = contents.with_previous(context.result.network, place - 1)
    channels, width = layer.bias.shape
    filters = int(layer.filters.any(axis=2).sum())

    def cut(rows: int, columns: int) -> str:
        words = f" This is the corner of {rows:,} rows by {columns:,}; the network’s file has all."
        return words * (rows > _TABLE[0] or columns > _TABLE[1])

    return [
        (
            f"Filters of layer {place}",
            contents.filter_table(layer, before, _TABLE),
            "Tap 1 weighs the cell in the same position, tap 2 the one before it, and so on. "
            "Filters that are all 0 are left out." + cut(filters, layer.filters.shape[2]),
        ),
        (
            f"Bias of layer {place}",
            contents.bias_table(layer, _TABLE),
            "The bias is added to each cell before ReLU"
            + ("." if layer.offsets is None else ", and includes any change of offset.")
            + cut(channels, width),
        ),
    ]


def downsampling(context: Context) -> str:
    network = context.result.network
    layer, before = contents.with_previous(network, picked(context) - 1)
    return contents.downsampling(layer, len(before.keep) if before else network.dim)


@LAYERS.panel("so-far", "The approximation so far", fold=False)
def so_far(context: Context) -> View:
    """The approximation after the picked layer, as a figure that can be exported."""
    result, settings = context.result, context.settings
    place, point = picked(context), probe(result, settings)
    drawn = trace.backdrop(result, point)
    step = next(trace.steps(result, point, drawn, range(place - 1, place)))
    columns = {"position": drawn.position, "target": drawn.target, "so_far": step.so_far}
    frame = pd.DataFrame(columns | {"settled": np.arange(len(drawn.x)) < step.settled})
    spec = charts.so_far(drawn.title, (drawn.goal, _READINGS[step.reading]), drawn.kind != "rows")
    caption = {
        "none": "Until a term is formed, the approximation is only a constant.",
        "fitted": "This layer keeps no running total, so this is the closest that a weighted sum "
        "of its cells comes.",
    }.get(step.reading, "The faint part is still to be corrected." * (step.settled < len(drawn.x)))
    low, span = drawn.span
    ends = pd.DataFrame({"value": [low - 0.16 * span, low + 1.16 * span]})
    figure = Figure(f"Approximation after layer {place}", spec, {"so_far": frame, "range": ends})
    return View("", (figure,), caption)
