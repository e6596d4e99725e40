"""Definitions 1 and 2, and Lemmas 11 and 16, on examples small enough to check by eye."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdcnn import engine
from mdcnn.architectures import Layout, inner_product, paper_ridge
from mdcnn.architectures.wiring import Wiring, positions
from mdcnn.arrays import Array, Indices
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.network import Layer, Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.settings import SETTINGS, Settings
from mdcnn.studies import plot_points
from mdcnn.text import LARGEST_CELL

TYPED = ("signal", "filter_a", "filter_b", "filter_c", "filter_d")  # the settings, in this order
_WEIGHTS = np.array([3.0, 2.0, -1.0, 1.0, -2.0, 1.0, 2.0, -1.0])  # Lemma 11's a


def kept(keep: str, width: int, taps: int) -> Indices:
    """The paper's two downsampling sets, or every position."""
    return positions((taps - 1) * (keep == "last"), width + (taps - 1) * (keep == "all"))


def toeplitz(taps: Array, width: int) -> Array:
    """(width + taps - 1, width): what the engine's convolution does to each unit vector."""
    everything = kept("all", width, len(taps))
    return engine.convolve(taps[None, None], everything, np.eye(width)[None])[0]


@dataclass(frozen=True, eq=False)
class Example:
    """One input channel, then two channels, then one that reads both. There are no biases."""

    x: Array
    network: Network
    notes: list[str]  # on text from a link that cannot be used, and so has its default

    @classmethod
    def of(cls, settings: Settings) -> "Example":
        notes: list[str] = []
        x, *filters = (typed_numbers(name, getattr(settings, name), notes) for name in TYPED)
        layers, width = [], len(x)
        for pair, shape in ((filters[:2], (2, 1, -1)), (filters[2:], (1, 2, -1))):
            taps = max(map(len, pair))
            stacked = np.array([np.pad(w, (0, taps - len(w))) for w in pair]).reshape(shape)
            width = len(cells := kept(settings.keep, width, taps))
            layers.append(Layer(stacked, cells, np.zeros((len(stacked), width))))
        ones = np.ones(len(x))
        return cls(x, Network(0 * ones, ones, tuple(layers), np.ones((1, width)), 0.0), notes)

    def states(self) -> list[Array]:
        """The input and each layer's cells, as (channels, width)."""
        return [self.x[None], *(cells[:, :, 0] for cells in self.network.activations([self.x]))]


def typed_numbers(name: str, text: str, notes: list[str]) -> Array:
    read = SETTINGS[name].rule
    assert callable(read)
    try:
        return np.array(read(text))
    except InputError as error:
        notes.append(str(error))
        return np.array(read(SETTINGS[name].default))


def signals(network: Network, x: Array) -> list[Array]:
    """Each layer's (channels, width, n) cells, less the offsets that carry them through ReLU."""
    pairs = zip(network.layers, network.activations(x), strict=True)
    return [cells - np.asarray(layer.offsets)[:, :, None] for layer, cells in pairs]


def lemma_11(x: Array, filter_size: int) -> tuple[Array, Network]:
    """Some weights a, and the lemma's layers for a.x, as Theorem 9 wires them."""
    a, ones = _WEIGHTS[: len(x)], np.ones(len(x))
    domain = Domain(-ones, ones, reach=LARGEST_CELL)
    layout = Layout(len(x), False, filter_size)
    fit = RidgeSum(domain, 0.0, a, np.empty((0, len(x))), np.empty(0), np.empty(0))
    wiring = Wiring(fit, inner_product.taps(layout))
    for j, channels in enumerate(inner_product.lemma_11(wiring, layout, a, "sum")):
        channels = channels | {"data": inner_product.data(wiring)}
        so_far = {"sum": inner_product.at_end(layout, 1.0)}
        wiring.add(inner_product.STAGE, inner_product.inputs_read(layout, j), channels, so_far)
    return a, wiring.network()


def lemma_16(result: Result, step: int) -> tuple[Layer, pd.DataFrame]:
    """The lemma's layer `step`, from 1, in a Theorem 6 network, and its channels' last cells
    along the ridge: (position, target, value, term, total)."""
    network, target = result.network, result.target
    assert target and result.fit
    numbers = [n for n, layer in enumerate(network.layers) if layer.stage == paper_ridge.STAGE]
    number = numbers[step - 1]
    places = np.union1d(np.linspace(-1, 1, 161), result.fit.thresholds[1:-1])
    line = plot_points.path(result, places)
    layer, cells = network.layers[number], signals(network, line.x)[number]
    channels = dict(zip(layer.names or (), cells[:, -1].round(12), strict=True))
    return layer, pd.DataFrame({"position": line.position, "target": target(line.x)} | channels)
