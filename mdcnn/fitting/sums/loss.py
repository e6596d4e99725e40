"""The loss and its gradient, in one pass over blocks that stay in the processor's cache.

Since relu(v) = (v + |v|)/2, a `BendSum` is rows[0].p + sum_j signs[j] |rows[1 + j].p|. The loss is
a function of those rows: each holds a bend's plane and weight together, and has no side to choose.
"""

import math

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
    rows: Floats, signs: Floats, widths: Floats, tail: float, blocks: Floats, values: Array
) -> tuple[float, Array, Array]:
    """Half the sum of e^2 + tail e^4 over the errors e, and its gradients in rows and widths.

    Within widths[j] of zero, |rows[1 + j].p| is rounded off by a parabola.
    """
    size = blocks.shape[2]
    pull, slopes = np.empty(size, rows.dtype), np.empty((len(rows), size), rows.dtype)
    part = np.empty(rows.shape, rows.dtype)
    one = np.float32(1)  # a double would widen single-precision arithmetic
    total, by_rows, by_widths = 0.0, np.zeros(rows.shape), np.zeros(len(signs))
    for b in range(len(blocks)):
        np.dot(rows, blocks[b], slopes)  # inner products until overwritten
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
        np.dot(slopes, blocks[b].T, part)
        for j in range(len(rows)):
            for k in range(rows.shape[1]):
                by_rows[j, k] += part[j, k]
    return total / 2, by_rows, by_widths


@njit(cache=True, nogil=True, error_model="numpy")
def _summed_loss(
    flat: Array,
    signs: Floats,
    blur: float,
    tail: float,
    decay: float,
    blocks: Floats,
    values: Array,
) -> tuple[float, Array]:
    """The loss summed over these points, with the price on weights, and its gradient."""
    terms, width, decay = len(signs), blocks.shape[1], decay * values.size
    rows = flat.reshape(1 + terms, width)
    sizes, widths = np.empty(terms), np.empty(terms, blocks.dtype)
    for j in range(terms):
        square = 0.0
        for k in range(width - 1):
            square += rows[1 + j, k] ** 2
        sizes[j] = np.sqrt(square) + TINY
        widths[j] = blur * sizes[j] + TINY
    total, by_rows, by_widths = _sweep(
        rows.astype(blocks.dtype), signs, widths, tail, blocks, values
    )
    for j in range(terms):
        total += decay / 2 * sizes[j] ** 2
        for k in range(width - 1):
            by_rows[1 + j, k] += (blur * by_widths[j] / sizes[j] + decay) * rows[1 + j, k]
    return total, by_rows.reshape(flat.size)


class Loss:
    """The mean loss of rows with these signs, each bend rounded over `blur` on either side.

    `error`, the RMS error so far, sets the scale of the penalties and the precision needed.
    """

    def __init__(self, sample: Sample, signs: Array, blur: float, error: float) -> None:
        blocks = sample.single_blocks if error > SINGLE_DOWN_TO else sample.blocks()
        values, self._count = sample.values.reshape(-1, BLOCK), len(sample)
        decay = 4 * weight_decay(error)  # a row's length is half its bend's weight
        self._model = signs.astype(blocks.dtype), blur, TAIL / error**2, decay
        parts = math.ceil(sample.points.size * len(signs) / WORK_BETWEEN_PULSES)
        split = np.array_split(blocks, parts), np.array_split(values, parts)
        self._first, *self._rest = zip(*split, strict=True)

    def __call__(self, rows: Array) -> tuple[float, Array]:
        """The loss and its gradient, for rows laid end to end."""
        total, gradient = _summed_loss(rows, *self._model, *self._first)
        for part in self._rest:
            progress.pulse()
            more, steeper = _summed_loss(rows, *self._model, *part)
            total, gradient = total + more, gradient + steeper
        return total / self._count, gradient / self._count


def weight_decay(error: float) -> float:
    """A price on squared weights, felt only by those that grow large to cancel each other."""
    return DECAY * error**2
