"""The same formula in the few operations that the compiler has layers for.

Those are sums, squares, products, maxima, jumps, and smooth functions of one value.
"""

import math
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from mdcnn.domain import Domain
from mdcnn.targets.expression import INPUT, WINDOW, Expression, apply, leaf, number
from mdcnn.targets.intervals import Interval
from mdcnn.targets.operations import REDUCTIONS

MAXIMA = ("abs", "relu", "max", "min")
JUMPS = ("sign", "step", "floor", "ceil")
LOW_DEGREE = 4  # a polynomial up to this degree is cheaper as squares and products than as a curve
_JOINS = {"sum": "+", "mean": "+", "prod": "*", "min": "min", "max": "max"}


class Shape(NamedTuple):
    """A part is a smooth function of its `base`, and a polynomial of this `degree` in it."""

    base: Expression | None  # None for a constant
    degree: float


@lru_cache(2**15)
def shape(part: Expression) -> Shape:
    """Ask for parts in their order, so that this never recurses far."""
    if part.constant is not None:
        return Shape(None, 0)
    inner = [shape(argument) for argument in part.arguments]
    bases, degrees = {each.base for each in inner} - {None}, [each.degree for each in inner]
    if len(bases) != 1 or part.name in (*MAXIMA, *JUMPS):
        return Shape(part, 1)
    last, degree = part.arguments[-1].constant, math.inf
    if part.name in ("+", "-", "negative") or (part.name == "/" and last is not None):
        degree = max(degrees)
    elif part.name == "*":
        degree = sum(degrees)
    elif part.name == "^" and last is not None and last >= 1 and last % 1 == 0:
        degree = degrees[0] * last
    return Shape(bases.pop(), degree)


def rewritten(expression: Expression, box: Domain) -> Expression:
    """`expression` has no positions."""

    def span(part: Expression) -> Interval:
        return part.bounds(box.low[None], box.high[None])[0]

    # Folding a wave would part sin(30t) from the t in sin(30t)/t, which is bounded only as a whole.
    may_fold = np.isfinite(span(expression).size)

    def step(part: Expression, new: list[Expression]) -> Expression:
        if part.constant is not None or not new:
            return part
        made = apply(part.name, *new)
        is_mixed, (a, b) = shape(made).base is made, (new[0], new[-1])
        if part.name in ("sin", "cos") and may_fold:
            return _folded(made, span(a))
        if part.name == "hypot":
            return apply("sqrt", apply("+", _square(a), _square(b)))
        if part.name == "atan2":
            return _angle(a, b, span(a), span(b))
        if part.name == "/" and is_mixed:
            return _quotient(a, b)
        if part.name == "^" and is_mixed:
            return apply("exp", apply("*", b, apply("log", a)))
        if part.name == "^" and shape(made).degree <= LOW_DEGREE:
            cube, fourth = apply("*", _square(a), a), _square(_square(a))
            return (a, made, cube, fourth)[int(b.constant or 1) - 1]
        return _square(a) if part.name == "*" and a is b else made

    return expression.fold(step)


def _square(part: Expression) -> Expression:
    return apply("^", part, number(2))


def _quotient(top: Expression, bottom: Expression) -> Expression:
    """A factor on the same base takes the division, as sin(x) does in y sin(x)/x."""
    if shape(top).base in (None, shape(bottom).base):
        return apply("/", top, bottom)
    if top.name == "*":
        first, second = sorted(top.arguments, key=lambda a: shape(a).base is shape(bottom).base)
        if shape(second).base is shape(bottom).base:
            return apply("*", first, apply("/", second, bottom))
    return apply("*", top, apply("/", number(1), bottom))


def _angle(y: Expression, x: Expression, ys: Interval, xs: Interval) -> Expression:
    if xs.low > 0:
        return apply("atan", _quotient(y, x))
    if ys.low > 0 or ys.high < 0:
        return apply(
            "-", number(math.copysign(math.pi / 2, ys.low)), apply("atan", _quotient(x, y))
        )
    cosine = _quotient(x, apply("sqrt", apply("+", _square(x), _square(y))))
    return apply("*", apply("sign", y), apply("acos", cosine))


def _folded(wave: Expression, span: Interval) -> Expression:
    """cos(u) = ±cos|u - k pi|. Each such fold takes one layer, and halves the number of waves."""
    low, high, angle = float(span.low), float(span.high), wave.arguments[0]
    if not 6 * math.pi < high - low < 1e15:
        return wave
    phase, turns = math.pi / 2 * (wave.name == "sin"), 0
    while high - low > 2.5 * math.pi:
        k = round(((low + high) / 2 - phase) / math.pi)
        crease = phase + k * math.pi
        angle = apply("abs", apply("-", angle, number(crease)))
        low, high, phase, turns = 0.0, max(high - crease, crease - low), 0.0, turns + k
    return apply("negative", apply("cos", angle)) if turns % 2 else apply("cos", angle)


def unrolled(expression: Expression, dim: int) -> Expression:
    """With every sum, product and extreme over positions written out."""

    def step(part: Expression, new: list[list[Expression]]) -> list[Expression]:
        if part.name == WINDOW:
            return [leaf(INPUT, index) for index in range(part.value[0], dim - part.value[1])]
        if part.name in REDUCTIONS:
            kind, (terms,) = part.name.removesuffix(" over"), new
            whole = reduce(lambda a, b: apply(_JOINS[kind], a, b), terms)
            return [apply("/", whole, number(len(terms))) if kind == "mean" else whole]
        count = max(map(len, new), default=0)
        columns = zip(*(each * count if len(each) == 1 else each for each in new), strict=True)
        return [apply(part.name, *arguments) for arguments in columns] or [part]

    return expression.fold(step)[0]


def substituted(expression: Expression, new: dict[Expression, Expression]) -> Expression:
    """With other expressions in place of some parts, which need not be leaves."""
    return expression.fold(
        lambda part, inner: new.get(part) or (apply(part.name, *inner) if inner else part)
    )
