"""A network as network.js runs it; or, if it is too large for that, one input's cells."""

from math import prod
from typing import Any

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.geometry import Geometry, Grid
from mdcnn.network import Layer, Network
from mdcnn.text import plural
from mdcnn.views.layers.contents import spread
from mdcnn.views.layers.packing import Pack, encoded

_STILL = (12, 16, 1024)  # the most layers, channels in each, and cells in each of those


def fits(network: Network) -> bool:
    """Can it be sent, and run as fast as a hand draws?"""
    outline = network.outline
    return (
        len(network.layers) <= limits.BROWSER_LAYERS.high
        and outline.units <= limits.BROWSER_CELLS.high
        and outline.multiplications <= limits.BROWSER_MULTIPLICATIONS.high
        and _kind(network) is not None
    )


def model(network: Network) -> dict[str, Any]:
    """Taps are sent reversed, and so in the order of the cells that they weigh."""
    kind = _kind(network)
    assert kind
    weights, tables = Pack(kind), Pack("<i4")
    layers = [
        _described(number, layer, geometry)
        | {
            "table": tables.put(geometry.table()[:, ::-1]),
            "filters": weights.put(layer.filters.reshape(*layer.filters.shape[:2], -1)[..., ::-1]),
            "bias": weights.put(layer.stored_bias),
            "sharedBias": layer.shared_bias,
        }
        for number, (layer, geometry) in enumerate(
            zip(network.layers, network.geometry, strict=True), 1
        )
    ]
    # The readout is one more layer, with a single window: each channel whole, or else its mean.
    last, is_mean = network.layers[-1].keep, network.shared_readout
    window = (1,) if is_mean else last.shape
    readout = {
        "channels": int(np.size(network.constant)),
        "grid": (1, 1),
        "taps": _two_axes(window),
        "table": tables.put(np.arange(prod(window))),
        "filters": weights.put(network.stored_readout * (last.size if is_mean else 1)),
        "bias": weights.put(np.asarray(network.constant)),
        "sharedBias": True,
        "mean": is_mean,
    }
    return {
        "grid": _two_axes(network.geometry[0].before),
        "layers": [*layers, readout],
        "shift": encoded(network.input_shift),
        "scale": encoded(network.input_scale),
        "weights": weights.text(),
        "single": kind == "<f4",
        "tables": tables.text(),
    }


def still(network: Network, x: Array) -> dict[str, Any]:
    """An even sample of the cells that the (d,) input x gives, and all of its scores."""
    drawn, layers = set(spread(len(network.layers), _STILL[0]).tolist()), []
    states = zip(network.layers, network.geometry, network.activations(x[None]), strict=True)
    for index, (layer, geometry, state) in enumerate(states):
        if index in drawn:
            grid = layer.keep.shape
            kept = [spread(side, round(_STILL[2] ** (1 / len(grid)))) for side in grid]
            cells = state.reshape(-1, *grid)[np.ix_(spread(len(state), _STILL[1]), *kept)]
            sample = {"channels": len(cells), "grid": _two_axes(cells.shape[1:])}
            described = _described(index + 1, layer, geometry)
            layers.append(described | sample | {"cells": encoded(cells)})
    scores = np.ravel(network(x[None]))
    readout = {"channels": len(scores), "grid": (1, 1), "cells": encoded(scores)}
    grid = _two_axes(network.geometry[0].before)
    return {"grid": grid, "layers": [*layers, readout], "still": True}


def _described(number: int, layer: Layer, geometry: Geometry) -> dict[str, Any]:
    channels, grid = len(layer.filters), layer.keep.shape
    size = "×".join(map(str, grid)) if len(grid) == 2 else f"{grid[0]:,} cells"
    has_cells = layer.keep.size > 1
    return {
        "title": f"Layer {number:,}",
        "count": plural(channels, "channel" if has_cells else "unit"),
        "shape": size * has_cells,
        "caption": layer.caption or "",
        "channels": channels,
        "grid": _two_axes(grid),
        "taps": _two_axes(geometry.taps),
    }


def _kind(network: Network) -> str | None:
    """The most exact type of number in which it can be sent."""
    tables = 4 * sum(each.keep.size * prod(each.taps) for each in set(network.geometry))
    stored = network.outline.stored
    if tables + 8 * stored <= limits.BROWSER_BYTES.high:
        return "<f8"
    # An offset cancels in the next layer, and would take a short number's digits with it.
    has_offsets = any(layer.offsets is not None for layer in network.layers)
    return "<f4" if tables + 4 * stored <= limits.BROWSER_BYTES.high and not has_offsets else None


def _two_axes(grid: Grid) -> Grid:
    return (1, *grid)[-2:]
