"""The shapes that can be trained from scratch, and how large a trainable network may be."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

from mdcnn import limits
from mdcnn.design import Design, Word
from mdcnn.errors import InputError, quote
from mdcnn.outline import Outline, Stretch

KINDS = {"mdcnn": "MDCNN", "dcnn": "DCNN", "fnn": "FNN"}


@dataclass(frozen=True)
class Shape:
    """An MDCNN keeps width d. A DCNN has one channel and widens. An FNN is `channels` wide."""

    kind: str = "mdcnn"
    depth: int = 6
    channels: int = 4
    filter_size: int = 3

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"{quote(self.kind)} cannot be trained; choose {', '.join(KINDS)}.")
        limits.DEPTH.check(self.depth)
        limits.CHANNELS.check(self.channels)
        limits.FILTER_SIZE.check(self.filter_size)

    def outline(self, dim: int) -> Outline:
        depth, channels, taps = self.depth, self.channels, min(self.filter_size, dim)
        if self.kind == "fnn":
            return Outline.of([Stretch(1, channels, 1, dim), Stretch(depth - 1, channels, 1, 1)])
        if self.kind == "dcnn":
            taps = max(taps, 2)  # with one tap it would never widen
            return Outline.of([Stretch(depth, 1, dim + taps - 1, taps, taps - 1)])
        return Outline.of([Stretch(depth, channels, dim, taps)])

    def design(self, dim: int) -> Design:
        """The same network as a design."""
        taps = self.outline(dim).filter_size
        word = {
            "mdcnn": Word(self.channels, taps, style="paper"),
            "dcnn": Word(1, taps, style="wide"),
            "fnn": Word(self.channels, None),
        }[self.kind]
        return Design((word,) * self.depth, "flat")


def check_trainable(outline: Outline) -> None:
    """Refuse a network that is too large to train."""
    for limit, amount in (
        (limits.TRAINED_STORED, outline.stored),
        (limits.TRAINED_CELLS, outline.units),
        (limits.TRAINED_CONNECTIONS, outline.multiplications),
    ):
        limit.refuse_above(amount, "The network", "choose fewer layers or channels")


def equal_shapes(shape: Shape, dim: int) -> tuple[Shape, ...]:
    """One shape of each kind, `shape` among them, storing as nearly its parameters as can be.

    A DCNN can only change its depth. The others change their channels, and then their depth.
    """
    stored = shape.outline(dim).stored

    def gap(other: Shape) -> int:
        return abs(other.outline(dim).stored - stored)

    def nearest(vary: Callable[[int], Shape], most: int) -> Shape:
        above = 1 + bisect_left(range(1, most), stored, key=lambda n: vary(n).outline(dim).stored)
        pair = vary(max(above - 1, 1)), vary(above)
        return min(pair, key=gap)

    def deepened(other: Shape) -> Shape:
        return nearest(lambda n: replace(other, depth=n), limits.DEPTH.most)

    def match(kind: str) -> Shape:
        if kind == "dcnn":
            return deepened(Shape(kind, 1, 1, shape.filter_size))
        wide = nearest(lambda n: replace(shape, kind=kind, channels=n), limits.CHANNELS.most)
        if gap(wide) <= 0.15 * stored:
            return wide
        widths = (
            wide.channels,
            max(wide.channels - 1, 1),
            min(wide.channels + 1, limits.CHANNELS.most),
        )
        return min((deepened(replace(wide, channels=n)) for n in widths), key=gap)

    return tuple(shape if kind == shape.kind else match(kind) for kind in KINDS)
