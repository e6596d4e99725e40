"""A network as network.js runs it, for the player and the flow alike."""

from functools import cache
from math import prod
from typing import Any

import numpy as np

from mdcnn.arrays import Array
from mdcnn.geometry import Grid
from mdcnn.network import Layer, Network
from mdcnn.views.layers.packing import Pack, encoded


def size(network: Network, each_weight: int = 8) -> int:
    """The bytes of its weights and tables."""
    tables = sum(each.keep.size * prod(each.taps) for each in set(network.geometry))
    return 4 * tables + each_weight * network.outline.stored


def model(network: Network, weights: Pack) -> dict[str, Any]:
    """Its layers refer to `weights`, which the caller sends and may use for more."""
    tables = Pack("<i4")
    table_of = cache(lambda geometry: tables.put(geometry.table()[:, ::-1]))
    layers = [
        {
            "channels": len(layer.filters),
            "grid": two_axes(layer.keep.shape),
            "taps": two_axes(geometry.taps),
            "table": table_of(geometry),
            "filters": weights.put(lying(layer)),
            "bias": weights.put(layer.stored_bias),
        }
        | ({"sharedBias": True} if layer.shared_bias else {})
        for layer, geometry in zip(network.layers, network.geometry, strict=True)
    ]
    # The readout is one more layer, with a single window: each channel whole, or else its mean.
    last, is_mean = network.layers[-1].keep, network.shared_readout
    window = (1,) if is_mean else last.shape
    readout = {
        "channels": int(np.size(network.constant)),
        "grid": (1, 1),
        "taps": two_axes(window),
        "table": tables.put(np.arange(prod(window))),
        "filters": weights.put(network.stored_readout * (last.size if is_mean else 1)),
        "bias": weights.put(np.asarray(network.constant)),
        "sharedBias": True,
        "mean": is_mean,
    }
    return {
        "grid": two_axes(network.geometry[0].before),
        "layers": [*layers, readout],
        "shift": encoded(network.input_shift),
        "scale": encoded(network.input_scale),
        "tables": tables.text(),
    }


def lying(layer: Layer) -> Array:
    """(out, in, taps), with the taps reversed, and so in the order of the cells that they weigh."""
    return layer.filters.reshape(*layer.filters.shape[:2], -1)[..., ::-1]


def two_axes(grid: Grid) -> Grid:
    return (1, *grid)[-2:]
