"""Which rows are for fitting, for validation and for the test."""

import numpy as np

from mdcnn.arrays import Indices

FOLDS = 5
TEST = -1  # the fold of the test rows


def split(groups: Indices, seed: int) -> Indices:
    """Each row's fold. A tenth are for the test, or up to a fifth where that would be too few."""
    count = int(groups.max()) + 1
    tested = round(max(count / 10, min(count / 5, 30)))
    places = np.random.default_rng(seed).permutation(count)
    return np.where(places < tested, TEST, (places - tested) % FOLDS)[groups]
