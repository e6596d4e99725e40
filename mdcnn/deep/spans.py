"""The range of every part of a formula, proved by interval arithmetic on ever smaller boxes."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.deep.linear import Span
from mdcnn.domain import Domain
from mdcnn.targets.expression import Expression, at
from mdcnn.targets.intervals import Interval

_LOOSE = 0.15  # a bound may pass what was sampled by this share of the sampled range
_WORK = 2_000  # operations on arrays of boxes, in all
_BOXES = 1024


def spans_of(roots: list[Expression], box: Domain) -> tuple[dict[Expression, Span], bool]:
    """Each part's range, and whether all are proved. One without bounds gets its samples'."""
    parts = list(dict.fromkeys(part for root in roots for part in root.parts))
    used = sorted({axis for root in roots for axis in root.inputs(box.dim)}) or [0]
    rng = np.random.default_rng(0)
    samples = _values(parts, np.vstack([box.uniform(2048, rng), box.extremes(256, rng)]))
    seen = np.array([np.fmin.reduce(samples, axis=1), np.fmax.reduce(samples, axis=1)])
    low, high = box.low[None], box.high[None]
    proved = np.array([np.full(len(parts), np.inf), np.full(len(parts), -np.inf)])
    for turn in range(rounds := 1 + min(_WORK // len(parts), 60)):
        lows, highs = _bounds(parts, low, high)
        middles = _values(parts, (low + high) / 2)
        seen[0] = np.fmin(seen[0], np.fmin.reduce(middles, axis=1))
        seen[1] = np.fmax(seen[1], np.fmax.reduce(middles, axis=1))
        slack = _LOOSE * (seen[1] - seen[0]) + 1e-12 * np.abs(seen).max(axis=0)
        is_unbounded = ~np.isfinite(highs - lows).all(axis=0)
        is_loose = ((seen[0] - slack > lows.T) | (seen[1] + slack < highs.T)).any(axis=1)
        cut = is_loose if is_loose.sum() <= _BOXES else is_unbounded
        cut &= turn < rounds - 1 and cut.sum() <= _BOXES
        proved[0] = np.minimum(proved[0], lows[:, ~cut].min(axis=1, initial=np.inf))
        proved[1] = np.maximum(proved[1], highs[:, ~cut].max(axis=1, initial=-np.inf))
        if not cut.any():
            break
        low, high = _halved(low[cut], high[cut], used[turn % len(used)])
    is_bounded = np.isfinite(proved)
    if not is_bounded.all():  # the few most extreme samples would only waste layers
        usual = np.nan_to_num(np.nanquantile(samples, [0.0005, 0.9995], axis=1))
        proved = np.where(is_bounded.all(axis=0), proved, usual)
    return dict(zip(parts, map(tuple, proved.T.tolist()), strict=True)), bool(is_bounded.all())


def _computed(parts: list[Expression], inputs: Array | Interval) -> list[Array | Interval]:
    step, results = at(inputs), dict[Expression, Array | Interval]()
    with np.errstate(all="ignore"):
        for part in parts:
            results[part] = step(part, [results[argument] for argument in part.arguments])
    return list(results.values())


def _values(parts: list[Expression], x: Array) -> Array:
    """(parts, n), with NaN for what is not finite."""
    values = np.array([np.broadcast_to(each, len(x)) for each in _computed(parts, x.T)])  # type: ignore[arg-type]
    return np.where(np.isfinite(values), values, np.nan)


def _bounds(parts: list[Expression], low: Array, high: Array) -> tuple[Array, Array]:
    found = [Interval.of(each) for each in _computed(parts, Interval(low.T, high.T))]
    ends = np.array([np.broadcast_arrays(each.low, each.high, low[:, 0])[:2] for each in found])
    return ends[:, 0], ends[:, 1]


def _halved(low: Array, high: Array, axis: int) -> tuple[Array, Array]:
    middle_low, middle_high = low.copy(), high.copy()
    middle_low[:, axis] = middle_high[:, axis] = (low[:, axis] + high[:, axis]) / 2
    return np.vstack([low, middle_low]), np.vstack([middle_high, high])
