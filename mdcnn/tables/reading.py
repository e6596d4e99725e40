"""A file's bytes, pasted cells, a typed case or a DataFrame becomes a Table, all in memory."""

import re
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
from mdcnn.table_choices import CODE_PAGES, Choices, Question
from mdcnn.tables.assembly import assemble
from mdcnn.tables.grid import Grid, Source, cell_text, check_size, gather, tidy
from mdcnn.tables.impostors import find_totals
from mdcnn.tables.layout import find_layout, usual_width
from mdcnn.tables.table import REMARKS, Table
from mdcnn.tables.text import read_text
from mdcnn.tables.wording import name_list, row_list
from mdcnn.tables.workbook import is_workbook, read_workbook

_NO_CHOICES = Choices()
_GARBLED = re.compile(
    r"[^\x00-\x7f]{4}|^[^\x00-\x7f]{3}|\w¿\w|[^\Wm][³¹][a-z]"
)  # as no Western word is


def read_table(data: bytes, name: str, sheet: str | None = None) -> Table:
    """A table that leaves nothing in doubt, or else the first question about it."""
    table = read_file(data, name, Choices(sheet=sheet))
    table.require_settled(table.columns)
    return table


def read_file(data: bytes, name: str, choices: Choices) -> Table:
    """Read delimited text or a workbook. `name` is only a label: the content shows the format."""
    size = len(data) / MEGABYTE
    limits.TABLE_FILE.refuse_above(size, f"The file {quote(name)}", "keep a sample of its rows")
    if is_workbook(data):
        _refuse(choices, ["encoding", "separator"], f"{quote(name)} is a workbook")
    else:
        _refuse(choices, ["sheet"], f"{quote(name)} is not a workbook")
    with progress.part(0, 2, "Reading the table"):
        source = open_source(data, choices)
        grid = gather(source)
    with progress.part(1, 2, "Reading numbers"):
        table = _from_grid(grid, name, replace(choices.reading, sheet=source.sheet))
    notes, doubts = list(table.notes), dict(table.doubts)
    if others := [other for other in source.sheets if other != source.sheet]:
        notes.insert(0, f"Read the sheet {quote(source.sheet)}, and not {name_list(others)}.")
    if source.assumed_western:
        notes.append("Read as Western European text; if letters look wrong, choose an encoding.")
        words = [*table.columns, *table.frame[:20].to_numpy().ravel()]
        if garbled := next(filter(_GARBLED.search, map(str, words)), None):
            doubts[""] = Question(
                f"The file does not name its alphabet (code page), and has {quote(garbled)}",
                {label: {"encoding": page} for page, label in CODE_PAGES.items()},
            )
    table = replace(table, data=data, sheets=source.sheets, assumed_western=source.assumed_western)
    return replace(table, notes=tuple(notes), doubts=doubts)


def open_source(data: bytes, choices: Choices, as_saved: bool = False) -> Source:
    if is_workbook(data):
        return read_workbook(data, choices.sheet, as_saved)
    return read_text(data, choices)


def from_frame(frame: pd.DataFrame, name: str = "table", choices: Choices = _NO_CHOICES) -> Table:
    """Text in the frame is read as in a file. Rows are numbered from 1."""
    for_files = ["sheet", "encoding", "separator", "header", "skip_rows", "keep_rows"]
    _refuse(choices, for_files, "The table is a DataFrame")
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty; give it at least one row and one column.")
    names = list(tidy(pa.array([cell_text(label) for label in frame.columns], pa.string())))
    cells = [frame.iloc[:, j] for j in range(frame.shape[1])]
    table = assemble(name, names, cells, np.arange(1, len(frame) + 1), choices.reading)
    return replace(table, has_header=not isinstance(frame.columns, pd.RangeIndex))


def from_case(case: Mapping[str, object]) -> Table:
    """One typed row: each column's number or text."""
    return from_frame(pd.DataFrame([dict(case)]), "typed case")


def _refuse(choices: Choices, names: Sequence[str], cause: str) -> None:
    for name in names:
        if name in choices.settings:
            raise InputError(f"{cause}, so the setting {quote(name)} does not apply; leave it out.")


def _from_grid(grid: Grid, name: str, choices: Choices) -> Table:
    if not len(grid.rows):
        raise InputError(f"{quote(name)} is empty; choose a file with rows of data.")
    layout = find_layout(grid, choices)
    body, skipped = layout.body, dict(layout.skipped)
    is_total, doubt = find_totals(
        [c.take(body) for c in grid.columns[:12]], grid.rows[body], choices
    )
    skipped |= dict.fromkeys(grid.rows[body[is_total]].tolist(), "a total or other summary")
    body = body[~is_total]
    if not len(body):
        raise InputError(f"{quote(name)} has no rows of data under its header; add some.")
    check_size(len(body), len(grid.columns))
    rows, cells = grid.rows[body], [column.take(body) for column in grid.columns]
    names = layout.names or [""] * len(cells)
    reasons = pd.Series(skipped).sort_index()
    notes = [
        f"Left out {row_list(alike.index.to_numpy())}: {reason}."
        for reason, alike in reasons.groupby(reasons, sort=False)
    ]
    if layout.names is None:
        notes.append("There is no header, so the columns are named by their position.")
    if grid.separator:
        usual = usual_width(grid.widths[body])
        width = max([usual, *(j + 1 for j, given in enumerate(names) if given)])
        if remarks := [j for j, given in enumerate(names) if REMARKS.fullmatch(given)]:
            usual = min(usual, remarks[0])
        beyond = [] if REMARKS.fullmatch(names[width - 1]) else cells[width:]  # they run on
        slipped = _slipped(beyond, grid.widths[body], usual, grid.separator)
        cells = [pc.if_else(slipped, "", c) if slipped.any() else c for c in cells[:width]]
        if slipped.any():
            notes.append(
                f"Could not read {row_list(rows[slipped])}, where the number of cells is wrong."
            )
    used = [j for j, column in enumerate(cells) if names[j] or _filled(column).any()]
    if not used:
        raise InputError(f"{quote(name)} has no values; choose a file with rows of data.")
    names, cells = [names[j] for j in used], [cells[j] for j in used]
    table = assemble(name, names, cells, rows, choices, grid.separator)
    return replace(
        table,
        notes=(*notes, *table.notes),
        has_header=layout.names is not None,
        header=layout.header,
        skipped=skipped,
        doubts={**table.doubts, **({"": doubt} if doubt else {})},
    )


def _filled(cells: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))


def _slipped(
    beyond: list[pa.ChunkedArray], widths: Indices, usual: int, separator: str
) -> np.ndarray:
    """The rows whose values may stand in the wrong columns. `beyond` lies right of the table."""
    slipped = np.zeros(len(widths), dtype=bool)
    for column in beyond:
        slipped |= _filled(column)
    if beyond:
        slipped &= ~np.asarray(pc.starts_with(beyond[0], "#"))  # a comment ends the line
    # Between spaces, an empty cell leaves no trace of where it was.
    return slipped | (widths < usual) if separator == " " else slipped
