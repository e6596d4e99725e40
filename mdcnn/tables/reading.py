"""A file's bytes, pasted cells, a typed case or a DataFrame becomes a Table, all in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn import limits, progress
from mdcnn.arrays import Indices
from mdcnn.errors import InputError, quote
from mdcnn.files import MEGABYTE
from mdcnn.tables.columns import Column, read_column, settle_mark
from mdcnn.tables.grid import Grid, cell_text, check_size, tidy
from mdcnn.tables.layout import find_layout, usual_width
from mdcnn.tables.table import Table
from mdcnn.tables.text import read_text
from mdcnn.tables.wording import name_list, row_list
from mdcnn.tables.workbook import is_workbook, read_workbook
from mdcnn.text import plural


def read_table(data: bytes, name: str, sheet: str | None = None) -> Table:
    """Read delimited text or a workbook. `name` is only a label: the content shows the format."""
    size = len(data) / MEGABYTE
    limits.TABLE_FILE.refuse_above(size, f"The file {quote(name)}", "keep a sample of its rows")
    if not is_workbook(data):
        if sheet is not None:
            raise InputError(f"{quote(name)} is not a workbook; do not name a sheet.")
        with progress.part(0, 2, "Reading the table"):
            grid, notes = read_text(data)
        return _from_grid(grid, name, notes)
    with progress.part(0, 2, "Reading the workbook"):
        grid, sheet, sheets = read_workbook(data, sheet)
    others = [other for other in sheets if other != sheet]
    notes = [f"Read the sheet {quote(sheet)}, and not {name_list(others)}."] if others else []
    return replace(_from_grid(grid, name, notes), sheets=sheets, sheet=sheet)


def from_frame(frame: pd.DataFrame, name: str = "table") -> Table:
    """Text in the frame is read as in a file. Rows are numbered from 1."""
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty; give it at least one row and one column.")
    names = list(tidy(pa.array([cell_text(label) for label in frame.columns], pa.string())))
    cells = [_frame_cells(frame.iloc[:, j]) for j in range(frame.shape[1])]
    table = _assemble(name, names, cells, np.arange(1, len(frame) + 1), None, [])
    return replace(table, has_header=not isinstance(frame.columns, pd.RangeIndex))


def from_case(case: Mapping[str, object]) -> Table:
    """One typed row: each column's number or text."""
    return from_frame(pd.DataFrame([dict(case)]), "typed case")


def _frame_cells(cells: pd.Series) -> pa.ChunkedArray | Column:
    if cells.dtype.kind in "fiu":
        numbers = cells.astype(float).reset_index(drop=True) + 0.0
        return Column(numbers.where(numbers.abs() <= limits.MAGNITUDE.high))
    return pa.chunked_array([list(map(cell_text, cells.tolist()))], pa.string())


def _from_grid(grid: Grid, name: str, notes: list[str]) -> Table:
    if not len(grid.rows):
        raise InputError(f"{quote(name)} is empty; choose a file with rows of data.")
    layout = find_layout(grid)
    body = slice(layout.first, layout.end)
    rows, notes = grid.rows[body], [*notes, *layout.notes]
    if not len(rows):
        raise InputError(f"{quote(name)} has no rows of data under its header; add some.")
    check_size(len(rows), len(grid.columns))
    cells = [column[body] for column in grid.columns]
    names = layout.names or [""] * len(cells)
    slipped = _slipped(cells, names, grid.widths[body], grid.separator)
    if slipped.any():
        cells = [pc.if_else(slipped, "", column) for column in cells]
        notes.append(
            f"Could not read {row_list(rows[slipped])}, where the number of cells is wrong."
        )
    # Blank columns at the edges are no part of the table; one between others is worth a word.
    used = [j for j, column in enumerate(cells) if names[j] or _filled(column).any()]
    if not used:
        raise InputError(f"{quote(name)} has no values; choose a file with rows of data.")
    if gaps := used[-1] - used[0] + 1 - len(used):
        notes.append(f"Left out {plural(gaps, 'empty column')} without a name.")
    if gaps := int(rows[-1] - rows[0]) + 1 - len(rows):
        notes.append(f"Skipped {plural(gaps, 'line')} where no row of data starts.")
    names, cells = [names[j] for j in used], [cells[j] for j in used]
    with progress.part(1, 2, "Reading numbers"):
        table = _assemble(name, names, cells, rows, grid.separator, notes)
    return replace(table, has_header=layout.names is not None)


def _filled(cells: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))


def _slipped(
    cells: list[pa.ChunkedArray], names: list[str], widths: Indices, separator: str | None
) -> np.ndarray:
    """The rows whose values may stand in the wrong columns."""
    slipped = np.zeros(len(widths), dtype=bool)
    if separator is None:
        return slipped
    usual = usual_width(widths)
    named = max((j + 1 for j, name in enumerate(names) if name), default=0)
    for column in cells[max(usual, named) :]:
        slipped |= _filled(column)
    # Between spaces, an empty cell leaves no trace of where it was.
    return slipped | (widths < usual) if separator == " " else slipped


def _assemble(
    name: str,
    names: list[str],
    cells: Sequence[pa.ChunkedArray | Column],
    rows: Indices,
    separator: str | None,
    notes: list[str],
) -> Table:
    columns: dict[str, Column] = {}
    for label, source in zip(_unique(names, notes), cells, strict=True):
        progress.report(len(columns) / len(cells), "Reading numbers")
        columns[label] = source if isinstance(source, Column) else read_column(source)
    marks = {mark for column in columns.values() for mark in column.marks}
    for (label, column), source in zip(list(columns.items()), cells, strict=True):
        if column.doubt:
            mark = settle_mark(column, marks, separator, rows)
            columns[label] = read_column(source, mark)
            if mark not in column.doubt[1]:
                notes.append(
                    f"In {quote(label)}, read {quote(column.doubt[1])} as thousands, since the "
                    f"table's decimal mark is {quote(mark)}."
                )
        if column.unit == "%":
            notes.append(f"Read the percentages in {quote(label)} as fractions: 50% is 0.5.")
        elif column.unit:
            notes.append(f"Read {quote(label)} as numbers in {quote(column.unit)}.")
        if column.unread is not None:
            notes.append(
                f"In {quote(label)}, text such as {quote(column.unread.iloc[0])} counts as "
                f"missing ({row_list(rows[column.unread.index])})."
            )
    if "," in marks:
        notes.append("Read commas in numbers as decimal marks.")
    frame = pd.DataFrame({label: column.values for label, column in columns.items()}, copy=False)
    unread = {label: c.unread for label, c in columns.items() if c.unread is not None}
    return Table(name, frame, rows, tuple(notes), unread=unread)


def _unique(names: list[str], notes: list[str]) -> list[str]:
    taken, unique = set(names), []
    for position, name in enumerate(names, 1):
        label = stem = name or f"Column {position}"
        copy = 1
        while label in unique or (label != name and label in taken):
            copy += 1
            label = f"{stem} ({copy})"
        if name and label != name:
            notes.append(f"The name {quote(name)} repeats, so one column is now {quote(label)}.")
        unique.append(label)
    return unique
