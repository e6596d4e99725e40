"""How far a formula of one value strays, on a disc of complex numbers about a real centre.

Where that is finite, the formula is analytic on the disc, and Cauchy's estimate bounds its Taylor
series. Each rule takes the centre c and the radius r of its argument's disc.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.targets.expression import Expression
from mdcnn.targets.operations import OPERATIONS


class _Disc(NamedTuple):
    c: Array
    r: Array


def reach(expression: Expression, centres: Array, radii: Array) -> Array:
    """A bound on |f(z) - f(centre)| on each disc. It is infinite or NaN where none is known."""

    def step(part: Expression, discs: list[_Disc]) -> _Disc:
        if part.constant is not None:
            return _Disc(np.full_like(centres, part.constant), np.zeros_like(radii))
        return _apply(part.name, *discs) if discs else _Disc(centres, radii)

    with np.errstate(all="ignore"):
        return expression.fold(step).r


def _apply(name: str, *discs: _Disc) -> _Disc:
    centre = OPERATIONS[name].compute(*(disc.c for disc in discs))
    return _Disc(centre, _RULES[name](*(part for disc in discs for part in disc)))


def _over(top: Array, *gaps: Array) -> Array:
    """top over the product of the gaps, each a distance from the disc to a singular point."""
    return top / np.prod(np.maximum(np.broadcast_arrays(*gaps), 0.0), axis=0)


def _product(a: Array, r: Array, b: Array, s: Array) -> Array:
    return abs(a) * s + abs(b) * r + r * s


def _inverse(c: Array, r: Array) -> Array:
    return _over(r, abs(c), abs(c) - r)


def _quotient(a: Array, r: Array, b: Array, s: Array) -> Array:
    return _product(a, r, 1 / b, _inverse(b, s))


def _root(c: Array, r: Array, power: Array | float) -> Array:
    """The series of (1 + w)^p is outgrown, term by term, by that of (1 - w)^-|p|."""
    return abs(c) ** power * (np.maximum(1 - r / abs(c), 0.0) ** -np.abs(power) - 1)


def _power(c: Array, r: Array, p: Array, s: Array) -> Array:
    if s.any():
        return _apply("exp", _apply("*", _Disc(p, s), _apply("log", _Disc(c, r)))).r
    is_whole = (p >= 0) & (p % 1 == 0)
    return np.where(is_whole, (abs(c) + r) ** p - abs(c) ** p, _root(c, r, p) + 0 * c**p)


def _wave(own: Callable[[Array], Array], slope: Callable[[Array], Array]) -> Callable[..., Array]:
    """From the addition theorem."""
    return lambda c, r: abs(own(c)) * (np.cosh(r) - 1) + abs(slope(c)) * np.sinh(r)


def _ratio(top: str | None, bottom: str) -> Callable[..., Array]:
    def rule(*disc: Array) -> Array:
        under = _apply(bottom, _Disc(*disc))
        return _quotient(*_apply(top, _Disc(*disc)), *under) if top else _inverse(*under)

    return rule


def _sigmoid(c: Array, r: Array) -> Array:
    """It is symmetric about 0, so take the side on which the exponential is small."""
    return _inverse(1 + np.exp(-abs(c)), np.exp(r - abs(c)) - np.exp(-abs(c)))


def _log(c: Array, r: Array) -> Array:
    return _over(r, c - r)


def _arcsine(c: Array, r: Array) -> Array:
    return np.sqrt(_over(r**2, abs(c - 1) - r, abs(c + 1) - r))


_RULES: dict[str, Callable[..., Array]] = {
    **dict.fromkeys(("+", "-"), lambda a, r, b, s: r + s),
    "negative": lambda c, r: r,
    "*": _product,
    "/": _quotient,
    "^": _power,
    "sqrt": lambda c, r: _root(np.maximum(c, 0.0), r, 1 / 2),
    "cbrt": lambda c, r: _root(c, r, 1 / 3),
    "exp": lambda c, r: np.exp(c + r) - np.exp(c),
    "log": _log,
    "log2": lambda c, r: _log(c, r) / np.log(2),
    "log10": lambda c, r: _log(c, r) / np.log(10),
    "sin": _wave(np.sin, np.cos),
    "cos": _wave(np.cos, np.sin),
    "sinh": _wave(np.sinh, np.cosh),
    "cosh": _wave(np.cosh, np.sinh),
    "tan": _ratio("sin", "cos"),
    "cot": _ratio("cos", "sin"),
    "sec": _ratio(None, "cos"),
    "csc": _ratio(None, "sin"),
    "sech": _ratio(None, "cosh"),
    "sigmoid": _sigmoid,
    "tanh": lambda c, r: 2 * _sigmoid(2 * c, 2 * r),
    # For the rest: r times the largest slope on the disc.
    **dict.fromkeys(("asin", "acos", "acosh"), _arcsine),
    "atanh": lambda c, r: _over(r, abs(c - 1) - r, abs(c + 1) - r),
    "atan": lambda c, r: _over(r, np.hypot(c, 1) - r, np.hypot(c, 1) - r),
    "asinh": lambda c, r: _over(r, np.hypot(c, 1) - r),
    "erf": lambda c, r: 1.13 * r * np.exp(r**2 - np.maximum(abs(c) - r, 0.0) ** 2),
    "sinc": lambda c, r: r * np.cosh(r) / 2,
}
