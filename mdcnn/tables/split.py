"""Which rows are for fitting, for validation and for the test."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError

FOLDS = 5
TEST = -1  # the fold of the test rows
FEW_ROWS = 150  # below this there would be under 30 test rows, whose error is mostly luck
SMALL_FOLDS = 10

Split = tuple[Indices, Indices]  # the rows to fit, and the rows held out from them


def split(groups: Indices, seed: int) -> Indices:
    """Each row's fold. A tenth are for the test, or up to a fifth where that would be too few."""
    count = int(groups.max()) + 1
    tested = round(_tested(count))
    places = np.random.default_rng(seed).permutation(count)
    return np.where(places < tested, TEST, (places - tested) % FOLDS)[groups]


def split_by_class(groups: Indices, y: Array, seed: int) -> Indices:
    """As `split` within each class, but with as many rows for validation as for the test.

    Every class has a training row and, if it has two different rows, one that is held out.
    """
    classes = y[np.unique(groups, return_index=True)[1]]  # of each group
    share, folds = _tested(len(classes)) / len(classes), np.zeros(len(classes), np.int64)
    order = np.random.default_rng(seed).permutation(len(classes))
    for each in np.unique(classes):
        own = order[classes[order] == each]
        held = round(share * len(own))
        tested = min(max(held, 1), len(own) - 1)
        folds[own] = 1 + np.arange(len(own)) % (FOLDS - 1)
        folds[own[:tested]], folds[own[tested : tested + held]] = TEST, 0
    if folds.all():  # no class is large enough to spare a row for validation
        folds[order[folds[order] == TEST][1::2]] = 0
    if folds.all():
        raise InputError(
            "The rows of nearly every class are all alike, which leaves none to test on; "
            "add rows that differ."
        )
    return folds[groups]


def _tested(count: int) -> float:
    return max(count / 10, min(count / 5, 30))


def cross_validation(x: Array, y: Array, seed: int) -> list[Split]:
    """Folds over all the rows of a small table. Equal rows share a fold.

    Along a single input, neighbours go to different folds and the two ends to none: the finished
    fit has no wide gap to bridge and nothing to extrapolate, so it is not chosen for that.
    """
    distinct, places = np.unique(np.column_stack([x, y]), axis=0, return_inverse=True)
    folds = np.arange(len(distinct)) % SMALL_FOLDS
    if x.shape[1] == 1:
        folds[[0, -1]] = -1
    else:
        folds = np.random.default_rng(seed).permutation(folds)
    folds = folds[places]
    held_out = (folds == fold for fold in np.unique(folds[folds >= 0]))
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held_out]
