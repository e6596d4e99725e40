"""Moving every fold at once, by L-BFGS started from Gauss-Newton's matrix."""

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.fitting.sums.curvature import Solver, inverse_curvature
from mdcnn.fitting.sums.loss import Loss, rms_error
from mdcnn.fitting.sums.model import Folds, Sample
from mdcnn.fitting.sums.stages import stage

STEPS = 18  # for each blur
BACKTRACKS = 8
LONGEST = 0.25  # of the length by which blurs are measured, in unit coordinates


def polish(folds: Folds, sample: Sample, blurs: tuple[float, ...]) -> Folds:
    """Descend once for each blur. Rounded folds slide past points that sharp ones catch on."""
    error = rms_error(folds, sample)
    if error == 0 or not folds.terms:
        return folds
    # Error over weight is a length, which shrinks with the gaps between folds: the blurs' unit.
    length = min(error / float(np.median(folds.sizes)), LONGEST)
    for index, share in enumerate(blurs):
        with stage(index / len(blurs), (index + 1) / len(blurs)):
            blur = share * length
            loss = Loss(sample, folds.signs, blur, error)
            solve = inverse_curvature(folds, sample, blur, error)
            folds = Folds(_descend(loss, folds.rows, solve), folds.signs)
    return folds


def _descend(loss: Loss, rows: Array, solve: Solver) -> Array:
    # For each step so far: the move, the gradient's change, that change solved, and move.change.
    history: list[tuple[Array, Array, Array, float]] = []
    value, gradient = loss(rows)
    solved, scale = solve(gradient), 1.0
    for index in range(STEPS):
        progress.report(index / STEPS, "")
        rest, step, shares = -gradient, -solved, []
        for move, change, solved_change, curvature in reversed(history):
            shares.append(np.vdot(move, rest) / curvature)
            rest -= shares[-1] * change
            step -= shares[-1] * solved_change
        step *= scale
        for move, change, _, curvature in history:
            step += (shares.pop() - np.vdot(change, step) / curvature) * move
        found = _backtrack(loss, rows, step, value, float(np.vdot(gradient, step)))
        if found is None:
            break
        step, value, new_gradient = found
        new_solved = solve(new_gradient)
        change, solved_change = new_gradient - gradient, new_solved - solved
        curvature = float(np.vdot(step, change))
        if curvature > 0:
            history.append((step, change, solved_change, curvature))
            scale = curvature / np.vdot(change, solved_change)
        rows, gradient, solved = rows + step, new_gradient, new_solved
    return rows


def _backtrack(
    loss: Loss, rows: Array, step: Array, value: float, slope: float
) -> tuple[Array, float, Array] | None:
    """The step, shortened until the loss falls, with the loss and gradient where it ends."""
    for _ in range(BACKTRACKS if slope < 0 else 0):
        with np.errstate(over="ignore", invalid="ignore"):  # a wild step is simply refused
            new_value, gradient = loss(rows + step)
        if new_value < value + 1e-4 * slope:
            return step, new_value, gradient
        lowest = -slope / (2 * (new_value - value - slope))  # of the parabola through both ends
        shrink = min(lowest, 0.5) if lowest > 0.1 else 0.1
        step, slope = shrink * step, shrink * slope
    return None
