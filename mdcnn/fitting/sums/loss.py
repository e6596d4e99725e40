"""The loss and its gradient, in one pass over blocks that stay in the processor's cache."""

import numpy as np
from numba import njit

from mdcnn.arrays import Array
from mdcnn.fitting.sums.model import Folds, Sample


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def loss_and_gradient(
    rows: Array,
    signs: Array,
    widths: Array,
    tail: float,
    blocks: Array,
    values: Array,
    residual: Array,
    by_rows: Array,
    by_widths: Array,
) -> float:
    """Half the sum of e^2 + tail e^4 over the errors e. The last three arrays are outputs.

    Within widths[j] of zero, fold j is rounded off by a parabola. The gradients are added to.
    """
    size = blocks.shape[2]
    pull = np.empty(size)
    total = 0.0
    for b in range(len(blocks)):
        slopes = np.dot(rows, blocks[b])  # (1 + m, size); inner products until overwritten
        for i in range(size):
            pull[i] = slopes[0, i] - values[b * size + i]
        for j in range(len(signs)):
            sign, half, steepness, row = signs[j], widths[j] / 2, 1 / widths[j], slopes[j + 1]
            for i in range(size):
                slope = min(max(row[i] * steepness, -1.0), 1.0)
                pull[i] += sign * (slope * row[i] + half * (1 - slope * slope))
                row[i] = slope
        for i in range(size):
            error = pull[i]
            residual[b * size + i] = -error
            excess = tail * error * error
            total += error * error * (1 + excess)
            pull[i] = slopes[0, i] = error * (1 + 2 * excess)
        for j in range(len(signs)):
            sign, rounded, row = signs[j], 0.0, slopes[j + 1]
            for i in range(size):
                rounded += pull[i] * (1 - row[i] * row[i])
                row[i] *= sign * pull[i]
            by_widths[j] += sign * rounded / 2
        part = np.dot(slopes, blocks[b].T)
        for j in range(len(rows)):
            for k in range(rows.shape[1]):
                by_rows[j, k] += part[j, k]
    return total / 2


class Loss:
    """The mean loss of rows with these signs, each fold rounded over `blur` on either side."""

    def __init__(
        self, sample: Sample, signs: Array, blur: float = 0.0, tail: float = 0.0, decay: float = 0.0
    ) -> None:
        self.sample, self.signs, self.blur, self.tail, self.decay = sample, signs, blur, tail, decay
        self.residual = np.empty(len(sample))  # at the rows last given

    def __call__(self, rows: Array) -> tuple[float, Array]:
        sample, directions = self.sample, rows[1:, 1:]
        sizes = np.sqrt(np.einsum("jk,jk->j", directions, directions)) + 1e-100
        by_rows, by_widths = np.zeros(rows.shape), np.zeros(len(sizes))
        total = loss_and_gradient(
            *(rows, self.signs, self.blur * sizes + 1e-100, self.tail),
            *(sample.blocks, sample.values, self.residual, by_rows, by_widths),
        )
        by_rows /= len(sample)
        by_widths *= self.blur / len(sample) / sizes
        by_rows[1:, 1:] += (by_widths + self.decay)[:, None] * directions
        return total / len(sample) + self.decay / 2 * float(sizes @ sizes), by_rows


def residual(folds: Folds, sample: Sample) -> Array:
    loss = Loss(sample, folds.signs)
    loss(folds.rows)
    return loss.residual


def rms(values: Array) -> float:
    return float(np.sqrt(values @ values / len(values)))
