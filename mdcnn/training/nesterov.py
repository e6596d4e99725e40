"""The inner loop of `GaussNewtonTrainer`: Nesterov's momentum on small batches."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.jit import njit
from mdcnn.training.kernel import Single, differentiate, workspace
from mdcnn.training.wiring import Wiring

BATCH = 64
_MOMENTUM = 0.985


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
    starts: Indices,
    roots: Single,
    velocity: Array,
    rate: float,
    anchor: Array,
    decay: Array,
) -> Array:
    """Update `weights` and `velocity` on the batch at each start. Gives the mean of the weights."""
    room, mean = workspace(wiring, centres, np.float32), np.zeros(len(weights))
    padded = np.zeros(roots.shape[0] * roots.shape[1], np.float32)
    gradient, direction = np.zeros_like(padded), np.zeros_like(padded)
    no_jacobian = np.empty((0, 0), np.float32)
    for start in starts:
        gradient[:] = 0.0
        batch = z[start : start + BATCH], y[start : start + BATCH]
        loss = differentiate(wiring, weights, centres, room, *batch, gradient, no_jacobian) / BATCH
        for i in range(len(weights)):
            padded[i] = gradient[i] / BATCH + decay[i] * (weights[i] - anchor[i])
        # No update may promise to remove more error than there is.
        promised = _solve(roots, padded, direction)
        trust = np.sqrt(loss / promised) if promised > loss else 1.0
        for i in range(len(weights)):
            velocity[i] = _MOMENTUM * velocity[i] + trust * direction[i]
            weights[i] -= rate * (_MOMENTUM * velocity[i] + trust * direction[i])  # Nesterov's
            mean[i] += weights[i]
    return mean / len(starts)
