"""The flow's network; or, if it is too large for the browser, one input's cells."""

from typing import Any

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.network import Layer, Network
from mdcnn.text import plural
from mdcnn.views.layers import runnable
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
    kind = _kind(network)
    assert kind
    weights = Pack(kind)
    sent = runnable.model(network, weights)
    for index, layer in enumerate(network.layers):
        sent["layers"][index] |= _described(index + 1, layer)
    return sent | {"weights": weights.text(), "single": kind == "<f4"}


def still(network: Network, x: Array) -> dict[str, Any]:
    """An even sample of the cells that the (d,) input x gives, and all of its scores."""
    drawn, layers = set(spread(len(network.layers), _STILL[0]).tolist()), []
    states = zip(network.layers, network.activations(x[None]), strict=True)
    for index, (layer, state) in enumerate(states):
        if index in drawn:
            grid = layer.keep.shape
            kept = [spread(side, round(_STILL[2] ** (1 / len(grid)))) for side in grid]
            cells = state.reshape(-1, *grid)[np.ix_(spread(len(state), _STILL[1]), *kept)]
            sample = {"channels": len(cells), "grid": runnable.two_axes(cells.shape[1:])}
            described = _described(index + 1, layer)
            layers.append(described | sample | {"cells": encoded(cells)})
    scores = np.ravel(network(x[None]))
    readout = {"channels": len(scores), "grid": (1, 1), "cells": encoded(scores)}
    grid = runnable.two_axes(network.geometry[0].before)
    return {"grid": grid, "layers": [*layers, readout], "still": True}


def _described(number: int, layer: Layer) -> dict[str, Any]:
    channels, grid = len(layer.filters), layer.keep.shape
    size = "×".join(map(str, grid)) if len(grid) == 2 else f"{grid[0]:,} cells"
    has_cells = layer.keep.size > 1
    return {
        "title": f"Layer {number:,}",
        "count": plural(channels, "channel" if has_cells else "unit"),
        "shape": size * has_cells,
        "caption": layer.caption or "",
    }


def _kind(network: Network) -> str | None:
    """The most exact type of number in which it can be sent."""
    if runnable.size(network) <= limits.BROWSER_BYTES.high:
        return "<f8"
    # An offset cancels in the next layer, and would take a short number's digits with it.
    has_offsets = any(layer.offsets is not None for layer in network.layers)
    return (
        "<f4"
        if runnable.size(network, 4) <= limits.BROWSER_BYTES.high and not has_offsets
        else None
    )
