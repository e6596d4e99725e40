"""One pass through a run of layers: an input's cells, and the approximation after each layer."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.network import Network
from mdcnn.studies import plot_points
from mdcnn.views.layers.contents import spread
from mdcnn.views.layers.probe import Probe

_DRAWN, _FITTED = 121, 640  # points; both are fewer where a layer is huge
_FINEST = 16 * (_DRAWN - 1) + 1  # points, for a slice with narrow peaks or fast waves
_ZIGZAG = 1153  # points; 1,152 has the factors that put one on most corners
_FEATURES = 160  # the most cells that a fitted readout weighs
_STATE = 4_000_000  # numbers held for one layer: its cells times the points
_PRODUCTS = 1_000_000_000  # spent on the points that a readout is fitted to
_ROUND_OFF = 1e-7  # of the target's range

Reading = Literal["none", "running", "fitted", "output"]


@dataclass(frozen=True, eq=False)
class Backdrop:
    """The points at which the approximation is drawn, and what it should reach there."""

    kind: Literal["ridge", "slice", "rows"]
    title: str  # of the horizontal axis
    goal: str  # what `target` is called
    x: Array  # (n, d)
    position: Array  # (n,), ascending
    target: Array  # (n,)
    output: Array  # (n,), of the whole network
    span: tuple[float, float]  # the least of the target's values, and their range
    here: float | None = None  # the probe's position
    target_here: float | None = None
    reach: float = 1.0  # the share of the input's range that is drawn

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + 3 * self.target.nbytes


class Step(NamedTuple):
    before: Array  # (channels, width): the probe's cells in the layer before, offsets in
    cells: Array
    reading: Reading  # how the approximation was read from this layer
    so_far: Array  # (n,), over the backdrop
    here: float  # and at the probe
    settled: int  # how many of the first points to draw firmly; the others are still wild


def backdrop(result: Result, probe: Probe) -> Backdrop:
    key = ("backdrop", probe.x.tobytes(), probe.moved)
    return result.derived(key, lambda: _backdrop(result, probe))


def _backdrop(result: Result, probe: Probe) -> Backdrop:
    network, target = result.network, result.target
    count = min(_DRAWN, _room(network))
    if table := result.dataset:
        rows = np.argsort(table.y)[spread(len(table.y), count)]
        x, y, title = table.x[rows], table.y[rows], f"Actual {table.outcome}"
        return Backdrop("rows", title, "Perfect prediction", x, y, y, network(x), _span(y))
    axis, domain = 0, network.input_domain
    if probe.dials:
        axis = probe.dials[probe.moved].axes[0]
        here, places = float(probe.x[axis]), np.linspace(-1, 1, _FINEST)
        if domain.ball:  # stay inside it, where the offsets are safe
            others = np.delete(domain.to_unit(probe.x), axis)
            places = places * np.sqrt(max(1 - float(others @ others), 1e-6))
        places = _enough(
            places, (target or network)(plot_points.path(result, places, axis, probe.x).x)
        )
    else:
        assert target and target.ridge
        here = float(target.domain.to_unit(probe.x) @ target.ridge.direction)
        _, section = result.derived("places", lambda: plot_points.section(result, 0, count))
        places = section["position"].to_numpy()
    if result.program:  # a zigzag has many more strokes than the target
        places = np.union1d(places, np.linspace(places[0], places[-1], _ZIGZAG))
    places = places[spread(len(places), _room(network))]
    line = plot_points.path(result, places, axis, probe.x)
    output = network(line.x)
    truth = target(line.x) if target else output
    # A slice may meet little of the target's range, and the approximation would be out of sight.
    around = domain.uniform(64, np.random.default_rng(0))
    elsewhere = (target or network)(around) if probe.dials else truth
    return Backdrop(
        "slice" if probe.dials else "ridge",
        line.name + ", with the other inputs held" * (len(probe.dials) > 1),
        "Target" if target else "Final output",
        line.x,
        line.position,
        truth,
        output,
        _span(np.append(truth, elsewhere)),
        here,
        float((target or network)(probe.x[None])[0]),
        float(places[-1]),
    )


def steps(result: Result, probe: Probe, drawn: Backdrop, run: range) -> Iterator[Step]:
    """`run` counts layers from 0. Only one layer's cells are held at a time."""
    network, count = result.network, len(drawn.x)
    last = len(network.layers) - 1
    fitted = any(network.layers[i].running is None for i in run if i < last)
    x, y = _examples(result) if fitted else (drawn.x[:0], drawn.target[:0])
    # The last layer may be far the largest, and the readout already says what it gives.
    states = islice(network.activations(np.vstack([probe.x, drawn.x, x])), last)
    before = ((probe.x - network.input_shift) / network.input_scale)[None]
    tolerance = _ROUND_OFF * drawn.span[1]
    started = False  # whether any term exists
    for index in range(run.stop):
        layer = network.layers[index]
        if index % 64 == 0:
            progress.report(index / run.stop, "Following the input through the layers")
        if index == last:
            cells = deque(network.activations(probe.x[None]), 1)[0][:, :, 0]
            values = np.append(network(probe.x[None]), drawn.output)
            reading: Reading = "output"
        else:
            state = next(states)
            cells, flat = state[:, :, 0].copy(), state.reshape(-1, state.shape[2])
            if layer.running and (index in run or not started):
                values = (layer.running.weights.ravel() @ flat + layer.running.constant)[
                    : count + 1
                ]
                started = started or bool(np.ptp(values) > tolerance)
                reading = "running" if started else "none"
            elif index in run:
                values, reading = _best_readout(flat, y)[: count + 1], "fitted"
        if index in run:
            settled = count
            if reading == "running" and result.fit and result.fit.is_ridge:
                wild = np.abs(values[1:] - drawn.output) > tolerance
                settled = int(wild.argmax()) if wild.any() else count
            yield Step(before, cells, reading, values[1:], float(values[0]), settled)
        before = cells


