"""A parsed formula as a list of NumPy steps, with the places where it could break down."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError


class Operation(NamedTuple):
    """`pole` and `edge` take the last argument, and return its clearance: see Hazard."""

    compute: Callable[..., Any]
    arity: int = 1
    pole: Callable[[Array], Array] | None = None
    edge: Callable[[Array], Array] | None = None


class Hazard(NamedTuple):
    """Where the clearance falls to 0 a formula may stop existing or, at a pole, blow up."""

    clearance: "Expression"
    pole: bool


@dataclass(frozen=True)
class Input:
    index: int


@dataclass(frozen=True)
class Expression:
    steps: tuple[float | Input | Operation, ...]  # in postfix order, so nothing recurses
    hazards: tuple[Hazard, ...] = ()

    @cached_property
    def inputs(self) -> list[int]:
        return sorted({step.index for step in self.steps if isinstance(step, Input)})

    @property
    def constant(self) -> float | None:
        only = self.steps[0]
        return only if len(self.steps) == 1 and isinstance(only, float) else None

    def __call__(self, x: Array) -> Array:
        """(..., len(inputs)) points -> (...) values, which may be NaN or infinite."""
        columns = dict(zip(self.inputs, np.moveaxis(x, -1, 0), strict=True))
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for step in self.steps:
                if isinstance(step, Operation):
                    stack[-step.arity :] = [step.compute(*stack[-step.arity :])]
                else:
                    stack.append(columns[step.index] if isinstance(step, Input) else step)
        return np.full(x.shape[:-1], stack[0], dtype=np.float64)


def number(value: float) -> Expression:
    limits.MAGNITUDE.refuse_above(abs(value), "A number in the formula", "use smaller numbers")
    return Expression((value,))


def apply(operation: Operation, *arguments: Expression) -> Expression:
    steps = (*(step for argument in arguments for step in argument.steps), operation)
    if all(argument.constant is not None for argument in arguments):
        value = float(Expression(steps)(np.empty(0)))
        if math.isnan(value) or (operation.pole and math.isinf(value)):
            raise InputError(
                "A constant part of the formula has no value, like 1/0 or sqrt(-1); change it."
            )
        return number(value)
    hazards = [hazard for argument in arguments for hazard in argument.hazards]
    last, clearance = arguments[-1], operation.pole or operation.edge
    if clearance and last.constant is None:
        hazards.append(_hazard(last, clearance, pole=operation.pole is not None))
    return Expression(steps, tuple(hazards))


def power(base: Expression, exponent: Expression) -> Expression:
    result, fixed = apply(Operation(np.power, 2), base, exponent), exponent.constant
    whole = fixed is not None and fixed.is_integer()
    pole = fixed is None or fixed < 0
    if base.constant is not None or (whole and not pole):
        return result
    hazard = _hazard(base, np.abs if whole else np.positive, pole)
    return Expression(result.steps, (*result.hazards, hazard))


def _hazard(argument: Expression, clearance: Callable[[Array], Array], pole: bool) -> Hazard:
    return Hazard(Expression((*argument.steps, Operation(clearance))), pole)


def _erf(v: Array) -> Array:
    from scipy.special import erf  # slow to import, and seldom wanted

    return erf(v)


def _inside_one(v: Array) -> Array:
    return 1 - np.abs(v)


def _size_of_cos(v: Array) -> Array:
    return np.abs(np.cos(v))


def _size_of_sin(v: Array) -> Array:
    return np.abs(np.sin(v))


NEGATE = Operation(np.negative)
OPERATORS = {
    "+": Operation(np.add, 2),
    "-": Operation(np.subtract, 2),
    "*": Operation(np.multiply, 2),
    "/": Operation(np.divide, 2, pole=np.abs),
}
CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS = {
    "sin": Operation(np.sin),
    "cos": Operation(np.cos),
    "tan": Operation(np.tan, pole=_size_of_cos),
    "sec": Operation(lambda v: 1 / np.cos(v), pole=_size_of_cos),
    "csc": Operation(lambda v: 1 / np.sin(v), pole=_size_of_sin),
    "cot": Operation(lambda v: 1 / np.tan(v), pole=_size_of_sin),
    "asin": Operation(np.arcsin, edge=_inside_one),
    "acos": Operation(np.arccos, edge=_inside_one),
    "atan": Operation(np.arctan),
    "atan2": Operation(np.arctan2, 2),
    "sinh": Operation(np.sinh),
    "cosh": Operation(np.cosh),
    "tanh": Operation(np.tanh),
    "sech": Operation(lambda v: 1 / np.cosh(v)),
    "asinh": Operation(np.arcsinh),
    "acosh": Operation(np.arccosh, edge=np.positive),
    "atanh": Operation(np.arctanh, pole=_inside_one),
    "exp": Operation(np.exp),
    "log": Operation(np.log, pole=np.positive),
    "log2": Operation(np.log2, pole=np.positive),
    "log10": Operation(np.log10, pole=np.positive),
    "sqrt": Operation(np.sqrt, edge=np.positive),
    "cbrt": Operation(np.cbrt),
    "abs": Operation(np.abs),
    "sign": Operation(np.sign),
    "step": Operation(lambda v: np.heaviside(v, 0.0)),
    "relu": Operation(lambda v: np.maximum(v, 0.0)),
    "sigmoid": Operation(lambda v: 1 / (1 + np.exp(-v))),
    "sinc": Operation(lambda v: np.sinc(v / np.pi)),
    "erf": Operation(_erf),
    "floor": Operation(np.floor),
    "ceil": Operation(np.ceil),
    "min": Operation(np.minimum, 2),
    "max": Operation(np.maximum, 2),
    "hypot": Operation(np.hypot, 2),
}
ANY_COUNT = {"min", "max", "hypot"}  # these take two arguments or more
ALIASES = {"ln": "log", "sgn": "sign", "heaviside": "step", "minimum": "min", "maximum": "max"} | {
    f"arc{name[1:]}": name for name in FUNCTIONS if name[0] == "a" and name[1:4] in FUNCTIONS
}
