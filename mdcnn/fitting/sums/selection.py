"""Least squares over fixed planes: adding the most useful, and dropping the least."""

import numpy as np
from scipy.linalg import solve_triangular

from mdcnn.arrays import Array
from mdcnn.fitting.sums.curvature import cholesky_solver
from mdcnn.fitting.sums.model import Folds, Sample

RIDGE = 1e-11
CHUNK = 512


def moments(planes: Array, sample: Sample, tick) -> Array:
    """Mean products among the coordinates, the folds at these planes and, last, the values."""
    width = sample.points.shape[1]
    total = np.zeros((width + len(planes) + 1,) * 2)
    for first in range(0, len(sample), CHUNK):
        tick()
        points = sample.points[first : first + CHUNK].T
        columns = np.empty((len(total), points.shape[1]))
        columns[:width], columns[-1] = points, sample.values[first : first + CHUNK]
        np.abs(np.matmul(planes, points, out=columns[width:-1]), out=columns[width:-1])
        total += columns @ columns.T
    return total / len(sample)


def greedy(products: Array, given: int, count: int) -> list[int]:
    """Orthogonal least squares: up to `count` columns after the first `given`, best first."""
    lower = np.linalg.cholesky(products[:given, :given] + RIDGE * np.eye(given))
    known = solve_triangular(lower, products[:given, given:], lower=True, check_finite=False)
    rest = products[given:, given:] - known.T @ known
    lengths, overlaps = rest.diagonal()[:-1].copy(), rest[-1, :-1].copy()
    basis = np.zeros((count, len(rest)))
    chosen: list[int] = []
    for step in range(count):
        gains = np.where(lengths > 100 * RIDGE, overlaps**2 / (np.abs(lengths) + 1e-9), -1)
        best = int(np.argmax(gains))
        if gains[best] < 0:
            break
        chosen.append(best)
        basis[step] = (rest[best] - basis[:step, best] @ basis[:step]) / np.sqrt(lengths[best])
        lengths -= basis[step, :-1] ** 2
        overlaps -= basis[step, -1] * basis[step, :-1]
    return chosen


def weigh(planes: Array, sample: Sample, most: int, tick) -> Folds:
    """The best weights for these planes, dropping the least missed until `most` are left."""
    width = sample.points.shape[1]
    products = moments(planes, sample, tick)
    inverse = cholesky_solver(products[:-1, :-1], RIDGE)(np.eye(len(products) - 1))
    weights = inverse @ products[-1, :-1]
    weights += inverse @ (products[-1, :-1] - products[:-1, :-1] @ weights)
    kept = np.ones(len(planes), bool)
    while kept.any():
        costs = np.where(kept, weights[width:] ** 2 / (inverse.diagonal()[width:] + ~kept), np.inf)
        worst = int(np.argmin(costs))
        if kept.sum() <= most and costs[worst] > sample.round_off**2:
            break
        kept[worst] = False
        column = inverse[width + worst] / inverse[width + worst, width + worst]
        weights -= weights[width + worst] * column
        inverse -= np.outer(column, inverse[width + worst])
    return Folds.of(weights[:width], planes[kept], weights[width:][kept])
