"""The loss and its gradient, in one pass over blocks that stay in the processor's cache.

Since relu(v) = (v + |v|)/2, a `BendSum` is rows[0].p + sum_j signs[j] |rows[1 + j].p|. The loss is
a function of those rows: each holds a bend's plane and weight together, and has no side to choose.
"""

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.sums.sample import BLOCK, Sample
from mdcnn.jit import njit
from mdcnn.optimisers.gauss_newton import Floats

TAIL = 0.03  # the fourth power overtakes the square at 1/sqrt(TAIL) times the RMS error
DECAY = 2.5e-7  # weights of length 1/sqrt(DECAY) cost as much as the error
TINY = 1e-30  # stands for zero in a divisor, in single precision too
SINGLE_DOWN_TO = 1e-4  # the least error for which single precision, twice as fast, will do
WORK_BETWEEN_PULSES = 5e8  # multiplications


def to_rows(bends: BendSum) -> Array:
    """(1 + m, r + 1). The signs are those of the weights."""
    halves = bends.weights / 2
    return np.vstack([bends.line + halves @ bends.planes, bends.planes * np.abs(halves)[:, None]])


def from_rows(rows: Array, signs: Array) -> BendSum:
    """The sum of these rows, with directions of length 1."""
    bends = BendSum(rows[0] - signs @ rows[1:], rows[1:], 2 * signs)
    return bends.divided(np.linalg.norm(rows[1:, :-1], axis=1))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sweep(
    rows: Floats,
    signs: Floats,
    widths: Floats,
    tail: float,
    blocks: Floats,
    values: Array,
    by_rows: Array,
    by_widths: Array,
) -> float:
    """Half the sum of e^2 + tail e^4 over the errors e; adds to the two gradients.

    Within widths[j] of zero, |rows[1 + j].p| is rounded off by a parabola.
    """
    size = blocks.shape[2]
    pull = np.empty(size, rows.dtype)
    one = np.float32(1)  # a double would widen single-precision arithmetic
    total = 0.0
    for b in range(len(blocks)):
        slopes = np.dot(rows, blocks[b])  # (1 + m, size); inner products until overwritten
        for i in range(size):
            pull[i] = slopes[0, i]
        for j in range(len(signs)):
            sign, half, steepness = signs[j], widths[j] / (one + one), one / widths[j]
            for i in range(size):
                inner = slopes[j + 1, i]
                slope = min(max(inner * steepness, -one), one)
                pull[i] += sign * (slope * inner + half * (one - slope * slope))
                slopes[j + 1, i] = slope
        for i in range(size):
            error = pull[i] - values[b, i]
            excess = tail * error * error
            total += error * error * (1 + excess)
            pull[i] = slopes[0, i] = error * (1 + 2 * excess)
        for j in range(len(signs)):
            sign, rounded = signs[j], one - one
            for i in range(size):
                slope = slopes[j + 1, i]
                rounded += pull[i] * (one - slope * slope)
                slopes[j + 1, i] = sign * slope * pull[i]
            by_widths[j] += sign * rounded / 2
        part = np.dot(slopes, blocks[b].T)
        for j in range(len(rows)):
            for k in range(rows.shape[1]):
                by_rows[j, k] += part[j, k]
    return total / 2


class Loss:
    """The mean loss of rows with these signs, each bend rounded over `blur` on either side.

    `error`, the RMS error so far, sets the scale of the penalties and the precision needed.
    """

    def __init__(self, sample: Sample, signs: Array, blur: float, error: float) -> None:
        self._blocks = sample.single_blocks if error > SINGLE_DOWN_TO else sample.blocks()
        self._values = sample.values.reshape(-1, BLOCK)
        self._signs: Floats = signs.astype(self._blocks.dtype)
        self._blur, self._tail = blur, TAIL / error**2
        self._decay = 4 * weight_decay(error)  # a row's length is half its bend's weight

    def __call__(self, rows: Array) -> tuple[float, Array]:
        directions, count, precision = rows[1:, :-1], self._values.size, self._blocks.dtype
        sizes = np.sqrt(np.einsum("jk,jk->j", directions, directions)) + TINY
        widths = (self._blur * sizes + TINY).astype(precision)
        model = rows.astype(precision), self._signs, widths, self._tail
        total, by_rows, by_widths = 0.0, np.zeros(rows.shape), np.zeros(len(sizes))
        stride = int(WORK_BETWEEN_PULSES / (BLOCK * rows.size))
        for first in range(0, len(self._blocks), stride):
            if first:
                progress.pulse()
            part = slice(first, first + stride)
            total += _sweep(*model, self._blocks[part], self._values[part], by_rows, by_widths)
        by_rows /= count
        by_sizes = by_widths * (self._blur / count) + self._decay * sizes
        by_rows[1:, :-1] += (by_sizes / sizes)[:, None] * directions
        return total / count + self._decay / 2 * float(sizes @ sizes), by_rows


def weight_decay(error: float) -> float:
    """A price on squared weights, felt only by those that grow large to cancel each other."""
    return DECAY * error**2
