"""Lists of rows and names, short enough for a sentence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mdcnn.errors import quote
from mdcnn.text import listing


def name_list(names: Sequence[str], most: int = 6) -> str:
    return _join([quote(name) for name in names[:most]], len(names) - most)


def row_list(numbers: ArrayLike, most: int = 8) -> str:
    """'row 4', or 'rows 4, 7-9 and 12', for rising row numbers."""
    rows = np.asarray(numbers)
    ends = np.append(np.flatnonzero(np.diff(rows) != 1) + 1, len(rows))[:most]
    runs = np.split(rows, ends)[:-1]
    parts = [f"{run[0]}" if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs]
    return ("row " if len(rows) == 1 else "rows ") + _join(parts, len(rows) - int(ends[-1]))


def _join(parts: list[str], more: int) -> str:
    return listing([*parts, f"{more:,} more"] if more > 0 else parts)
