"""Our ridge construction: Theorem 6's channels, width and taps, but s terms a layer, not one."""

import numpy as np

from mdcnn.architectures.architecture import Layout
from mdcnn.architectures.inner_product import at_end, layers, remark_12, stretch, taps
from mdcnn.architectures.totals import ridge_offsets
from mdcnn.architectures.wiring import COPY, Channel, Taps, Wiring, positions
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum

STAGE = "Several terms a layer"


def outline(layout: Layout, terms: int) -> Outline:
    depth = -(-terms // taps(layout))
    return Outline.of([stretch(layout, layers(layout), 2), stretch(layout, depth, 3)])


def build(fit: RidgeSum, layout: Layout) -> Network:
    size, end = taps(layout), at_end(layout, 1.0)
    wiring = Wiring(fit, size)
    remark_12(wiring, layout)
    bound, offsets = float(fit.domain.bound(fit.directions[0])), ridge_offsets(fit)
    carried = at_end(layout, np.full(size, bound))

    # t stands alone at position d-1, so a filter of ones that keeps "last" copies it s times.
    source: dict[str, Taps] = {"sum": np.ones(size)}
    keep = positions(size - 1, layout.dim)
    total = Channel({}, end * offsets[0])
    for first in range(0, fit.terms, size):
        knots, weights = fit.thresholds[first : first + size], fit.weights[first : first + size]
        done = first + len(knots)
        thresholds = at_end(layout, np.append(np.full(size - len(knots), 2 * bound), knots))
        caption = (
            f"“terms” measures how far t is past {_span(knots[0], knots[-1])}, one knot a cell. "
        )
        caption += f"Each bends the line there ({done} of {fit.terms} terms so far)."
        channels = {
            "value": Channel(source, carried),
            "terms": Channel(source, threshold=thresholds),
            "total": total,
        }
        wiring.add(STAGE, caption, channels, {"total": end, "terms": at_end(layout, weights)}, keep)
        # One filter banks all s terms at position d-1. Its partial sums elsewhere are switched off.
        off = at_end(layout, 0.0, 4 * bound * np.abs(weights).sum())
        total = Channel({"total": COPY, "terms": weights[::-1]}, end * offsets[done], off)
        source, keep = {"value": COPY}, positions(0, layout.dim)
    return wiring.network()


def _span(first: float, last: float) -> str:
    return f"{first:.3g}" if first == last else f"knots from {first:.3g} to {last:.3g}"
