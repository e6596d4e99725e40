"""Zhou's universal DCNN: one channel and no downsampling, so each layer is wider than the last.

Lay the linear part and the m directions end to end, each reversed, as one long filter W. Then
(W * z)[kd + d - 1] = a_k.z. The layers apply W's short factors, and the last one the thresholds.
"""

import numpy as np

from mdcnn import limits
from mdcnn.architectures import round_off
from mdcnn.architectures.architecture import Architecture, Layout
from mdcnn.architectures.factorise import Factors, factorise, layers_needed
from mdcnn.architectures.wiring import Channel, Wiring
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.network import Network
from mdcnn.outline import Outline, Stretch
from mdcnn.ridge_sum import RidgeSum

TOLERANCE = 3e-7  # times the sum's largest value, where that is above 1
PARTIAL = "partial sums"


def taps_of(layout: Layout) -> int:
    """Zhou's s + 1. A pair of complex roots needs three taps."""
    return max(layout.filter_size, 3)


def notes(layout: Layout) -> tuple[str, ...]:
    if taps_of(layout) == layout.filter_size:
        return ()
    return (f"Zhou's networks need at least 3 taps, so filter size {layout.filter_size} became 3.",)


def widening(layout: Layout, depth: int) -> Stretch:
    """The first `depth` layers of either network, each taps - 1 cells wider than the last."""
    taps = taps_of(layout)
    return Stretch(depth, 1, layout.dim + taps - 1, taps, taps - 1 if depth > 1 else 0)


def convolve_up_to_last(fit: RidgeSum, factors: Factors) -> Wiring:
    """Every filter but the last. Layer j holds w_j * ... * w_1 * z, plus one offset throughout."""
    layers, taps = factors.filters.shape
    wiring = Wiring(fit, taps)
    offsets = 1.001 * fit.domain.reach * factors.peaks  # with room for round-off
    for number, (short, offset) in enumerate(zip(factors.filters[:-1], offsets, strict=False), 1):
        width = fit.domain.dim + number * (taps - 1)
        shown = ", ".join(f"{tap:.3g}" for tap in short[:5]) + (", …" if taps > 5 else "")
        wiring.add(
            "Factors of the long filter",
            f"Filter {number:,} of {layers:,}, with taps ({shown}), widens the row to {width:,} "
            f"cells, and an offset of {offset:.3g} keeps ReLU from clipping any.",
            {PARTIAL: Channel({wiring.names[0]: short}, offset)},
            keep=np.arange(width, dtype=np.int64),
        )
    return wiring


def build(fit: RidgeSum, layout: Layout) -> Network:
    for limit, amount in demands(layout, fit.terms).items():
        limit.refuse_above(amount, "Zhou's network", "choose fewer terms or another architecture")
    dim, shape = layout.dim, outline(layout, fit.terms)
    blocks = np.vstack([fit.linear, fit.directions])  # (m + 1, d)
    outer = np.append(float(fit.linear.any()), fit.weights)
    gains = _gains(blocks, outer)
    long = (gains[:, None] * blocks)[:, ::-1].ravel()
    factors = factorise(long, shape.depth, taps_of(layout), dim)
    wiring = convolve_up_to_last(fit, factors)

    peak = fit.domain.reach * factors.peaks[-1]
    places = dim * np.arange(len(blocks)) + dim - 1
    offsets, weights = np.zeros((2, shape.width))
    thresholds = np.full(shape.width, peak)  # switches off the cells between the places
    offsets[places[0]] = peak
    thresholds[places] = gains * np.append(0.0, fit.thresholds)
    weights[places] = outer / gains
    wiring.add(
        "All terms at once",
        f"The last filter completes the inner products, one every {dim} cells, and the bias turns "
        f"{fit.terms:,} of these {shape.width:,} cells into the terms.",
        {"terms": Channel({wiring.names[0]: factors.filters[-1]}, offsets, thresholds)},
        so_far={"terms": weights},
        keep=np.arange(shape.width, dtype=np.int64),
    )
    return _checked(wiring.network(), fit)


def _gains(blocks: Array, outer: Array) -> Array:
    """relu(g u) = g relu(u), so each block of the long filter may have any gain g > 0.

    Round-off falls evenly on the blocks, and costs least when each is as large as the square root
    of its term. A fixed irregularity keeps a direction that repeats from giving repeated roots.
    """
    sizes = np.abs(blocks).sum(axis=1)
    terms = sizes * np.abs(outer)
    shares = np.sqrt(terms / (terms.mean() or 1.0) + 0.03)
    irregular = np.random.default_rng(0).uniform(0.5, 1.0, len(blocks))
    return irregular * shares / np.where(sizes > 1e-300, sizes, 1.0)


def _checked(network: Network, fit: RidgeSum) -> Network:
    """Large outer weights magnify round-off even when the factors are sound, so try the network."""
    points = fit.domain.extremes(32, np.random.default_rng(0))[-65:]
    wanted = fit(points)
    error = np.abs(network(points) - wanted).max()
    if error > TOLERANCE * max(1.0, np.abs(wanted).max()):
        raise InputError(
            f"Round-off puts Zhou's network {error:.1g} away from this sum, whose weights are "
            "very large; choose fewer terms or another architecture."
        )
    return network


def outline(layout: Layout, terms: int) -> Outline:
    """The published depth adds identity layers when the filter size is odd; we leave them out."""
    depth = layers_needed(_long_taps(layout, terms), taps_of(layout))
    return Outline.of([widening(layout, depth)])


def demands(layout: Layout, terms: int) -> dict[limits.Limit, int]:
    return {limits.ZHOU_TAPS: _long_taps(layout, terms)}


def _long_taps(layout: Layout, terms: int) -> int:
    return (terms + 1) * layout.dim


ARCHITECTURE = Architecture(
    "One-channel CNN",
    "Zhou's single-channel network, which splits one long filter into short ones and grows wider "
    "with every layer.",
    build,
    outline,
    demands=demands,
    notes=notes,
    round_off=round_off.of_dcnn,
)
