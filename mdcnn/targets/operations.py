"""The operations that a formula may use. Each works on arrays and on intervals."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mdcnn.targets.intervals import sinc

Rule = Callable[..., Any]


class Operation(NamedTuple):
    compute: Rule
    slopes: tuple[Rule, ...]  # for each argument, the derivative from (result, *arguments)
    # A formula in x, the last argument, that is 0 where the result blows up (a pole), or stops
    # existing or turns vertical (an edge).
    pole: str | None = None
    edge: str | None = None

    @property
    def arity(self) -> int:
        return len(self.slopes)


def _of_one(compute: Rule, slope: Rule, **hazard: str) -> Operation:
    return Operation(compute, (slope,), **hazard)


def _erf(v: Any) -> Any:
    from scipy.special import erf  # slow to import, and seldom wanted

    return erf(v)


def _product_of_others(y: Any, v: Any) -> Any:
    ones = np.ones_like(v[:1])
    before, after = (np.cumprod(np.vstack([ones, terms[:-1]]), axis=0) for terms in (v, v[::-1]))
    return before * after[::-1]


def _flat(y: Any, v: Any) -> float:
    return 0.0


def _one(*_: Any) -> float:
    return 1.0


CONSTANTS = {"pi": math.pi, "e": math.e}
OPERATORS = {
    "+": Operation(np.add, (_one, _one)),
    "-": Operation(np.subtract, (_one, lambda y, a, b: -1.0)),
    "*": Operation(np.multiply, (lambda y, a, b: b, lambda y, a, b: a)),
    "/": Operation(np.divide, (lambda y, a, b: 1 / b, lambda y, a, b: -y / b), pole="|x|"),
    "^": Operation(np.power, (lambda y, a, b: b * a ** (b - 1), lambda y, a, b: y * np.log(a))),
    "negative": _of_one(np.negative, lambda y, v: -1.0),
}
FUNCTIONS = {
    "sin": _of_one(np.sin, lambda y, v: np.cos(v)),
    "cos": _of_one(np.cos, lambda y, v: -np.sin(v)),
    "tan": _of_one(np.tan, lambda y, v: 1 + y**2, pole="|cos x|"),
    "sec": _of_one(lambda v: 1 / np.cos(v), lambda y, v: y * np.tan(v), pole="|cos x|"),
    "csc": _of_one(lambda v: 1 / np.sin(v), lambda y, v: -(y**2) * np.cos(v), pole="|sin x|"),
    "cot": _of_one(lambda v: np.cos(v) / np.sin(v), lambda y, v: -1 - y**2, pole="|sin x|"),
    "asin": _of_one(np.arcsin, lambda y, v: 1 / np.cos(y), edge="1 - |x|"),
    "acos": _of_one(np.arccos, lambda y, v: -1 / np.sin(y), edge="1 - |x|"),
    "atan": _of_one(np.arctan, lambda y, v: 1 / (1 + v**2)),
    "atan2": Operation(
        np.arctan2, (lambda y, a, b: b / (a**2 + b**2), lambda y, a, b: -a / (a**2 + b**2))
    ),
    "sinh": _of_one(np.sinh, lambda y, v: np.cosh(v)),
    "cosh": _of_one(np.cosh, lambda y, v: np.sinh(v)),
    "tanh": _of_one(np.tanh, lambda y, v: 1 - y**2),
    "sech": _of_one(lambda v: 1 / np.cosh(v), lambda y, v: -y * np.tanh(v)),
    "asinh": _of_one(np.arcsinh, lambda y, v: 1 / np.cosh(y)),
    "acosh": _of_one(np.arccosh, lambda y, v: 1 / np.sinh(y), edge="x - 1"),
    "atanh": _of_one(np.arctanh, lambda y, v: 1 / (1 - v**2), pole="1 - |x|"),
    "exp": _of_one(np.exp, lambda y, v: y),
    "log": _of_one(np.log, lambda y, v: 1 / v, pole="x"),
    "log2": _of_one(np.log2, lambda y, v: 1 / (v * math.log(2)), pole="x"),
    "log10": _of_one(np.log10, lambda y, v: 1 / (v * math.log(10)), pole="x"),
    "sqrt": _of_one(np.sqrt, lambda y, v: 0.5 / y, edge="x"),
    "cbrt": _of_one(np.cbrt, lambda y, v: 1 / (3 * y**2), edge="|x|"),
    "abs": _of_one(np.abs, lambda y, v: np.sign(v)),
    "sign": _of_one(np.sign, _flat),
    "step": _of_one(lambda v: np.heaviside(v, 0.0), _flat),
    "relu": _of_one(lambda v: np.maximum(v, 0.0), lambda y, v: np.sign(y)),
    "sigmoid": _of_one(lambda v: 1 / (1 + np.exp(-v)), lambda y, v: y * (1 - y)),
    "sinc": _of_one(sinc, lambda y, v: (np.cos(v) - y) / v),
    "erf": _of_one(_erf, lambda y, v: 2 / math.sqrt(math.pi) * np.exp(-(v**2))),
    "floor": _of_one(np.floor, _flat),
    "ceil": _of_one(np.ceil, _flat),
    "min": Operation(np.minimum, (lambda y, a, b: 1.0 * (a <= b), lambda y, a, b: 1.0 * (b < a))),
    "max": Operation(np.maximum, (lambda y, a, b: 1.0 * (a >= b), lambda y, a, b: 1.0 * (b > a))),
    "hypot": Operation(np.hypot, (lambda y, a, b: a / y, lambda y, a, b: b / y)),
}
# These run over the positions of a term such as x[i+1] - x[i], which lie along the first axis.
REDUCTIONS = {
    "sum over": _of_one(np.add.reduce, _one),
    "mean over": _of_one(lambda v: np.add.reduce(v) / len(v), lambda y, v: 1 / len(v)),
    "prod over": _of_one(np.multiply.reduce, _product_of_others),
    "min over": _of_one(np.minimum.reduce, lambda y, v: 1.0 * (v == y)),
    "max over": _of_one(np.maximum.reduce, lambda y, v: 1.0 * (v == y)),
}
OPERATIONS = OPERATORS | FUNCTIONS | REDUCTIONS

ANY_COUNT = {"min", "max", "hypot"}  # these take two arguments or more
ALIASES = {"ln": "log", "sgn": "sign", "heaviside": "step", "minimum": "min", "maximum": "max"} | {
    f"arc{name[1:]}": name for name in FUNCTIONS if name[0] == "a" and name[1:4] in FUNCTIONS
}
