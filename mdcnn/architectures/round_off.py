"""Bounds on what float64 adds to Lemma 14's error, for the networks as built.

One operation errs by at most EPSILON / 2 times its result, and ReLU enlarges no error. So it is
enough to count operations and bound their results. The constants are generous.
"""

from functools import reduce

import numpy as np

from mdcnn.arrays import Array
from mdcnn.network import Network
from mdcnn.ridge_sum import EPSILON, RidgeSum


def of_ridge(fit: RidgeSum, network: Network) -> float:
    """Rounding in the weights, in t and the terms, in the running total and in the readout."""
    slopes, heights = fit.pieces
    height, dim = np.abs(heights - fit.constant).max(), fit.domain.dim
    # The total after a term is at most 4 |slope| + height, and its offset a few times that.
    # An error in t counts once for each weight, and the weights sum to at most twice the slopes.
    totals = np.abs(slopes).sum() + fit.terms * height
    inner = (dim + 2) * (1 + np.abs(fit.directions[0]).sum())  # operations for t, times their size
    # The readout starts from the constant. The profile's own values are rounded too.
    readout = (np.count_nonzero(network.readout) + 8) * (abs(fit.constant) + height)
    return float(EPSILON * (64 * inner * totals + readout))


def of_downsampled(fit: RidgeSum, network: Network) -> float:
    """Adds the error of t, which here comes from a product of short filters."""
    product, rounding = _multiplied(network, len(network.layers) - 1)
    missed = np.abs(product[: network.dim][::-1] - fit.directions[0]).sum()
    return of_ridge(fit, network) + float(np.abs(fit.weights).sum() * (missed + rounding))


def of_dcnn(fit: RidgeSum, network: Network) -> float:
    """As `of_downsampled`, but each term has a t of its own, and the readout undoes its gain."""
    product, rounding = _multiplied(network, len(network.layers))
    dim, terms = network.dim, fit.terms
    blocks = np.pad(product, (0, dim))[dim : (terms + 1) * dim].reshape(terms, dim)[:, ::-1]
    readout = network.readout[0, 2 * dim - 1 :: dim][:terms, None]
    missed = np.abs(readout * blocks - fit.weights[:, None] * fit.directions).sum()
    return of_ridge(fit, network) + float(missed + np.abs(readout).sum() * rounding)


def _multiplied(network: Network, layers: int) -> tuple[Array, float]:
    """The product of the first layers' filters, and a bound on the rounding in any cell after them.

    Offsets keep these layers linear, so an error made in one passes through the later filters.
    """
    filters = [layer.filters[0, 0] for layer in network.layers[:layers]]
    peaks = [1.0, *(np.asarray(layer.offsets).max() for layer in network.layers[: layers - 1])]
    # What a layer reads is at most twice the offset of the layer before.
    sizes = [(len(w) + 2) * np.abs(w).sum() * peak for w, peak in zip(filters, peaks, strict=True)]
    later, rounding = np.ones(1), 0.0
    for short, size in zip(filters[::-1], sizes[::-1], strict=True):
        rounding += size * np.abs(later).sum()
        later = np.convolve(later, short)
    return reduce(np.convolve, filters), 8 * EPSILON * rounding  # in cells, biases and product
