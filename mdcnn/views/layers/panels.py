"""One input on its way through the layers."""

from math import prod

import numpy as np
import pandas as pd

from mdcnn.charts.figure import Figure
from mdcnn.panels import LEAD, Context, Page, View
from mdcnn.text import number
from mdcnn.views.layers import charts, contents, flow, playing, trace
from mdcnn.views.layers.probe import probe

LAYERS = Page("Layers", "What happens inside the network?")

_TABLE = (64, 128)  # the most rows and columns of numbers
_PATCHES = (32, 16)  # the most channels whose filters are drawn, and channels before them
_WEIGHTS = 100_000  # about the most in all those filters


def _is_played(context: Context) -> bool:
    """The flow already shows every layer at once, and has no curve to approximate."""
    return not flow.applies(context.result)


@LAYERS.panel(LEAD, "The layer player", needs_rows=False)
def lead(context: Context) -> View:
    return playing.lead(context.result, context.settings)


@LAYERS.panel("all-layers", "Every layer at once", _is_played, needs_rows=False)
def all_layers(context: Context) -> View:
    result, settings = context.result, context.settings
    network, x = result.network, probe(result, settings).x

    def compute() -> View:
        found = contents.cell_map(network, x, settings.raw)
        caption = (
            "Each band is a channel, with the cells that it uses from top to bottom. Blue is "
            "positive, purple negative and grey 0, on the channel’s own scale."
        )
        if any(layer.offsets is not None for layer in network.layers):
            caption += " Offsets are left in." if settings.raw else " Offsets are subtracted."
        caption += " A sample of the cells is drawn." * found.sampled
        return View("", (charts.all_layers(found, contents.stages(network)),), caption)

    return result.derived(("all layers", x.tobytes(), settings.raw), compute)


def weights(context: Context) -> list[tuple[str, pd.DataFrame, str]]:
    """The picked layer's tables: each one's title, numbers and explanation."""
    place = playing.picked(context.result, context.settings)
    layer, before = contents.with_previous(context.result.network, place - 1)
    order = "Tap 1 weighs the cell in the same position, tap 2 the one before it, and so on. "
    if layer.keep.ndim == 2 or layer.shared_bias:
        order = "As in the paper’s convolution, tap 1 weighs the last cell of the window. "

    def cut(rows: int, columns: int) -> str:
        words = f" This is the corner of {rows:,} rows by {columns:,}; the network’s file has all."
        return words * (rows > _TABLE[0] or columns > _TABLE[1])

    return [
        (
            f"Filters of layer {place}",
            contents.filter_table(layer, before, _TABLE),
            f"{order}Filters that are all 0 are left out."
            + cut(int(contents.in_use(layer).sum()), layer.filters[0, 0].size),
        ),
        (
            f"Bias of layer {place}",
            contents.bias_table(layer, _TABLE),
            "The bias is added to each cell before ReLU"
            + ("." if layer.offsets is None else ", and includes any change of offset.")
            + cut(*layer.stored_bias.shape),
        ),
    ]


def downsampling(context: Context) -> str:
    network = context.result.network
    place = playing.picked(context.result, context.settings)
    return contents.downsampling(network.geometry[place - 1])


@LAYERS.panel(
    "filters",
    "This layer’s filters as patches",
    lambda context: not _is_played(context),
    fold=False,
    needs_rows=False,
)
def filters(context: Context) -> View:
    place = playing.picked(context.result, context.settings)
    every = context.result.network.layers[place - 1].filters
    drawn = every[: _PATCHES[0]]
    drawn = drawn[:, : min(max(_WEIGHTS // drawn[:, 0].size, 1), _PATCHES[1])]
    caption = (
        "Each filter as it lies on its window. Blue is positive and purple negative, up to a size "
        f"of {number(np.abs(drawn).max(), 3)}."
    )
    caption += " An even sample of the taps is drawn." * (max(every.shape[2:]) > charts.SIDE)
    if drawn.size < every.size:
        caption += f" These are the first {prod(drawn.shape[:2]):,} of {prod(every.shape[:2]):,}."
    return View("", (charts.patches(f"Filters of layer {place} as patches", drawn),), caption)


@LAYERS.panel("so-far", "The approximation so far", _is_played, fold=False)
def so_far(context: Context) -> View:
    """The approximation after the picked layer, as a figure that can be exported."""
    result, settings = context.result, context.settings
    place, point = playing.picked(context.result, context.settings), probe(result, settings)
    drawn = trace.backdrop(result, point)
    step = next(trace.steps(result, point, drawn, range(place - 1, place)))
    columns = {"position": drawn.position, "target": drawn.target, "so_far": step.so_far}
    frame = pd.DataFrame(columns | {"settled": np.arange(len(drawn.x)) < step.settled})
    spec = charts.so_far(
        drawn.title,
        (drawn.goal, playing.READINGS["running" if step.reading == "none" else step.reading]),
        drawn.kind != "rows",
    )
    caption = {
        "none": "Until the first bend is made, the approximation is only a constant.",
        "fitted": "This layer keeps no running total, so this is the closest that a weighted sum "
        "of its cells comes.",
    }.get(step.reading, "The faint part is still to be corrected." * (step.settled < len(drawn.x)))
    low, span = drawn.span
    ends = pd.DataFrame({"value": [low - 0.16 * span, low + 1.16 * span]})
    figure = Figure(f"Approximation after layer {place}", spec, {"so_far": frame, "range": ends})
    return View("", (figure,), caption)
