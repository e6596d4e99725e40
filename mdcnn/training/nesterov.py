"""The inner loop of `GaussNewtonTrainer`: Nesterov's momentum on small batches."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.jit import njit
from mdcnn.training.kernel import Single, differentiate, workspace
from mdcnn.training.wiring import Wiring

BATCH = 64
_MOMENTUM = 0.978


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _solve(roots: Single, gradient: Single, direction: Single) -> float:
    """Set direction = R'R gradient, where R has the lower-triangular `roots` on its diagonal.

    Gives |R gradient|^2.
    """
    blocks, size, _ = roots.shape
    direction[:] = 0.0
    square = 0.0
    for block in range(blocks):
        given, found = gradient[block * size :], direction[block * size :]
        for i in range(size):
            row, total = roots[block, i], np.float32(0.0)
            length = np.uint64(min((i | 31) + 1, size))  # whole vectors: the extra entries are 0
            for j in range(length):
                total += row[j] * given[j]
            for j in range(length):
                found[j] += total * row[j]
            square += float(total) ** 2
    return square


@njit(cache=True, nogil=True, error_model="numpy")
def descend(
    wiring: Wiring,
    weights: Array,
    centres: Array,
    z: Array,
    y: Array,
    misses: Array,
    rows: Indices,
    shares: Array,
    roots: Single,
    velocity: Array,
    rate: float,
    anchor: Array,
    decay: Array,
) -> Array:
    """Update `weights`, `velocity` and a `Sampler`'s `misses` on its draw, a batch at a time.

    Gives the mean of the weights on the way.
    """
    room, mean = workspace(wiring, centres, np.float32), np.zeros(len(weights))
    padded = np.zeros(roots.shape[0] * roots.shape[1], np.float32)
    gradient, direction = np.zeros_like(padded), np.zeros_like(padded)
    no_jacobian = np.empty((0, 0), np.float32)
    points, outcomes = np.empty((BATCH, z.shape[1])), np.empty(BATCH)
    for start in range(0, len(rows), BATCH):
        gradient[:] = 0.0
        for i, row in enumerate(rows[start : start + BATCH]):
            outcomes[i] = y[row]
            for axis in range(z.shape[1]):
                points[i, axis] = z[row, axis]
        batch = points, outcomes, shares[start : start + BATCH]
        residuals = differentiate(wiring, weights, centres, room, *batch, gradient, no_jacobian)
        loss = 0.0
        for i, row in enumerate(rows[start : start + BATCH]):
            loss += shares[start + i] * residuals[i] ** 2 / BATCH
            misses[row] = (misses[row] + abs(residuals[i])) / 2
        for i in range(len(weights)):
            padded[i] = gradient[i] / BATCH + decay[i] * (weights[i] - anchor[i])
        # No update may promise to remove more error than there is.
        promised = _solve(roots, padded, direction)
        trust = np.sqrt(loss / promised) if promised > loss else 1.0
        for i in range(len(weights)):
            velocity[i] = _MOMENTUM * velocity[i] + trust * direction[i]
            weights[i] -= rate * (_MOMENTUM * velocity[i] + trust * direction[i])  # Nesterov's
            mean[i] += weights[i]
    return mean * (BATCH / len(rows))
