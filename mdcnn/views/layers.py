"""One input on its way through the layers."""

from typing import Protocol

import numpy as np
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.charts import activations
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.network import Network
from mdcnn.studies import layers, layers_input, layers_trace, pictures
from mdcnn.text import number, plural
from mdcnn.views import View
from mdcnn.views.player import payload

_TABLE = (64, 128)  # the most rows and columns of numbers
_READINGS = {
    "none": "No term has been formed yet",
    "running": "Approximation so far",
    "fitted": "Best linear readout",
    "output": "Network’s output",
}


class Choices(Protocol):
    """The settings that this page reads."""

    @property
    def layer(self) -> int: ...
    @property
    def raw(self) -> bool: ...
    @property
    def along(self) -> float: ...
    @property
    def moved(self) -> int: ...
    @property
    def point(self) -> str: ...


def probe(result: Result, settings: Choices) -> layers_input.Probe:
    return layers_input.probe(result, settings.along, settings.point, settings.moved)


def picked(result: Result, settings: Choices) -> int:
    """Counted from 1."""
    if settings.layer:
        return min(settings.layer, len(result.network.layers))
    return result.derived("opening layer", lambda: layers.under_way(result.network))


def lead(result: Result, settings: Choices) -> View:
    network, layer, point = result.network, picked(result, settings), probe(result, settings)
    run = payload.run_around(network, layer, len(layers_trace.backdrop(result, point).x))
    key = ("player", run, point.x.tobytes(), point.moved)
    drawn = result.derived(key, lambda: payload.build(result, point, run))
    output = network(point.x[None])[0]
    target = drawn["plot"]["targetHere"] if pictures.target_of(result) else None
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


def activations_figure(network: Network, x: Array, raw: bool = False) -> Figure:
    """Each channel's cells across all layers, for one (d,) input in the user's units."""
    return activations.all_layers(layers.cell_map(network, x, raw), layers.stages(network))


def all_layers(result: Result, settings: Choices) -> View:
    network, x = result.network, probe(result, settings).x

    def compute() -> View:
        found = layers.cell_map(network, x, settings.raw)
        caption = (
            "Each band is a channel, with the cells that it uses from top to bottom. Orange is "
            "positive, blue negative and grey 0, on the channel’s own scale."
        )
        if any(layer.offsets is not None for layer in network.layers):
            caption += " Offsets are left in." if settings.raw else " Offsets are subtracted."
        caption += " An even sample of the cells is drawn." * found.sampled
        return View("", (activations.all_layers(found, layers.stages(network)),), caption)

    return result.derived(("all layers", x.tobytes(), settings.raw), compute)


def weights(result: Result, settings: Choices) -> list[tuple[str, pd.DataFrame, str]]:
    """The picked layer's tables: each one's title, numbers and explanation."""
    place = picked(result, settings)
    layer, before = layers.with_previous(result.network, place - 1)
    channels, width = layer.bias.shape
    filters = int(layer.filters.any(axis=2).sum())

    def cut(rows: int, columns: int) -> str:
        too_large = rows > _TABLE[0] or columns > _TABLE[1]
        return (
            f" This is the corner of {rows:,} rows by {columns:,}; the network’s file has all."
            * (too_large)
        )

    return [
        (
            f"Filters of layer {place}",
            layers.filter_table(layer, before, _TABLE),
            "Tap 1 weighs the cell in the same position, tap 2 the one before it, and so on. "
            "Filters that are all 0 are left out." + cut(filters, layer.filters.shape[2]),
        ),
        (
            f"Bias of layer {place}",
            layers.bias_table(layer, _TABLE),
            "The bias is added to each cell before ReLU"
            + ("." if layer.offsets is None else ", and includes any change of offset.")
            + cut(channels, width),
        ),
    ]


def downsampling(result: Result, settings: Choices) -> str:
    layer, before = layers.with_previous(result.network, picked(result, settings) - 1)
    return layers.downsampling(layer, len(before.keep) if before else result.network.dim)


def so_far(result: Result, settings: Choices) -> View:
    """The approximation after the picked layer, as a figure that can be exported."""
    place, point = picked(result, settings), probe(result, settings)
    drawn = layers_trace.backdrop(result, point)
    step = next(layers_trace.steps(result, point, drawn, range(place - 1, place)))
    columns = {"position": drawn.position, "target": drawn.target, "so_far": step.so_far}
    frame = pd.DataFrame(columns | {"settled": np.arange(len(drawn.x)) < step.settled})
    spec = activations.so_far(
        drawn.title, (drawn.goal, _READINGS[step.reading]), drawn.kind != "rows"
    )
    caption = {
        "none": "Until a term is formed, the approximation is only a constant.",
        "fitted": "This layer keeps no running total, so this is the closest that a weighted sum "
        "of its cells comes.",
    }.get(step.reading, "The faint part is still to be corrected." * (step.settled < len(drawn.x)))
    low, span = drawn.span
    ends = pd.DataFrame({"value": [low - 0.16 * span, low + 1.16 * span]})
    figure = Figure(f"Approximation after layer {place}", spec, {"so_far": frame, "range": ends})
    return View("", (figure,), caption)
