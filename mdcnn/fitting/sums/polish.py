"""Moving every bend at once, by L-BFGS started from Gauss-Newton's matrix."""

from collections.abc import Iterator

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.sums.loss import TINY, Loss, from_rows, to_rows
from mdcnn.fitting.sums.sample import WIDE, Sample
from mdcnn.optimisers.gauss_newton import Floats, Solver, normal_matrix, solver
from mdcnn.optimisers.lbfgs import lbfgs

SETTLED = 3e-4  # a descent ends when its next step promises less than this share of the loss
LONGEST = 0.25  # of the length by which blurs are measured, in unit coordinates
DAMPING = 0.03
MOST_IN_FULL = 1200  # parameters; with more, the matrix is a Kronecker product


def polish(bends: BendSum, sample: Sample, blurs: tuple[float, ...], steps: int) -> BendSum:
    """Descend once for each blur. Rounded bends slide past points that sharp ones catch on."""
    error = sample.rms_error(bends)
    if error == 0 or not bends.terms:
        return bends
    # Error over weight is a length, which shrinks with the gaps between bends: the blurs' unit.
    length = min(2 * error / float(np.median(np.abs(bends.weights))), LONGEST)
    # Moving a bend through a residual adds curvature that Gauss-Newton leaves out.
    damping = np.append(0.0, DAMPING * error / (np.abs(bends.weights) / 2 + 1e-3 * error))
    is_small = (1 + bends.terms) * sample.width <= MOST_IN_FULL and sample.width <= WIDE
    # One matrix serves all the descents, so it is of bends that are rounder than any of theirs.
    solve = (_full if is_small else _kronecker)(bends, sample, 1.5 * blurs[0] * length, damping)
    for index, share in enumerate(blurs):
        with progress.part(index, len(blurs), ""):
            rows, signs = to_rows(bends), np.sign(bends.weights)
            loss = Loss(sample, signs, share * length, error)
            found = lbfgs(loss, rows.ravel(), solve, steps, SETTLED)
            bends = from_rows(found.reshape(rows.shape), signs)
    return bends


def _slopes(bends: BendSum, sample: Sample, blur: float) -> Iterator[tuple[Floats, Array]]:
    """For each chunk: the sum's (1 + m, n) derivatives by the rows' products, and the points."""
    steep = bends.planes * (np.sign(bends.weights) / (blur + TINY))[:, None]
    for points, values in sample.chunks():
        slopes = np.ones((1 + bends.terms, len(values)), np.float32)
        np.clip(steep @ points, -1, 1, out=slopes[1:])
        yield slopes, points


def _full(bends: BendSum, sample: Sample, blur: float, damping: Array) -> Solver:
    """Solves with Gauss-Newton's matrix for the rows, each with its own damping."""
    count, width = 1 + bends.terms, sample.width
    sample = sample.head(max(512, 2 * count * width))
    jacobians = (
        (slopes[:, None] * points.astype(np.float32, order="C")).reshape(count * width, -1)
        for slopes, points in _slopes(bends, sample, blur)
    )
    normal = normal_matrix(jacobians).astype(np.float64) / len(sample)
    # Stretching a row leaves its bend in place, so only the moves across it are damped.
    along = bends.planes / np.linalg.norm(bends.planes, axis=1, keepdims=True)
    across = np.eye(width) - along[:, :, None] * along[:, None]
    each = np.arange(1, count)
    normal.T.reshape(count, width, count, width)[each, :, each] += damping[1:, None, None] * across
    return solver(normal, 1e-6)


def _kronecker(bends: BendSum, sample: Sample, blur: float, damping: Array) -> Solver:
    """The same, as if the side of a bend on which a point lies told nothing about the point."""
    sample = sample.head(max(4096, 8 * bends.terms))
    products = normal_matrix(slopes for slopes, _ in _slopes(bends, sample, blur))
    among_terms = solver(products / len(sample) + np.diag(damping), 1e-5)
    among_inputs = np.linalg.inv(sample.points.T @ sample.points / len(sample))
    return lambda flat: (among_terms(flat.reshape(-1, sample.width)) @ among_inputs).ravel()
