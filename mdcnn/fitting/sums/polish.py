"""Moving every fold at once: L-BFGS, started from Gauss-Newton's matrix, as the folds sharpen."""

from collections import deque
from collections.abc import Callable

import numpy as np

from mdcnn.arrays import Array
from mdcnn.fitting.sums.curvature import Solver, inverse_curvature
from mdcnn.fitting.sums.knobs import K
from mdcnn.fitting.sums.loss import Loss, residual, rms
from mdcnn.fitting.sums.model import Folds, Sample

Tick = Callable[[], None]


def polish(folds: Folds, sample: Sample, blurs: list[float], tick: Tick) -> Folds:
    for blur in blurs:
        error = rms(residual(folds, sample))
        if error <= sample.round_off or not folds.terms:
            break
        loss = Loss(sample, folds.signs, blur, K["tail"] / error**2, K["decay"] * error**2)
        solve = inverse_curvature(folds, sample, blur, error)
        folds = Folds(_descend(loss, folds.rows, solve, K["steps"], tick), folds.signs)
    return folds


def _descend(loss: Loss, rows: Array, solve: Solver, steps: int, tick: Tick) -> Array:
    history: deque[tuple[Array, Array, float]] = deque(maxlen=K["mem"])
    value, gradient = loss(rows)
    scale = 1.0
    solved = solve(gradient)
    for _ in range(steps):
        tick()
        step, shares, pre = -gradient, [], -solved
        for move, change, solved_change, curvature in reversed(history):
            shares.append(np.vdot(move, step) / curvature)
            step -= shares[-1] * change
            pre -= shares[-1] * solved_change
        step = scale * pre
        for move, change, _, curvature in history:
            step += (shares.pop() - np.vdot(change, step) / curvature) * move
        for _ in range(12):
            slope = np.vdot(gradient, step)
            new_value, new_gradient = loss(rows + step)
            if new_value < value + 1e-4 * slope:
                break
            step *= min(max(-slope / (2 * (new_value - value - slope) + 1e-300), 0.1), 0.5)
        else:
            break
        new_solved = solve(new_gradient)
        change, solved_change = new_gradient - gradient, new_solved - solved
        curvature = np.vdot(step, change)
        if curvature > 0:
            history.append((step, change, solved_change, curvature))
            scale = curvature / np.vdot(change, solved_change)
        rows, value, gradient, solved = rows + step, new_value, new_gradient, new_solved
    return rows
