"""Fitting one size: the least squared error plus a penalty, in a time bounded whatever the table.

The optimisers see a sum as one vector: its line, then its planes, then its weights.
"""

from functools import partial

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.fitting.bends import BendSum, rounded_relu
from mdcnn.fitting.table.rows import Rows, thin
from mdcnn.optimisers.adam import Adam
from mdcnn.optimisers.gauss_newton import LevenbergMarquardt, Linearisation

# Each step's blur. Sharp bends start rounded too, so that a kink can slide past rows.
_FROM_SCRATCH = np.concatenate([np.geomspace(2.0, 0.03, 44), np.zeros(6)])
_FROM_NEARBY = np.concatenate([np.geomspace(0.6, 0.01, 50), np.zeros(10)])
_ROUNDED_STEPS = 40
_STEP_WORK = 200_000_000  # rows times parameters squared, in one Levenberg-Marquardt step
_MOST_ROWS = 4000
_BATCH, _BATCHES = 256, 1500


def parameters(dim: int, width: int) -> int:
    return (width + 1) * (dim + 1) + width


def fit_bends(
    data: Rows,
    rows: Indices,
    width: int,
    penalty: float,
    blur: float,
    rng: np.random.Generator,
    start: BendSum | None = None,
) -> BendSum:
    """Fit `width` bends to these rows, from `start` or else from random directions."""
    if not width:
        return data.least_squares(rows)
    count = parameters(data.dataset.dim, width)
    sample = thin(rows, max(min(_STEP_WORK // count**2, _MOST_ROWS), 1))
    blurs = np.full(_ROUNDED_STEPS, blur) if blur else _FROM_NEARBY if start else _FROM_SCRATCH
    is_near = start is not None
    if start is None:
        some = thin(rows, _MOST_ROWS)
        planes = _random_planes(data.take(some)[0], width, rng)
        start = data.least_squares(some, planes, max(penalty, 1.0), blur)
    if len(sample) == len(rows) and count <= 600:
        return _levenberg_marquardt(start, *data.take(rows), penalty, blurs)
    if not is_near and len(sample) >= 8 * count:
        start, is_near = _levenberg_marquardt(start, *data.take(sample), penalty, blurs), True
    planes = _adam(start, data, rows, penalty, 0.002 if is_near else 0.02, rng).planes
    return data.least_squares(rows, planes, penalty, blur)


def _random_planes(points: Array, width: int, rng: np.random.Generator) -> Array:
    """Each passes halfway between the origin and one of the points."""
    planes = rng.standard_normal((width, len(points))) / np.sqrt(len(points))
    planes *= np.ptp(points, axis=1) > 0  # an input that never varies here must never matter
    planes[:, -1] = -np.sum(planes * points.T[rng.integers(points.shape[1], size=width)], 1) / 2
    return planes


def _levenberg_marquardt(
    start: BendSum, points: Array, values: Array, penalty: float, blurs: Array
) -> BendSum:
    """One step for each blur, on all these points."""
    points, free, width = np.ascontiguousarray(points), len(points), start.terms
    vector, optimiser = _to_vector(start), LevenbergMarquardt()
    jacobian = np.empty((len(vector), len(values)), np.float32)
    jacobian[:free] = points
    by_planes = jacobian[free:-width].reshape(width, free, -1)

    def errors_at(blur: float, vector: Array) -> Array:
        return _from_vector(vector, width, blur)(points) - values

    for step, blur in enumerate(blurs):
        progress.report(step / len(blurs), "Fitting")
        bends = _from_vector(vector, width, blur)
        errors, gradient, slopes, jacobian[-width:] = _derivatives(bends, points, values)
        np.multiply(slopes.astype(np.float32)[:, None], jacobian[:free], out=by_planes)
        here = Linearisation(errors, gradient, jacobian)
        vector = optimiser.step(vector, here, partial(errors_at, blur), _decay(bends, penalty))
    return _from_vector(vector, width, start.blur)


def _adam(
    bends: BendSum, data: Rows, rows: Indices, penalty: float, rate: float, rng: np.random.Generator
) -> BendSum:
    """For many rows or many inputs, where Gauss-Newton's matrix would cost too much."""
    vector = _to_vector(bends)
    adam = Adam(len(vector), forgetting=0.01)
    for step in range(1, _BATCHES + 1):
        if step % 50 == 0:
            progress.report(step / _BATCHES, "Fitting")
        gradient = _derivatives(bends, *data.take(rows[rng.integers(len(rows), size=_BATCH)]))[1]
        gradient += _decay(bends, penalty * _BATCH / len(rows)) * vector
        vector = adam.update(vector, gradient, rate * min(step / 50, 1 - step / _BATCHES))
        bends = _from_vector(vector, bends.terms, bends.blur)
    return bends


def _derivatives(bends: BendSum, points: Array, values: Array) -> tuple[Array, ...]:
    """Errors, the gradient of half their squares, and their (m, n) slopes by offset and weight."""
    terms, slopes = rounded_relu(bends.planes @ points, bends.blur)
    errors = bends.line @ points + bends.weights @ terms - values
    slopes *= bends.weights[:, None]
    parts = [points @ errors, (slopes * errors) @ points.T, terms @ errors]
    return errors, np.concatenate(parts, axis=None), slopes, terms


def _decay(bends: BendSum, penalty: float) -> Array:
    """The penalty on each entry of the vector: more on an input that the bends hardly use."""
    use = np.square(bends.planes[:, :-1]).sum(axis=0) + 1e-30
    decay = np.zeros(parameters(len(use), bends.terms))  # the line and the offsets are free
    parts = _from_vector(decay, bends.terms)
    parts.planes[:, :-1] = penalty / np.sqrt(use * (len(use) / use.sum()) + 1e-3)
    parts.weights[:] = penalty
    return decay


def _to_vector(bends: BendSum) -> Array:
    return np.concatenate([bends.line, bends.planes, bends.weights], axis=None)


def _from_vector(vector: Array, width: int, blur: float = 0.0) -> BendSum:
    """A sum whose arrays are views of the vector."""
    rows = vector[:-width].reshape(1 + width, -1)
    return BendSum(rows[0], rows[1:], vector[-width:], blur)
