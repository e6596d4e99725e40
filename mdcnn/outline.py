"""A network's shape without its weights: enough to count it, draw it and check its limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from mdcnn import limits

_KIND = attrgetter("channels", "taps", "shared_bias")  # what the layers of a stretch have in common


class Stretch(NamedTuple):
    """A run of layers alike, but that each is `growth` positions wider than the one before."""

    layers: int
    channels: int
    width: int  # cells to a channel of the first; on two axes, rows times columns
    taps: int  # to a filter, counted in the same way
    growth: int = 0
    shared_bias: bool = False  # one to a channel, not one to a cell

    @property
    def last_width(self) -> int:
        return self.width + self.growth * (self.layers - 1)

    @property
    def units(self) -> int:
        return self.channels * self.layers * (self.width + self.last_width) // 2


@dataclass(frozen=True)
class Outline:
    stretches: tuple[Stretch, ...]
    outputs: int = 1
    shared_readout: bool = False  # one weight to a channel and output, not one to a cell

    @classmethod
    def of(
        cls, stretches: Iterable[Stretch], outputs: int = 1, shared_readout: bool = False
    ) -> "Outline":
        """Drop empty stretches and join those that continue one another."""
        joined: list[Stretch] = []
        for new in (stretch for stretch in stretches if stretch.layers):
            if joined and _KIND(joined[-1]) == _KIND(new):
                old = joined[-1]
                growth = new.width - old.last_width
                if growth >= 0 and all(s.layers == 1 or s.growth == growth for s in (old, new)):
                    joined[-1] = old._replace(layers=old.layers + new.layers, growth=growth)
                    continue
            joined.append(new)
        return cls(tuple(joined), outputs, shared_readout)

    @property
    def depth(self) -> int:
        return sum(stretch.layers for stretch in self.stretches)

    @property
    def channels(self) -> int:
        return max(stretch.channels for stretch in self.stretches)

    @property
    def width(self) -> int:
        return max(stretch.last_width for stretch in self.stretches)

    @property
    def widest_layer(self) -> int:
        return max(stretch.channels * stretch.last_width for stretch in self.stretches)

    @property
    def filter_size(self) -> int:
        return max(stretch.taps for stretch in self.stretches)

    @property
    def units(self) -> int:
        return sum(stretch.units for stretch in self.stretches)

    @property
    def stored(self) -> int:
        """Every tap, bias, readout weight and constant, as torch counts them."""
        total, inputs = 0, 1
        for stretch in self.stretches:
            layers, channels, _, taps, _, shared_bias = stretch
            total += channels * taps * (inputs + channels * (layers - 1))
            total += channels * layers if shared_bias else stretch.units
            inputs = channels
        width = 1 if self.shared_readout else self.stretches[-1].last_width
        return total + self.outputs * (inputs * width + 1)

    @property
    def multiplications(self) -> int:
        """That the layers take for one point, counting taps that are 0 or in the padding."""
        total, inputs = 0, 1
        for stretch in self.stretches:
            first = stretch.channels * stretch.width
            total += stretch.taps * (inputs * first + stretch.channels * (stretch.units - first))
            inputs = stretch.channels
        return total

    def demands(self) -> dict[limits.Limit, int]:
        """How much of each limited thing this network takes."""
        return {limits.LAYERS: self.depth, limits.CELLS: self.units, limits.STORED: self.stored}

    def check_limits(self) -> None:
        for limit, amount in self.demands().items():
            limit.refuse_above(amount, "The network", "choose a smaller one")
