"""The cells of a file or sheet as text, before anything is known about headers or numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from mdcnn import limits, progress
from mdcnn.arrays import Indices

HEAD = 200  # the header, and any title above it, lie within this many rows
STORED = "\x00"  # marks a number that was stored as one, so that its point is beyond doubt
UNCALCULATED = "#FORMULA!"  # stands for a formula whose value the workbook does not hold
_BLOCK = 100_000  # cells held as Python strings at a time


@dataclass(frozen=True, eq=False)
class Source:
    """A file's rows from its first on, empty ones too. They can be gone through once."""

    rows: Iterable[Sequence[Any]]
    separator: str | None = None  # None for a workbook
    assumed_western: bool = False  # its bytes are not Unicode, and no encoding was named
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.ChunkedArray]  # of strings; an empty cell is ""
    rows: Indices  # (n,), numbers in the source; empty rows are not here
    widths: Indices  # (n,), how many cells the source gave each row
    separator: str | None = None  # None if cells cannot slip into the wrong column

    def block(self, places: Indices) -> np.ndarray:
        """Some rows' text, as a (rows, columns) array."""
        cells = pa.chunked_array([c for x in self.columns for c in x.take(places).chunks])
        return tidy(cells).to_numpy(dtype=object).reshape(len(self.columns), -1).T


def gather(source: Source) -> Grid:
    """Store the rows compactly, and stop as soon as they pass a limit."""
    separator = source.separator
    rows = source.rows if separator else (list(map(cell_text, row)) for row in source.rows)
    numbers: list[int] = []
    widths: list[int] = []
    blocks: list[list[pa.Array]] = []
    waiting: list[Sequence[str]] = []
    widest = 0
    for number, cells in enumerate(rows, 1):
        if not "".join(cells).strip():
            continue
        numbers.append(number)
        widths.append(len(cells))
        waiting.append(cells)
        widest = max(widest, len(cells))
        if len(waiting) * widest >= _BLOCK or widest > limits.TABLE_COLUMNS.high:
            check_size(len(numbers) - HEAD, widest)
            progress.report(len(numbers) / limits.TABLE_ROWS.high, "Reading rows")
            blocks.append(_by_column(waiting, widest))
            waiting = []
    check_size(len(numbers) - HEAD, widest)
    blocks.append(_by_column(waiting, widest))
    columns = [
        pa.chunked_array([b[j] if j < len(b) else pa.repeat("", len(b[0])) for b in blocks])
        for j in range(widest)
    ]
    return Grid(columns, np.array(numbers, np.int64), np.array(widths, np.int64), separator)


def check_size(rows: int, columns: int) -> None:
    limits.TABLE_ROWS.refuse_above(rows, "The table", "keep a sample of its rows")
    limits.TABLE_COLUMNS.refuse_above(columns, "The table", "delete the columns you do not need")
    limits.TABLE_CELLS.refuse_above(rows * columns, "The table", "delete some rows or columns")


def cell_text(value: object) -> str:
    """A workbook's or a DataFrame's value as a cell of the grid."""
    if isinstance(value, str):
        return value.replace(STORED, "").encode(errors="replace").decode()
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float | np.floating):
        return "" if value != value else STORED + repr(float(value)).removesuffix(".0")
    if isinstance(value, CellError):
        return value.value
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def tidy(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    """Text as a person sees it: composed accents, single spaces, no control characters."""
    text = pd.Series(cells, dtype="str")
    odd = text.str.contains(r"[^!-~]")
    if odd.any():
        visible = pc.replace_substring_regex(
            pa.array(text[odd]), r"\x1b\[[0-9;]*m|[\x00\x{200b}\x{feff}]", ""
        )
        spaced = pc.utf8_trim(pc.replace_substring_regex(visible, r"[\pZ\p{Cc}]+", " "), " ")
        text[odd] = pd.Series(spaced, dtype="str").str.normalize("NFC").array
    return text


def _by_column(rows: list[Sequence[str]], width: int) -> list[pa.Array]:
    padded = chain.from_iterable(chain(row, repeat("", width - len(row))) for row in rows)
    cells = pa.array(list(padded), pa.string())
    return [cells.take(np.arange(j, len(cells), width)) for j in range(width)]
