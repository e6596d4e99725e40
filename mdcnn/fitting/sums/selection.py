"""Least squares over fixed planes: choosing the most useful, and dropping the least."""

import numpy as np
from scipy.linalg import blas

from mdcnn.arrays import Array
from mdcnn.fitting.sums.curvature import cholesky_solver
from mdcnn.fitting.sums.model import Folds, Sample
from mdcnn.fitting.sums.stages import pulse

RIDGE = 1e-13  # just above the round-off in a mean product
NOVELTY = 1e-11  # the mean square by which a new fold must differ from a mix of the others


def choose(held: Array, offered: Array, sample: Sample, count: int, decay: float) -> Array:
    """Orthogonal least squares: up to `count` offered planes that best add to those held."""
    products = _mean_products(np.vstack([held, offered]), sample)
    given = sample.width + len(held)
    cross = products[:given, given:]
    explained = cholesky_solver(products[:given, :given], RIDGE)(cross)
    pulse()
    rest = products[given:, given:] - cross.T @ explained  # what the held folds leave unexplained
    novelties, overlaps = rest.diagonal()[:-1].copy(), rest[-1, :-1].copy()
    basis = np.zeros((count, len(rest)))
    chosen: list[int] = []
    for step in range(count):
        pulse()
        gains = overlaps**2 / (np.maximum(novelties, NOVELTY) + decay)
        best = int(np.argmax(np.where(novelties > NOVELTY, gains, -1)))
        if novelties[best] <= NOVELTY:
            break
        chosen.append(best)
        basis[step] = (rest[best] - basis[:step, best] @ basis[:step]) / np.sqrt(novelties[best])
        novelties -= basis[step, :-1] ** 2
        overlaps -= basis[step, -1] * basis[step, :-1]
    return offered[chosen]


def weigh(planes: Array, sample: Sample, most: int, decay: float) -> Folds:
    """The best weights for these planes, less the dead and, down to `most`, the least missed."""
    width = sample.width
    products = _mean_products(planes, sample)
    # A fold with every point on one side is linear: its mean size is the size of its mean.
    is_alive = products[0, width:-1] > np.abs(planes @ products[0, :width]) + NOVELTY
    planes, used = planes[is_alive], np.r_[:width, width + np.flatnonzero(is_alive)]
    normal, overlaps = products[np.ix_(used, used)], products[-1, used]
    folded = np.arange(width, len(normal))
    normal[folded, folded] += decay
    solve = cholesky_solver(normal, RIDGE)
    weights = solve(overlaps)
    weights += solve(overlaps - normal @ weights)  # takes the ridge's bias out of an exact fit
    pulse()
    inverse = np.asfortranarray(solve(np.eye(len(normal))))
    kept = list(folded)
    while kept:
        pulse()
        costs = weights[kept] ** 2 / inverse.diagonal()[kept]  # the rise in mean squared error
        if len(kept) <= most and costs.min() > (0.01 * sample.round_off) ** 2:
            break
        worst = kept.pop(int(np.argmin(costs)))
        column = inverse[:, worst].copy()
        weights -= weights[worst] / column[worst] * column
        inverse = blas.dger(-1 / column[worst], column, column, a=inverse, overwrite_a=True)
    return Folds.of(weights[:width], planes[np.array(kept, int) - width], weights[kept])


def _mean_products(planes: Array, sample: Sample) -> Array:
    """Among the points' coordinates, the folds at these planes and, last, the values."""
    width = sample.width
    total = np.zeros((width + len(planes) + 1,) * 2, order="F")
    for points, values in sample.chunks():
        columns = np.empty((len(total), len(values)))
        columns[:width], columns[-1] = points, values
        np.abs(np.matmul(planes, points, out=columns[width:-1]), out=columns[width:-1])
        total = blas.dsyrk(1 / len(sample), columns.T, 1.0, total, trans=1, overwrite_c=True)
    total += np.triu(total, 1).T
    pulse()
    return total
