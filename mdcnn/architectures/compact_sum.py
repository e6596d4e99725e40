"""Our construction for any sum: shift the running inner product, not the data (Horner's scheme).

With no shifted copy of the data to carry, C channels form C - 2 terms at once. They are banked in
the next block's first layer, and the readout takes the linear part from the data.
"""

from mdcnn.architectures import inner_product
from mdcnn.architectures.architecture import Layout
from mdcnn.architectures.inner_product import at_end, data, data_source, finish, inputs_read, split
from mdcnn.architectures.totals import sum_offset
from mdcnn.architectures.wiring import COPY, Channel, Taps, Wiring
from mdcnn.errors import InputError
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum

LEAST_CHANNELS = 3


def outline(layout: Layout, terms: int) -> Outline:
    together = _together(layout, terms)
    depth = -(-terms // together) * inner_product.layers(layout)
    return Outline.of([inner_product.stretch(layout, depth, together + 2)])


def build(fit: RidgeSum, layout: Layout) -> Network:
    wiring = Wiring(fit, inner_product.taps(layout))
    end, move, k = at_end(layout, 1.0), inner_product.shift(layout), inner_product.layers(layout)
    offset, bounds = end * sum_offset(fit), fit.domain.bound(fit.directions)
    names = [f"term {i + 1}" for i in range(_together(layout, fit.terms))]
    banked: dict[str, Taps] = {}
    for first in range(0, fit.terms, len(names)):
        block = dict(zip(names, range(first, fit.terms), strict=False))  # channel -> term
        filters = {name: split(fit.directions[term], layout) for name, term in block.items()}
        stage = (
            f"Terms {first + 1} to {first + len(block)}" if len(block) > 1 else f"Term {first + 1}"
        )
        for j in reversed(range(k)):
            channels = {"total": Channel(banked, offset)} | dict.fromkeys(names, Channel({}))
            so_far = {"total": end, "data": fit.linear}
            for name, term in block.items():
                taps = {data_source(wiring): filters[name][j]} | ({name: move} if j < k - 1 else {})
                channels[name] = Channel(taps, bounds[term])
                if j == 0:
                    channels[name] = finish(channels[name], layout, fit.thresholds[term])
                    so_far[name] = end * fit.weights[term]
            caption = "Banks the last terms in “total”. " if len(banked) > 1 else ""
            caption += (
                f"Each “term” channel gathers {inputs_read(layout, j)}, with its own weights."
            )
            if j == 0:
                knots = ", ".join(
                    f"{fit.thresholds[term]:.3g}" for term in list(block.values())[:4]
                )
                caption += f" ReLU then keeps what exceeds {knots}{'…' if len(block) > 4 else '.'}"
            wiring.add(stage, caption, channels | {"data": data(wiring)}, so_far)
            banked = {"total": COPY}
        banked |= {name: (fit.weights[term],) for name, term in block.items()}
    return wiring.network()


def _together(layout: Layout, terms: int) -> int:
    """How many terms one block of layers forms."""
    if layout.channels < LEAST_CHANNELS:
        raise InputError(
            f"The compact sum needs channels for the data, the total and a term; "
            f"choose {LEAST_CHANNELS} channels or more."
        )
    return min(layout.channels - 2, terms)
