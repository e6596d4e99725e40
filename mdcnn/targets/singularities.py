"""Refuse a formula that is undefined or unbounded on [-1, 1]^d.

Samples miss poles: tan(3t) is finite at every one. So each part that can blow up is followed to
where it is largest. If the formula's bounds are not finite there, it is watched in many digits
while closing in on that place.
"""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.targets import many_digits
from mdcnn.targets.descent import lowest_points
from mdcnn.targets.expression import Expression
from mdcnn.targets.repair import RepairedFormula

_NEAR = 1e-13  # how well a place is known, at best
_DIRECTIONS = 8
_MOST_PLACES = 24  # that are watched


def check_bounded(function: RepairedFormula, samples: Array, rng: np.random.Generator) -> None:
    expression, dim = function.expression, samples.shape[1]
    clearances = dict.fromkeys((hazard.clearance, hazard.is_pole) for hazard in function.hazards)
    for clearance, is_pole in clearances:
        used = clearance.inputs(dim)

        def height(z: Array, clearance: Expression = clearance, used: list[int] = used) -> Array:
            x = np.zeros((dim, z.size // len(used)))
            x[used] = z.reshape(-1, len(used)).T
            return clearance(x.T).reshape(z.shape[:-1])

        starts = min(max(64 // (len(clearances) * len(used)), 1), 16)
        points = rng.uniform(-1, 1, (starts, dim))
        points[:, used] = lowest_points(height, samples[:, used], starts)
        box = (points - _NEAR).clip(-1, 1), (points + _NEAR).clip(-1, 1)
        open_ended = (clearance.bounds(*box).low <= 0) & ~(expression.bounds(*box).size < 1e100)
        suspects = points[open_ended & is_pole]
        distinct = np.unique(suspects.round(6), axis=0, return_index=True)[1]
        for point in suspects[distinct[: max(_MOST_PLACES // len(clearances), 1)]]:
            if _grows(expression, clearance, point, rng):
                raise InputError(
                    f"The formula grows without bound near {function.where(point)}; "
                    "change it to stay finite for all inputs from -1 to 1."
                )
        function(points)


def _grows(
    expression: Expression, clearance: Expression, point: Array, rng: np.random.Generator
) -> bool:
    """Closing in on the point, do the values keep a logarithm's pace, or gain on it?"""
    ways = rng.uniform(0.5, 1.5, (_DIRECTIONS, len(point)))
    ways *= rng.permuted(np.resize([-1, 1], ways.shape[::-1]).T, axis=0)
    ways = np.where(np.abs(point + 0.01 * ways) > 1, -np.sign(point) * np.abs(ways), ways)
    # Round-off makes 1 - cos t vanish within 1e-8 of 0, so such a place is known only roughly.
    nearest = 100 * _NEAR
    while nearest < 1e-5:
        around = point + nearest / 100 * ways
        if np.median(clearance.bounds(around, around).low) > 0:
            break
        nearest *= 10
    shells = [
        [many_digits.value(expression, point, many_digits.FINE, gap * way) for way in ways]
        for gap in nearest * 10.0 ** np.arange(3, -1, -1)
    ]
    if any(value is None for shell in shells for value in shell):
        return False  # it is undefined or overflows, which the caller finds next
    reach = [max(abs(value - shells[0][0]) for value in shell) for shell in shells]
    gains = np.diff(reach)
    # Neither the small records that sin(1/t) sets count, nor the last of the many digits.
    is_clear = gains[2] > max(0.2 * reach[3], 1e-30 * abs(shells[0][0]), 1e-30)
    return bool(is_clear and gains[1] > 0 and gains[2] > 0.95 * gains[1] and gains[0] >= 0)
