"""L-BFGS from a given inverse curvature, so that one Gauss-Newton matrix serves many steps."""

from collections.abc import Callable

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.optimisers.gauss_newton import Solver

Loss = Callable[[Array], tuple[float, Array]]  # weights -> the value, and its gradient

_BACKTRACKS = 8


def lbfgs(loss: Loss, weights: Array, solve: Solver, steps: int) -> Array:
    """The weights after `steps` steps, or where the loss first stops falling."""
    # For each step so far: the move, the gradient's change, that change solved, and move.change.
    history: list[tuple[Array, Array, Array, float]] = []
    value, gradient = loss(weights)
    solved, scale = solve(gradient), 1.0
    for index in range(steps):
        progress.report(index / steps, "")
        rest, step, shares = -gradient, -solved, []
        for move, change, solved_change, curvature in reversed(history):
            shares.append(np.vdot(move, rest) / curvature)
            rest -= shares[-1] * change
            step -= shares[-1] * solved_change
        step *= scale
        for move, change, _, curvature in history:
            step += (shares.pop() - np.vdot(change, step) / curvature) * move
        found = _backtrack(loss, weights, step, value, float(np.vdot(gradient, step)))
        if found is None:
            break
        step, value, new_gradient = found
        new_solved = solve(new_gradient)
        change, solved_change = new_gradient - gradient, new_solved - solved
        curvature = float(np.vdot(step, change))
        if curvature > 0:
            history.append((step, change, solved_change, curvature))
            scale = curvature / np.vdot(change, solved_change)
        weights, gradient, solved = weights + step, new_gradient, new_solved
    return weights


def _backtrack(
    loss: Loss, weights: Array, step: Array, value: float, slope: float
) -> tuple[Array, float, Array] | None:
    """The step, shortened until the loss falls, with the loss and gradient where it ends."""
    for _ in range(_BACKTRACKS if slope < 0 else 0):
        with np.errstate(over="ignore", invalid="ignore"):  # a wild step is simply refused
            new_value, gradient = loss(weights + step)
        if new_value < value + 1e-4 * slope:
            return step, new_value, gradient
        lowest = -slope / (2 * (new_value - value - slope))  # of the parabola through both ends
        shrink = min(lowest, 0.5) if lowest > 0.1 else 0.1
        step, slope = shrink * step, shrink * slope
    return None
