"""The network at work: some of its layers' cells, as an input moves through the domain.

The browser draws them with the editor's stacks of channels; see at_work.js.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
import numpy as np

from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.geometry import Geometry
from mdcnn.network import Layer
from mdcnn.studies import plot_points
from mdcnn.views.editor.frames import picture
from mdcnn.views.player import colours

_LAYERS, _CHANNELS, _CELLS = 11, 8, 32  # the most that are sent
_POINTS = (9, 41)
_WORK = 2e7  # multiplications; a larger network is run at fewer points
_PARTS = (
    *("player/model", "player/pen", "player/elements"),
    *("editor/stacks", "editor/tiles", "overview/at_work"),
)


@cache
def script() -> str:
    """A module that declares `mountAtWork`."""
    parts = (files("mdcnn.views").joinpath(f"{part}.js").read_text("utf-8") for part in _PARTS)
    return colours.constants() + "\n".join(parts)


def encoded(result: Result) -> bytes:
    return result.derived("at work", lambda: msgspec.json.encode(payload(result)))


def payload(result: Result) -> dict[str, Any]:
    """Each "cells" is a picture of (channels, points, cells), and each curve has those points."""
    network, outline = result.network, result.network.outline
    points = int(np.clip(_WORK / (outline.multiplications + 10 * outline.units), *_POINTS))
    path = plot_points.path(result, np.linspace(-1, 1, points))
    depth = len(network.layers)
    sent = set(np.linspace(1, depth, min(depth, _LAYERS)).round().astype(int).tolist())
    has_totals = all(network.layers[number - 1].running for number in sent - {depth})

    output, layers = network(path.x), []
    for number, cells in enumerate(network.activations(path.x), 1):
        if number in sent:
            layer, geometry = network.layers[number - 1], network.geometry[number - 1]
            below = _total(layer, cells, output) if has_totals else _responses(cells)
            layers.append(
                {"number": number, "filter": _filter(geometry, cells)} | _stack(cells) | below
            )
    inputs = ((path.x - network.input_shift) / network.input_scale).T[None]
    return {
        "name": "t" if path.name == plot_points.ALONG_RIDGE else path.name,
        "positions": path.position.tolist(),
        "input": _stack(inputs - inputs.min()) | {"zeros": []},  # shifted, so its 0 is not one
        "layers": layers,
        "output": output.tolist(),
        "target": result.target(path.x).tolist() if result.target else None,
    }


def _stack(cells: Array) -> dict[str, Any]:
    """Of (channels, width, points). Neighbours in a long channel are drawn as their largest.

    "zeros" has the channel and the place of each cell that is 0 at every point.
    """
    channels, width, _ = cells.shape
    starts = np.linspace(0, width, min(width, _CELLS), endpoint=False).astype(int)
    drawn = np.maximum.reduceat(cells[:_CHANNELS], starts, axis=1).transpose(0, 2, 1)
    stack = {"channels": channels, "grid": [len(starts)], "cells": picture(drawn, from_zero=True)}
    return stack | {"zeros": np.argwhere(~drawn.any(axis=1)).tolist()}


def _filter(geometry: Geometry, cells: Array) -> dict[str, Any] | None:
    """The cell that varies most and the cells that it reads, as shares of their channels."""
    cell = int(np.ptp(cells, axis=2).max(axis=0).argmax())
    reads = [int(each) for each in geometry.table()[cell] if each >= 0]
    if not reads or cells.shape[1] == 1:
        return None
    before, width = geometry.before[0], cells.shape[1]
    return {
        "from": [min(reads) / before, (max(reads) + 1) / before],
        "to": [cell / width, (cell + 1) / width],
    }


def _total(layer: Layer, cells: Array, output: Array) -> dict[str, Any]:
    """The answer so far, which a construction keeps as it goes."""
    if layer.running is None:
        return {"total": output.tolist()}
    weights, constant = layer.running
    return {"total": (np.tensordot(weights, cells, 2) + constant).tolist()}


def _responses(cells: Array) -> dict[str, Any]:
    return {"tiles": picture(cells[:3].mean(axis=1), from_zero=False)}
