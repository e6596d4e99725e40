"""Approximate inverses of the loss's second derivative, which turn gradients into steps."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from mdcnn.arrays import Array
from mdcnn.fitting.sums.knobs import K
from mdcnn.fitting.sums.model import Folds, Sample

Solver = Callable[[Array], Array]

CHUNK = 1024


def inverse_curvature(folds: Folds, sample: Sample, blur: float, error: float) -> Solver:
    """Gauss-Newton's matrix in full where it is small, and else as a Kronecker product."""
    # Moving a fold through a residual adds curvature that Gauss-Newton leaves out.
    damping = np.concatenate([[0.0], K["damp"] * error / (folds.sizes + 1e-3 * error)])
    if folds.rows.size <= K["exact"]:
        return _full(folds, sample.head(max(1024, K["gramn"] * folds.rows.size)), blur, damping)
    return _kronecker(folds, sample.head(max(4096, 8 * folds.terms)), blur, damping)


def _slopes(folds: Folds, points: Array, blur: float) -> Array:
    """(1 + m, n): the sum's derivative by each row's inner product."""
    slopes = np.ones((len(folds.rows), len(points)), np.float32)
    steep = folds.planes * (folds.signs / max(blur, 1e-12))[:, None]
    np.clip(steep @ points.T, -1, 1, out=slopes[1:])
    return slopes


def _full(folds: Folds, sample: Sample, blur: float, damping: Array) -> Solver:
    size, width = folds.rows.size, folds.rows.shape[1]
    normal = np.zeros((size, size), np.float32)
    for first in range(0, len(sample), CHUNK):
        points = sample.points[first : first + CHUNK]
        jacobian = _slopes(folds, points, blur)[:, None] * points.T.astype(np.float32, order="C")
        jacobian = jacobian.reshape(size, -1)
        normal += jacobian @ jacobian.T
    matrix = normal.astype(np.float64) / len(sample)
    # Stretching a row leaves its fold in place, so only the moves across it are damped.
    along = folds.rows / (np.linalg.norm(folds.rows, axis=1, keepdims=True) + 1e-100)
    across = np.eye(width) - along[:, :, None] * along[:, None]
    index = np.arange(len(along))
    matrix.reshape(len(along), width, -1, width)[index, :, index] += damping[:, None, None] * across
    solve = cholesky_solver(matrix, 1e-6)
    return lambda gradient: solve(gradient.ravel()).reshape(gradient.shape)


def _kronecker(folds: Folds, sample: Sample, blur: float, damping: Array) -> Solver:
    slopes = _slopes(folds, sample.points, blur)
    terms = cholesky_solver((slopes @ slopes.T) / len(sample) + np.diag(damping), 1e-5)
    inputs = np.linalg.inv(sample.points.T @ sample.points / len(sample))
    return lambda gradient: terms(gradient) @ inputs


def cholesky_solver(matrix: Array, ridge: float) -> Solver:
    """Solves with matrix + ridge I, raising the ridge if round-off has left that indefinite."""
    while True:
        shifted = matrix.copy()
        shifted.flat[:: len(matrix) + 1] += ridge
        factor, failed = lapack.dpotrf(shifted.T, lower=True, clean=False, overwrite_a=True)
        if not failed:
            return lambda right: lapack.dpotrs(factor, right, lower=True)[0]
        ridge *= 10
