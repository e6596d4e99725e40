"""Repair a typed formula's values where 64-bit arithmetic loses them.

(1 - cos t)/t^2 is smooth, yet near 0 it computes as noise, then as 0, and then as 0/0. So round-off
is followed through every step, and the few points where it matters are computed in more digits.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.ridge_sum import EPSILON
from mdcnn.targets import many_digits
from mdcnn.targets.expression import Expression, at
from mdcnn.targets.hazards import hazards
from mdcnn.targets.many_digits import FINE, FINEST
from mdcnn.targets.operations import OPERATIONS, REDUCTIONS

_ALLOWED = 1e-11  # round-off, as a share of the formula's usual size
_BESIDE = 1e-40  # how far from a point without a value its limit is taken
_MOST_STEPS = 4  # in many digits, for each point on average; more would take minutes


class RepairedFormula:
    """Maps (n, d) points to finite values, or raises InputError. `samples` set its usual size."""

    def __init__(
        self, expression: Expression, domain: Domain, names: Sequence[str], samples: Array
    ) -> None:
        self.expression, self.names = expression, names
        self.hazards = hazards(expression, domain)
        self._poles = {hazard.part for hazard in self.hazards if hazard.is_pole}
        values, errors, lost = self._estimate(samples)
        sound = np.isfinite(values) & ~lost
        size = np.median(np.abs(values[sound])) if sound.any() else 0.0
        self._allowed = max(_ALLOWED * size, 100 * np.median(errors))
        if not sound.all():
            self(samples[~sound][:3])  # first refuse what has no value at all
        if np.mean(~sound) * len(expression.parts) > _MOST_STEPS:
            raise InputError(
                "The formula overflows or loses all its digits on much of its range; "
                "write it with smaller numbers."
            )

    def __call__(self, x: Array) -> Array:
        values, errors, lost = self._estimate(x)
        if (infinite := np.isinf(values) & ~lost).any():
            raise InputError(
                f"The formula is infinite at {self.where(x[infinite][0])}; "
                "keep divisors away from 0 and exponents small."
            )
        lost |= np.isnan(values)
        doubtful = lost | (errors > np.maximum(self._allowed, _ALLOWED * np.abs(values)))
        if doubtful.any():
            points, first, back = np.unique(x[doubtful], True, True, axis=0)
            pairs = zip(
                points, (lost | (errors > 1e40 * self._allowed))[doubtful][first], strict=True
            )
            values[doubtful] = np.array([self._recompute(*pair) for pair in pairs])[back]
        largest = np.abs(values).max(initial=0.0)
        limits.MAGNITUDE.refuse_above(largest, "The formula's value", "scale it down")
        return values

    def where(self, point: Array) -> str:
        """The point as text for a message, such as "t = 0.3"."""
        used = self.expression.inputs(len(point))
        parts = [f"{self.names[i]} = {round(point[i], 6) + 0:.4g}" for i in used]
        return ", ".join(parts if len(parts) <= 4 else [*parts[:3], "…"])

    def _estimate(self, x: Array) -> tuple[Array, Array, NDArray[np.bool_]]:
        """The 64-bit values, their round-off to first order, and where a divisor is all noise."""
        (lost, noisy), compute = np.zeros((2, len(x)), np.bool_), at(x.T)
        if not self._poles:
            return self.expression(x), np.zeros(len(x)), lost

        def step(part: Expression, pairs: list[tuple[Any, Any]]) -> tuple[Any, Any]:
            arguments = [value for value, _ in pairs]
            value = compute(part, arguments)
            if not pairs or part.constant is not None:
                return value, None
            error = 0.0
            for slope, (argument, carried) in zip(OPERATIONS[part.name].slopes, pairs, strict=True):
                if carried is not None:
                    # fmax drops NaN, which is no error times an infinite slope.
                    error = error + np.fmax(np.abs(slope(value, *arguments)) * carried, 0.0)
                    noise = np.atleast_2d(np.abs(argument) < carried).any(axis=0)
                    noisy[:] |= noise
                    lost[:] |= noise & (part in self._poles)
            if part.name in REDUCTIONS and np.ndim(error):
                error = np.sum(error, axis=0)
            return value, error + EPSILON * np.abs(value)

        with np.errstate(all="ignore"):
            values, errors = self.expression.fold(step)
        return values, errors, lost | (noisy & np.isinf(values))

    def _recompute(self, point: Array, is_lost: bool) -> float:
        """The value in many digits; at a point that has none, the mean of its two sides."""
        if not is_lost and (value := many_digits.value(self.expression, point, FINE)) is not None:
            return float(value)
        slant = _BESIDE * np.sqrt(np.arange(1, len(point) + 1))  # leaves planes such as x1 = x2
        shifts = (np.where(np.abs(point) < 1, side, -np.sign(point)) * slant for side in (1, -1))
        sides = [many_digits.value(self.expression, point, FINEST, shift) for shift in shifts]
        if found := [float(side) for side in sides if side is not None]:
            return max(found, key=abs) if np.abs(found).max() > 1e30 else float(np.mean(found))
        raise InputError(
            f"The formula is undefined at {self.where(point)}; change it to have a value "
            f"for all inputs from -1 to 1, as sqrt(|{self.names[0]}|) has."
        )
