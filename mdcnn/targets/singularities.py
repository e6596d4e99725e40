"""Refuse a formula that is undefined or unbounded on [-1, 1]^d, and fill its removable points.

Samples miss poles: tan(3t) is finite at every one. So each part that can blow up is followed to
where it is largest, and the whole formula is watched while closing in on that place.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.targets.descent import lowest_points
from mdcnn.targets.expression import Expression

_GAPS = 10.0 ** -np.arange(2, 15)  # the distances from which a removable point is approached
_WIDEST_HOLE = 1e-6  # round-off alone makes 1 - cos t vanish within 1e-8 of 0
_SHELLS = 10.0 ** -np.arange(2, 12)  # the distances from which a pole is approached


@dataclass(frozen=True)
class Finite:
    """An expression that gives finite values or raises InputError."""

    expression: Expression
    names: Sequence[str]  # of the inputs that it uses

    def __call__(self, x: Array) -> Array:
        values = self.expression(x)
        holes = ~np.isfinite(values)
        if holes.any():
            values[holes] = self._limits(x[holes])
        largest = np.abs(values).max(initial=0.0)
        limits.MAGNITUDE.refuse_above(largest, "The formula's value", "scale it down")
        return values

    def where(self, point: Array) -> str:
        parts = [
            f"{name} = {round(v, 6) + 0:.4g}" for name, v in zip(self.names, point, strict=True)
        ]
        return ", ".join(parts if len(parts) <= 4 else [*parts[:3], "…"])

    def _limits(self, x: Array) -> Array:
        missing = np.isnan(self._beside(x, _WIDEST_HOLE))
        if missing.any():
            point = x[missing][0]
            if np.isinf(self.expression(point)):
                raise InputError(
                    f"The formula is infinite at {self.where(point)}; "
                    "keep divisors away from 0 and exponents small."
                )
            raise InputError(
                f"The formula is undefined at {self.where(point)}; change it to have a value "
                f"for all inputs from -1 to 1, as sqrt(|{self.names[0]}|) has."
            )
        values = np.array([self._beside(x, gap) for gap in _GAPS])  # (gaps, points)
        # The values settle until cancellation takes over, as in (1 - cos t)/t^2: stop there.
        change = np.abs(np.diff(values, axis=0))
        settling = change[2:] <= 3 * np.maximum(change[1:-1], change[:-2])
        last = 2 + np.logical_and.accumulate(settling).sum(axis=0)
        best = values[last, np.arange(len(x))]
        return np.where(np.isnan(best), self._beside(x, _WIDEST_HOLE), best)

    def _beside(self, x: Array, gap: float) -> Array:
        """The mean of the finite values a little to either side, or NaN if there is none."""
        slant = np.sqrt(np.arange(1, x.shape[1] + 1))  # leaves planes such as x1 = x2
        step = np.where(x > 0, -gap, gap) * slant / slant[-1]
        values = self.expression(np.array([x + step, x - step]))
        finite = np.isfinite(values)
        with np.errstate(all="ignore"):
            return np.clip(values, -1e300, 1e300).sum(axis=0, where=finite) / finite.sum(axis=0)


def check_bounded(function: Finite, samples: Array, rng: np.random.Generator) -> None:
    """`samples` has a column for each input that the function uses."""
    expression = function.expression
    usual = np.quantile(np.unique(np.abs(function(samples))), 0.9)  # corners repeat
    hazards = dict.fromkeys(expression.hazards)
    for clearance, pole in hazards:
        columns = np.searchsorted(expression.inputs, clearance.inputs)
        starts = min(max(64 // (len(hazards) * len(columns)), 1), 16)
        found = lowest_points(clearance, samples[:, columns], starts)
        points = rng.uniform(-1, 1, (len(found), samples.shape[1]))
        points[:, columns] = found
        if pole and (growing := _grows(expression, points, usual, rng)).any():
            raise InputError(
                f"The formula grows without bound near {function.where(points[growing][0])}; "
                "change it to stay finite for all inputs from -1 to 1."
            )
        function(points)


def _grows(
    expression: Expression, points: Array, usual: float, rng: np.random.Generator
) -> NDArray[np.bool_]:
    """For each point: do the extreme values keep their pace, as a logarithm's do, or gain on it?"""
    offsets = _SHELLS[:, None, None, None] * rng.uniform(-1, 1, (24, 1, points.shape[1]))
    offsets += np.sign(offsets) * _SHELLS[:, None, None, None] / 2
    near = np.where(np.abs(points + offsets) > 1, points - offsets, points + offsets)
    values = expression(near)  # (shells, directions, points)
    values[~np.isfinite(values)] = np.nan
    values = np.clip(values, -1e300, 1e300)
    # The highest value so far and minus the lowest: (2, shells, points).
    record = np.fmax.accumulate(np.fmax.reduce([values, -values], axis=2), axis=1)
    # Cancellation can end the approach early, in noise and then a division by 0: t^2/(1 - cos t).
    clean = np.isfinite(values).all(axis=1).sum(axis=0)
    last = np.where(clean == len(_SHELLS), clean - 1, np.maximum(clean - 3, 4))
    far, middle, close = (record[:, last - back, np.arange(len(points))] for back in (4, 2, 0))
    gain = close - middle
    keeps_pace = gain > 0.87 * (middle - far)
    # Neither the small records that sin(1/t) sets count, nor noise in the last few shells.
    clear = gain > np.maximum(0.05 * close.sum(axis=0), 1e-3 * usual)
    began_early = record[:, 5] - record[:, 2] > 1e-3 * usual
    return (keeps_pace & clear & began_early).any(axis=0)
