"""Errors on points that no fit has seen, from running the network."""

from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.experiment import ripples
from mdcnn.experiment.worst import Model, worst_on_ridge, worst_points
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target
from mdcnn.threads import one_core

_TYPICAL = 8192
_STREAM = 0x6D656173  # keeps these points apart from any drawn for fitting with the same seed
# One sum is measured for several architectures, and searched once.
_searches: WeakKeyDictionary[Model, dict[tuple[Target, int], Array]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Errors:
    max: float  # the largest that a search finds
    rms: float
    spread: float  # the target's standard deviation
    fitting: float | None = None  # the largest gap between the ReLU sum and the target
    round_off: float | None = None  # the largest gap between the network and the ReLU sum
    worst: Array | None = field(default=None, compare=False, repr=False)  # (d,), where `max` is


def summarise(
    y: Array, truth: Array, fitted: Array | None, typical: int | None = None, x: Array | None = None
) -> Errors:
    """The first `typical` points are fair draws; the rest were sought out, so count for the max."""
    gap = y - truth
    errors = (float(np.abs(gap).max()), rms(gap[:typical]), float(truth[:typical].std()))
    worst = None if x is None else x[np.abs(gap).argmax()].copy()
    if fitted is None:
        return Errors(*errors, worst=worst)
    parts = float(np.abs(fitted - truth).max()), float(np.abs(y - fitted).max())
    return Errors(*errors, *parts, worst)


def typical_points(target: Target, seed: int, count: int = _TYPICAL) -> Array:
    return target.sample(count, np.random.default_rng([seed, _STREAM]))


def measure(model: Model, target: Target, fit: RidgeSum | None, seed: int) -> Errors:
    """`model` is a network, and `fit` the sum that it was built from, if any.

    The search for the worst points runs on the sum, which is cheaper, and the same for every
    architecture. Every figure then comes from the model.
    """
    rng = np.random.default_rng([seed, _STREAM, 1])
    searched = fit or model
    known = _searches.setdefault(searched, {})
    if fit is not None and fit.is_ridge and target.ridge is not None:
        if (target, seed) not in known:
            known[target, seed] = worst_on_ridge(fit, target.ridge)
        even = (np.arange(_TYPICAL // 2) + rng.random(_TYPICAL // 2)) * 4 / _TYPICAL - 1
        t = np.concatenate([even, known[target, seed]])
        x = target.domain.along(target.ridge.direction, t, rng)
        return summarise(model(x), target.ridge.profile(t), fit.profile(t), len(even), x)
    x, truth = _surveyed(target, seed)
    y = searched(x)
    if (target, seed) not in known:
        with one_core():
            known[target, seed] = worst_points(searched, target, x, y - truth, seed)
    worst = known[target, seed]
    x, truth = np.vstack([x, worst]), np.append(truth, target(worst))
    y = np.append(y, searched(worst))
    return summarise(y if model is searched else model(x), truth, y if fit else None, _TYPICAL, x)


def measure_rippled(network: Network, target: Target, seed: int, bound: float | None) -> Errors:
    """For a network that was compiled from the formula. `bound` is any that is proved."""
    x, truth = _surveyed(target, seed)
    y = network(x)
    worst = ripples.worst_points(network, target, x, y - truth, seed, bound)
    y, truth = np.append(y, network(worst)), np.append(truth, target(worst))
    return summarise(y, truth, None, _TYPICAL, np.vstack([x, worst]))


@lru_cache(2)
def _surveyed(target: Target, seed: int) -> tuple[Array, Array]:
    """Fair draws and then the points that those miss, with the target's values."""
    extremes = target.domain.extremes(2048, np.random.default_rng([seed, _STREAM, 1]))
    x = np.vstack([typical_points(target, seed), extremes, target.landmarks])
    if target.ridge is not None:
        x = np.vstack([x, target.domain.along(target.ridge.direction, np.linspace(-1, 1, 257))])
    return x, target(x)
