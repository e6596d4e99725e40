"""Theorem 6: a ridge function with 3 channels. Remark 12 finds t, and Lemma 16 sums the terms."""

from mdcnn.architectures.architecture import Layout
from mdcnn.architectures.inner_product import at_end, layers, remark_12, stretch, taps
from mdcnn.architectures.totals import ridge_offsets
from mdcnn.architectures.wiring import COPY, Channel, Wiring
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum

STAGE = "One term a layer"


def outline(layout: Layout, terms: int) -> Outline:
    return Outline.of([stretch(layout, layers(layout), 2), stretch(layout, terms + 1, 3)])


def build(fit: RidgeSum, layout: Layout) -> Network:
    wiring = Wiring(fit, taps(layout))
    remark_12(wiring, layout)
    lemma_16(wiring, layout)
    return wiring.network()


def lemma_16(wiring: Wiring, layout: Layout) -> None:
    """Layer i forms relu(t - knot i) and banks the term before it; one more banks the last."""
    fit, end = wiring.fit, at_end(layout, 1.0)
    offsets, carried = ridge_offsets(fit), end * fit.domain.bound(fit.directions[0])
    source, banked = "sum", dict[str, tuple[float]]()
    for i, (knot, weight) in enumerate(zip(fit.thresholds, fit.weights, strict=True)):
        caption = f"“term” measures how far t is past {knot:.3g}. "
        caption += (
            f"The next layer adds {weight:.3g} times it to “total”: bend {i + 1} of {fit.terms}."
        )
        channels = {
            "value": Channel({source: COPY}, carried),
            "term": Channel({source: COPY}, threshold=end * knot),
            "total": Channel(banked, end * offsets[i]),
        }
        wiring.add(STAGE, caption, channels, {"total": end, "term": end * weight})
        source, banked = "value", {"total": COPY, "term": (weight,)}
    channels = {
        "value": Channel({}),
        "term": Channel({}),
        "total": Channel(banked, end * offsets[-1]),
    }
    wiring.add(STAGE, "Banks the last term.", channels, {"total": end})
