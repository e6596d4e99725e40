"""Taylor series and proved bounds on derivatives, which Yarotsky's network needs of a target.

Everything is in unit coordinates z. Each target here is the real part of a sum of products of
one-variable factors, so the factors' series give every mixed derivative.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array, Indices

Series = NDArray[np.complex128]


@dataclass(frozen=True, eq=False)
class Derivatives:
    # (n, d) points and a length -> (length, products, n, d): entry j is a factor's D^j / j!
    series: Callable[[Array, int], Series]
    # For each order j, the log of a bound on every |D^p f| with |p| = j, over [-1, 1]^d.
    log_bounds: Callable[[Indices], Array]


def log_factorial(numbers: Array | Indices) -> Array:
    return np.array([math.lgamma(number + 1) for number in numbers.tolist()])


def of_waves(amplitudes: Array, frequencies: Array, phases: Array) -> Derivatives:
    """sum_r A_r cos(w_r.z + p_r), whose factors are exp(i w z)."""

    def series(z: Array, length: int) -> Series:
        terms = [np.exp(1j * frequencies[:, None] * z)]
        for order in range(1, length):
            terms.append(terms[-1] * (1j * frequencies[:, None] / order))
        factors = np.array(terms)
        factors[..., 0] *= (amplitudes * np.exp(1j * phases))[:, None]
        return factors

    def log_bounds(orders: Indices) -> Array:
        # sum_r |A_r| prod_i |w_ri|^p_i is convex in p, so it is largest on a single axis.
        top = np.abs(frequencies).max() or 1.0
        powers = np.abs(frequencies / top) ** orders[:, None, None]
        sums = (np.abs(amplitudes) @ powers).max(axis=1)
        return orders * np.log(top) + np.log(np.maximum(sums, 1e-300))

    return Derivatives(series, log_bounds)


def of_gaussian(rate: float) -> Derivatives:
    """exp(-rate |z|^2)."""

    def series(z: Array, length: int) -> Series:
        terms = [np.zeros_like(z), np.exp(-rate * z**2)]
        for order in range(1, length):  # Hermite's recurrence
            terms.append(-2 * rate * (z * terms[-1] + terms[-2]) / order)
        return np.array(terms[1:], dtype=np.complex128)[:, None]

    def log_bounds(orders: Indices) -> Array:
        # A factor is E exp(i w z) for w ~ N(0, 2 rate), so |D^j| <= E|w|^j, with equality at 0
        # for even j. Moments are log-convex, so no mixed derivative is larger.
        return orders / 2 * np.log(4 * rate) + log_factorial((orders - 1) / 2) - np.log(np.pi) / 2

    return Derivatives(series, log_bounds)


def of_peaks(dim: int, height: float, width: float) -> Derivatives:
    """prod_i height / (1 + (z_i / width)^2); a factor is Im(height width / (z - i width))."""

    def series(z: Array, length: int) -> Series:
        powers = (1j * width - z) ** -np.arange(1, length + 1)[:, None, None, None]
        return (-height * width * powers.imag).astype(np.complex128)

    def log_bounds(orders: Indices) -> Array:
        return dim * np.log(height) + log_factorial(orders) - orders * np.log(width)

    return Derivatives(series, log_bounds)


def of_ishigami() -> Derivatives:
    """sin(pi z1) (1 + c z3^4) + 3.5 - 3.5 cos(2 pi z2), with c = 0.1 pi^4."""
    quartic = np.polynomial.Polynomial([1, 0, 0, 0, 0.1 * np.pi**4])
    frequencies = np.diag([np.pi, 2 * np.pi, 0])
    waves = of_waves(np.array([1, -3.5, 3.5]), frequencies, np.array([-np.pi / 2, 0, 0]))

    def series(z: Array, length: int) -> Series:
        factors = waves.series(z, length)
        for order in range(min(length, 5)):
            factors[order, 0, :, 2] = quartic.deriv(order)(z[:, 2]) / math.factorial(order)
        return factors

    def log_bounds(orders: Indices) -> Array:
        # No derivative of order 1 or more touches both summands.
        in_z3 = np.arange(5)[:, None]
        steepest = np.log([[quartic.deriv(order)(1.0)] for order in range(5)])
        first = np.where(in_z3 <= orders, steepest + (orders - in_z3) * np.log(np.pi), -np.inf)
        second = np.log(3.5) + orders * np.log(2 * np.pi)
        return np.where(orders, np.maximum(first.max(axis=0), second), np.log(quartic(1.0) + 7))

    return Derivatives(series, log_bounds)
