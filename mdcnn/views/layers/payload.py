"""What the player draws, as plain JSON values of bounded size.

The browser runs the network, so one payload serves wherever the input is moved. Past `is_live` it
is sent one input's cells instead, in runs of layers. A layer too large to draw is sampled.
"""

from typing import Any, NamedTuple

import numpy as np

from mdcnn import engine, limits
from mdcnn.arrays import Array, Indices
from mdcnn.charts.style import CONTEXT, ROLES, role_of
from mdcnn.experiment.result import Result
from mdcnn.network import Layer, Network
from mdcnn.threads import one_core
from mdcnn.views.layers import contents, parts, runnable, trace
from mdcnn.views.layers.packing import Pack, encoded
from mdcnn.views.layers.probe import STOPS, Probe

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


def run_around(network: Network, layer: int, points: int = STOPS) -> range:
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


def is_live(network: Network, run: range) -> bool:
    """Can it be sent whole, and run as fast as a hand drags?"""
    return (
        len(run) == len(network.layers)
        and network.outline.multiplications <= limits.BROWSER_MULTIPLICATIONS.high
        and runnable.size(network) <= limits.PLAYER_BYTES.high
    )


def build(result: Result, probe: Probe, run: range, live: bool) -> dict[str, Any]:
    network, drawn = result.network, trace.backdrop(result, probe)
    packer, curves = _Packer(network, live), []
    frames: list[dict[str, Any]] = []
    with one_core():
        for index, step in zip(run, trace.steps(result, probe, drawn, run), strict=True):
            if not frames:
                frames.append(packer.cells(index - 1, step.before))
            frame = packer.cells(index, step.cells) | packer.weights(index, step.before)
            frame["caption"] = contents.caption(*contents.with_previous(network, index))
            if step.reading == "output":
                frame["caption"] += " A weighted sum of these cells, the readout, is the output."
                frame |= packer.readout()
            frames.append(frame | {"reading": step.reading, "firm": step.settled})
            curves.append(drawn.output if step.reading == "none" else step.so_far)
    if live:
        running: dict[str, Any] = {"network": runnable.model(network, packer.numbers)}
    else:
        running = {"still": {"places": probe.places, "output": float(network(probe.x[None])[0])}}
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
        "roles": {name: ROLES.get(role_of(name, bool(result.program)), CONTEXT) for name in names},
        **formula,
        **running,
        "input": _input(result, probe, drawn),
        "scaled": bool(network.input_shift.any() or (network.input_scale != 1).any()),
        "plot": {
            "kind": drawn.kind,
            "title": drawn.title,
            "goal": drawn.goal,
            "hasTarget": result.problem is not None,
            "position": drawn.position.tolist(),
            "low": low,
            "span": span,
            "curves": encoded(np.clip(shares, -1e6, 1e6), "<f4"),  # the target's, then one a layer
        },
    }


def _input(result: Result, probe: Probe, drawn: trace.Backdrop) -> dict[str, Any]:
    """What input.js needs to move it. Curves run along one dial; a table's plot serves all."""
    domain = result.network.input_domain
    found: dict[str, Any] = {
        "names": result.input_names,
        "outcome": result.network.outcome or "output",
        "dials": [
            {"name": dial.name, "axes": dial.axes, "categories": dial.categories}
            for dial in probe.dials
        ],
        "centre": domain.centre.tolist(),
        "radius": domain.radius.tolist(),
        "ball": domain.ball,
        "stopCount": STOPS,
    }
    if not probe.dial.axes:
        found["apex"] = domain.to_unit(probe.line(np.ones(1))[0]).tolist()
    if drawn.places is not None:
        points = np.flatnonzero(np.isin(drawn.places, [*probe.dial.stops, probe.dial.place]))
        found["line"] = {
            "dial": probe.moved,
            "stops": drawn.places[points].tolist(),
            "points": points.tolist(),
            "targets": drawn.target[points].tolist() if result.target else None,
        }
    return found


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
    axis, finished = (*probe.dial.axes, 0)[0], None
    steps = parts.progress(result, drawn.x, axis, run) if parts.can_follow(result) else ()
    for row, step in enumerate(steps, 1):
        if step is None or frames[row]["reading"] == "output":
            continue
        low, span = float(step.shown.min()), float(np.ptp(step.shown)) or 1.0
        if step.finished is not finished:
            finished, part = step.finished, {"goal": f"{step.name}, finished", "row": len(curves)}
            found["parts"].append(part | {"low": low, "span": span})
            curves.append((finished - low) / span)
        curves[row] = (step.so_far - low) / span
        frames[row] |= {"part": len(found["parts"]) - 1, "reading": "part", "firm": len(drawn.x)}
        frames[row]["gap"] = float(np.abs(step.so_far - finished).max())
        if step.zigzag is not None:
            frames[row]["zigzag"] = len(curves)
            curves.append(step.zigzag)
    return found


class _Packer:
    """Makes the frames, which refer to its `numbers`, `shapes` and `texts`."""

    def __init__(self, network: Network, live: bool) -> None:
        self.network, self.live = network, live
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
                    "rows": self.numbers.put(drawn.channels),
                    "cells": self.numbers.put(drawn.cells),
                    "dense": bool(layer and contents.is_dense(layer)),
                }
            )
        frame = {"shape": self._shape_of[key]}
        if not self.live:
            frame["values"] = self.numbers.put(drawn.of(cells))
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
                "taps": self.numbers.put(taps[::-1]),
                "tapCount": len(taps),
            }
            self._wiring[key] = taps, shared | {"length": width + size - 1, "dropped": words}
        taps, shared = self._wiring[key]
        filters = layer.filters[drawn.channels]
        frame = shared | {"bias": self.numbers.put(drawn.of(layer.bias))}
        whole = sources.of(cells_before) is cells_before and len(taps) == size
        sent = filters if whole else filters[:, sources.channels][:, :, taps]
        # In the order of `runnable.lying`, so that a layer drawn whole is sent only once.
        frame["filters"] = self.numbers.put(sent[..., ::-1])
        if not whole:  # the sums over all cells tell what those left out add
            offsets = before.offsets if before and before.offsets is not None else 0 * cells_before
            sums = engine.convolve(filters, keep, np.stack([cells_before, offsets], axis=2))
            frame["carried"] = self.numbers.put(sums[:, :, 1])
            if not self.live:
                frame["products"] = self.numbers.put(sums[:, :, 0])
        return frame

    def readout(self) -> dict[str, Any]:
        """Of the last layer. Its constants are for cells less their offsets, and for raw ones."""
        network, layer = self.network, self.network.layers[-1]
        carried = network.readout * (0.0 if layer.offsets is None else layer.offsets)
        return {
            "readout": self.numbers.put(self._drawn(layer).of(network.readout)),
            "constant": [float(network.constant + carried.sum()), float(network.constant)],
            "cancelled": float(np.abs(carried).sum()),
        }

    def _drawn(self, layer: Layer | None) -> _Drawn:
        dim = self.network.dim
        return _drawn(layer) if layer else _Drawn(contents.spread(1, 1), contents.spread(dim, dim))


def _drawn(layer: Layer) -> _Drawn:
    most = _MOST_UNITS if contents.is_dense(layer) else contents.MOST_CHANNELS
    channels = contents.spread(len(layer.bias), most)
    return _Drawn(channels, contents.spread(len(layer.keep), _MOST_CELLS // len(channels)))
