"""Check a claim that |g(u) - g(v)| <= L |u - v|^alpha on [-1, 1], against samples."""

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError
from mdcnn.targets.target import Function, Ridge
from mdcnn.text import at_most

_INTERVALS = 4096
_ZOOMS = 7  # each is 8 times finer, down to gaps of 2e-10


def check_claim(ridge: Ridge, alpha: float | None, lipschitz: float | None) -> None:
    """Raise InputError unless alpha and L are both absent, or hold on the profile's samples."""
    if alpha is None and lipschitz is None:
        return
    if alpha is None or lipschitz is None:
        raise InputError("The bound needs alpha and L together; give both or neither.")
    limits.ALPHA.check(alpha)
    limits.LIPSCHITZ.check(lipschitz)
    needed = needed_constant(ridge.profile, alpha, ridge.landmarks)
    if needed > lipschitz * (1 + 1e-9):
        raise InputError(
            f"With alpha = {alpha:g} the profile's samples need L = {at_most(needed, 4)}, "
            f"not {lipschitz:g}; raise L, lower alpha, or leave both out."
        )


def needed_constant(profile: Function, alpha: float, landmarks: Array | None = None) -> float:
    """The least L that the samples allow: pairs at every scale, finest where g is steepest."""
    t = np.linspace(-1, 1, _INTERVALS + 1)[None]  # (windows, points)
    values = profile(t[0])[None]
    round_off = 64 * np.spacing(np.abs(values).max())
    needed = 0.0
    if landmarks is not None and len(landmarks):
        places = np.union1d(t, landmarks)
        rises = np.abs(np.diff(profile(places))) - round_off
        needed = np.max(rises / np.maximum(np.diff(places), 1e-10) ** alpha)
    for _ in range(_ZOOMS + 1):
        gap = t[0, 1] - t[0, 0]
        for lag in _lags(t.shape[1] - 1):
            rise = np.abs(values[:, lag:] - values[:, :-lag]).max() - round_off
            needed = max(needed, rise / (lag * gap) ** alpha)
        # A small jump on a steep slope shows in the second difference before the first.
        marks = [np.abs(np.diff(values, order)) for order in (1, 2)]
        centres = np.concatenate([t[:, : m.shape[1]].flat[m.argsort(None)[-8:]] for m in marks])
        t = np.unique(centres - gap).clip(-1, 1 - 4 * gap)[:, None] + gap / 8 * np.arange(33)
        values = profile(t.ravel()).reshape(t.shape)
    return float(needed)


def _lags(most: int) -> Indices:
    return np.unique(np.geomspace(1, most, most.bit_length() ** 2).round().astype(int))
