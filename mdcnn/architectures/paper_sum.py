"""Theorem 9: any sum of ReLU terms with 4 channels, in one block of k + 1 layers a term."""

from mdcnn.architectures import inner_product
from mdcnn.architectures.architecture import Layout
from mdcnn.architectures.inner_product import at_end, data, inputs_read, lemma_11
from mdcnn.architectures.totals import sum_offset
from mdcnn.architectures.wiring import COPY, Channel, Wiring
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum


def outline(layout: Layout, terms: int) -> Outline:
    depth = (terms + 1) * (inner_product.layers(layout) + 1)
    return Outline.of([inner_product.stretch(layout, depth, 4)])


def build(fit: RidgeSum, layout: Layout) -> Network:
    """The linear part goes first, not last as in the paper, so the total nears the target early."""
    wiring = Wiring(fit, inner_product.taps(layout))
    end, last = at_end(layout, 1.0), inner_product.layers(layout) - 1
    offset = end * sum_offset(fit)
    blocks = [
        (fit.linear, None, 1.0),
        *zip(fit.directions, fit.thresholds, fit.weights, strict=True),
    ]
    for number, (direction, knot, weight) in enumerate(blocks):
        stage = f"Term {number}" if number else "Linear part"
        for j, channels in enumerate(lemma_11(wiring, layout, direction, "term", knot)):
            caption = f"Adds {inputs_read(layout, j)}, weighted, to “term”."
            if j == last and knot is not None:
                caption += f" ReLU then keeps what exceeds {knot:.3g}."
            total = Channel({"total": COPY} if wiring.layers else {}, offset)
            so_far = {"total": end} | ({"term": end * weight} if j == last else {})
            wiring.add(stage, caption, {"total": total, **channels, "data": data(wiring)}, so_far)
        banked = {
            "total": Channel({"total": COPY, "term": (weight,)}, offset),
            "term": Channel({}),
            "shifted": Channel({}),
            "data": data(wiring),
        }
        wiring.add(stage, f"Banks {weight:.3g} times “term” in “total”.", banked, {"total": end})
    return wiring.network()
