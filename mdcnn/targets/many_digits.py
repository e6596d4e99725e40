"""A formula's value at one point, in hundreds of digits."""

import operator
import threading
from functools import cache, partial
from typing import Any

import numpy as np

from mdcnn.arrays import Array
from mdcnn.targets.expression import NUMBER, Expression, at
from mdcnn.targets.operations import REDUCTIONS

FINE, FINEST = 256, 1400  # bits
_HUGE = 1e300  # as an argument of anything but arithmetic, this counts as infinite
_lock = threading.Lock()  # mpmath changes a context's precision while it works


@cache
def _arithmetic(bits: int) -> tuple[Any, dict[str, Any]]:
    """An mpmath context with this many bits, and the operations it lacks or names otherwise."""
    import mpmath  # slow to import, and seldom wanted

    mp = mpmath.MPContext()
    mp.prec = bits
    return mp, {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "^": mp.power,
        "negative": operator.neg,
        "abs": abs,
        "min": min,
        "max": max,
        "log2": lambda v: mp.log(v, 2),
        "cbrt": lambda v: mp.sign(v) * mp.cbrt(abs(v)),
        "step": lambda v: mp.mpf(v > 0),
        "relu": lambda v: max(v, mp.zero),
    }


def value(expression: Expression, x: Array, bits: int, shift: Array | None = None) -> Any:
    """The value at x + shift as an mpmath number, or None if there is none.

    Numbers count as the decimals that they print as, so that 3 * 0.3 - 0.9 is 0.
    """
    with _lock, np.errstate(all="ignore"):
        mp, special = _arithmetic(bits)
        point = np.fromiter((mp.mpf(repr(v)) for v in x.tolist()), object)
        # NumPy picks out, weighs and reduces mpmath's numbers just as it does floats.
        by_numpy = at(point if shift is None else point + shift)

        def compute(name: str, *arguments: Any) -> Any:
            if name not in "+-*/" and abs(float(arguments[-1])) > _HUGE:
                raise OverflowError  # exp(exp(1/t)) would never finish
            result = (special.get(name) or getattr(mp, name))(*arguments)
            if not isinstance(result, mp.mpf) or mp.isnan(result):
                raise ValueError
            return result

        def step(part: Expression, arguments: list[Any]) -> Any:
            if part.name == NUMBER:
                named = isinstance(part.value, str)
                return +getattr(mp, part.value) if named else mp.mpf(repr(part.value))
            if not arguments or part.name in REDUCTIONS:
                return by_numpy(part, arguments)
            if part.is_term:
                return np.frompyfunc(partial(compute, part.name), len(arguments), 1)(*arguments)
            return compute(part.name, *arguments)

        try:
            return expression.fold(step)
        except (ArithmeticError, ValueError):
            return None
