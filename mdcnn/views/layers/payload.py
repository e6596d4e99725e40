"""What the player draws, as plain JSON values of bounded size.

A network too large for one payload is cut into runs of layers, and a layer too large to draw is
sampled. What the cells left out add to a drawn cell is sent as one number, so sums stay exact.
"""

from typing import Any, NamedTuple

import numpy as np

from mdcnn import engine
from mdcnn.arrays import Array, Indices
from mdcnn.charts.style import GREY, ROLES, role_of
from mdcnn.experiment.result import Result
from mdcnn.network import Layer, Network
from mdcnn.text import number
from mdcnn.threads import one_core
from mdcnn.views.layers import contents, parts, trace
from mdcnn.views.layers.packing import Pack, encoded
from mdcnn.views.layers.probe import Probe

_BUDGET = 420_000  # a run's numbers, of 8 bytes each
_OVERHEAD = 50  # a layer's caption, counted as numbers
_MOST_CELLS, _MOST_UNITS = 2048, 240  # drawn in one layer


class _Drawn(NamedTuple):
    channels: Indices
    cells: Indices

    def of(self, numbers: Array) -> Array:
        if numbers.shape == (len(self.channels), len(self.cells)):
            return numbers
        return numbers[np.ix_(self.channels, self.cells)]


def run_around(network: Network, layer: int, points: int = 121) -> range:
    """The run, counted from 0, that holds this layer. It is the same for every layer in it.

    Each layer has a curve of so many `points`, of 4 bytes each.
    """
    first, used, inputs = 0, 0, 1
    for index, each in enumerate(network.layers):
        channels, cells = map(len, _drawn(each))
        taps = min(each.filters.shape[2], _MOST_CELLS)
        cost = _OVERHEAD + points // 2 + 3 * channels * cells + channels * inputs * taps
        if used and used + cost > _BUDGET:
            if index >= layer:
                return range(first, index)
            first, used = index, 0
        used, inputs = used + cost, channels
    return range(first, len(network.layers))


def build(result: Result, probe: Probe, run: range) -> dict[str, Any]:
    network, drawn = result.network, trace.backdrop(result, probe)
    packer, curves = _Packer(network), []
    frames: list[dict[str, Any]] = []
    with one_core():
        for index, step in zip(run, trace.steps(result, probe, drawn, run), strict=True):
            if not frames:
                frames.append(packer.cells(index - 1, step.before))
            frame = packer.cells(index, step.cells) | packer.weights(index, step.before)
            frame["caption"] = contents.caption(*contents.with_previous(network, index), step.cells)
            if step.reading == "output":
                frame["caption"] += (
                    " The readout weighs these cells and adds a constant: that is the output."
                )
                frame |= packer.readout(step.cells)
            frames.append(
                frame | {"reading": step.reading, "here": step.here, "firm": step.settled}
            )
            curves.append(step.so_far)
    # Curves go as float32 shares of the target's range, which keeps their detail at any scale.
    low, span = drawn.span
    shares = list((np.array([drawn.target, *curves]) - low) / span)
    formula = _follow_formula(result, probe, drawn, run, frames, shares)
    names = {name for shape in packer.shapes for name in shape["names"]}
    return {
        "depth": len(network.layers),
        "first": run.start + 1,
        "frames": frames,  # the layer before `first`, and then the run
        "shapes": packer.shapes,
        "texts": list(packer.texts),
        "numbers": packer.numbers.text(),
        "stages": [list(stage) for stage in contents.stages(network)],
        "roles": {name: ROLES.get(role_of(name, bool(result.program)), GREY) for name in names},
        **formula,
        "inputs": [[n, number(v, 4)] for n, v in zip(result.input_names, probe.x, strict=True)],
        "scaled": bool(network.input_shift.any() or (network.input_scale != 1).any()),
        "plot": {
            "kind": drawn.kind,
            "title": drawn.title,
            "goal": drawn.goal,
            "position": drawn.position.tolist(),
            "here": drawn.here,
            "targetHere": drawn.target_here,
            "reach": drawn.reach,
            "low": low,
            "span": span,
            "curves": encoded(np.clip(shares, -1e6, 1e6), "<f4"),  # the target's, then one a layer
        },
    }


def _follow_formula(
    result: Result,
    probe: Probe,
    drawn: trace.Backdrop,
    run: range,
    frames: list[dict[str, Any]],
    curves: list[Array],
) -> dict[str, Any]:
    """A compiled network's tree and parts. Its layers draw their own part, not the whole target."""
    if not (result.program and result.target):
        return {}
    found: dict[str, Any] = {"tree": result.program.tree(result.target.formula), "parts": []}
    axis, finished = probe.dials[probe.moved].axes[0] if probe.dials else 0, None
    x = np.vstack([probe.x, drawn.x])
    steps = parts.progress(result, x, axis, run) if parts.can_follow(result) else ()
    for row, step in enumerate(steps, 1):
        if step is None or frames[row]["reading"] == "output":
            continue
        low, span = float(step.shown.min()), float(np.ptp(step.shown)) or 1.0
        if step.finished is not finished:
            finished, part = step.finished, {"goal": f"{step.name}, finished", "row": len(curves)}
            found["parts"].append(
                part | {"low": low, "span": span, "targetHere": float(finished[0])}
            )
            curves.append((finished[1:] - low) / span)
        curves[row] = (step.so_far[1:] - low) / span
        frames[row] |= {"part": len(found["parts"]) - 1, "reading": "part", "firm": len(drawn.x)}
        gap = float(np.abs(step.so_far - finished).max())
        frames[row] |= {"here": float(step.so_far[0]), "gap": gap}
        if step.zigzag is not None:
            frames[row]["zigzag"] = len(curves)
            curves.append(step.zigzag[1:])
    return found


