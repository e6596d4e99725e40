"""A network's shape without its weights: enough to count it, draw it and check its limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mdcnn import limits


class Stretch(NamedTuple):
    """A run of layers alike, but that each is `growth` positions wider than the one before."""

    layers: int
    channels: int
    width: int  # of the first
    taps: int
    growth: int = 0

    @property
    def last_width(self) -> int:
        return self.width + self.growth * (self.layers - 1)

    @property
    def units(self) -> int:
        return self.channels * self.layers * (self.width + self.last_width) // 2


@dataclass(frozen=True)
class Outline:
    stretches: tuple[Stretch, ...]

    @classmethod
    def of(cls, stretches: Iterable[Stretch]) -> "Outline":
        """Drop empty stretches and join those that continue one another."""
        joined: list[Stretch] = []
        for new in (stretch for stretch in stretches if stretch.layers):
            if joined and (joined[-1].channels, joined[-1].taps) == (new.channels, new.taps):
                old = joined[-1]
                growth = new.width - old.last_width
                if growth >= 0 and all(s.layers == 1 or s.growth == growth for s in (old, new)):
                    joined[-1] = old._replace(layers=old.layers + new.layers, growth=growth)
                    continue
            joined.append(new)
        return cls(tuple(joined))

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
        """Every tap, bias and readout entry, and the constant."""
        taps, inputs = 0, 1
        for layers, channels, _, size, _ in self.stretches:
            taps += channels * size * (inputs + channels * (layers - 1))
            inputs = channels
        return taps + self.units + inputs * self.stretches[-1].last_width + 1

    def demands(self) -> dict[limits.Limit, int]:
        """How much of each limited thing this network takes."""
        return {limits.LAYERS: self.depth, limits.CELLS: self.units, limits.STORED: self.stored}

    def check_limits(self) -> None:
        for limit, amount in self.demands().items():
            limit.refuse_above(amount, "The network", "choose a smaller one")
