"""A sum sampled from a known spectrum: a simplified form of the proof of Theorem 9.

With r = |w|_1, Taylor's theorem writes each cosine on the cube as its tangent plane at 0 plus

    sum over e = +1, -1 of the integral over t in [0, 1] of  q(t) relu(e w.z / r - t),
    q(t) = -A r^2 cos(e r t + phase).

Terms stand at even quantiles of |q|, with equal weights. Klusowski and Barron's sampling is
finer, and their rate is not claimed for this one.
"""

import numpy as np

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target

CELLS = 4096  # into which the thresholds' range is cut
SIDES = np.array([1.0, -1.0])


def sample_spectrum(target: Target, terms: int) -> RidgeSum:
    """A sum of `terms` terms for a target whose spectrum is known. Nothing is optimised."""
    limits.TERMS.check(terms)
    spectrum = target.spectrum
    if spectrum is None:
        raise InputError(
            "The sampled fit needs a known spectrum, and this target has none; "
            "choose the fit 'best', or the target 'cosines'."
        )
    amplitudes, frequencies, phases = spectrum.amplitudes, spectrum.frequencies, spectrum.phases
    rates = np.abs(frequencies).sum(axis=1)
    thresholds = (np.arange(CELLS) + 0.5) / CELLS
    angles = rates[:, None, None] * np.outer(SIDES, thresholds) + phases[:, None, None]
    density = -(amplitudes * rates**2)[:, None, None] * np.cos(angles)  # (wave, side, cell)
    mass = np.cumsum(np.abs(density)) / CELLS
    share = mass[-1] / terms
    chosen = np.searchsorted(mass, (np.arange(terms) + 0.5) * share)
    wave, side, cell = np.unravel_index(chosen, density.shape)
    directions = frequencies / np.where(rates > 0, rates, 1.0)[:, None]
    return RidgeSum(
        target.domain,
        constant=float(amplitudes @ np.cos(phases)),
        linear=-(amplitudes * np.sin(phases)) @ frequencies,
        directions=SIDES[side, None] * directions[wave],
        thresholds=thresholds[cell],
        weights=np.sign(density[wave, side, cell]) * share,
    )
