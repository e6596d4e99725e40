"""From folds to ReLU terms, in an order in which the target is seen to emerge."""

import numpy as np

from mdcnn.domain import Domain
from mdcnn.fitting.ordering import greedy_order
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
    terms = np.maximum(z @ directions.T - thresholds, 0.0) * weights
    order = greedy_order(terms, terms.sum(axis=1))
    return RidgeSum(
        domain,
        constant=survey.level + float(affine[0]),
        linear=survey.basis @ affine[1:],
        directions=directions[order],
        thresholds=thresholds[order],
        weights=2 * survey.spread * weights[order],
    )
