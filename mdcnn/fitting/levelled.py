"""Place a ridge's knots so that the maximum error is level, and so as small as it can be.

Sample the profile finely where it bends, cap its slope where round-off would outweigh the gain,
and find the narrowest tube around it that a line with the allowed number of pieces can thread.
"""

import numpy as np
from numba import njit

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.tube import thread
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Function, Ridge

_ROUND_OFF = 4 * np.finfo(np.float64).eps  # a built network's error, for each unit of slope
_BISECTIONS = 15


def level(domain: Domain, ridge: Ridge, terms: int) -> RidgeSum:
    t, y = _sample(ridge.profile, terms)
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


def _sample(profile: Function, terms: int) -> tuple[Array, Array]:
    """Halve intervals until their chords are far closer to the profile than the fit will be."""
    count = 2 ** max(11, (2 * terms).bit_length())
    t = np.linspace(-1, 1, count + 1)
    y = profile(t)
    found = [(t, y)]
    ends, values = np.stack([t[:-1], t[1:]], 1), np.stack([y[:-1], y[1:]], 1)
    enough, noise = None, _ROUND_OFF * np.abs(y).max()
    while len(ends) and ends[0, 1] - ends[0, 0] > 1e-17:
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
    caps = 10.0 ** np.arange(6, 15, 0.5)
    if (np.abs(np.diff(y)) <= caps[0] * np.diff(t)).all():
        return y, 1.0
    curves = (((_envelope(t, y, cap) - _envelope(t, -y, cap)) / 2, cap) for cap in caps)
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
