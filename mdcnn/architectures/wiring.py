"""Make a layer from named channels. The bias that keeps the offsets right is worked out here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from mdcnn import engine
from mdcnn.approximant import Approximant
from mdcnn.arrays import Array, Indices
from mdcnn.network import Layer, Network, Readout

A = TypeVar("A", bound=Approximant)
Taps = Sequence[float] | Array
PerPosition = float | Array
COPY = (1.0,)


class Channel(NamedTuple):
    """A cell holds relu(signal - threshold + offset), where signal = sum of taps * sources.

    An offset of at least |signal| carries a signed value through ReLU. With none, ReLU clips.
    """

    taps: Mapping[str, Taps]  # by the name of a channel in the layer before
    offset: PerPosition = 0.0
    threshold: PerPosition = 0.0


@cache
def positions(first: int, count: int) -> Indices:
    return np.arange(first, first + count, dtype=np.int64)


@dataclass
class Wiring(Generic[A]):
    """The layers of a network that computes the approximant `fit`, added one at a time."""

    fit: A
    filter_size: int
    layers: list[Layer] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names: tuple[str, ...] = ("input",)
        self.offsets = np.zeros((1, self.fit.domain.dim))

    def add(
        self,
        stage: str,
        caption: str,
        channels: Mapping[str, Channel],
        so_far: Mapping[str, PerPosition] | None = None,
        keep: Indices | None = None,
    ) -> None:
        """`so_far` weighs the channels' signals to give the approximation so far, less its
        constant; the last layer's is the network's readout. `keep` defaults to the paper's "first".
        """
        keep = positions(0, self.offsets.shape[1]) if keep is None else keep
        filters = np.zeros((len(channels), len(self.names), self.filter_size))
        offsets, bias = np.empty((len(channels), len(keep))), np.empty((len(channels), len(keep)))
        for out, channel in enumerate(channels.values()):
            for source, taps in channel.taps.items():
                filters[out, self.names.index(source), : len(taps)] = taps
            offsets[out] = channel.offset
            bias[out] = channel.threshold
        carried = engine.convolve(filters, keep, self.offsets[:, :, None])[:, :, 0]
        bias = offsets - carried - bias
        names = tuple(channels)
        running = None
        if so_far is not None:
            weights = np.zeros_like(offsets)
            for name, weight in so_far.items():
                weights[names.index(name)] = weight
            running = Readout(weights, self.fit.constant - float(np.vdot(weights, offsets)))
        self.layers.append(Layer(filters, keep, bias, names, offsets, stage, caption, running))
        self.names, self.offsets = names, offsets

    def network(self) -> Network:
        domain, readout = self.fit.domain, self.layers[-1].running
        assert readout is not None, "the last layer must say how to read it"
        return Network(domain.centre, domain.radius, tuple(self.layers), *readout, domain)
