"""A formula as a graph, which gives values, slopes and bounds. Equal parts are one object."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.targets.intervals import Interval
from mdcnn.targets.operations import CONSTANTS, OPERATIONS, REDUCTIONS

T = TypeVar("T")
Step = Callable[["Expression", list[T]], T]

# The leaves, by what their `value` holds.
NUMBER = "number"  # a float, or the name of a constant
INPUT = "input"  # its index, from 0
WINDOW = "window"  # an input at each position: how many it skips at the start, and at the end
WEIGHTED = "weighted"  # a weighted sum of all inputs: the weights

_made: WeakValueDictionary[Any, "Expression"] = WeakValueDictionary()


class Expression:
    """A leaf, or one of OPERATIONS with its arguments. Make one with `leaf` or `apply`."""

    def __init__(self, name: str, arguments: tuple["Expression", ...], value: Any) -> None:
        self.name, self.arguments, self.value = name, arguments, value
        self.constant: float | None = None
        if name == NUMBER:
            self.constant = CONSTANTS.get(value, value)
        elif arguments and all(a.constant is not None for a in arguments):
            with np.errstate(all="ignore"):
                numbers = [np.float64(a.constant) for a in arguments]
                self.constant = float(OPERATIONS[name].compute(*numbers))
        # Has it a value at each position, as a term of a sum has?
        self.is_term: bool = name == WINDOW or (
            name not in REDUCTIONS and any(a.is_term for a in arguments)
        )

    @cached_property
    def parts(self) -> list["Expression"]:
        """Each part once, after its arguments. Nothing recurses, since a sum can be long."""
        done: dict[Expression, None] = {}
        waiting = [self]
        while waiting:
            missing = [a for a in waiting[-1].arguments if a not in done]
            if missing:
                waiting.append(missing[0])
            else:
                done[waiting.pop()] = None
        return list(done)

    @cached_property
    def _last_readers(self) -> dict["Expression", "Expression"]:
        return {argument: part for part in self.parts for argument in part.arguments}

    def walk(self, step: Step[T]) -> Iterator[tuple["Expression", T]]:
        """Each part with step(part, its arguments' results). Results are let go once read."""
        results: dict[Expression, T] = {}
        for part in self.parts:
            results[part] = result = step(part, [results[a] for a in part.arguments])
            for argument in part.arguments:
                if self._last_readers[argument] is part:
                    results.pop(argument, None)
            yield part, result

    def fold(self, step: Step[T]) -> T:
        """The last result of `walk`."""
        return next(result for part, result in self.walk(step) if part is self)

    def __call__(self, x: Array) -> Array:
        """(n, d) points -> (n,) values, which may be NaN or infinite."""
        with np.errstate(all="ignore"):
            return np.full(len(x), self.fold(at(x.T)), dtype=np.float64)

    def bounds(self, low: Array, high: Array) -> Interval:
        """(n,) intervals that hold every value on the boxes with these (n, d) corners."""
        return Interval.of(self.fold(at(Interval(low.T, high.T)))) + np.zeros(len(low))

    def with_slopes(self, x: Array) -> tuple[Array, Array]:
        """The (n,) values and the (n, d) gradients, by the chain rule from the last part back."""
        slopes = np.zeros(x.shape[::-1])
        with np.errstate(all="ignore"):
            values = dict(self.walk(at(x.T)))
            pulls = {self: np.ones(len(x))}
            for part in reversed(self.parts):
                if part.constant is not None:
                    continue
                pull = pulls.pop(part)
                if part.name == WEIGHTED:
                    slopes += np.outer(part.value, pull)
                elif not part.arguments:
                    slopes[_rows(part, len(slopes))] += pull
                given = [values[each] for each in (part, *part.arguments)]
                for index, argument in enumerate(part.arguments):
                    if argument.constant is None:
                        share = pull * OPERATIONS[part.name].slopes[index](*given)
                        if part.is_term and not argument.is_term:
                            share = share.sum(axis=0)
                        elif part.name in REDUCTIONS:
                            share = np.broadcast_to(share, values[argument].shape)
                        pulls[argument] = pulls[argument] + share if argument in pulls else share
        return np.full(len(x), values[self], dtype=np.float64), slopes.T

    def replaced(self, leaves: dict["Expression", "Expression"]) -> "Expression":
        """The same formula, with other expressions in place of some leaves."""
        return self.fold(
            lambda part, new: apply(part.name, *new) if new else leaves.get(part, part)
        )

    def inputs(self, dim: int) -> list[int]:
        """The inputs that it reads."""
        if any(part.name in (WINDOW, WEIGHTED) for part in self.parts):
            return list(range(dim))
        return sorted(part.value for part in self.parts if part.name == INPUT)

    @property
    def least_dim(self) -> int:
        """The fewest inputs with which everything that it names exists."""
        named = [part.value for part in self.parts if part.name == INPUT]
        spans = [sum(part.value) for part in self.parts if part.name == WINDOW]
        return 1 + max([0, *named, *spans])


def at(inputs: Any) -> Step[Any]:
    """The step that computes each part from (d, n) inputs, as an array or an Interval."""

    def step(part: Expression, arguments: list[Any]) -> Any:
        if part.constant is not None:
            return np.float64(part.constant)
        if arguments:
            return OPERATIONS[part.name].compute(*arguments)
        if part.name != WEIGHTED:
            return inputs[_rows(part, len(inputs))]
        weights = np.array(part.value)
        if isinstance(inputs, Interval):
            return np.add.reduce(inputs * weights[:, None])
        return weights @ inputs

    return step


def _rows(part: Expression, dim: int) -> int | slice:
    return part.value if part.name == INPUT else slice(part.value[0], dim - part.value[1])


def leaf(name: str, value: Any) -> Expression:
    return _shared(name, (), value)


def number(value: float) -> Expression:
    return leaf(NUMBER, float(value))


def weighted(weights: Array) -> Expression:
    return leaf(WEIGHTED, tuple(weights.tolist()))


def apply(name: str, *arguments: Expression) -> Expression:
    return _shared(name, arguments, None)


def _shared(*key: Any) -> Expression:
    made = _made.get(key) or Expression(*key)
    if (value := made.constant) is not None:
        if math.isnan(value) or (math.isinf(value) and made.arguments and OPERATIONS[key[0]].pole):
            raise InputError(
                "A constant part of the formula has no value, like 1/0 or sqrt(-1); change it."
            )
        limits.MAGNITUDE.refuse_above(abs(value), "A number in the formula", "use smaller numbers")
    return _made.setdefault(key, made)
