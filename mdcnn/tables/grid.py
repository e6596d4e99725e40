"""The cells of a file or sheet as text, before anything is known about headers or numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from mdcnn import limits, progress
from mdcnn.arrays import Array

HEAD = 200  # the header, and any title above it, lie within this many rows
STORED = "\x00"  # marks a number that was stored as one, so that its point is beyond doubt
UNCALCULATED = "#FORMULA!"  # stands for a formula whose value the workbook does not hold
_BLOCK = 100_000  # cells held as Python strings at a time
_ROW = pa.list_(pa.large_string())

Batch = tuple[list[int], pa.ListArray]  # some rows' numbers, and their cells


@dataclass(frozen=True, eq=False)
class Source:
    """A file's rows from its first on, empty ones too. They can be gone through once."""

    rows: Iterable[Sequence[Any]]
    separator: str | None = None  # None for a workbook
    assumed_western: bool = False  # its bytes are not Unicode, and no encoding was named
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Bulk:
    """The columns of a wide table that were turned into numbers at once."""

    head: pd.DataFrame  # the first rows, with every column as text
    block: Array  # (rows, columns), with NaN in the other columns
    unread: pd.Series  # by row, text among those numbers


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pd.DataFrame  # of strings, by row number from 1, without the empty rows or the bulk
    widths: pd.Series  # how many cells the source gave each row
    separator: str | None  # None if cells cannot slip into the wrong column
    bulk: Bulk | None = None

    @property
    def width(self) -> int:
        return int((self.bulk.block if self.bulk else self.cells).shape[1])

    def text(self, rows: list[int] | np.ndarray) -> np.ndarray:
        """These rows' tidied text, as a (rows, columns) array. A bulk has only its first rows."""
        held = self.bulk.head if self.bulk else self.cells
        cells = held.loc[[row for row in rows if row in held.index]].to_numpy(object)
        return tidy(pd.Series(cells.ravel(), dtype="str")).to_numpy(object).reshape(cells.shape)

    def usual_width(self, rows: np.ndarray) -> int:
        return int(self.widths[rows].mode().iloc[0])


def check_size(rows: int, columns: int) -> None:
    limits.TABLE_ROWS.refuse_above(rows, "The table", "keep a sample of its rows")
    limits.TABLE_COLUMNS.refuse_above(columns, "The table", "delete the columns you do not need")
    limits.TABLE_CELLS.refuse_above(rows * columns, "The table", "delete some rows or columns")


def read_grid(given: Iterable[Batch], separator: str | None) -> Grid:
    """Store the rows compactly, and stop as soon as they pass a limit."""
    numbers, blocks, widest = list[int](), [], 0
    for batch_numbers, batch in given:
        numbers += batch_numbers
        widest = max(widest, int(batch.value_lengths().to_numpy().max()))
        check_size(len(numbers) - HEAD, widest)
        progress.report(len(numbers) / limits.TABLE_ROWS.high, "Reading rows")
        blocks.append(batch)
    rows = pa.concat_arrays([*blocks, pa.array([], _ROW)])
    starts, widths = rows.offsets.to_numpy()[:-1], rows.value_lengths().to_numpy()
    places = (pa.array(starts + j, mask=widths <= j) for j in range(widest))
    columns = {j: pd.array(rows.values.take(p).fill_null(""), "str") for j, p in enumerate(places)}
    index = pd.Index(np.array(numbers, np.int64))
    return Grid(pd.DataFrame(columns, index), pd.Series(widths, index), separator)


def batches(source: Source) -> Iterator[Batch]:
    """The rows that hold anything, some at a time."""
    given = source.rows if source.separator else (list(map(cell_text, r)) for r in source.rows)
    numbers, waiting, widest = [], [], 0
    for number, cells in enumerate(given, 1):
        if any(map(str.strip, cells)):
            numbers.append(number)
            waiting.append(cells)
            widest = max(widest, len(cells))
        if len(waiting) * widest >= _BLOCK:
            yield numbers, pa.array(waiting, _ROW)
            numbers, waiting = [], []
    if waiting:
        yield numbers, pa.array(waiting, _ROW)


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


def as_text(values: pd.Series) -> pd.Series:
    return pd.Series(list(map(cell_text, values.tolist())), values.index, "str")


def tidy(text: pd.Series) -> pd.Series:
    """Text as a person sees it: composed accents, single spaces, no control characters."""
    text, odd = text.copy(), text.str.contains(r"[^!-~]")
    if odd.any():
        visible = text[odd].str.replace("\x1b\\[[0-9;]*m|[\x00\u200b\ufeff]", "", regex=True)
        spaced = pc.replace_substring_regex(pa.array(visible), r"[\pZ\p{Cc}]+", " ")
        text[odd] = pd.Series(spaced, dtype="str").str.strip(" ").str.normalize("NFC").array
    return text
