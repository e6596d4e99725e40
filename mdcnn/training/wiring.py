"""Where each layer's weights and cells lie in flat arrays, and which cell each tap reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Indices
from mdcnn.network import Network


class Span(NamedTuple):
    """One layer. Its filters are (filter_sets, channels, fan), then (channels, bias_sets) biases.

    There is one set for the whole width, or one for each cell of a channel.
    """

    channels: int
    width: int
    fan: int  # taps to a cell, over all the channels that it reads
    filter_sets: int
    bias_sets: int
    first: int  # where it starts among the weights
    table: int  # among the sources
    before: int  # where its input starts among the cells
    own: int  # where it starts itself

    @property
    def stored(self) -> int:
        return self.channels * (self.filter_sets * self.fan + self.bias_sets)

    @property
    def cells(self) -> slice:
        return slice(self.own, self.own + self.channels * self.width)


class Wiring(NamedTuple):
    """The readout is the last layer, with one channel. The output is the mean of its cells.

    The inputs, and each layer's cells, are followed by one cell a channel that holds its padding.
    """

    layers: Indices  # a `Span` to a row
    sources: NDArray[np.uint32]  # (width, fan) a layer: which cell of its input a tap reads
    has_relu: NDArray[np.bool_]  # (cells,)
    pools: Indices  # (cells,): those that must share a centre have the same number
    widest: int  # cells of a layer

    def spans(self) -> list[Span]:
        return [Span(*row) for row in self.layers.tolist()]


def wire(network: Network, lacking: str = "") -> Wiring:
    """`lacking` is a design's: "sharing" gives each cell its own weights, "relu" leaves it out."""
    spans: list[Span] = []
    tables: list[Indices] = []
    pools: list[Indices] = []
    known: dict[object, int] = {}  # layers alike share one table

    def add(key: object, reads: Indices, channels: int, is_local: bool, shared_bias: bool) -> None:
        """`reads` is (width, taps), as `Geometry.table` gives it."""
        last = spans[-1] if spans else Span(1, network.dim, 0, 0, 0, 0, 0, 0, 0)
        inputs, cells, width = np.arange(last.channels), last.channels * last.width, len(reads)
        if (key, last.channels) not in known:
            known[key, last.channels] = sum(table.size for table in tables)
            each, reads_each = inputs[:, None], reads[:, None]  # to (width, inputs, taps)
            tables.append(np.where(reads_each < 0, cells + each, each * last.width + reads_each))
        # A shared bias can make up only for a centre that a whole channel shares with its padding.
        whole = np.r_[inputs.repeat(last.width), inputs]
        pools.append(last.own + (whole if shared_bias else np.arange(len(whole))))
        sets = width if is_local else 1, 1 if shared_bias else width
        starts = last.first + last.stored, known[key, last.channels], last.own
        fan = last.channels * reads.shape[1]
        spans.append(Span(channels, width, fan, *sets, *starts, last.own + len(whole)))

    is_local = lacking == "sharing"
    reads = {geometry: geometry.table() for geometry in dict.fromkeys(network.geometry)}
    for layer, geometry in zip(network.layers, network.geometry, strict=True):
        shared_bias = layer.shared_bias and not is_local
        add(geometry, reads[geometry], len(layer.filters), is_local, shared_bias)
    shape = (-1, 1) if network.shared_readout else (1, -1)  # one tap at each position, or one cell
    add(None, np.arange(spans[-1].width).reshape(shape), 1, False, network.shared_readout)

    output = spans[-1].cells
    pools.append(np.arange(output.start, output.stop))
    has_relu = np.zeros(output.stop, bool)
    has_relu[spans[0].own : output.start] = lacking != "relu"
    sources = np.concatenate(tables, axis=None).astype(np.uint32)
    layers = np.array(spans, np.int64)
    return Wiring(layers, sources, has_relu, np.concatenate(pools), max(map(len, pools)))
