"""L-BFGS from a given inverse curvature, so that one Gauss-Newton matrix serves many steps."""

from collections.abc import Callable

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.jit import njit
from mdcnn.optimisers.gauss_newton import Solver

Loss = Callable[[Array], tuple[float, Array]]  # weights -> the value, and its gradient

_BACKTRACKS = 8


def lbfgs(loss: Loss, weights: Array, solve: Solver, steps: int, settled: float = 0.0) -> Array:
    """The weights, a vector, after `steps` steps or where the loss first stops falling.

    It also stops once a step promises to remove less than the share `settled` of the loss.
    """
    visited, gradients, solved = np.empty((3, steps + 1, len(weights)))
    with np.errstate(over="ignore", invalid="ignore"):  # a wild step is simply refused
        value, gradient = loss(weights)
        for index in range(steps):
            progress.report(index / steps, "")
            visited[index], gradients[index], solved[index] = weights, gradient, solve(gradient)
            step, slope = _step(visited, gradients, solved, index)
            if index and -slope < settled * value:
                break
            if (found := _backtrack(loss, weights, step, value, slope)) is None:
                break
            weights, value, gradient = found
    return weights


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _step(visited: Array, gradients: Array, solved: Array, now: int) -> tuple[Array, float]:
    """The two-loop recursion: the step from visited[now], and the loss's slope along it.

    Each row of `solved` is that of `gradients` times the given inverse curvature.
    """
    size = visited.shape[1]
    rest, step = gradients[now].copy(), solved[now].copy()
    curvatures, shares, scale = np.zeros(now), np.zeros(now), 0.0
    for k in range(now - 1, -1, -1):
        curvature = along = expected = 0.0
        for i in range(size):
            move, change = visited[k + 1, i] - visited[k, i], gradients[k + 1, i] - gradients[k, i]
            curvature += move * change
            along += move * rest[i]
            expected += change * (solved[k + 1, i] - solved[k, i])
        if curvature > 0:
            share = along / curvature
            curvatures[k], shares[k], scale = curvature, share, scale or curvature / expected
            for i in range(size):
                rest[i] -= share * (gradients[k + 1, i] - gradients[k, i])
                step[i] -= share * (solved[k + 1, i] - solved[k, i])
    for i in range(size):
        step[i] *= -(scale or 1.0)
    for k in range(now):
        if curvatures[k] > 0:
            along = 0.0
            for i in range(size):
                along += (gradients[k + 1, i] - gradients[k, i]) * step[i]
            share = shares[k] + along / curvatures[k]
            for i in range(size):
                step[i] -= share * (visited[k + 1, i] - visited[k, i])
    return step, np.dot(gradients[now], step)


def _backtrack(
    loss: Loss, weights: Array, step: Array, value: float, slope: float
) -> tuple[Array, float, Array] | None:
    """Where the step ends, once shortened until the loss falls; the loss and gradient there."""
    for _ in range(_BACKTRACKS if slope < 0 else 0):
        new_value, gradient = loss(moved := weights + step)
        if new_value < value + 1e-4 * slope:
            return moved, new_value, gradient
        lowest = -slope / (2 * (new_value - value - slope))  # of the parabola through both ends
        shrink = min(lowest, 0.5) if lowest > 0.1 else 0.1
        step, slope = shrink * step, shrink * slope
    return None
