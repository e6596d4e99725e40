"""From one sum to a larger one: add too many terms, let all settle, and drop the weakest."""

import math

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.sums.loss import weight_decay
from mdcnn.fitting.sums.polish import polish
from mdcnn.fitting.sums.sample import Sample
from mdcnn.fitting.sums.selection import choose, weigh

SURPLUS = 0.2  # terms added beyond the number wanted, as a share of it
# The blurs of each polish, and the most steps for each blur.
WITH_SURPLUS, WITHOUT, SHARP = ((1.2, 0.4), 12), ((0.5, 0.15), 16), ((0.0,), 18)


def grow(
    bends: BendSum | None, terms: int, sample: Sample, hints: list[Array], rng: np.random.Generator
) -> BendSum:
    """A sum of `terms` terms, or fewer if exact, grown from `bends` or else from the best line.

    `hints` are sets of directions worth trying.
    """
    bends = bends or weigh(np.empty((0, sample.width)), sample, 0, 0.0)
    error = sample.rms_error(bends)
    if error <= sample.round_off:
        return bends
    trial = _add(bends, terms + math.ceil(SURPLUS * terms), sample, hints, rng)
    with progress.span(0.17, 0.47):
        trial = _reweigh(polish(trial, sample, *WITH_SURPLUS), terms, sample)
    with progress.span(0.47, 0.85):
        trial = polish(trial, sample, *WITHOUT)
    with progress.span(0.85, 1.0):
        bends = _reweigh(trial if sample.rms_error(trial) < error else bends, terms, sample)
        for _ in range(4):  # the trial may have failed, or left dead terms
            if bends.terms < terms and sample.rms_error(bends) > sample.round_off:
                bends = _add(bends, terms, sample, hints, rng)
        return _sharpen(bends, sample)


def _sharpen(bends: BendSum, sample: Sample) -> BendSum:
    """Descend on the true loss; again while it plunges, as it does towards an exact fit."""
    before, error = np.inf, sample.rms_error(bends)
    while error < before / 4:
        bends = polish(bends, sample, *SHARP)
        before, error = error, sample.rms_error(bends)
    return _reweigh(bends, bends.terms, sample) if error <= sample.round_off else bends


def _reweigh(bends: BendSum, terms: int, sample: Sample) -> BendSum:
    return weigh(bends.planes, sample, terms, weight_decay(sample.rms_error(bends)))


def _add(
    bends: BendSum, terms: int, sample: Sample, hints: list[Array], rng: np.random.Generator
) -> BendSum:
    """Up to `terms` terms, the new ones chosen among planes through badly fitted points."""
    misses = sample.errors(bends) ** 2
    decay = weight_decay(math.sqrt(misses.mean()))
    count = terms - bends.terms
    directions = _directions(bends.planes[:, :-1], hints, 130 + 3 * count, rng)
    through = sample.points[rng.choice(len(sample), len(directions), p=misses / misses.sum())]
    offsets = -np.einsum("jk,jk->j", directions, through[:, :-1]) / through[:, -1]
    part = sample.head(max(1024, 8 * (terms + sample.width)))
    new = choose(bends.planes, np.column_stack([directions, offsets]), part, count, decay)
    return weigh(np.vstack([bends.planes, new]), sample, terms, decay)


def _directions(used: Array, hints: list[Array], count: int, rng: np.random.Generator) -> Array:
    """About `count` unit directions: hinted, random, already in use, and near those in use."""
    rank = used.shape[1]
    sets = [*hints, rng.standard_normal((count, rank))]
    sets += [used, used + 0.3 * rng.standard_normal(used.shape) / math.sqrt(rank)]
    sets = [each for each in sets if len(each)]
    directions = np.vstack([rng.choice(each, count // len(sets)) for each in sets])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