def _enough(places: Array, values: Array) -> Array:
    """As few of the even `places` as show the shape of the curve."""
    for stride in (16, 8, 4, 2):
        line = np.interp(places, places[::stride], values[::stride])
        if np.abs(line - values).max() <= 0.02 * np.ptp(values):
            return places[::stride]
    return places


def _span(values: Array) -> tuple[float, float]:
    return float(values.min()), float(np.ptp(values)) or 1.0


def _room(network: Network) -> int:
    """How many points can go through the layers before the last together."""
    widest = max((layer.bias.size for layer in network.layers[:-1]), default=1)
    return max(_STATE // widest, 4)


def _examples(result: Result) -> tuple[Array, Array]:
    """Points all over the domain, and what a readout should give there."""
    network, target = result.network, result.target
    products = sum(layer.filters.size * len(layer.keep) for layer in network.layers[:-1])
    count = min(_FITTED, _room(network), max(_PRODUCTS // products, 64))
    rng = np.random.default_rng(0)
    if table := result.dataset:
        rows = spread(len(table.y), count)
        return table.x[rows], table.y[rows]
    x = target.sample(count, rng) if target else network.input_domain.uniform(count, rng)
    return x, (target or network)(x)


def _best_readout(cells: Array, y: Array) -> Array:
    """Least squares on the last len(y) of (cells, points), given at every point."""
    features = cells[spread(len(cells), min(_FEATURES, max(len(y) // 4, 1)))]
    features = features - features[:, -len(y) :].mean(axis=1, keepdims=True)
    # One scale for all, so that a cell that holds only round-off is not blown up.
    features /= np.abs(features).max() or 1.0
    seen = features[:, -len(y) :]
    gram = seen @ seen.T
    gram[np.diag_indices(len(gram))] += 1e-9 * (gram.diagonal().max() or 1.0)
    return np.linalg.solve(gram, seen @ (y - y.mean())) @ features + y.mean()
