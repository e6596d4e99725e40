"""Split one long filter into short ones whose convolution it is, as Zhou's networks need.

A filter is a polynomial, lowest power first, and convolution multiplies polynomials, so the short
filters come from the long one's roots. Taken in any order, their partial products grow so fast
that float64 is lost near 40 taps. In Leja's order they stay small.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.jit import njit
from mdcnn.threads import one_core

Roots = NDArray[np.complex128]

GOOD_ERROR = 1e-10  # relative to the long filter; no slower root finder is tried
WORST_ERROR = 1e-7
SWEEPS = 80


class Factors(NamedTuple):
    filters: Array  # (layers, taps)
    peaks: Array  # (layers,), the largest |w_j * ... * w_1 * z| for z in [-1, 1]^d
    error: float  # the same measure of their product less the long filter


def layers_needed(degree: int, taps: int) -> int:
    """Filters to hold `degree` roots. These come in pairs, so of an even `taps` one goes unused."""
    return max(1, -(-degree // (2 * _pairs_in(taps))))


def factorise(long: Array, layers: int, taps: int, dim: int) -> Factors:
    """`layers` filters of `taps` taps that act on `dim` inputs as `long` does."""
    size = _peak(long, dim)
    if size == 0:
        return Factors(np.zeros((layers, taps)), np.zeros(layers), 0.0)
    first, last = np.flatnonzero(np.abs(long) > 1e-14 * np.abs(long).max())[[0, -1]]
    tries = []
    for roots in _root_sets(long[first : last + 1] / size):
        pairs = _leja_order(_pair_up(np.append(roots, np.zeros(first))))
        tries.append(_multiply_out(pairs, long, layers, taps, dim))
        if tries[-1].error <= GOOD_ERROR * size:
            break
    sound = [factors for factors in tries if factors.error <= WORST_ERROR * size]
    if not sound:
        raise InputError(
            f"Zhou's filter of {len(long):,} taps cannot be factorised accurately here; "
            "choose fewer terms or another architecture."
        )
    return min(sound, key=lambda factors: factors.error)


def _pairs_in(taps: int) -> int:
    return (taps - 1) // 2


def _peak(long: Array, dim: int) -> float:
    """The largest sum of |taps| over `dim` in a row."""
    sums = np.cumsum(np.abs(long))
    return float((sums[dim:] - sums[:-dim]).max(initial=sums[:dim][-1]))


def _root_sets(coefficients: Array) -> Iterator[Roots]:
    """Aberth's iteration takes quadratic time. Eigenvalues take cubic, but bear repeated roots."""
    degree = len(coefficients) - 1
    index = np.arange(degree)
    radius = (1 + 1 / max(degree, 1)) ** np.where(index % 2, 1.0, -1.0)
    turns = (index + 0.25) / max(degree, 1)
    roots = (radius * np.exp(2j * np.pi * turns)).astype(np.complex128)
    moving = np.ones(degree, np.bool_)
    for _ in range(SWEEPS):
        if not moving.any():
            break
        progress.report(1 - moving.mean(), "Finding the roots of Zhou's filter")
        _aberth_sweep(coefficients, roots, moving)
    roots.imag[np.abs(roots.imag) <= 1e-9 * np.abs(roots)] = 0
    if np.isfinite(roots).all() and np.sign(roots.imag).sum() == 0:
        yield roots
    progress.report(0.0, "Separating the repeated roots of Zhou's filter")
    with one_core():
        roots = np.roots(coefficients[::-1]).astype(np.complex128)
    yield roots


@njit(cache=True, nogil=True, error_model="numpy")
def _aberth_sweep(coefficients: Array, roots: Roots, moving: NDArray[np.bool_]) -> None:
    """A Newton step for each moving root, bent away from all the others."""
    degree = len(roots)
    for i in np.flatnonzero(moving):
        root = roots[i]
        inside = abs(root) <= 1  # outside, powers overflow: use the reversed polynomial at 1/z
        z = root if inside else 1 / root
        value = slope = 0j
        for coefficient in coefficients[::-1] if inside else coefficients[::1]:
            slope = slope * z + value
            value = value * z + coefficient
        if not inside:
            slope = z * (degree * value - z * slope)
        push = 0j
        for other in roots:
            gap = root - other
            square = gap.real**2 + gap.imag**2
            if square > 0:
                push += gap.conjugate() * (1 / square)
        divisor = slope - value * push
        step = value / divisor if divisor != 0 else 0j
        roots[i] -= step
        moving[i] = abs(step) > 1e-13 * abs(root)


class _Pairs(NamedTuple):
    roots: Roots  # (pairs, 2); a root left single stands twice
    polynomials: Array  # (pairs, 3), real and monic


def _pair_up(roots: Roots) -> _Pairs:
    """Each complex root with its conjugate, and the real ones outermost first."""
    upper, real = roots[roots.imag > 0], np.sort(roots.real[roots.imag == 0])
    half = (len(real) + 1) // 2
    u, v = np.append(upper, real[:half]), np.append(upper.conj(), real[::-1][:half])
    polynomials = np.column_stack([(u * v).real, -(u + v).real, np.ones(len(u))])
    if len(real) % 2:
        polynomials[-1] = -u[-1].real, 1.0, 0.0
    return _Pairs(np.column_stack([u, v]), polynomials)


def _leja_order(pairs: _Pairs) -> Array:
    """The polynomials: the largest root first, then always the pair farthest from those taken."""
    roots, order = pairs.roots, list[int]()
    score, log_distance = np.abs(roots).max(axis=1), np.zeros(len(roots))
    u, v = roots.T.copy()
    for _ in roots:
        order.append(int(score.argmax()))
        log_distance[order[-1]] = -np.inf
        for root in roots[order[-1], : 2 if pairs.polynomials[order[-1], 2] else 1]:
            log_distance += np.log(np.maximum(np.abs((u - root) * (v - root)), 1e-300))
        score = log_distance
    return pairs.polynomials[order]


def _multiply_out(pairs: Array, long: Array, layers: int, taps: int, dim: int) -> Factors:
    """Share the pairs among the filters, scaled so that each partial product has l1 norm 1."""
    filters, peaks, product = np.zeros((layers, taps)), np.empty(layers), np.ones(1)
    share = _pairs_in(taps)
    for layer, short in enumerate(filters):
        monic = np.ones(1)
        for pair in pairs[layer * share : (layer + 1) * share]:
            monic = np.convolve(monic, pair)
        short[: len(monic)] = monic
        product = np.convolve(product, short)
        norm = np.abs(product).sum()
        short /= norm
        product /= norm
        peaks[layer] = _peak(product, dim)
    gain = np.sum(product[: len(long)] * long) / np.sum(product**2)
    filters[-1] *= gain
    peaks[-1] *= abs(gain)
    product *= gain
    product[: len(long)] -= long
    return Factors(filters, peaks, _peak(product, dim))
