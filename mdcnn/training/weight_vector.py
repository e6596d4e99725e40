"""A network as one vector of weights, in the coordinates that suit an optimiser.

Outputs are in units of the data's spread. Each cell is read less its centre, which the next
biases make up for: otherwise a tap on a cell with a large offset is nearly one more bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mdcnn.arrays import Array
from mdcnn.engine.lanes import LANES
from mdcnn.network import Layer, Network
from mdcnn.training import kernel
from mdcnn.training.data import Examples
from mdcnn.training.kernel import Single, Wiring

_NO_GRADIENT, _NO_JACOBIAN = np.empty(0), np.empty((0, 0), np.float32)
_NO_MOMENTS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Model:
    """A network's weights as one vector. Its methods take examples as `scaled` returns them."""

    origin: Network  # gives the shapes, the input scaling and the labels
    wiring: Wiring
    weights: Array
    centres: Array  # (cells,)
    unit: float  # of the output

    @classmethod
    def of(cls, network: Network, unit: float = 1.0) -> "Model":
        """`unit` is what an output of 1 stands for. Shared weights become separate ones."""
        network.check_plain("trained")
        wiring = _wire(network)
        parts = [part for layer in network.layers for part in (layer.filters, layer.bias)]
        parts += [network.readout / unit, np.array(network.constant / unit)]
        return cls(network, wiring, np.concatenate(parts, axis=None), np.zeros(wiring.cells), unit)

    def network(self) -> Network:
        """The same function as a network, without what a construction knew about its layers."""
        *hidden, (readout, constant) = self.centred_at(np.zeros_like(self.centres)).layers()
        layers = tuple(
            Layer(filters.reshape(old.filters.shape), old.keep, bias)
            for old, (filters, bias) in zip(self.origin.layers, hidden, strict=True)
        )
        return replace(
            self.origin,
            layers=layers,
            readout=readout.reshape(self.origin.readout.shape) * self.unit,
            constant=constant.item() * self.unit,
            settings=None,
            measured=None,
            shared_readout=False,
        )

    def layers(self) -> Iterator[tuple[Array, Array]]:
        """Views of each layer's (out, in * taps) filters and (out, width) bias, readout last."""
        for channels, width, fan, first, *_ in self.wiring.layers.tolist():
            middle = first + channels * fan
            filters = self.weights[first:middle].reshape(channels, fan)
            yield filters, self.weights[middle : middle + channels * width].reshape(channels, width)

    def at(self, weights: Array) -> "Model":
        """The same wiring and centres with other weights."""
        return Model(self.origin, self.wiring, weights, self.centres, self.unit)

    def centred_at(self, centres: Array) -> "Model":
        """The same function about other centres."""
        weights = self.weights.copy()
        kernel.shift_biases(self.wiring, weights, centres - self.centres)
        return Model(self.origin, self.wiring, weights, centres, self.unit)

    def centred_on(self, examples: Examples) -> "Model":
        """The same function, with each cell's centre at its mean over the examples."""
        shift = self.moments(examples)[:, 0]
        shift[-1] = 0.0  # nothing reads the output
        return self.centred_at(self.centres + shift)

    def scaled(self, examples: Examples) -> Examples:
        z = (examples.x - self.origin.input_shift) / self.origin.input_scale
        return Examples(np.ascontiguousarray(z), examples.y / self.unit)

    @property
    def connections(self) -> int:
        """The multiplications that one point takes."""
        return self.origin.outline.multiplications + self.origin.readout.size

    def residuals(self, examples: Examples) -> Array:
        return self._sweep(examples)

    def gradient(self, examples: Examples) -> Array:
        """The gradient of half the mean squared residual, in the weights."""
        gradient = np.zeros(len(self.weights))
        self._sweep(examples, gradient=gradient)
        return gradient / len(examples.y)

    def jacobian(self, examples: Examples) -> Single:
        """The (weights, n) derivatives of the outputs."""
        count = len(examples.y)
        tiles = -(-count // LANES) | 1  # odd, or the rows would compete for the same cache sets
        jacobian = np.empty((len(self.weights), tiles * LANES), np.float32)
        self._sweep(examples, jacobian=jacobian)
        return jacobian[:, :count]

    def moments(self, examples: Examples) -> Array:
        """(cells, 2): each cell's mean about its centre, and how often it is on."""
        moments = np.zeros((self.wiring.cells, 2))
        self._sweep(examples, moments=moments)
        return moments / len(examples.y)

    def _sweep(
        self,
        examples: Examples,
        gradient: Array = _NO_GRADIENT,
        jacobian: Single = _NO_JACOBIAN,
        moments: Array = _NO_MOMENTS,
    ) -> Array:
        inputs = (self.wiring, self.weights, self.centres, kernel.workspace(self.wiring), *examples)
        return kernel.sweep(*inputs, gradient, jacobian, moments)


def _wire(network: Network) -> Wiring:
    rows, tables = [], []
    known: dict[object, int] = {}  # layers alike share one table
    first = before = used = 0
    inputs, width = 1, network.dim
    for layer, geometry in zip(network.layers, network.geometry, strict=True):
        channels, cells, fan = len(layer.filters), inputs * width, layer.filters[0].size
        if (key := (geometry, inputs)) not in known:
            reads = geometry.table()[:, None]  # (width, 1, taps); padding reads the cell that is 0
            tables.append(np.where(reads < 0, cells, np.arange(inputs)[:, None] * width + reads))
            known[key], used = used, used + tables[-1].size
        inputs, width = channels, len(layer.keep)
        rows.append((channels, width, fan, first, known[key], before, before + cells + 1))
        first, before = first + channels * (fan + width), before + cells + 1
    cells = inputs * width  # the readout is one cell that reads them all
    layers = np.array([*rows, (1, 1, cells, first, used, before, before + cells + 1)], np.int64)
    sources = np.concatenate([*tables, np.arange(cells)], axis=None).astype(np.uint32)
    return Wiring(layers, sources, before + cells + 2, int((layers[:, 6] - layers[:, 5]).max()))
