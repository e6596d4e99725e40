"""From one sum to a larger one."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.fitting.sums.knobs import K
from mdcnn.fitting.sums.loss import residual, rms
from mdcnn.fitting.sums.model import Folds, Sample
from mdcnn.fitting.sums.polish import polish
from mdcnn.fitting.sums.selection import greedy, moments, weigh


def candidates(folds, sample, bends, count, rng) -> Array:
    rank = sample.points.shape[1] - 1
    pools = [rng.standard_normal((count, rank)), np.eye(rank), bends]
    if folds.terms:
        pools += [folds.planes[:, 1:]] * 2
    directions = np.vstack(
        [pool[rng.integers(len(pool), size=count // len(pools))] for pool in pools]
    )
    share = count // len(pools)
    if folds.terms:
        directions[-share:] += 0.3 * rng.standard_normal((share, rank)) / np.sqrt(rank)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    misses = residual(folds, sample) ** 2 + 1e-300
    through = sample.points[rng.choice(len(sample), len(directions), p=misses / misses.sum())]
    offsets = -np.einsum("jk,jk->j", directions, through[:, 1:]) / through[:, 0]
    return np.column_stack([offsets, directions])


def add(folds, sample, terms, bends, rng, tick):
    count = terms - folds.terms
    pool = candidates(folds, sample, bends, K["cand"] + 4 * count, rng)
    part = sample.head(max(2048, 8 * (terms + bends.shape[1])))
    products = moments(np.vstack([folds.planes, pool]), part, tick)
    chosen = greedy(products, sample.points.shape[1] + folds.terms, count)
    return weigh(np.vstack([folds.planes, pool[chosen]]), sample, terms, tick)


def grow(folds, sample, terms, bends, rng, tick):
    best, least = folds, rms(residual(folds, sample))
    blur = K["blur"] * (48 / max(terms, 8)) ** K.get("bp", 0.5)
    blurs = [blur * K["fall"] ** i for i in range(K["stages"])]
    for _ in range(K["rounds"]):
        if least <= sample.round_off:
            break
        folds = add(best, sample, terms + max(1, round(K["extra"] * terms)), bends, rng, tick)
        folds = polish(folds, sample, blurs[K.get("b0", 0) : K.get("b1", 2)], tick)
        folds = weigh(folds.planes, sample, terms, tick)
        folds = polish(folds, sample, blurs[K.get("b2", 0) :], tick)
        folds = weigh(folds.planes, sample, terms, tick)
        error = rms(residual(folds, sample))
        if error < least:
            best, least = folds, error
    return polish(best, sample, [0.0], tick)
