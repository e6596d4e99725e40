"""One pass through a run of layers: an input's cells, and the approximation after each layer."""

from collections import deque
from collections.abc import Hashable, Iterator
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
from mdcnn.views.layers.probe import STOPS, Probe

_DRAWN, _FITTED = STOPS, 640  # points; both are fewer where a layer is huge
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
    places: Array | None = None  # (n,), of the dial in hand. The probe's own is among them

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + 3 * self.target.nbytes


class Step(NamedTuple):
    before: Array  # (channels, width): the probe's cells in the layer before, offsets in
    cells: Array
    reading: Reading  # how the approximation was read from this layer
    so_far: Array  # (n,), over the backdrop
    settled: int  # how many of the first points to draw firmly; the others are still wild


def backdrop(result: Result, probe: Probe) -> Backdrop:
    return result.derived(("backdrop", line_key(result, probe)), lambda: _backdrop(result, probe))


def line_key(result: Result, probe: Probe) -> Hashable:
    """What a backdrop depends on. Moving the dial in hand from stop to stop leaves it alone."""
    if result.dataset:
        return None
    places: list[float | None] = list(probe.places)
    if probe.dial.place in probe.dial.stops and _room(result.network) >= STOPS:
        places[probe.moved] = None
    return probe.moved, *places


def _backdrop(result: Result, probe: Probe) -> Backdrop:
    network, target = result.network, result.target
    count = min(_DRAWN, _room(network))
    if table := result.dataset:
        rows = np.argsort(table.y)[spread(len(table.y), count)]
        x, y, title = table.x[rows], table.y[rows], f"Actual {table.outcome}"
        return Backdrop("rows", title, "Perfect prediction", x, y, y, network(x), _span(y))
    dial, domain = probe.dial, network.input_domain
    if dial.axes:
        places = np.linspace(-1, 1, _FINEST)
        places = _enough(places, (target or network)(probe.line(places)))
    else:
        _, section = result.derived("places", lambda: plot_points.section(result, 0, count))
        places = section["position"].to_numpy()
    if result.program:  # a zigzag has many more strokes than the target
        places = np.append(places, np.linspace(-1, 1, _ZIGZAG))
    # Every place that the input can take is a point of every curve, so its marker lies on them.
    stops = dial.stops[spread(len(dial.stops), count)]
    places = np.unique(places.round(12))
    places = np.union1d(places[spread(len(places), _room(network))], [*stops, dial.place])
    x = probe.line(places)
    output = network(x)
    truth = target(x) if target else output
    # A slice may meet little of the target's range, and the approximation would be out of sight.
    around = domain.uniform(64, np.random.default_rng(0))
    elsewhere = (target or network)(around) if dial.axes else truth
    title, position = _axis(probe, places, x)
    return Backdrop(
        "slice" if dial.axes else "ridge",
        title,
        "Target" if target else "Final output",
        x,
        position,
        truth,
        output,
        _span(np.append(truth, elsewhere)),
        places,
    )


def _axis(probe: Probe, places: Array, x: Array) -> tuple[str, Array]:
    """The horizontal axis's title, and where on it these places lie."""
    dial = probe.dial
    if not dial.axes:
        return "t, the one mix of the inputs that the target depends on", places
    if dial.categories:
        return f"{dial.name}, by category", 1 + (places + 1) / 2 * max(len(dial.axes) - 1, 1)
    others = "making room" if probe.result.network.input_domain.ball else "held"
    return dial.name + f", with the other inputs {others}" * (len(probe.dials) > 1), x[
        :, dial.axes[0]
    ]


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
            values = drawn.output
            reading: Reading = "output"
        else:
            state = next(states)
            cells, flat = state[:, :, 0].copy(), state.reshape(-1, state.shape[2])[:, 1:]
            if layer.running and (index in run or not started):
                values = layer.running.weights.ravel() @ flat[:, :count] + layer.running.constant
                started = started or bool(np.ptp(values) > tolerance)
                reading = "running" if started else "none"
            elif index in run:
                values, reading = _best_readout(flat, y)[:count], "fitted"
        if index in run:
            settled = count
            if reading == "running" and result.fit and result.fit.is_ridge:
                wild = np.abs(values - drawn.output) > tolerance
                settled = int(wild.argmax()) if wild.any() else count
            yield Step(before, cells, reading, values, settled)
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
