"""The deep MDCNN's working cells as a fully connected network, which shares no weights.

It computes the same function, so whatever it costs beyond the MDCNN is what sharing saves.
"""

from dataclasses import replace

import numpy as np

from mdcnn.architectures import deep
from mdcnn.architectures.architecture import Architecture, Layout
from mdcnn.deep.placement import Placed
from mdcnn.deep.program import Program
from mdcnn.network import Layer, Network
from mdcnn.outline import Outline, Stretch


def _working(layer: Placed) -> list[range]:
    """The positions of each channel that are not switched off."""
    return [range(len(layer.keep))] * layer.has_memory + [*map(layer.positions, layer.step.units)]


def build(program: Program, layout: Layout) -> Network:
    """A unit is a channel of width 1, as in the shallow FNN."""
    outline(layout, program).check_limits()
    shared, layers = deep.build(program, layout), list[Layer]()
    inputs, sources = np.zeros(layout.dim, np.int64), np.arange(layout.dim)
    for layer, geometry, placed in zip(shared.layers, shared.geometry, program.layers, strict=True):
        channels, cells = np.array([(c, p) for c, on in enumerate(_working(placed)) for p in on]).T
        matrix = np.zeros((len(cells), len(sources)))
        for tap, read in enumerate(geometry.table()[cells].T):
            matrix += layer.filters[channels, :, tap][:, inputs] * (read[:, None] == sources)
        assert layer.names and layer.offsets is not None
        names = (
            layer.names[c] + f" at {p + 1}" * (len(cells) > len(layer.names))
            for c, p in zip(channels, cells, strict=True)
        )
        layers.append(
            Layer(
                matrix[:, :, None] if layers else matrix[:, None, ::-1].copy(),
                np.array([0 if layers else layout.dim - 1], np.int64),
                layer.bias[channels, cells, None],
                tuple(names),
                layer.offsets[channels, cells, None],
                layer.stage,
                layer.caption,
            )
        )
        inputs, sources = channels, cells
    return replace(shared, layers=tuple(layers), readout=shared.readout[inputs, sources, None])


def outline(layout: Layout, program: Program) -> Outline:
    units = [sum(map(len, _working(layer))) for layer in program.layers]
    return Outline.of(Stretch(1, n, 1, 1 if i else layout.dim) for i, n in enumerate(units))


ARCHITECTURE = Architecture(
    "Deep dense network",
    "The deep MDCNN's squares and products, in fully connected layers that share no weights.",
    build,
    outline,
    from_formula=True,
    channels=8,
)
