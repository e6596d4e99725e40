"""A still picture of any network's stacks of channels."""

from math import prod
from typing import NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from mdcnn.charts.figure import Figure, on, template
from mdcnn.charts.style import CONTEXT, LIGHT_BLUE, NETWORK
from mdcnn.geometry import Grid
from mdcnn.network import Network
from mdcnn.views.editor.stacks import Stacks, shape_text

_LAYERS, _PLATES = 8, 8  # the most that are drawn
_HEIGHT = 230
_EDGES = ("left", "right", "top", "bottom")
Box = tuple[float, float, float, float]  # those edges; a column is 1 wide and 1 high


class _Column(NamedTuple):
    name: str
    word: str
    channels: int = 0
    grid: Grid = (1,)
    stored: int = 0
    taps: int | None = None  # None if it reads every cell


def stacks(network: Network) -> Figure:
    """The input, a stack for each layer, and the outputs. Of a deep network, its ends."""
    counted = Stacks.of_network(network)
    columns = _columns(counted)
    largest = max(prod(column.grid) for column in columns)
    plates, labels, fans = [], [], []
    before: list[Box] = []
    for place, (name, word, channels, grid, stored, taps) in enumerate(columns):
        boxes = _plates(place, channels, grid, largest, len(columns))
        shape = shape_text(channels, grid if prod(grid) > 1 else ()) if channels else name
        facts = {"layer": name, "shape": shape, "parameters": stored}
        plates += [facts | dict(zip(_EDGES, box, strict=True)) for box in boxes]
        labels.append({"place": place + 0.5, "word": word, "shape": shape})
        if before and boxes:
            fans += _fan(place, before, boxes, taps and taps / columns[place - 1].grid[0])
        before = boxes
    data = {"plates": pd.DataFrame(plates), "labels": pd.DataFrame(labels)}
    data["fans"] = pd.DataFrame(fans)
    return Figure("Stacks of channels", _chart(len(columns)), data, _counts(counted))


def _counts(counted: Stacks) -> pd.DataFrame:
    """Of every layer, drawn or not."""
    rows = [
        (str(number), str(word), word.channels, prod(grid), stored, multiplications)
        for number, (word, grid, stored, multiplications, _) in enumerate(counted.layers, 1)
    ]
    readout = counted.readout_stored, counted.readout_multiplications
    rows.append(("readout", counted.readout, counted.outputs, 1, *readout))
    names = ["layer", "design", "channels", "cells", "parameters", "multiplications"]
    return pd.DataFrame(rows, columns=names)


def _columns(counted: Stacks) -> list[_Column]:
    layers = [
        _Column(f"Layer {number}", str(word).split(":")[0], word.channels, grid, stored, word.taps)
        for number, (word, grid, stored, *_) in enumerate(counted.layers, 1)
    ]
    if len(layers) > _LAYERS:
        layers[_LAYERS - 3 : -2] = [_Column(f"{len(layers) - _LAYERS + 1:,} more", "…")]
    readout = _Column("Readout", counted.readout, counted.outputs, stored=counted.readout_stored)
    return [_Column("Input", "input", 1, counted.grid), *layers, readout]


def _plates(place: int, channels: int, grid: Grid, largest: int, columns: int) -> list[Box]:
    """Back to front. A channel of one cell is a unit, and those stand one above another."""
    count, middle = min(channels, _PLATES), place + 0.5
    steps = np.arange(count) - (count - 1) / 2
    if prod(grid) == 1:
        return [(middle - 0.07, middle + 0.07, 0.46 + s / 9, 0.54 + s / 9) for s in steps]
    share = max((prod(grid) / largest) ** (0.7 / len(grid)), 0.12)
    width, height = (
        (0.07, 0.7 * share) if len(grid) == 1 else (0.5 * share, min(2.2 / columns, 0.6) * share)
    )
    across = min(0.085, (0.72 - width) / count)
    corners = ((middle + across * s - width / 2, 0.5 + 0.03 * s - height / 2) for s in steps)
    return [(left, left + width, top, top + height) for left, top in corners]


def _fan(
    place: int, before: list[Box], boxes: list[Box], share: float | None
) -> list[dict[str, float]]:
    """From a window that covers this share of the stack before, or else all of it, to one cell."""
    _, right, top, bottom = before[-1]
    if before[0][1] == right and len(before) > 1:  # units, which are all read
        top, share = before[0][2], None
    half = min(share or 1.0, 1.0) * (bottom - top) / 2
    left, _, high, low = boxes[len(boxes) // 2 if boxes[0][0] == boxes[-1][0] else 0]
    middle, cell = (top + bottom) / 2, (high + low) / 2
    return [
        {"fan": place, "left": right, "top": middle - half, "bottom": middle + half},
        {"fan": place, "left": left, "top": cell, "bottom": cell},
    ]


@template
def _chart(columns: int) -> alt.LayerChart:
    """Data "plates": edges, layer, shape, parameters; "fans": fan, edges; "labels"."""
    across = {"scale": alt.Scale(domain=[0, columns], nice=False), "axis": None}
    down = alt.Scale(domain=[-0.14, 1.14], nice=False, reverse=True)
    edges = alt.X("left:Q", **across), alt.Y("top:Q", scale=down, axis=None), alt.Y2("bottom:Q")
    tooltip = ["layer:N", "shape:N", alt.Tooltip("parameters:Q", format=",d")]
    plates = on("plates").mark_rect(fill=LIGHT_BLUE, stroke=NETWORK, cornerRadius=2)
    fans = on("fans").mark_area(color=CONTEXT, opacity=0.4, aria=False)
    size = alt.ExprRef(f"clamp(width / {4.6 * columns}, 7, 13)")
    labels = on("labels").encode(alt.X("place:Q", **across))
    return alt.layer(
        fans.encode(*edges, detail="fan:N"),
        plates.encode(*edges, alt.X2("right:Q"), tooltip=tooltip),
        labels.mark_text(y=10, color=NETWORK, fontWeight=600, fontSize=size).encode(text="word:N"),
        labels.mark_text(y=alt.ExprRef("height - 10"), color=CONTEXT, fontSize=size).encode(
            text="shape:N"
        ),
        height=_HEIGHT,
    )
