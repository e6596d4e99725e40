"""Lemma 11 and Remark 12: an inner product from short filters, at a fixed width."""

from collections.abc import Iterator

import numpy as np

from mdcnn.architectures.architecture import Layout
from mdcnn.architectures.wiring import COPY, Channel, Wiring
from mdcnn.arrays import Array
from mdcnn.outline import Stretch

STAGE = "Inner product"


def taps(layout: Layout) -> int:
    """The paper's s: the filter size, cut to d as the theorems assume."""
    return min(layout.filter_size, layout.dim)


def layers(layout: Layout) -> int:
    """The paper's k: the layers that one inner product takes."""
    return 1 if layout.dim == 1 else -(-(layout.dim - 1) // (taps(layout) - 1))


def stretch(layout: Layout, depth: int, channels: int) -> Stretch:
    """`depth` layers of an MDCNN, all of which have width d and s taps."""
    return Stretch(depth, channels, layout.dim, taps(layout))


def notes(layout: Layout) -> tuple[str, ...]:
    if layout.filter_size <= layout.dim:
        return ()
    return (f"Filters are no longer than the input, so the filter size here is {layout.dim}.",)


def split(direction: Array, layout: Layout) -> Array:
    """Row j is w_j: the entries of the direction, from the last back, that layer j multiplies."""
    size, count = taps(layout), layers(layout)
    backwards = np.zeros(count * (size - 1) + 1)
    backwards[: layout.dim] = direction[::-1]
    filters = np.zeros((count, size))
    filters[0, 0] = backwards[0]
    filters[:, 1:] = backwards[1:].reshape(count, size - 1)
    return filters


def shift(layout: Layout) -> Array:
    """The filter that moves a channel along by s - 1 positions."""
    return np.eye(taps(layout))[-1]


def at_end(layout: Layout, value: float | Array, elsewhere: float = 0.0) -> Array:
    """A number for each position: `value` in the last one or few, where the results stand."""
    row = np.full(layout.dim, elsewhere)
    row[layout.dim - np.size(value) :] = value
    return row


def finish(channel: Channel, layout: Layout, knot: float | None = None) -> Channel:
    """Switch off all but position d-1. There keep a.x whole or, given a knot, relu(a.x - knot)."""
    bound = float(channel.offset)
    offset, threshold = (bound, 0.0) if knot is None else (0.0, knot)
    return Channel(channel.taps, at_end(layout, offset), at_end(layout, threshold, 2 * bound))


def lemma_11(
    wiring: Wiring, layout: Layout, direction: Array, name: str, knot: float | None = None
) -> Iterator[dict[str, Channel]]:
    """For each of k layers, the channel `name` that gathers a.x, and the shifted data it reads.

    The caller adds each layer, with a "data" channel if the input is needed again.
    """
    domain, move = wiring.fit.domain, shift(layout)
    bound, filters = float(domain.bound(direction)), split(direction, layout)
    for j, w in enumerate(filters):
        source = "shifted" if j else data_source(wiring)
        gathered = Channel({source: w} | ({name: COPY} if j else {}), bound)
        if j < len(filters) - 1:
            yield {name: gathered, "shifted": Channel({source: move}, domain.reach)}
        else:
            yield {name: finish(gathered, layout, knot), "shifted": Channel({})}


def data_source(wiring: Wiring) -> str:
    return "data" if wiring.layers else "input"


def data(wiring: Wiring) -> Channel:
    """The channel that carries the input along unchanged."""
    return Channel({data_source(wiring): COPY}, wiring.fit.domain.reach)


def remark_12(wiring: Wiring, layout: Layout) -> None:
    """k layers of two channels, after which "sum" is t = xi.x at position d-1, and 0 elsewhere."""
    for j, channels in enumerate(lemma_11(wiring, layout, wiring.fit.directions[0], "sum")):
        done = j == layers(layout) - 1
        ending = (
            "The last cell of “sum” now holds t, the position along the ridge."
            if done
            else "“shifted” slides the next inputs under the filter."
        )
        wiring.add(
            STAGE, f"Adds {inputs_read(layout, j)}, weighted, to “sum”. {ending}", channels, {}
        )


def inputs_read(layout: Layout, j: int) -> str:
    """Which inputs w_j multiplies, counted from 1."""
    step = taps(layout) - 1
    last, first = layout.dim - j * step - (j > 0), max(layout.dim - (j + 1) * step, 1)
    return f"input {last}" if first == last else f"inputs {first} to {last}"
