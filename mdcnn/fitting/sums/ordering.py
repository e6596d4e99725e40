"""From folds to ReLU terms, in an order in which the target is seen to emerge."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.sums.model import Folds
from mdcnn.fitting.sums.survey import Survey
from mdcnn.ridge_sum import RidgeSum

POINTS = 2048  # on which partial sums are compared


def to_ridge_sum(folds: Folds, survey: Survey, domain: Domain) -> RidgeSum:
    # |u| = 2 relu(u) - u. Each term is off at the centre, as in the proof, which keeps it small.
    planes = folds.planes * np.where(folds.planes[:, :1] > 0, -1.0, 1.0)
    weights = folds.signs * folds.sizes
    affine = survey.spread * (folds.rows[0] - weights @ planes)
    directions, thresholds = planes[:, 1:] @ survey.basis.T, -planes[:, 0]
    if not folds.terms:  # the target is affine, and a construction needs a term
        directions, thresholds, weights = np.eye(1, domain.dim), np.zeros(1), np.zeros(1)
    z = domain.to_unit(domain.uniform(POINTS, np.random.default_rng(0)))
    order = _order(np.maximum(z @ directions.T - thresholds, 0.0) * weights)
    return RidgeSum(
        domain,
        constant=survey.level + float(affine[0]),
        linear=survey.basis @ affine[1:],
        directions=directions[order],
        thresholds=thresholds[order],
        weights=2 * survey.spread * weights[order],
    )


def _order(terms: Array) -> list[int]:
    """The columns of (n, m) values, each in turn the one that leaves least of their sum."""
    products = terms.T @ terms
    gains = 2 * products.sum(axis=1) - products.diagonal()
    order = []
    for _ in range(len(gains)):
        order.append(int(np.argmax(gains)))
        gains -= 2 * products[order[-1]]
        gains[order[-1]] = -np.inf
    return order
