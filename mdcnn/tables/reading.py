"""A file's bytes, pasted cells, a typed case or a DataFrame becomes a Table, all in memory."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from mdcnn import limits, progress
from mdcnn.errors import InputError, quote
from mdcnn.files import MEGABYTE
from mdcnn.table_choices import CODE_PAGES, Choices, Question, refuse_choices
from mdcnn.tables import block
from mdcnn.tables.from_cells import from_cells
from mdcnn.tables.grid import Grid, Source, as_text, check_size, tidy
from mdcnn.tables.layout import find_layout
from mdcnn.tables.pictures import open_album, read_classes
from mdcnn.tables.table import REMARKS, Table
from mdcnn.tables.text import read_text
from mdcnn.tables.totals import find_totals
from mdcnn.tables.wide import read_cells
from mdcnn.tables.wording import name_list, row_list
from mdcnn.tables.workbook import is_workbook, read_workbook

_NO_CHOICES = Choices()
# Letters in a row as no Western word has them
_GARBLED = re.compile(r"[^\x00-\x7f]{4}|^[^\x00-\x7f]{3}|\w¿\w|[^\Wm][³¹][a-z]")


def read_table(data: bytes, name: str, sheet: str | None = None) -> Table:
    """A table that leaves nothing in doubt, or else the first question about it."""
    table = read_file(data, name, Choices(sheet=sheet))
    table.require_settled(table.columns)
    return table


def read_file(data: bytes, name: str, choices: Choices) -> Table:
    """Read delimited text, a workbook or a zip of pictures. The content shows which."""
    size = len(data) / MEGABYTE
    limits.TABLE_FILE.refuse_above(size, f"The file {quote(name)}", "keep a sample of its rows")
    if album := open_album(data, name, choices.encoding):
        return replace(read_classes(album, name, choices), data=data)
    refuse_choices(choices, ["invert"], f"{quote(name)} holds no pictures")
    if is_workbook(data):
        limits.CAREFUL_FILE.refuse_above(size, f"The workbook {quote(name)}", "save it as CSV")
        refuse_choices(choices, ["encoding", "separator"], f"{quote(name)} is a workbook")
    else:
        refuse_choices(choices, ["sheet"], f"{quote(name)} is not a workbook")
    with progress.part(0, 2, "Reading the table"):
        source = open_source(data, choices)
        grid = read_cells(source, choices, size)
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
    for_files = ["sheet", "encoding", "separator", "header", "skip_rows", "keep_rows", "invert"]
    refuse_choices(choices, for_files, "The table is a DataFrame")
    is_numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes], bool)
    places = block.inner(is_numeric & (frame.shape[1] >= block.WIDE))
    check_size(len(frame), frame.shape[1] - len(places))
    block.check_block(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty; give it at least one row and one column.")
    names = list(tidy(as_text(pd.Series(list(frame.columns), dtype=object))))
    numbered = frame.set_axis(np.arange(1, len(frame) + 1))
    given = {int(j): numbered.iloc[:, j] for j in np.setdiff1d(np.arange(len(names)), places)}
    cells = {j: column if is_numeric[j] else as_text(column) for j, column in given.items()}
    numbers = block.from_columns(frame, places) if len(places) else None
    table = from_cells(name, names, cells, choices.reading, None, numbers)
    return replace(table, has_header=not isinstance(frame.columns, pd.RangeIndex))


def from_case(case: Mapping[str, object]) -> Table:
    """One typed row: each column's number or text."""
    return from_frame(pd.DataFrame([dict(case)]), "typed case")


def _from_grid(grid: Grid, name: str, choices: Choices) -> Table:
    if grid.cells.empty:
        raise InputError(f"{quote(name)} is empty; choose a file with rows of data.")
    layout = find_layout(grid, choices)
    cells = grid.cells.loc[layout.body]
    totals, doubt = find_totals(cells, choices)
    cells = cells.drop(index=totals) if totals else cells
    if cells.empty:
        raise InputError(f"{quote(name)} has no rows of data under its header; add some.")
    check_size(*cells.shape)
    summaries = dict.fromkeys(totals, "a total or other summary")
    skipped = dict(sorted((layout.skipped | summaries).items()))
    reasons = pd.Series(skipped)
    groups = reasons.groupby(reasons, sort=False)
    notes = [f"Left out {row_list(alike.index)}: {reason}." for reason, alike in groups]
    if layout.names is None:
        notes.append("There is no header, so the columns are named by their position.")
    names = layout.names or [""] * grid.width
    width, slipped = _slipped_rows(grid, cells, names)
    if slipped.any():
        cells.loc[slipped] = ""
        where = row_list(cells.index[slipped])
        notes.append(f"Could not read {where}, where the number of cells is wrong.")
    used = [
        j for j in range(width) if names[j] or j not in cells or (cells[j].str.strip() != "").any()
    ]
    if not used:
        raise InputError(f"{quote(name)} has no values; choose a file with rows of data.")
    kept, numbers = {place: cells[j] for place, j in enumerate(used) if j in cells}, None
    if grid.bulk:
        body = grid.cells.index.get_indexer(cells.index)
        numbers = grid.bulk.block[block.as_run(body)][:, block.as_run(used)]
        numbers[slipped] = np.nan
        if len(unread := grid.bulk.unread[grid.bulk.unread.index.isin(cells.index[~slipped])]):
            where = row_list(unread.index)
            notes.append(f"Text such as {quote(unread.iloc[0])} counts as missing ({where}).")
    table = from_cells(name, [names[j] for j in used], kept, choices, grid.separator, numbers)
    return replace(
        table,
        notes=(*notes, *table.notes),
        has_header=layout.names is not None,
        header=layout.header,
        skipped=skipped,
        doubts={**table.doubts, **({"": doubt} if doubt else {})},
    )


def _slipped_rows(grid: Grid, cells: pd.DataFrame, names: list[str]) -> tuple[int, np.ndarray]:
    """The table's width, and whether each row's values may stand in the wrong columns."""
    slipped, rows = np.zeros(len(cells), dtype=bool), cells.index.to_numpy()
    if grid.separator is None:
        return len(names), slipped
    usual = grid.usual_width(rows)
    width = max([usual, *(j + 1 for j, given in enumerate(names) if given)])
    remarks = [j for j, given in enumerate(names) if REMARKS.fullmatch(given)]
    beyond = [j for j in range(width, grid.width) if j in cells]
    for j in beyond if width - 1 not in remarks else ():  # remarks run on
        is_comment = cells[beyond[0]].str.startswith("#")
        slipped |= ((cells[j].str.strip() != "") & ~is_comment).to_numpy()
    if grid.separator == " ":  # an empty cell leaves no trace of where it was
        slipped |= grid.widths[rows].to_numpy() < min([usual, *remarks])
    return width, slipped
