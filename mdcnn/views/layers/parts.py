"""For a compiled network: the part of the formula that each layer works on, as it takes shape."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from mdcnn.architectures import DEEP
from mdcnn.arrays import Array
from mdcnn.deep import placement
from mdcnn.deep.linear import Linear
from mdcnn.experiment.result import Result


class Progress(NamedTuple):
    """Each curve has a value for each point."""

    name: str
    so_far: Array
    finished: Array  # the same object for all layers that work on one value
    zigzag: Array | None
    shown: Array  # values that its chart must have room for


def can_follow(result: Result) -> bool:
    return result.program is not None and result.architecture == DEEP


def progress(result: Result, x: Array, axis: int, run: range) -> Iterator[Progress | None]:
    """For each layer of the run, read from its cells at the (n, d) points x.

    Where every position does the same work, it is that of the one nearest to input `axis`.
    """
    network, program = result.network, result.program
    assert program
    layers = zip(program.layers, network.layers, network.activations(x), strict=True)

    def read(
        placed: placement.Placed, signals: Array, names: tuple[str, ...], value: Linear
    ) -> Array:
        lanes = placed.step.lanes
        reach = max((cell.place for cell in value.terms), default=0) if lanes else 0
        lane = max(min(axis * lanes // network.dim, lanes - 1 - reach), 0)
        weights = placement.weights(placed, [(value, range(lane, lane + 1))])
        rows = (row @ signals[names.index(name)] for name, row in weights.items())
        return sum(rows, np.full(len(x), value.constant))

    def each_layer() -> Iterator[Progress | None]:
        for total, group in groupby(layers, lambda each: each[0].step.total):
            curves: list[tuple[Array, Array | None]] = []
            for placed, layer, cells in group:
                step, signals = placed.step, cells - np.asarray(layer.offsets)[:, :, None]
                if step.so_far is None:
                    yield None
                    continue
                zigzag = (
                    read(placed, signals, layer.names or (), step.zigzag) if step.zigzag else None
                )
                curves.append((read(placed, signals, layer.names or (), step.so_far), zigzag))
            if total and curves:
                name, finished = total.name.removesuffix(" so far"), curves[-1][0]
                shown = np.concatenate([so_far for so_far, _ in curves])
                yield from (Progress(name, now, finished, zigzag, shown) for now, zigzag in curves)

    return islice(each_layer(), run.start, run.stop)
