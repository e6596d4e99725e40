"""A design or a network as stacks of channels: what there is to draw and to count."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from mdcnn import limits
from mdcnn.design import Blueprint, Design, DesignError, Word
from mdcnn.geometry import Geometry, Grid, field_sizes
from mdcnn.network import Layer, Network


class Stack(NamedTuple):
    """One layer. Multiplications are for one input, with the taps in the padding."""

    word: Word  # of a network's layer, the nearest
    grid: Grid
    stored: int
    multiplications: int
    caution: str = ""


@dataclass(frozen=True, eq=False)
class Stacks:
    grid: Grid  # of the inputs
    layers: tuple[Stack, ...]
    readout: str
    outputs: int
    readout_stored: int
    geometry: tuple[Geometry, ...]  # none, if the design is too large to train
    fault: DesignError | None = None

    @classmethod
    def of_design(cls, blueprint: Blueprint) -> "Stacks":
        layers = tuple(
            Stack(each.word, each.grid, each.stored, each.multiplications, each.caution)
            for each in blueprint.layers
        )
        readout = blueprint.design.readout, blueprint.outputs, blueprint.readout_stored
        try:
            return cls(blueprint.grid, layers, *readout, blueprint.geometry)
        except DesignError as fault:
            return cls(blueprint.grid, layers, *readout, (), fault)

    @classmethod
    def of_network(cls, network: Network) -> "Stacks":
        outputs = network.outline.outputs
        return cls(
            network.geometry[0].before,
            tuple(map(_stack, network.layers, network.geometry)),
            "mean" if network.shared_readout else "flat",
            outputs,
            network.stored_readout.size + outputs,
            network.geometry,
        )

    @property
    def stored(self) -> int:
        return sum(layer.stored for layer in self.layers) + self.readout_stored

    @property
    def readout_multiplications(self) -> int:
        return self.readout_stored - self.outputs

    @property
    def multiplications(self) -> int:
        return sum(layer.multiplications for layer in self.layers) + self.readout_multiplications

    @cached_property
    def axes(self) -> list[tuple[Geometry, ...]]:
        """Each layer's geometry, one axis at a time, which keeps its tables small."""
        split = {each: _by_axis(each) for each in dict.fromkeys(self.geometry)}
        return [split[each] for each in self.geometry]

    @cached_property
    def fields(self) -> list[int]:
        """For each layer, the most inputs that one of its cells sees."""
        sides = map(field_sizes, zip(*self.axes, strict=True))
        return [prod(sizes) for sizes in zip(*sides, strict=True)]

    def nearest_design(self) -> Design:
        words = (
            Word(
                min(word.channels, limits.DESIGN_CHANNELS.most),
                word.taps and min(word.taps, limits.TAPS.most),
                min(word.stride, limits.STRIDE.most),
                word.style,
            )
            for word, *_ in self.layers
        )
        return Design(tuple(words), self.readout)

    def unlike(self, blueprint: Blueprint) -> str:
        """Where a network's shape first differs from its nearest design's. Empty if nowhere."""
        layers = zip(self.layers, self.geometry, blueprint.layers, strict=True)
        for number, (stack, geometry, placed) in enumerate(layers, 1):
            if stack.word != placed.word:
                return f"layer {number:,} has more channels, taps or stride than a design may"
            if geometry.taps != placed.taps:
                return f"the filters of layer {number:,} have a shape that no design has"
            if not np.array_equal(geometry.keep, placed.keep):
                return f"layer {number:,} pads, pools or keeps its cells as no design does"
        return ""


def shape_text(channels: int, grid: Grid) -> str:
    return "×".join(map(str, (channels, *grid)))


def _by_axis(geometry: Geometry) -> tuple[Geometry, ...]:
    if len(geometry.before) == 1:
        return (geometry,)
    rows, columns = np.divmod(geometry.keep, geometry.full[1])
    axes = zip(geometry.before, geometry.taps, (rows[:, 0], columns[0]), strict=True)
    return tuple(Geometry((cells,), (taps,), keep.copy()) for cells, taps, keep in axes)


def _stack(layer: Layer, geometry: Geometry) -> Stack:
    channels, cells = layer.bias.shape
    if cells == 1 and geometry.taps == geometry.before:
        word = Word(channels, None)
    else:
        kept = geometry.keep.ravel()
        stride = int(kept[1] - kept[0]) if layer.keep.shape[-1] > 1 else geometry.before[-1]
        is_wider = (layer.keep.shape[-1] - 1) * stride >= geometry.before[-1]
        style = "centred" if layer.shared_bias else "wide" if is_wider else "paper"
        word = Word(channels, max(geometry.taps), max(stride, 1), style)
    stored = layer.filters.size + layer.stored_bias.size
    return Stack(word, layer.keep.shape, stored, layer.filters.size * cells)
