"""A design on a grid of inputs: each layer's shape and counts, with no weights made."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from mdcnn import limits
from mdcnn.arrays import Indices
from mdcnn.design.notation import Design, DesignError, Word
from mdcnn.errors import InputError
from mdcnn.geometry import Geometry, Grid, chain, positions
from mdcnn.outline import Outline, Stretch


class PlacedLayer(NamedTuple):
    word: Word
    inputs: int  # channels
    before: Grid
    taps: Grid
    kept: tuple[range, ...]  # on each axis, of the full convolution
    is_local: bool  # each cell has filters of its own

    @property
    def channels(self) -> int:
        return self.word.channels

    @property
    def grid(self) -> Grid:
        return tuple(map(len, self.kept))

    @property
    def keep(self) -> Indices:
        return positions(self.kept, self.before, self.taps)

    @property
    def shared_bias(self) -> bool:
        return self.word.style == "centred" and self.word.taps is not None and not self.is_local

    @property
    def cells(self) -> int:
        return self.channels * prod(self.grid)

    @property
    def multiplications(self) -> int:
        """For one input, counting taps in the padding, as torchinfo does."""
        return self.cells * self.inputs * prod(self.taps)

    @property
    def stored(self) -> int:
        filters = self.multiplications // (1 if self.is_local else prod(self.grid))
        return filters + (self.channels if self.shared_bias else self.cells)

    @property
    def caution(self) -> str:
        """What is allowed, but cannot be what was meant."""
        word = self.word
        if word.taps and prod(self.before) == 1 and max(word.taps, word.stride) > 1:
            return "Only one cell is left to read, so taps and stride add nothing here."
        if word.taps and word.stride > word.taps:
            return "The stride is longer than the filter, so some cells are never read."
        return ""


@dataclass(frozen=True)
class Blueprint:
    """`grid` is (d,) for inputs that lie on none. There is one output, or one for each class."""

    design: Design
    grid: Grid
    outputs: int = 1

    @cached_property
    def layers(self) -> tuple[PlacedLayer, ...]:
        found, inputs, before = [], 1, self.grid
        for index, word in enumerate(self.design.layers):
            taps = (word.taps,) * len(before) if word.taps else before
            kept = tuple(_kept(word, index, *axis) for axis in zip(before, taps, strict=True))
            is_local = self.design.lacking == "sharing"
            found.append(PlacedLayer(word, inputs, before, taps, kept, is_local))
            inputs, before = word.channels, found[-1].grid
        return tuple(found)

    @property
    def shared_readout(self) -> bool:
        return self.design.readout == "mean"

    @property
    def readout_stored(self) -> int:
        last = self.layers[-1]
        return self.outputs * (1 + (last.channels if self.shared_readout else last.cells))

    @property
    def stored(self) -> int:
        """What torch counts for the same model."""
        return sum(layer.stored for layer in self.layers) + self.readout_stored

    @property
    def multiplications(self) -> int:
        """For one input, the readout's included."""
        inside = sum(layer.multiplications for layer in self.layers)
        return inside + self.readout_stored - self.outputs

    @property
    def outline(self) -> Outline:
        """Of its Network. A design that lacks sharing has none, and stores more."""
        stretches = (
            Stretch(1, each.channels, prod(each.grid), prod(each.taps), 0, each.shared_bias)
            for each in self.layers
        )
        return Outline.of(stretches, self.outputs, self.shared_readout)

    @cached_property
    def geometry(self) -> tuple[Geometry, ...]:
        self.check()
        return tuple(chain(self.grid, ((layer.taps, layer.keep) for layer in self.layers)))

    def check(self) -> None:
        """Refuse one that is too large to train, at the layer where it becomes so."""
        sizes = [(each.stored, each.cells, each.multiplications) for each in self.layers]
        totals = dict.fromkeys(limits.TRAINED, 0)
        for number, size in enumerate([*sizes, (self.readout_stored, 0, 0)], 1):
            place = f"At layer {number}" if number <= len(sizes) else "With its readout"
            for limit, amount in zip(totals, size, strict=True):
                totals[limit] += amount
                try:
                    way_out = "use fewer layers, channels or taps, or a longer stride"
                    limit.refuse_above(totals[limit], f"{place} the design", way_out)
                except InputError as error:
                    raise DesignError(str(error), number) from None


def _kept(word: Word, index: int, cells: int, taps: int) -> range:
    if word.taps is None:
        return range(taps - 1, taps)
    if word.style == "wide":
        return range(0, cells + taps - 1, word.stride)
    if word.style == "paper":  # "first" and "last" in turn, so that cells see both ways
        first = (taps - 1) * (index % 2)
        return range(first, first + cells, word.stride)
    return range(taps - 1 - taps // 2, cells + taps // 2, word.stride)
