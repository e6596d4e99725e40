"""A network's layers and channels, as blocks."""

import numpy as np
import pandas as pd

from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE
from mdcnn.charts.figure import Figure
from mdcnn.charts.style import role_of
from mdcnn.experiment.result import Result
from mdcnn.network import Layer, Network
from mdcnn.panels import View
from mdcnn.text import listing
from mdcnn.views.editor.charts import stacks
from mdcnn.views.overview import charts

_DIAGRAM = (60, 8)  # the most layers and channels drawn
_JOBS = {
    "sum": "finds t",
    "value": "carries it",
    "data": "carries the input",
    "term": "makes a bend",
    "terms": "makes several bends",
    "total": "adds the bends up",
}
_DEEP_JOBS = {
    "memory": "keeps what is needed later",
    "zigzag": "folds a value to square it",
    "bend": "draws a broken line",
    "total": "adds the results up",
}


def diagram(result: Result) -> View:
    if not any(layer.names for layer in result.network.layers) and not result.construction:
        caption = "Each plate is a channel, and shrinks where a stride thins its cells."
        return View("", (stacks(result.network),), caption)
    is_compiled = result.architecture in (DEEP, DENSE)
    blocks = result.derived("blocks", lambda: _blocks(result.network, is_compiled))
    shape, lanes = result.network.outline, int(blocks["bottom"].max()) + 1
    spec = charts.diagram(tuple(sorted(set(blocks["role"]), key=lambda r: (r == "idle", r))), lanes)
    caption = "Each block is one channel, a row of numbers; the input enters on the left."
    if jobs := [
        f"“{role}” {job}"
        for role, job in (_DEEP_JOBS if is_compiled else _JOBS).items()
        if role in set(blocks["role"])
    ]:
        caption += f" Here {listing(jobs)}."
    if len(blocks) < sum(stretch.layers * stretch.channels for stretch in shape.stretches):
        caption += " A sample of the blocks is drawn."
    if result.construction:
        caption = f"{ARCHITECTURES[result.architecture].summary} {caption}"
    return View("", (Figure("Layers and channels", spec, {"blocks": blocks}),), caption)


def _blocks(network: Network, is_compiled: bool) -> pd.DataFrame:
    """A block for each channel of each layer, as tall as it is wide; of a big network, a sample."""
    depth, shape = len(network.layers), network.outline
    numbers = np.unique(np.linspace(1, depth, min(depth, _DIAGRAM[0])).round().astype(int))
    step = max(depth - 1, 1) / max(len(numbers) - 1, 1)
    lanes = min(shape.channels, _DIAGRAM[1] if depth > 1 else 10)
    rows = []
    for index, number in enumerate(numbers):
        layer = network.layers[number - 1]
        channels, width = layer.bias.shape
        shown = np.linspace(0, channels - 1, min(channels, lanes)).round().astype(int)
        middle, half = 1 + index * step, 0.44 * max(width / shape.width, 0.04)
        for lane, channel in enumerate(shown):
            box = (middle - 0.42 * step, middle + 0.42 * step, lane + 0.5 - half, lane + 0.5 + half)
            rows.append(
                (
                    number,
                    channel + 1,
                    _role(layer, channel, is_compiled),
                    layer.stage or "",
                    width,
                    *box,
                )
            )
    columns = ["layer", "channel", "role", "stage", "width", "left", "right", "top", "bottom"]
    return pd.DataFrame(rows, columns=columns)


def _role(layer: Layer, channel: int, is_compiled: bool) -> str:
    if not layer.filters[channel].any():
        return "idle"
    return role_of(layer.names[channel], is_compiled) if layer.names else "channel"
