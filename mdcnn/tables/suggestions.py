"""Whether a table looks like signals or images, and its outcome like classes."""

from dataclasses import replace
from math import isqrt

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.geometry import Grid
from mdcnn.table_choices import Choices
from mdcnn.tables.classes import CLASS_NAME, looks_like_classes
from mdcnn.tables.on_grid import offered_cells
from mdcnn.tables.roles import numbered_columns, usual_outcome
from mdcnn.tables.table import Table

_LEAST = 16  # cells of a grid
_SAMPLE = 300  # rows
_FEW = 10  # different whole numbers, which in a last column may well be classes
_ALIKE = 0.3  # the correlation of cells that are neighbours


def suggest(table: Table, choices: Choices) -> Choices | None:
    """`choices` with a grid, classes or both added, if the table looks that way."""
    if table.pictures or table.example:
        return None
    is_wide = bool(choices.grid) or len(table.numeric_columns) >= _LEAST
    outcome = choices.predict or usual_outcome(table, choices.ignore, is_wide, classify=True)
    if not (choices.predict or choices.classify or _holds_classes(table, outcome, is_wide)):
        outcome = usual_outcome(table, choices.ignore, is_wide)
    grid = choices.sides or (None if choices.inputs else _grid(table, outcome, choices))
    classify = choices.classify or _holds_classes(table, outcome, bool(grid))
    if (grid, classify) == (choices.sides, choices.classify):
        return None
    return replace(choices, predict=outcome, grid=grid, classify=classify)


def _holds_classes(table: Table, column: str, on_grid: bool) -> bool:
    if not looks_like_classes(table, column):
        return False
    is_few = table.kind(column) == "category" or table.frame[column].nunique() <= _FEW
    is_at_end = column in (table.columns[-1], *table.columns[:on_grid])
    return bool(CLASS_NAME.fullmatch(column)) or (is_few and is_at_end)


def _grid(table: Table, outcome: str, choices: Choices) -> Grid | None:
    cells = numbered_columns(offered_cells(table, outcome, choices.ignore))
    if not _LEAST <= (count := len(cells)) <= limits.GRID.most:
        return None
    x = table.matrix(cells)[:: len(table.rows) // _SAMPLE + 1].astype(float)
    if len(x := x[~np.isnan(x).any(axis=1)]) < 2 or not (x := x - x.mean(axis=0)).any():
        return None
    x /= np.abs(x).max()
    # In an image, a cell is like the one below it, and unlike those half a row along.
    widths = [w for w in range(4, count // 4 + 1) if not count % w and 1 / 4 <= w * w / count <= 4]
    widths = [w for w in widths if _likeness(x, w) > max(_likeness(x, w // 2) + 0.1, _ALIKE / 2)]
    if widths:
        width = max(widths, key=lambda w: _likeness(x, w))
        return count // width, width
    if _likeness(x, 1) > _ALIKE:
        return (count,)
    if count <= limits.TABLE_INPUTS.most:  # they can serve as ordinary inputs
        return None
    return (side, side) if (side := isqrt(count)) ** 2 == count else (count,)


def _likeness(x: Array, lag: int) -> float:
    """The correlation of cells that are `lag` apart, in rows from which the mean row is taken."""
    return float(np.mean(x[:, lag:] * x[:, :-lag]) / np.mean(x**2))
