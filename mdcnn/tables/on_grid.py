"""Columns that together are one signal, or one image row by row."""

import re
from collections.abc import Sequence
from math import isqrt, prod

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError, quote
from mdcnn.geometry import Grid
from mdcnn.network import Input
from mdcnn.table_choices import Question, grid_text
from mdcnn.tables.missing_codes import missing_codes
from mdcnn.tables.pixels import WHITE
from mdcnn.tables.roles import is_constant, is_label, numbered_columns
from mdcnn.tables.table import Table
from mdcnn.tables.wording import name_list
from mdcnn.text import plural


def offered_cells(table: Table, outcome: str, ignored: Sequence[str] = ()) -> list[str]:
    """The columns that could be a grid's cells."""
    numeric = (c for c in table.columns if c != outcome and table.kind(c) == "number")
    return [column for column in numeric if column not in ignored and not is_label(table, column)]


def choose_cells(
    table: Table, outcome: str, wanted: Sequence[str] | None, ignored: Sequence[str], grid: Grid
) -> tuple[list[str], dict[str, str]]:
    """The columns that fill the grid, in order, and the reason for each that is left out."""
    if outcome in (wanted or ()):
        raise InputError(f"{quote(outcome)} is the outcome; remove it from the inputs.")
    size, unused = prod(grid), {outcome, *ignored}
    others = [c for c in (table.columns if wanted is None else wanted) if c not in unused]
    numeric = [column for column in others if table.kind(column) == "number"]
    readings = [numeric]
    if wanted is None:
        offered = offered_cells(table, outcome, ignored)
        readings = [offered, numbered_columns(offered)]
    cells = next((columns for columns in readings if len(columns) == size), None)
    if cells is None:
        raise InputError(_misfit(readings[0], others, outcome, grid))
    _require_settled(table, cells)
    if empty := _without(cells, table.numeric_columns):
        raise InputError(
            f"No row fills the grid {grid_text(grid)}, since none has a value of "
            f"{name_list(empty, 3)}; fill that in, or choose another grid."
        )
    return cells, dict.fromkeys(_without(others, cells), "it is no cell of the grid")


def _without(columns: Sequence[str], taken: Sequence[str]) -> list[str]:
    unwanted = set(taken)
    return [column for column in columns if column not in unwanted]


def _misfit(found: list[str], others: list[str], outcome: str, grid: Grid) -> str:
    count, side, rest = len(found), isqrt(len(found)), _without(others, found)
    shape = grid_text((side, side) if len(grid) == 2 and side**2 == count else (count,))
    way_out = f"choose the grid {shape}, or other columns"
    if not 0 < count <= limits.GRID.most:
        way_out = "choose columns that fill it"
    return (
        f"Each row has {plural(count, 'number')} besides {name_list([outcome, *rest], 3)}, but "
        f"the grid {grid_text(grid)} takes {prod(grid):,}; {way_out}."
    )


def _require_settled(table: Table, cells: list[str]) -> None:
    """A 99 may stand out in one pixel's column, but it matters only if it does in the grid."""
    doubted = [column for column in cells if column in table.doubts]
    if doubted:
        x = table.matrix(cells)
        ends = pd.Series(np.append(np.fmin.reduce(x), np.fmax.reduce(x)), dtype=float)
        codes = set(missing_codes(ends, table.choices))
        doubted = [column for column in doubted if _stands(table.doubts[column], codes)]
    table.require_settled(doubted)


def _stands(doubt: InputError, codes: set[str]) -> bool:
    answers = doubt.answers.values() if isinstance(doubt, Question) else ()
    asked = {code for answer in answers for code in answer.get("missing", ())}
    return not asked or bool(asked & codes)


def order_notes(cells: Sequence[str]) -> list[str]:
    """Sorting columns by name puts pixel10 before pixel2, which scrambles a grid."""
    numbers = [tuple(map(float, re.findall(r"[0-9]+(?:\.[0-9]+)?", column))) for column in cells]
    falls = [j for j in range(1, len(cells)) if numbers[j] < numbers[j - 1]]
    if not 0 < len(falls) < len(cells) - 1 or len(numbered_columns(cells)) < len(cells):
        return []
    before, after = map(quote, cells[falls[0] - 1 : falls[0] + 1])
    return [f"The cells are taken in the columns' order, though {before} comes before {after}."]


def cell_inputs(table: Table, cells: Sequence[str], x: Array) -> list[Input]:
    """All cells share one range: scaling each apart would undo what a filter relies on."""
    low, high = (0.0, WHITE) if table.pictures else (float(x.min()), float(x.max()))
    if is_constant(np.array([x.min(), x.max()], float)):
        raise InputError(f"Every cell of the grid is {x.min():g}; choose rows that differ.")
    return [Input(column, low, high, unit=table.units.get(column, "")) for column in cells]


def peaks(x: Array) -> Array:
    """Each row's value furthest from 0, in which a wild cell shows."""
    return np.maximum(x.max(axis=1), -x.min(axis=1)).astype(float)
