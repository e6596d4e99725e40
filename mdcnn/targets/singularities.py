"""Refuse a formula that is undefined or unbounded on [-1, 1]^d.

Samples miss poles: tan(3t) is finite at every one. So each part that can blow up is followed to
where it is largest. If the formula's bounds are not finite there, it is watched in many digits
while closing in on that place.
"""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.targets import many_digits
from mdcnn.targets.expression import Expression
from mdcnn.targets.repair import RepairedFormula

_NEAR = 1e-13  # how well a place is known, at best
_DIRECTIONS = 8
_MOST_PLACES = 24  # that are watched
_ROUNDS = 40
_STRIDES = np.geomspace(1, 1e-4, 24)  # tried all at once, which suits kinks as well as bowls


def check_bounded(function: RepairedFormula, samples: Array, rng: np.random.Generator) -> None:
    """Raise InputError at a pole, or where the formula has no value. `samples` are (n, d)."""
    expression, dim = function.expression, samples.shape[1]
    clearances = dict.fromkeys((hazard.clearance, hazard.is_pole) for hazard in function.hazards)
    for clearance, is_pole in clearances:
        used = clearance.inputs(dim)
        starts = min(max(64 // (len(clearances) * len(used)), 1), 16)
        points = rng.uniform(-1, 1, (starts, dim))
        points[:, used] = _lowest_points(clearance, samples, starts)
        box = (points - _NEAR).clip(-1, 1), (points + _NEAR).clip(-1, 1)
        open_ended = (clearance.bounds(*box).low <= 0) & ~(expression.bounds(*box).size < 1e100)
        suspects = points[open_ended & is_pole]
        distinct = np.unique(suspects.round(6), axis=0, return_index=True)[1]
        for point in suspects[distinct[: max(_MOST_PLACES // len(clearances), 1)]]:
            if _grows(expression, clearance, point, rng):
                raise InputError(
                    f"The formula grows without bound near {function.where(point)}; "
                    "change it to stay finite for all inputs from -1 to 1."
                )
        function(points)


def _lowest_points(clearance: Expression, samples: Array, starts: int) -> Array:
    """Descend from the lowest sample in each of `starts` slabs, to nearly the last digit.

    The points hold only the inputs that `clearance` reads. Newton's steps (`landmarks.onto`) and
    L-BFGS stop short of some poles, such as those whose inputs differ much in scale.
    """
    all_inputs, used = samples.shape[1], clearance.inputs(samples.shape[1])
    samples, count, dim = samples[:, used], len(samples), len(used)

    def height(z: Array) -> Array:
        x = np.zeros((all_inputs, z.size // dim))
        x[used] = z.reshape(-1, dim).T
        values = clearance(x.T).reshape(z.shape[:-1])
        return np.fmin(values, 1e300).clip(-1e300)  # NaN counts as high

    heights = height(samples)
    slabs = np.array_split(np.argsort(samples[:, 0]), starts)
    here = samples[[slab[heights[slab].argmin()] for slab in slabs]]
    level, trail = height(here), [here, here]
    reach = np.full((starts, 1), min(2.0, 20 * count ** (-1 / dim)))
    rows = np.arange(starts)
    for _ in range(_ROUNDS):
        probes = np.eye(dim) * reach[:, None] / 100
        up, down = height(here[:, None] + np.array([probes, -probes]))  # (starts, d) each
        with np.errstate(all="ignore"):
            slope, bend = down - up, np.abs(up + down - 2 * level[:, None])
            # Downhill; the same with each axis to its own scale; and on along a valley.
            ways = np.array([slope, slope / bend, here - trail[-2]])
            ways[~np.isfinite(ways) | ((np.abs(here) == 1) & (ways * here > 0))] = 0
            ways /= np.abs(ways).max(axis=2, keepdims=True).clip(1e-300)
        moves = (_STRIDES[:, None, None, None] * ways * reach).reshape(-1, starts, dim)
        tried = np.clip(here + moves, -1, 1)
        heights = height(tried)
        best = heights.argmin(axis=0)
        better = (heights[best, rows] < level)[:, None]
        stride = np.abs(moves[best, rows]).max(axis=1, keepdims=True)
        trail = [trail[-1], here]
        here = np.where(better, tried[best, rows], here)
        level = np.minimum(level, heights[best, rows])
        reach = np.where(better, np.minimum(np.maximum(8 * stride, reach / 30), 2), reach / 1000)
        if reach.max() < 1e-13:
            break
    return here


def _grows(
    expression: Expression, clearance: Expression, point: Array, rng: np.random.Generator
) -> bool:
    """Whether the values grow at least as fast as a logarithm while closing in on the point."""
    ways = rng.uniform(0.5, 1.5, (_DIRECTIONS, len(point)))
    ways *= rng.permuted(np.resize([-1, 1], ways.shape[::-1]).T, axis=0)
    ways = np.where(np.abs(point + 0.01 * ways) > 1, -np.sign(point) * np.abs(ways), ways)
    # Round-off makes 1 - cos t vanish within 1e-8 of 0, so such a place is known only roughly.
    nearest = 100 * _NEAR
    while nearest < 1e-5:
        around = point + nearest / 100 * ways
        if np.median(clearance.bounds(around, around).low) > 0:
            break
        nearest *= 10
    shells = [
        [many_digits.value(expression, point, many_digits.FINE, gap * way) for way in ways]
        for gap in nearest * 10.0 ** np.arange(3, -1, -1)
    ]
    if any(value is None for shell in shells for value in shell):
        return False  # it is undefined or overflows, which the caller finds next
    spread = [max(abs(value - shells[0][0]) for value in shell) for shell in shells]
    gains = np.diff(spread)
    # Neither the small records that sin(1/t) sets count, nor the last of the many digits.
    is_clear = gains[2] > max(0.2 * spread[3], 1e-30 * abs(shells[0][0]), 1e-30)
    return bool(is_clear and gains[1] > 0 and gains[2] > 0.95 * gains[1] and gains[0] >= 0)
