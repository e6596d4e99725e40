"""Zhou's DCNN for ridge functions: short filters form xi.z, and one long filter forms the terms."""

import numpy as np

from mdcnn.architectures import round_off
from mdcnn.architectures.architecture import Architecture, Layout
from mdcnn.architectures.dcnn import convolve_up_to_last, notes, taps_of, widening
from mdcnn.architectures.factorise import factorise, layers_needed
from mdcnn.architectures.wiring import Channel
from mdcnn.errors import InputError
from mdcnn.network import Network
from mdcnn.outline import Outline, Stretch
from mdcnn.ridge_sum import RidgeSum


def build(fit: RidgeSum, layout: Layout) -> Network:
    if not fit.is_ridge:
        raise InputError(
            "Zhou's downsampled network computes only ridge functions; "
            "choose a ridge or another architecture."
        )
    dim, terms = layout.dim, fit.terms
    factors = factorise(fit.directions[0, ::-1], _short_layers(layout), taps_of(layout), dim)
    wiring = convolve_up_to_last(fit, factors)
    peak = fit.domain.reach * factors.peaks[-1]
    wiring.add(
        "Downsampling",
        f"The last short filter completes t = ξ·x in position {dim}, and downsampling keeps only "
        f"that and position {2 * dim}, which is never used.",
        {"t": Channel({wiring.names[0]: factors.filters[-1]}, peak)},
        keep=np.array([dim - 1, 2 * dim - 1], dtype=np.int64),
    )
    # With ones at the odd taps, each odd position but the last reads t alone. The last reads 0.
    wiring.filter_size = 2 * terms + 1
    spread = np.resize(np.array([0.0, 1.0]), wiring.filter_size)
    wiring.add(
        "All terms at once",
        f"One filter of {len(spread):,} taps copies t to {terms:,} cells, and each subtracts its "
        f"own knot, from {fit.thresholds[0]:.3g} to {fit.thresholds[-1]:.3g}, before ReLU.",
        {"terms": Channel({"t": spread}, threshold=np.append(fit.thresholds, 1.0))},
        so_far={"terms": np.append(fit.weights, 0.0)},
        keep=np.arange(1, 2 * terms + 2, 2, dtype=np.int64),
    )
    return wiring.network()


def outline(layout: Layout, terms: int) -> Outline:
    first = widening(layout, _short_layers(layout) - 1)
    downsampling, spreading = Stretch(1, 1, 2, first.taps), Stretch(1, 1, terms + 1, 2 * terms + 1)
    return Outline.of([first, downsampling, spreading])


def _short_layers(layout: Layout) -> int:
    """Enough to hold the d - 1 roots of xi, and to reach position 2d - 1."""
    taps = taps_of(layout)
    return max(layers_needed(layout.dim - 1, taps), -(-layout.dim // (taps - 1)))


ARCHITECTURE = Architecture(
    "One-channel CNN (long filter)",
    "Zhou's single-channel network for ridge functions, whose last filter grows with the terms.",
    build,
    outline,
    fixed_depth=True,
    ridge_only=True,
    notes=notes,
    round_off=round_off.of_downsampled,
)
