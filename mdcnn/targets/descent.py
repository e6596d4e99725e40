"""Find the lowest points of a function on [-1, 1]^d, to nearly the last digit, in few calls."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.targets.target import Function

_ROUNDS = 40
_STRIDES = np.geomspace(1, 1e-4, 24)  # tried all at once, which suits kinks as well as bowls


def lowest_points(function: Function, samples: Array, starts: int) -> Array:
    """Descend from the lowest sample in each of `starts` slabs. `function` takes (..., d)."""

    def height(x: Array) -> Array:
        return np.fmin(function(x), 1e300).clip(-1e300)  # NaN counts as high

    count, dim = samples.shape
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
