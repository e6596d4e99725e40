"""Least squares over fixed planes: choosing the most useful, and dropping the least."""

import numpy as np
from scipy.linalg import blas

from mdcnn.arrays import Array
from mdcnn.fitting.bends import BendSum, column_products
from mdcnn.fitting.sums.sample import Sample
from mdcnn.optimisers.gauss_newton import solver
from mdcnn.progress import pulse

RIDGE = 1e-13  # just above the round-off in a mean product
NOVELTY = 2.5e-12  # the mean square by which a new bend must differ from a mix of the others


def choose(held: Array, offered: Array, sample: Sample, count: int, decay: float) -> Array:
    """Orthogonal least squares: up to `count` offered planes that best add to those held."""
    products = column_products(np.vstack([held, offered]), sample.chunks()) / len(sample)
    given = sample.width + len(held)
    cross = products[:given, given:]
    explained = solver(products[:given, :given], RIDGE)(cross)
    pulse()
    rest = products[given:, given:] - cross.T @ explained  # what the held bends leave unexplained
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


def weigh(planes: Array, sample: Sample, most: int, decay: float) -> BendSum:
    """The least-squares sum on at most `most` of these planes, with `decay` on squared weights.

    Planes that miss every point go first, then one by one those whose loss least raises the error.
    """
    width = sample.width
    products = column_products(planes, sample.chunks()) / len(sample)
    # With every point on one side of a plane, the mean of relu(v) is the relu of the mean of v.
    means = products[width - 1]
    is_alive = means[width:-1] > np.maximum(planes @ means[:width], 0.0) + 2 * NOVELTY
    planes, used = planes[is_alive], np.r_[:width, width + np.flatnonzero(is_alive)]
    normal, overlaps = products[np.ix_(used, used)], products[-1, used]
    bent = np.arange(width, len(normal))
    normal[bent, bent] += decay
    solve = solver(normal, RIDGE)
    weights = solve(overlaps)
    weights += solve(overlaps - normal @ weights)  # takes the ridge's bias out of an exact fit
    pulse()
    inverse = np.asfortranarray(solve(np.eye(len(normal))))
    kept = list(bent)
    while kept:
        pulse()
        costs = weights[kept] ** 2 / inverse.diagonal()[kept]  # the rise in mean squared error
        if len(kept) <= most and costs.min() > (0.01 * sample.round_off) ** 2:
            break
        worst = kept.pop(int(np.argmin(costs)))
        column = inverse[:, worst].copy()
        weights -= weights[worst] / column[worst] * column
        inverse = blas.dger(-1 / column[worst], column, column, a=inverse, overwrite_a=True)
    return BendSum(weights[:width], planes[np.array(kept, int) - width], weights[kept])
