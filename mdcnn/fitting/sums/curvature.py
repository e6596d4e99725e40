"""Approximate inverses of the loss's second derivative, which turn gradients into steps."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import lapack

from mdcnn.arrays import Array
from mdcnn.fitting.sums.loss import TINY, Floats
from mdcnn.fitting.sums.model import Folds, Sample

Solver = Callable[[Array], Array]

DAMPING = 0.03
MOST_IN_FULL = 1200  # parameters


def inverse_curvature(folds: Folds, sample: Sample, blur: float, error: float) -> Solver:
    """Gauss-Newton's matrix: in full where it is small, and else as a Kronecker product."""
    # Moving a fold through a residual adds curvature that Gauss-Newton leaves out.
    damping = np.concatenate([[0.0], DAMPING * error / (folds.sizes + 1e-3 * error)])
    if folds.rows.size <= MOST_IN_FULL and not sample.is_wide:
        return _full(folds, sample.head(max(1024, 6 * folds.rows.size)), blur, damping)
    return _kronecker(folds, sample.head(max(4096, 8 * folds.terms)), blur, damping)


def cholesky_solver(matrix: Array, ridge: float) -> Solver:
    """Solves with matrix + ridge I, raising the ridge if round-off has left that indefinite."""
    for raised in ridge * 10.0 ** np.arange(30):
        shifted = matrix.copy()
        shifted.flat[:: len(matrix) + 1] += raised
        factor, failed = lapack.dpotrf(shifted.T, lower=True, clean=False, overwrite_a=True)
        if not failed:
            return partial(_substitute, factor)
    raise np.linalg.LinAlgError("The normal matrix is not finite.")


def _substitute(factor: Array, right: Array) -> Array:
    return lapack.dpotrs(factor, right, lower=True)[0]


def _slopes(folds: Folds, points: Array, blur: float) -> Floats:
    """(1 + m, n): the sum's derivative by each row's inner product, at (1 + r, n) points."""
    slopes = np.ones((len(folds.rows), points.shape[1]), np.float32)
    steep = folds.planes * (folds.signs / (blur + TINY))[:, None]
    np.clip(steep @ points, -1, 1, out=slopes[1:])
    return slopes


def _full(folds: Folds, sample: Sample, blur: float, damping: Array) -> Solver:
    (count, width), size = folds.rows.shape, folds.rows.size
    normal = np.zeros((size, size), np.float32)
    for points, _ in sample.chunks():
        jacobian = _slopes(folds, points, blur)[:, None] * points.astype(np.float32, order="C")
        jacobian = jacobian.reshape(size, -1)
        normal += jacobian @ jacobian.T
    matrix = normal.astype(np.float64) / len(sample)
    # Stretching a row leaves its fold in place, so only the moves across it are damped.
    along = folds.rows / (np.linalg.norm(folds.rows, axis=1, keepdims=True) + TINY)
    across = np.eye(width) - along[:, :, None] * along[:, None]
    each = np.arange(count)
    matrix.reshape(count, width, count, width)[each, :, each] += damping[:, None, None] * across
    solve = cholesky_solver(matrix, 1e-6)
    return lambda gradient: solve(gradient.ravel()).reshape(count, width)


def _kronecker(folds: Folds, sample: Sample, blur: float, damping: Array) -> Solver:
    """As if the side of a fold on which a point lies told nothing about the point."""
    products = np.zeros((len(folds.rows),) * 2)
    for points, _ in sample.chunks():
        slopes = _slopes(folds, points, blur)
        products += slopes @ slopes.T
    among_terms = cholesky_solver(products / len(sample) + np.diag(damping), 1e-5)
    among_inputs = np.linalg.inv(sample.points.T @ sample.points / len(sample))
    return lambda gradient: among_terms(gradient) @ among_inputs
