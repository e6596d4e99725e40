"""A formula's value at one point, in hundreds of digits."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import mpmath

from mdcnn.arrays import Array
from mdcnn.targets.expression import INPUT, NUMBER, WEIGHTED, WINDOW, Expression
from mdcnn.targets.operations import REDUCTIONS

FINE, FINEST = 256, 1400  # bits
_HUGE = 1e300  # as an argument of anything but arithmetic, this counts as infinite
_lock = threading.Lock()  # mpmath changes a context's precision while it works


@cache
def _arithmetic(bits: int) -> tuple[Any, dict[str, Any]]:
    """A context, and the operations that it lacks or names otherwise."""
    mp = mpmath.MPContext()
    mp.prec = bits
    return mp, {
        "+": mp.fadd,
        "-": mp.fsub,
        "*": mp.fmul,
        "/": mp.fdiv,
        "^": mp.power,
        "negative": mp.fneg,
        "abs": abs,
        "min": min,
        "max": max,
        "log2": lambda v: mp.log(v, 2),
        "cbrt": lambda v: mp.sign(v) * mp.cbrt(abs(v)),
        "step": lambda v: mp.mpf(v > 0),
        "relu": lambda v: max(v, mp.zero),
        "sum over": mp.fsum,
        "mean over": lambda terms: mp.fsum(terms) / len(terms),
        "prod over": mp.fprod,
        "min over": min,
        "max over": max,
    }


def value(expression: Expression, x: Array, bits: int, shift: Sequence[float] = ()) -> Any:
    """The value at x + shift as an mpmath number, or None if there is none.

    Numbers count as the decimals that they print as, so that 3 * 0.3 - 0.9 is 0.
    """
    with _lock:
        mp, special = _arithmetic(bits)
        point = [mp.mpf(repr(v)) for v in x.tolist()]
        point = [v + step for v, step in zip(point, shift, strict=True)] if len(shift) else point

        def compute(name: str, *arguments: Any) -> Any:
            if name not in "+-*/" and abs(arguments[-1]) > _HUGE:
                raise OverflowError  # exp(exp(1/t)) would never finish
            result = (special.get(name) or getattr(mp, name))(*arguments)
            if not isinstance(result, mp.mpf) or mp.isnan(result):
                raise ValueError
            return result

        def step(part: Expression, arguments: list[Any]) -> Any:
            if part.name == NUMBER:
                named = isinstance(part.value, str)
                return +getattr(mp, part.value) if named else mp.mpf(repr(part.value))
            if part.name == INPUT:
                return point[part.value]
            if part.name == WINDOW:
                return point[part.value[0] : len(point) - part.value[1]]
            if part.name == WEIGHTED:
                return mp.fdot(part.value, point)
            if part.name in REDUCTIONS:
                return special[part.name](*arguments)
            if not part.is_term:
                return compute(part.name, *arguments)
            count = max(len(a) for a in arguments if isinstance(a, list))
            columns = [a if isinstance(a, list) else [a] * count for a in arguments]
            return [compute(part.name, *row) for row in zip(*columns, strict=True)]

        try:
            return expression.fold(step)
        except (ArithmeticError, ValueError):
            return None
