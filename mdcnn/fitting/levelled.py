"""Place a ridge's knots so that the maximum error is level, and so as small as it can be.

Sample the profile finely where it bends, cap its slope where round-off would outweigh the gain,
and find the narrowest tube around it that a line with the allowed number of pieces can thread.
"""

import numpy as np

from mdcnn import limits, progress
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.tube import thread
from mdcnn.jit import njit
from mdcnn.ridge_sum import EPSILON, RidgeSum
from mdcnn.targets.target import Ridge

_ROUND_OFF = 4 * EPSILON  # a built network's error, for each unit of slope
_BISECTIONS = 15
# Slopes, in ranges of the profile. Above the last, the order of a network's sums would show.
_CAPS = 10.0 ** np.arange(6, 8.6, 0.5)


def level(domain: Domain, ridge: Ridge, terms: int, t: Array, y: Array) -> RidgeSum:
    """The best line of at most `terms` pieces for the profile's samples (t, y)."""
    middle, size = (y.max() + y.min()) / 2, float(np.ptp(y)) or 1.0
    y, cap = _cap_slope(t, (y - middle) / size)
    # A tube narrower than the round-off would only buy more layers, and so more round-off.
    narrow, wide = _ROUND_OFF * (cap + abs(middle) / size), 0.51
    line = thread(t, y, narrow, terms)
    if len(line) == 0:
        line = thread(t, y, wide, terms)
        for done in range(_BISECTIONS):
            progress.report(done / _BISECTIONS, "Placing knots")
            width = np.sqrt(narrow * wide)
            if len(trial := thread(t, y, width, terms)):
                line, wide = trial, width
            else:
                narrow = width
    knots, heights = line[np.diff(line[:, 0], append=np.inf) > 0].T
    weights = np.diff(np.diff(heights) / np.diff(knots), prepend=0.0) * size
    constant = float(middle + heights[0] * size)
    return RidgeSum.along(domain, ridge.direction, knots[:-1].copy(), weights, constant)


def fewest(t: Array, y: Array, width: float) -> int:
    """The fewest pieces of any broken line that stays within `width` of the samples (t, y)."""
    size = float(np.ptp(y)) or 1.0
    return len(thread(t, (y - y[0]) / size, min(width / size, 1.0), len(t))) - 1


def sizes(ridge: Ridge, t: Array, y: Array) -> list[int]:
    """The numbers of terms to fit, for a profile with these samples: at most 3% apart.

    Where the slope cap or detail between the samples causes much of the error, neighbouring sizes
    differ by chance and each must be tried, so there they are about 25% apart.
    """
    size = float(np.ptp(y)) or 1.0
    unit = (y - y[0]) / size
    misfit = np.abs(_cap_slope(t, unit)[0] - unit).max()
    detail = np.abs(ridge.profile((t[1:] + t[:-1]) / 2) - (y[1:] + y[:-1]) / 2).max() / size
    finest = fewest(t, unit, 2 * misfit) if misfit > 1e-6 else limits.KNOTS.most
    if detail > 1e-4 and fewest(t, unit, 20 * detail) < 64:
        finest = min(finest, 32)
    fine = {*range(1, 64), *(m << power for m in range(32, 64) for power in range(12))}
    coarse = {m << power for m in (3, 4, 5) for power in range(16)}
    return sorted({m for m in fine if m <= max(finest, 16)} | coarse)


def sample(ridge: Ridge, terms: int) -> tuple[Array, Array]:
    """Samples (t, y) whose chords are far closer to the profile than a fit of `terms` will be."""
    count = max(2048, 2 * terms)
    t, profile = np.union1d(np.linspace(-1, 1, count + 1), ridge.landmarks), ridge.profile
    y = profile(t)
    found = [(t, y)]
    ends, values = np.stack([t[:-1], t[1:]], 1), np.stack([y[:-1], y[1:]], 1)
    enough, noise = None, _ROUND_OFF * np.abs(y).max()
    while len(ends) and np.diff(ends).max() > 1e-17:
        t = (ends[:, 0] + ends[:, 1]) / 2
        y = profile(t)
        found.append((t, y))
        sag = np.abs(y - (values[:, 0] + values[:, 1]) / 2)
        if enough is None:  # a chord's sag goes as its length squared
            enough = (np.sqrt(sag).sum() / terms) ** 2 / 32
        # Always follow the worst few, which pins down a kink; never so many as to chase a fractal.
        few, many = np.append(np.sort(sag)[::-1], 0.0).take([4, count], mode="clip")
        rough = sag > max(min(enough, few), many, noise)
        # Neighbours too, so that the samples close in on a cusp or a jump from both sides.
        rough = np.convolve(rough, [1, 1, 1])[1:-1] > 0
        rough &= (ends[:, 0] < t) & (t < ends[:, 1])
        ends, values = _halve(ends[rough], t[rough]), _halve(values[rough], y[rough])
    t, first = np.unique(np.concatenate([t for t, _ in found]), return_index=True)
    return t, np.concatenate([y for _, y in found])[first]


def _halve(ends: Array, middles: Array) -> Array:
    return np.stack([ends[:, 0], middles, middles, ends[:, 1]], 1).reshape(-1, 2)


def _cap_slope(t: Array, y: Array) -> tuple[Array, float]:
    """The nearest curve under the slope cap at which misfit plus round-off is least, and that cap.

    At a jump every cap misses by half, so the gentlest wins, and the ramp is centred on it.
    """
    if (np.abs(np.diff(y)) <= _CAPS[0] * np.diff(t)).all():
        return y, 1.0
    curves = (((_envelope(t, y, cap) - _envelope(t, -y, cap)) / 2, cap) for cap in _CAPS)
    return min(curves, key=lambda pair: np.abs(pair[0] - y).max() + _ROUND_OFF * pair[1])


@njit(cache=True, nogil=True)
def _envelope(t: Array, y: Array, cap: float) -> Array:
    """The highest curve below y that is nowhere steeper than `cap`."""
    low = y.copy()
    for i in range(1, len(t)):
        low[i] = min(low[i], low[i - 1] + cap * (t[i] - t[i - 1]))
    for i in range(len(t) - 2, -1, -1):
        low[i] = min(low[i], low[i + 1] + cap * (t[i + 1] - t[i]))
    return low