class _Packer:
    """Makes the frames, which refer to its `numbers`, `shapes` and `texts`."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.numbers = Pack()
        self.shapes: list[dict[str, Any]] = []
        self.texts: dict[str, int] = {}
        self._shape_of: dict[Any, int] = {}
        self._wiring: dict[Any, tuple[Indices, dict[str, int]]] = {}

    def cells(self, index: int, cells: Array) -> dict[str, Any]:
        """Index -1 is the input."""
        layer = self.network.layers[index] if index >= 0 else None
        drawn = self._drawn(layer)
        key = (cells.shape, layer and (layer.names or ()))
        if key not in self._shape_of:
            self._shape_of[key] = len(self.shapes)
            self.shapes.append(
                {
                    "names": [contents.channel_name(layer, channel) for channel in drawn.channels],
                    "channels": len(cells),
                    "width": cells.shape[1],
                    "drawn": len(drawn.cells),
                    "cells": self.numbers.put(drawn.cells),
                    "dense": bool(layer and contents.is_dense(layer)),
                }
            )
        frame = {"shape": self._shape_of[key], "values": self.numbers.put(drawn.of(cells))}
        if layer and layer.offsets is not None and layer.offsets.any():
            frame["offsets"] = self.numbers.put(drawn.of(layer.offsets))
        return frame

    def weights(self, index: int, cells_before: Array) -> dict[str, Any]:
        layer, before = contents.with_previous(self.network, index)
        drawn, sources, width = self._drawn(layer), self._drawn(before), cells_before.shape[1]
        keep, size = layer.keep[drawn.cells], layer.filters.shape[2]
        key = (layer.keep.tobytes(), len(keep), width, len(sources.cells), size)
        if key not in self._wiring:
            taps = np.arange(size)
            if size > _MOST_CELLS:  # only those that join a drawn cell to a drawn cell
                taps = np.intersect1d(taps, keep[:, None] - sources.cells)[:_MOST_CELLS]
            words = self.texts.setdefault(
                contents.downsampling(self.network.geometry[index]), len(self.texts)
            )
            shared = {
                "keep": self.numbers.put(keep),
                "taps": self.numbers.put(taps),
                "tapCount": len(taps),
            }
            self._wiring[key] = taps, shared | {"length": width + size - 1, "dropped": words}
        taps, shared = self._wiring[key]
        filters = layer.filters[drawn.channels]
        frame = shared | {"bias": self.numbers.put(drawn.of(layer.bias))}
        whole = sources.of(cells_before) is cells_before and len(taps) == size
        sent = filters if whole else filters[:, sources.channels][:, :, taps]
        frame["filters"] = self.numbers.put(sent)
        if not whole:
            offsets = before.offsets if before and before.offsets is not None else 0 * cells_before
            state = np.stack([cells_before, offsets], axis=2)
            seen, sent_taps = np.zeros_like(state), np.zeros_like(filters)
            seen[np.ix_(*sources)] = state[np.ix_(*sources)]
            sent_taps[:, :, taps] = filters[:, :, taps]
            rest = engine.convolve(filters, keep, state - seen)
            rest += engine.convolve(filters - sent_taps, keep, seen)
            frame |= {
                "rest": self.numbers.put(rest[:, :, 0]),
                "restOffsets": self.numbers.put(rest[:, :, 1]),
            }
        return frame

    def readout(self, cells: Array) -> dict[str, Any]:
        """Of the last layer. Its pairs are for cells less their offsets, and then for raw ones."""
        network, layer = self.network, self.network.layers[-1]
        drawn, weights = self._drawn(layer), network.readout
        offsets = 0 * cells if layer.offsets is None else layer.offsets
        unseen = weights.copy()
        unseen[np.ix_(*drawn)] = 0.0
        carried = weights * offsets
        return {
            "readout": self.numbers.put(drawn.of(weights)),
            "readoutRest": [float((unseen * part).sum()) for part in (cells - offsets, cells)],
            "constant": [float(network.constant + carried.sum()), float(network.constant)],
            "carried": float(np.abs(carried).sum()),
        }

    def _drawn(self, layer: Layer | None) -> _Drawn:
        dim = self.network.dim
        return _drawn(layer) if layer else _Drawn(contents.spread(1, 1), contents.spread(dim, dim))


def _drawn(layer: Layer) -> _Drawn:
    most = _MOST_UNITS if contents.is_dense(layer) else contents.MOST_CHANNELS
    channels = contents.spread(len(layer.bias), most)
    return _Drawn(channels, contents.spread(len(layer.keep), _MOST_CELLS // len(channels)))
