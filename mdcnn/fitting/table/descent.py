"""Minimising SSE + penalty * size, in a time that is bounded whatever the table."""

import numpy as np
from scipy.linalg import blas, lapack

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.fitting.table.model import Model, Rows, bend, thin

# Each step's blur. Sharp bends start rounded too, so that a kink can slide past rows.
_FROM_SCRATCH = np.concatenate([np.geomspace(2.0, 0.03, 44), np.zeros(6)])
_FROM_NEARBY = np.concatenate([np.geomspace(0.6, 0.01, 50), np.zeros(10)])
_ROUNDED_STEPS = 40
_STEP_WORK = 200_000_000  # rows times parameters squared, in one Levenberg-Marquardt step
_MOST_ROWS = 4000
_BATCH, _BATCHES = 256, 1500


def parameters(dim: int, width: int) -> int:
    return (width + 1) * (dim + 1) + width


def fit_model(
    data: Rows,
    rows: Indices,
    width: int,
    penalty: float,
    blur: float,
    rng: np.random.Generator,
    start: Model | None = None,
) -> Model:
    """Fit `width` bends to these rows, from `start` or else from random directions."""
    count = parameters(data.dataset.dim, width)
    sample = thin(rows, max(min(_STEP_WORK // count**2, _MOST_ROWS), 1))
    model = start or _random_start(data, thin(rows, _MOST_ROWS), width, penalty, blur, rng)
    smoothing = np.full(_ROUNDED_STEPS, blur) if blur else _FROM_NEARBY if start else _FROM_SCRATCH
    if len(sample) == len(rows) and count <= 600:
        return _levenberg_marquardt(model, *data.take(rows), penalty, smoothing)
    is_near = start is not None
    if not is_near and len(sample) >= 8 * count:
        model = _levenberg_marquardt(model, *data.take(sample), penalty, smoothing)
        is_near = True
    model = _adam(model, data, rows, penalty, 0.002 if is_near else 0.02, rng)
    return data.solve(rows, model.inner, penalty, blur)


def _random_start(
    data: Rows, rows: Indices, width: int, penalty: float, blur: float, rng: np.random.Generator
) -> Model:
    u, _ = data.take(rows)
    inner = rng.standard_normal((width, u.shape[1])) / np.sqrt(u.shape[1])
    inner *= np.ptp(u, axis=0) > 0  # a column that never varies here must not matter elsewhere
    inner[:, -1] = -np.sum(inner * u[rng.integers(len(u), size=width)], axis=1) / 2
    return data.solve(rows, inner, max(penalty, 1.0), blur)


def _irrelevance(inner: Array) -> Array:
    """Each input's share of the penalty: more for one that the bends hardly use, 0 for the bias."""
    use = np.square(inner[:, :-1]).sum(axis=0) + 1e-30
    return np.append((use / use.mean() + 1e-3) ** -0.5, 0.0)


def _levenberg_marquardt(
    model: Model, u: Array, y: Array, penalty: float, smoothing: Array
) -> Model:
    (width, free), n = model.inner.shape, len(u)
    weights = np.concatenate([model.line, model.inner.ravel(), model.outer])
    decay = np.repeat([0.0, penalty], [len(weights) - width, width])
    columns = np.ascontiguousarray(u.T)
    # Single precision halves the cost of the curvature, and only the gradient fixes the answer.
    jacobian = np.empty((len(weights), n), np.float32)
    jacobian[:free] = columns
    by_term = jacobian[free:-width].reshape(width, free, n)

    def evaluate(weights: Array, blur: float) -> tuple[float, Array, Array, Array]:
        terms, slopes = bend(weights[free:-width].reshape(width, free) @ columns, blur)
        errors = weights[:free] @ columns + weights[-width:] @ terms - y
        return float(errors @ errors + decay @ weights**2), errors, terms, slopes

    damping = 1.0
    for step, blur in enumerate(smoothing):
        progress.report(step / len(smoothing), "Fitting")
        inner = weights[free:-width].reshape(width, free)
        decay[free:-width] = np.tile(penalty * _irrelevance(inner), width)
        loss, errors, terms, slopes = evaluate(weights, blur)
        slopes *= weights[-width:, None]
        np.multiply(slopes.astype(np.float32)[:, None], jacobian[:free], out=by_term)
        jacobian[-width:] = terms
        curvature = blas.ssyrk(1.0, jacobian.T, trans=1, lower=1)
        parts = [columns @ errors, ((slopes * errors) @ u).ravel(), terms @ errors]
        gradient = np.concatenate(parts) + decay * weights
        for _ in range(8):
            damped = curvature.astype(np.float64, order="F")
            damped.flat[:: len(weights) + 1] += decay + damping
            _, move, failed = lapack.dposv(damped, gradient, lower=1, overwrite_a=1)
            if not failed and evaluate(weights - move, blur)[0] < loss:
                weights = weights - move
                damping = max(damping / 3, 1e-7 * n)
                break
            damping = min(damping * 4, 1e3 * n)
    return Model(
        weights[:free], weights[free:-width].reshape(width, free), weights[-width:], model.blur
    )


def _adam(
    model: Model, data: Rows, rows: Indices, penalty: float, rate: float, rng: np.random.Generator
) -> Model:
    """For many rows or many inputs, where the curvature would cost too much."""
    width, free = model.inner.shape
    weights = np.concatenate([model.line, model.inner.ravel(), model.outer])
    line, inner, outer = weights[:free], weights[free:-width].reshape(width, free), weights[-width:]
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    decay = penalty * _BATCH / len(rows)
    for step in range(1, _BATCHES + 1):
        if step % 50 == 0:
            progress.report(step / _BATCHES, "Fitting")
        u, y = data.take(rows[rng.integers(len(rows), size=_BATCH)])
        terms, slopes = bend(u @ inner.T, model.blur)
        errors = u @ line + terms @ outer - y
        pull = (slopes * errors[:, None]).T @ u * outer[:, None]
        pull += decay * _irrelevance(inner) * inner
        gradient = np.concatenate([errors @ u, pull.ravel(), errors @ terms + decay * outer])
        mean += 0.1 * (gradient - mean)
        square += max(0.01, 1 / step) * (gradient**2 - square)
        pace = rate * min(step / 50, 1 - step / _BATCHES)
        weights -= pace * mean / (np.sqrt(square) + 1e-8)
    return Model(line, inner, outer, model.blur)
