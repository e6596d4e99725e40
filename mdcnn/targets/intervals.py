"""Interval arithmetic on arrays. NumPy's functions accept an Interval in place of an array.

Each result holds every value that the function takes on its arguments, where it has one. Ends are
moved outwards by a few units in the last place, which covers the round-off of computing them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from mdcnn.arrays import Array
from mdcnn.ridge_sum import EPSILON

_SINC_FALLS = 4.49  # sin(v)/v falls from 0 to here


class Interval(NDArrayOperatorsMixin):
    """The numbers from `low` to `high`, elementwise."""

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        self.low: Array = np.asarray(low, dtype=np.float64)
        self.high: Array = np.asarray(high, dtype=np.float64)

    @classmethod
    def of(cls, value: Any) -> "Interval":
        return value if isinstance(value, Interval) else cls(value, value)

    def __repr__(self) -> str:
        return f"Interval({self.low}, {self.high})"

    def __getitem__(self, index: Any) -> "Interval":
        return Interval(self.low[index], self.high[index])

    def __len__(self) -> int:
        return len(self.low)

    @property
    def size(self) -> Array:
        """The largest magnitude."""
        return np.maximum(-self.low, self.high)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *arguments: Any, **_: Any) -> Any:  # type: ignore[override]
        rule = _RULES.get(ufunc.__name__, _rising)
        with np.errstate(all="ignore"):
            if method == "reduce":
                return _reduce(ufunc, *arguments)
            return _widened(*rule(ufunc, *map(Interval.of, arguments)))


Ends = tuple[Array, Array]


def _widened(low: Array, high: Array) -> Interval:
    """An end that is NaN, as inf - inf is, could be anything."""
    shrunk, grown = 1 - 4 * EPSILON, 1 + 4 * EPSILON
    return Interval(
        np.fmax(np.minimum(low * shrunk, low * grown), -np.inf),
        np.fmin(np.maximum(high * shrunk, high * grown), np.inf),
    )


def _reduce(ufunc: np.ufunc, v: Interval) -> Interval:
    """Along the first axis, by halves, so that each step is widened for its own round-off."""
    while len(v) > 1:
        half = len(v) // 2
        joined, odd = ufunc(v[:half], v[half : 2 * half]), v[2 * half :]
        v = Interval(np.concatenate([joined.low, odd.low]), np.concatenate([joined.high, odd.high]))
    return v[0]


def _rising(ufunc: np.ufunc, *arguments: Interval) -> Ends:
    """For a function that never falls in any argument."""
    least, most = _DEFINED.get(ufunc.__name__, (None, None))
    ends = [a.low for a in arguments], [a.high for a in arguments]
    low, high = (ufunc(*(e if least is None else np.clip(e, least, most))) for e in ends)
    return low, high


def _falling(ufunc: np.ufunc, v: Interval) -> Ends:
    return _rising(ufunc, v)[::-1]


def _magnitude(v: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(v.low, -v.high), 0.0), v.size)


def _even(ufunc: np.ufunc, *arguments: Interval) -> Ends:
    """For a function that rises with its arguments' magnitudes."""
    return _rising(ufunc, *map(_magnitude, arguments))


def _corners(function: Callable[[Array, Array], Array], a: Interval, b: Interval) -> Ends:
    """For a function that is monotone in each argument. NaN is 0 times infinity, so it is 0."""
    values = np.array([function(u, v) for u in (a.low, a.high) for v in (b.low, b.high)])
    values[np.isnan(values)] = 0.0
    return values.min(axis=0), values.max(axis=0)


def _unless(unknown: Any, ends: Ends, size: float = np.inf) -> Ends:
    return np.where(unknown, -size, ends[0]), np.where(unknown, size, ends[1])


def _reciprocal(v: Interval) -> Interval:
    low, high = np.where(v.high == 0, -np.inf, 1 / v.high), np.where(v.low == 0, np.inf, 1 / v.low)
    return Interval(*_unless((v.low < 0) & (v.high > 0), (low, high)))


def _power(ufunc: np.ufunc, base: Interval, exponent: Interval) -> Ends:
    whole = exponent.low.ndim == 0 and exponent.low == exponent.high and exponent.low % 1 == 0
    if not whole:
        return _corners(ufunc, Interval(base.low.clip(0), base.high.clip(0)), exponent)
    n = float(exponent.low)
    base = base if n % 2 else _magnitude(base)
    result = Interval(base.low ** abs(n), base.high ** abs(n))
    result = _reciprocal(result) if n < 0 else result
    return result.low, result.high


def _passes(v: Interval, place: float, period: float) -> Any:
    """Does it hold place + k period for a whole k?"""
    slack = 4 * EPSILON * (v.size + period)
    return ~(np.floor((v.high + slack - place) / period) < (v.low - slack - place) / period)


def _wave(ufunc: np.ufunc, v: Interval) -> Ends:
    crest, ends = np.pi / 2 * (ufunc is np.sin), (ufunc(v.low), ufunc(v.high))
    return (
        np.where(_passes(v, crest + np.pi, 2 * np.pi), -1.0, np.minimum(*ends)),
        np.where(_passes(v, crest, 2 * np.pi), 1.0, np.maximum(*ends)),
    )


def _angle(ufunc: np.ufunc, y: Interval, x: Interval) -> Ends:
    return _unless((x.low <= 0) & (y.low <= 0) & (y.high >= 0), _corners(ufunc, y, x), np.pi)


def sinc(v: Any) -> Any:
    """sin(v)/v, for an array or an Interval."""
    if not isinstance(v, Interval):
        return np.sinc(v / np.pi)
    v = _magnitude(v)
    near = sinc(np.minimum(v.high, _SINC_FALLS)), sinc(np.minimum(v.low, _SINC_FALLS))
    beyond = Interval(np.maximum(v.low, _SINC_FALLS), np.maximum(v.high, _SINC_FALLS))
    far = np.sin(beyond) / beyond
    low = np.where(v.high > _SINC_FALLS, far.low, near[0])
    high = np.where(v.low < _SINC_FALLS, near[1], far.high)
    high = np.where(v.high > _SINC_FALLS, np.maximum(high, far.high), high)
    return Interval(low - 4 * EPSILON, high + 4 * EPSILON)


_DEFINED = dict.fromkeys(("arcsin", "arccos", "arctanh"), (-1.0, 1.0)) | {"arccosh": (1.0, np.inf)}
_DEFINED |= dict.fromkeys(("log", "log2", "log10", "sqrt"), (0.0, np.inf))
_RULES: dict[str, Callable[..., Ends]] = {
    "negative": _falling,
    "arccos": _falling,
    "absolute": _even,
    "square": _even,
    "cosh": _even,
    "hypot": _even,
    "subtract": lambda _, a, b: (a.low - b.high, a.high - b.low),
    "multiply": _corners,
    "divide": lambda _, a, b: _corners(np.multiply, a, _reciprocal(b)),
    "power": _power,
    "sin": _wave,
    "cos": _wave,
    "tan": lambda tan, v: _unless(_passes(v, np.pi / 2, np.pi), _rising(tan, v)),
    "arctan2": _angle,
}
