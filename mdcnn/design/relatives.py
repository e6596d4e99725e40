"""Designs that follow from the inputs or from another design: places to start, and rivals."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from math import prod

from mdcnn import limits
from mdcnn.design.notation import Design, Word
from mdcnn.design.placing import Blueprint
from mdcnn.geometry import Grid

_LAST_SIDE = {1: 10, 2: 7}  # by the number of axes: a pyramid halves its grid down to about this


def pyramid(grid: Grid) -> Design:
    """The usual CNN, which narrows as it deepens. It is the default on a grid."""
    side, last = max(grid), _LAST_SIDE[len(grid)]
    halvings = next(count for count in range(20) if side <= last * 2**count)
    if len(grid) == 2:
        strides = [2] * halvings + [1] * max(4 - halvings, 2)
        words = [Word(min(8 * n, 32), 5 if n == 1 else 3, s) for n, s in enumerate(strides, 1)]
    elif halvings > 3:
        words = [Word(16, 5, 2)] * (halvings - 2) + [Word(16, 3), Word(16, 3, 2)] * 2
    else:
        words = [Word(16, 5), *[Word(16, 3), Word(16, 3, 2)] * max(halvings, 1)]
    return Design(tuple(words))


def dense_rival(blueprint: Blueprint, depth: int = 2, stored: int | None = None) -> Design:
    """A dense network that stores about as many parameters, or else about `stored`."""

    def dense(units: int) -> Design:
        return Design((Word(units, None),) * depth, "flat")

    return of_equal_size(blueprint, dense, stored=stored)


def linear_rival(blueprint: Blueprint) -> Design:
    """Outputs that are weighted sums of the inputs."""
    units = min(max(blueprint.outputs, 4), prod(blueprint.grid))
    return Design((Word(units, None),), "flat", "relu")


def of_equal_size(
    blueprint: Blueprint,
    sized: Callable[[int], Design],
    most: int = limits.DESIGN_CHANNELS.most,
    stored: int | None = None,
) -> Design:
    """Of `sized(1)` to `sized(most)`, which grow, the one nearest in stored parameters."""

    def excess(size: int) -> int:
        return replace(blueprint, design=sized(size)).stored - (stored or blueprint.stored)

    above = 1 + bisect_left(range(1, most), 0, key=excess)
    return sized(min(max(above - 1, 1), above, key=lambda size: abs(excess(size))))
