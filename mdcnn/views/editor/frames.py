"""One moment of training, small enough to send many times a second."""

from typing import Any

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.geometry import Grid
from mdcnn.network import Network
from mdcnn.training import Record, Snapshot
from mdcnn.views.editor.payload import DRAWN
from mdcnn.views.editor.probe import Probe, floats

CHANNELS = 16  # the most that are shown of a layer
_BYTES = 48_000  # for all layers together, so that a deep network shows fewer channels
_CELLS = {1: 64, 2: 28}  # along each axis, by the number of axes
_TILE = {1: 32, 2: 12}
_RECORDS = 120


def weights(network: Network, probe: Probe) -> dict[str, Any]:
    """Each channel's response, and the outputs. Pictures hold a byte for each number."""
    example = 0 if probe.kind == "examples" else len(probe.x) * 5 // 7
    x = (probe.x[example] - network.input_shift) / network.input_scale
    grid = network.geometry[0].before
    layers = [{"cells": picture(_thinned(x.reshape(1, *grid), _CELLS), from_zero=False)}]
    room = _BYTES // min(len(network.layers), DRAWN)
    for layer, cells in zip(network.layers, network.activations(probe.x), strict=True):
        if len(layers) <= DRAWN:
            layers.append(_layer(cells[:CHANNELS], layer.keep.shape, probe, example, room))
    outputs = np.tensordot(network.readout, cells, 2).T + network.constant
    frame = {"layers": layers, "about": probe.about, "fit": {"kind": probe.kind} | probe.backdrop}
    if outputs.ndim == 1:
        return frame | {"outputs": floats(outputs)}
    odds = np.exp(outputs[example] - outputs[example].max())
    return frame | {"outputs": floats(outputs.argmax(axis=1)), "chances": floats(odds / odds.sum())}


def recorded(snapshot: Snapshot, most: int = _RECORDS) -> list[Record]:
    """About `most` records, the best and the last among them."""
    history = snapshot.history
    return sorted({*history[:: 1 + len(history) // most], snapshot.best, history[-1]})


def progress(snapshot: Snapshot) -> dict[str, Any]:
    rows = np.array([(each.step, each.training, each.test) for each in recorded(snapshot)])
    return {"history": floats(rows), "best": [snapshot.best.step, snapshot.best.test]}


def _layer(cells: Array, grid: Grid, probe: Probe, example: int, room: int) -> dict[str, Any]:
    """`cells` is (channels, width, points)."""
    parts = {"cells": _thinned(cells[:, :, example].reshape(-1, *grid), _CELLS)}
    if probe.tile:
        means = cells.mean(axis=1).reshape(-1, *probe.tile)
        parts["tiles"] = _binned(means) if probe.kind == "rows" else _thinned(means, _TILE)
    shown = max(room // sum(part[0].size for part in parts.values()), 1)
    pictures = {name: picture(part[:shown], name == "cells") for name, part in parts.items()}
    return pictures | {"dead": np.flatnonzero(~cells[:shown].any(axis=(1, 2))).tolist()}


def _thinned(values: Array, most: dict[int, int]) -> Array:
    """(channels, *sides), with no side longer than `most` allows."""
    kept = (_evenly(side, most[values.ndim - 1]) for side in values.shape[1:])
    return values[np.ix_(np.arange(len(values)), *kept)]


def _evenly(size: int, most: int) -> Indices:
    return np.linspace(0, size - 1, min(size, most)).round().astype(np.int64)


def _binned(values: Array) -> Array:
    """Means of neighbouring rows, since single rows are too rough to read."""
    parts = np.array_split(values, min(values.shape[1], _TILE[2]), axis=1)
    return np.column_stack([part.mean(axis=1) for part in parts])


def picture(values: Array, from_zero: bool) -> dict[str, Any]:
    """Each channel on its own scale, but that channels of one cell share theirs."""
    flat = values.reshape(len(values), -1)
    axis = 1 if flat.shape[1] > 1 else None
    flat = flat if from_zero else flat - flat.min(axis, keepdims=True)
    high = flat.max(axis, keepdims=True)
    is_varied = high > 1e-11 * np.abs(values).max()  # else only round-off is left
    shares = np.divide(flat, high, out=np.zeros_like(flat), where=is_varied)
    return {"shape": values.shape, "bytes": np.round(255 * shares).astype(np.uint8).tobytes()}
