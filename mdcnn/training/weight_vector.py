"""A network as one vector of weights, in the coordinates that suit an optimiser.

Outputs are in units of the data's spread. Each cell is read less its centre, which the next
biases make up for: otherwise a tap on a cell with a large offset is nearly one more bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array
from mdcnn.engine.lanes import LANES
from mdcnn.errors import InputError
from mdcnn.jit import njit
from mdcnn.network import Layer, Network
from mdcnn.training import kernel
from mdcnn.training.data import Examples
from mdcnn.training.kernel import Single
from mdcnn.training.wiring import Wiring, wire

_NO_GRADIENT, _NO_JACOBIAN = np.empty(0, np.float32), np.empty((0, 0), np.float32)
_NO_MOMENTS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Model:
    """A network's weights as one vector. Its methods take examples as `scaled` returns them."""

    origin: Network  # gives the shapes, the input scaling and the labels
    wiring: Wiring
    weights: Array  # a shared one is there once
    centres: Array  # (cells,)
    unit: float  # of the output
    lacking: str = ""  # as a design's

    @classmethod
    def of(cls, network: Network, unit: float = 1.0, lacking: str = "") -> "Model":
        """`unit` is what an output of 1 stands for."""
        if network.readout.ndim != 2:
            raise InputError(
                "A network with several outputs cannot be fitted to one number; "
                "train it on a table of classes."
            )
        wiring = wire(network, lacking)
        last = wiring.spans()[-1]
        weights, centres = np.empty(last.first + last.stored), np.zeros(last.cells.stop)
        model = cls(network, wiring, weights, centres, unit, lacking)
        *hidden, (readout, constant) = model.layers()
        for layer, (filters, bias) in zip(network.layers, hidden, strict=True):
            filters[:] = layer.filters.reshape(filters.shape[1:])
            bias[:] = layer.bias[:, : bias.shape[1]]
        readout[:] = network.stored_readout.ravel() * last.width / unit
        constant[:] = network.constant / unit
        return model

    def network(self) -> Network:
        """The same function as a network, without what a construction knew about its layers."""
        if self.lacking:
            raise InputError(
                f"A design that lacks {self.lacking} is only trained and measured; "
                "train the whole design to get a network."
            )
        origin = self.origin
        *hidden, (readout, constant) = self.centred_at(np.zeros_like(self.centres)).layers()
        layers = tuple(
            Layer(
                filters.reshape(old.filters.shape),
                old.keep,
                np.broadcast_to(bias, old.bias.shape).copy(),
                shared_bias=old.shared_bias,
            )
            for old, (filters, bias) in zip(origin.layers, hidden, strict=True)
        )
        copies = origin.readout.size // readout.size  # of each weight, in a mean over positions
        return replace(
            origin,
            layers=layers,
            readout=readout.repeat(copies).reshape(origin.readout.shape) * self.unit / copies,
            constant=constant.item() * self.unit,
            settings=None,
            measured=None,
        )

    def layers(self) -> Iterator[tuple[Array, Array]]:
        """Views of each layer's filters and biases, shaped as `Span` says, the readout's last."""
        for span in self.wiring.spans():
            end = span.first + span.stored
            middle = end - span.channels * span.bias_sets
            filters = self.weights[span.first : middle].reshape(-1, span.channels, span.fan)
            yield filters, self.weights[middle:end].reshape(span.channels, -1)

    def at(self, weights: Array) -> "Model":
        """The same wiring and centres with other weights."""
        return replace(self, weights=weights)

    def centred_at(self, centres: Array) -> "Model":
        """The same function about other centres, which are equal within each pool."""
        weights = self.weights.copy()
        _shift_biases(self.wiring, weights, centres - self.centres)
        return replace(self, weights=weights, centres=centres)

    def centred_on(self, examples: Examples) -> "Model":
        """The same function, with each centre at the mean of its pool over the examples."""
        pools = self.wiring.pools
        means = self.centres + self.moments(examples)[:, 0]
        means[self.wiring.layers[-1, -1] :] = 0.0  # nothing reads the readout's cells
        return self.centred_at(np.bincount(pools, means)[pools] / np.bincount(pools)[pools])

    def scaled(self, examples: Examples) -> Examples:
        z = (examples.x - self.origin.input_shift) / self.origin.input_scale
        return Examples(np.ascontiguousarray(z), examples.y / self.unit)

    @property
    def connections(self) -> int:
        """The multiplications that one point takes."""
        return self.origin.outline.multiplications + self.origin.readout.size

    def residuals(self, examples: Examples) -> Array:
        outputs = kernel.evaluate(self.wiring, self.weights, self.centres, examples.x, _NO_MOMENTS)
        return outputs - examples.y

    def moments(self, examples: Examples) -> Array:
        """(cells, 2): each cell's mean about its centre, and how often it is on."""
        moments = np.zeros((len(self.centres), 2))
        kernel.evaluate(self.wiring, self.weights, self.centres, examples.x, moments)
        return moments / len(examples.y)

    def alive(self, examples: Examples) -> list[NDArray[np.bool_]]:
        """For each layer, which channels are not 0 everywhere, for every example."""
        on = self.moments(examples)[:, 1]
        spans = self.wiring.spans()[:-1]
        return [on[span.cells].reshape(span.channels, -1).max(axis=1) > 0 for span in spans]

    def gradient(self, examples: Examples, shares: Array) -> Single:
        """The gradient, in the weights, of half the mean of `shares` times squared residuals."""
        gradient = np.zeros(len(self.weights), np.float32)
        self._differentiate(examples, shares, gradient, _NO_JACOBIAN)
        return gradient / np.float32(len(examples.y))

    def jacobian(self, examples: Examples, shares: Array) -> Single:
        """The (weights, n) derivatives of the outputs, times `shares`."""
        count = len(examples.y)
        tiles = -(-count // LANES) | 1  # odd, or the rows would compete for the same cache sets
        jacobian = np.empty((len(self.weights), tiles * LANES), np.float32)
        self._differentiate(examples, shares, _NO_GRADIENT, jacobian)
        return jacobian[:, :count]

    def _differentiate(
        self, examples: Examples, shares: Array, gradient: Single, jacobian: Single
    ) -> None:
        room = kernel.workspace(self.wiring, self.centres, np.float32)
        network = self.wiring, self.weights, self.centres
        kernel.differentiate(*network, room, *examples, shares, gradient, jacobian)


@njit(cache=True, nogil=True)
def _shift_biases(wiring: Wiring, weights: Array, shift: Array) -> None:
    """Keep every sum as it is when each cell's stored value falls by its `shift`."""
    for row in range(len(wiring.layers)):
        channels, _, fan, filter_sets, bias_sets, first, table, before, _ = wiring.layers[row]
        biases = first + filter_sets * channels * fan
        for out in range(channels):
            for place in range(bias_sets):
                total, taps = 0.0, first + (place % filter_sets * channels + out) * fan
                for tap in range(fan):
                    source = before + wiring.sources[table + place * fan + tap]
                    total += weights[taps + tap] * shift[source]
                weights[biases + out * bias_sets + place] += total
