"""Errors on points that no fit has seen, from running the network."""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Function, Ridge, Target

_TYPICAL = 8192
_STREAM = 0x6D656173  # keeps these points apart from any drawn for fitting with the same seed


@dataclass(frozen=True)
class Errors:
    max: float  # over the points tried, so "sampled"
    rms: float
    spread: float  # the target's standard deviation
    fitting: float | None = None  # the largest gap between the ReLU sum and the target
    round_off: float | None = None  # the largest gap between the network and the ReLU sum


def summarise(y: Array, truth: Array, fitted: Array | None, typical: int | None = None) -> Errors:
    """The first `typical` points are fair draws; the rest were sought out, so count for the max."""
    gap = y - truth
    errors = (float(np.abs(gap).max()), rms(gap[:typical]), float(truth[:typical].std()))
    if fitted is None:
        return Errors(*errors)
    return Errors(*errors, float(np.abs(fitted - truth).max()), float(np.abs(y - fitted).max()))


def typical_points(target: Target, seed: int, count: int = _TYPICAL) -> Array:
    return target.sample(count, np.random.default_rng([seed, _STREAM]))


def measure(model: Function, target: Target, fit: RidgeSum | None, seed: int) -> Errors:
    """`model` is a network, and `fit` the sum that it was built from, if any.

    The search for the worst points runs on the sum, which is cheaper, and the same for every
    architecture. Every figure then comes from the model.
    """
    rng = np.random.default_rng([seed, _STREAM, 1])
    if fit is not None and fit.is_ridge and target.ridge is not None:
        even = (np.arange(_TYPICAL // 2) + rng.random(_TYPICAL // 2)) * 4 / _TYPICAL - 1
        t = np.concatenate([even, _worst_on_ridge(fit, target.ridge)])
        x = target.domain.along(target.ridge.direction, t, rng)
        return summarise(model(x), target.ridge.profile(t), fit.profile(t), len(even))
    x = np.vstack([typical_points(target, seed), target.domain.extremes(2048, rng)])
    if target.ridge is not None:
        x = np.vstack([x, target.domain.along(target.ridge.direction, np.linspace(-1, 1, 257))])
    x = np.vstack([x, _climb(fit or model, target, x, rng)])
    return summarise(model(x), target(x), fit(x) if fit else None, _TYPICAL)


def _worst_on_ridge(fit: RidgeSum, ridge: Ridge) -> Array:
    """Look inside every knot interval, since a fixed grid can fall on the knots; then zoom in."""

    def gap(t: Array) -> Array:
        return np.abs(fit.profile(t.ravel()) - ridge.profile(t.ravel())).reshape(t.shape)

    edges = np.unique(np.append(fit.thresholds.clip(-1, 1), np.linspace(-1, 1, 513)))
    centres, halves = (edges[1:] + edges[:-1]) / 2, np.diff(edges) / 2
    steps = np.linspace(-1, 1, 17)
    found = []
    for kept in (512, 64, *[16] * 18):
        t = (centres[:, None] + halves[:, None] * steps).clip(-1, 1)
        gaps = gap(t)
        best = np.argsort(-gaps.max(axis=1))[:kept]
        centres, halves = t[best, gaps[best].argmax(axis=1)], halves[best] / 8
        found.append(centres)
    return np.concatenate([found[0], found[-1], [-1.0, 1.0]])


def _climb(model: Function, target: Target, x: Array, rng: np.random.Generator) -> Array:
    """Move the worst points uphill, in ever smaller random steps."""
    domain, climbers, tries = target.domain, 12, 24

    def gap(points: Array) -> Array:
        return np.abs(model(points) - target(points))

    z = domain.to_unit(x[np.argsort(-gap(x))[:climbers]])
    for size in np.geomspace(0.7, 0.004, 14):
        moves = rng.standard_normal((climbers, tries, domain.dim)) * size
        moves *= rng.random(moves.shape) < max(0.3, 1 / domain.dim)  # the others stay on their face
        moves[:, 0] = 0
        trials = domain.clip(z[:, None] + moves)
        gaps = gap(domain.from_unit(trials.reshape(-1, domain.dim))).reshape(climbers, tries)
        z = trials[np.arange(climbers), gaps.argmax(axis=1)]
    return domain.from_unit(z)
