"""The sizes that a table's fit may have: the rungs of a ladder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdcnn.fitting.bends import BendSum
from mdcnn.fitting.table.weights import parameters

PIECES = 8  # the terms that draw one rounded bend
_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_MEMBERS = (2, 3, 4, 6)
_WORK = 3.5e8  # multiplications in one step on every fold, for up to a thousand rows


class Rung(NamedTuple):
    """The mean of `members` fits, of `width` bends each."""

    width: int
    members: int = 1
    pieces: int = 1  # terms to a bend; with several it is rounded
    power: int = -1  # the penalty is 10 to this

    @property
    def terms(self) -> int:
        return self.width * self.members * self.pieces

    @property
    def penalty(self) -> float:
        return 10.0**self.power if self.width else 0.0

    def average(self, members: Sequence[BendSum]) -> BendSum:
        """Their mean in sharp bends: each bend becomes `pieces` of them, spread over its blur."""
        planes = np.vstack([member.planes for member in members]).repeat(self.pieces, axis=0)
        shifts = members[0].blur * (2 * np.arange(self.pieces) + 1 - self.pieces) / self.pieces
        planes[:, -1] += np.resize(shifts, len(planes))
        weights = np.concatenate([member.weights for member in members]).repeat(self.pieces)
        line = np.mean([member.line for member in members], axis=0)
        return BendSum(line, planes, weights / (len(members) * self.pieces))


LINE = Rung(0)


def is_quick(rows: int, dim: int, width: int, folds: int) -> bool:
    """Can `width` bends be fitted to every fold in little time?"""
    count = parameters(dim, width)
    return folds * (min(rows, 1000) + count) * count**2 <= _WORK


def ladder(rows: int, dim: int, folds: int) -> list[Rung]:
    """Sharp and rounded bends, as single fits and as averages of the widest, in order of terms."""
    # The penalty lets weights outnumber rows, which helps; past 24 bends it mostly costs time.
    widths = [w for w in _WIDTHS if w <= max(rows / 6, 12)]
    widths = [w for w in widths if w <= 24 or 4 * parameters(dim, w) <= rows]
    widths = [w for w in widths if w <= 2 or folds == 1 or is_quick(rows, dim, w, folds)]
    widest = widths[-1]
    rungs = [Rung(w) for w in widths] + [Rung(widest, members) for members in _MEMBERS]
    rungs += [Rung(w, 1, PIECES) for w in widths if w in (1, 2, 4, 8, 16, widest)]
    return sorted([*rungs, Rung(widest, 2, PIECES)], key=lambda rung: rung.terms)
