"""From one sum to a larger one: add too many terms, let all settle, and drop the weakest."""

import math

import numpy as np

from mdcnn.arrays import Array
from mdcnn.fitting.sums.loss import errors, rms_error, weight_decay
from mdcnn.fitting.sums.model import Folds, Sample
from mdcnn.fitting.sums.polish import polish
from mdcnn.fitting.sums.selection import choose, weigh
from mdcnn.fitting.sums.stages import stage

SURPLUS = 0.2  # terms added beyond the number wanted, as a share of it
BLURS_WITH_SURPLUS = (1.2, 0.4)
BLURS_WITHOUT = (0.5, 0.15)


def affine_fit(sample: Sample) -> Folds:
    return weigh(np.empty((0, sample.width)), sample, 0, 0.0)


def grow(
    folds: Folds, terms: int, sample: Sample, hints: list[Array], rng: np.random.Generator
) -> Folds:
    """A sum of `terms` terms, or fewer if exact. `hints` are sets of directions worth trying."""
    error = rms_error(folds, sample)
    if error <= sample.round_off:
        return folds
    with stage(0.0, 0.85):
        trial = _exchange(folds, terms, sample, hints, rng)
    if rms_error(trial, sample) < error:
        folds = trial
    with stage(0.85, 1.0):
        folds = _reweigh(folds, terms, sample)
        for _ in range(4):  # an exchange may have failed, or left dead terms
            if folds.terms < terms and rms_error(folds, sample) > sample.round_off:
                folds = _add(folds, terms, sample, hints, rng)
        return _sharpen(folds, sample)


def _exchange(
    folds: Folds, terms: int, sample: Sample, hints: list[Array], rng: np.random.Generator
) -> Folds:
    with stage(0.0, 0.2):
        folds = _add(folds, terms + math.ceil(SURPLUS * terms), sample, hints, rng)
    with stage(0.2, 0.55):
        folds = polish(folds, sample, BLURS_WITH_SURPLUS)
        folds = _reweigh(folds, terms, sample)
    with stage(0.55, 1.0):
        return polish(folds, sample, BLURS_WITHOUT)


def _sharpen(folds: Folds, sample: Sample) -> Folds:
    """Descend on the true loss; again while it plunges, as it does towards an exact fit."""
    error = rms_error(folds, sample)
    while True:
        folds = polish(folds, sample, (0.0,))
        before, error = error, rms_error(folds, sample)
        if error >= before / 4:
            break
    return _reweigh(folds, folds.terms, sample) if error <= sample.round_off else folds


def _reweigh(folds: Folds, terms: int, sample: Sample) -> Folds:
    return weigh(folds.planes, sample, terms, weight_decay(rms_error(folds, sample)))


def _add(
    folds: Folds, terms: int, sample: Sample, hints: list[Array], rng: np.random.Generator
) -> Folds:
    """Up to `terms` terms, the new ones chosen among planes through badly fitted points."""
    misses = errors(folds, sample) ** 2
    decay = weight_decay(math.sqrt(misses.mean()))
    count = terms - folds.terms
    directions = _directions(folds, hints, 100 + 3 * count, rng)
    through = sample.points[rng.choice(len(sample), len(directions), p=misses / misses.sum())]
    offsets = -np.einsum("jk,jk->j", directions, through[:, 1:]) / through[:, 0]
    part = sample.head(max(2048, 8 * (terms + sample.width)))
    new = choose(folds.planes, np.column_stack([offsets, directions]), part, count, decay)
    return weigh(np.vstack([folds.planes, new]), sample, terms, decay)


def _directions(folds: Folds, hints: list[Array], count: int, rng: np.random.Generator) -> Array:
    """About `count` unit directions: hinted, random, already in use, and near those in use."""
    used = folds.planes[:, 1:]
    rank = used.shape[1]
    sets = [*hints, rng.standard_normal((count, rank))]
    sets += [used, used + 0.3 * rng.standard_normal(used.shape) / math.sqrt(rank)]
    sets = [each for each in sets if len(each)]
    directions = np.vstack([rng.choice(each, count // len(sets)) for each in sets])
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
