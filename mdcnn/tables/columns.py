"""One column of cells becomes numbers or text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn.arrays import Indices
from mdcnn.errors import InputError, quote
from mdcnn.tables.grid import STORED, tidy
from mdcnn.tables.numerals import MISSING, NO_NUMBER, is_like, read_numbers

_FEW = 12  # a column with no more different values may be a scale such as 1, 2, 3, 4+


@dataclass(frozen=True, eq=False)
class Column:
    values: pd.Series  # float64 or str
    unread: pd.Series | None = None  # the cells among numbers that are not numbers
    unit: str = ""
    marks: frozenset[str] = frozenset()  # the decimal marks that its numbers leave no doubt about
    doubt: tuple[int, str] | None = None  # the position and text of a number such as 1,234
    has_whole: bool = False  # some numbers are written without any mark


def read_column(cells: pa.ChunkedArray, mark: str | None = None) -> Column:
    """`mark` settles numbers such as 1,234, unless the column's other numbers do."""
    # Each different cell is read once.
    encoded = pc.dictionary_encode(cells.combine_chunks())
    codes = encoded.indices.to_numpy()
    stored = pc.starts_with(encoded.dictionary, STORED).to_numpy(zero_copy_only=False)
    text = tidy(pc.utf8_ltrim(encoded.dictionary, STORED))
    counts = np.bincount(codes, minlength=len(text))
    readings = read_numbers(text)
    is_number, unit = readings.is_number, ""
    if (readings.units != "").any():
        unit = str(pd.Series(counts * is_number).groupby(readings.units).sum().idxmax())
        is_number = is_number & ((readings.units == unit) | (readings.units == ""))
    is_word = ~is_number
    is_word[is_word] = ~is_like(text[is_word], NO_NUMBER)
    numbers, words = counts[is_number].sum(), counts[is_word].sum()
    is_scale = len(text) <= _FEW and words > max(numbers / 9, 2 * is_word.sum())
    if words > numbers or is_scale:
        return Column(text.mask(is_like(text, MISSING)).take(codes).reset_index(drop=True))

    written = is_number & ~stored
    only = {".": np.isnan(readings.comma), ",": np.isnan(readings.point)}
    marks = frozenset(sign for sign, sure in only.items() if (written & sure).any())
    mark = next(iter(marks)) if len(marks) == 1 else mark
    doubt = None
    if mark is None and (doubtful := written & readings.doubtful).any():
        position = int(doubtful[codes].argmax())
        doubt = position, text.iloc[codes[position]]
    values = np.where(stored, readings.point, readings.values(mark or "."))
    where = np.flatnonzero(is_word[codes])
    unread = text.take(codes[where]).set_axis(where) if len(where) else None
    has_whole = bool((written & (readings.point == readings.comma)).any())
    values = np.where(is_number, values, np.nan)[codes]
    return Column(pd.Series(values), unread, unit, marks, doubt, has_whole)


def settle_mark(column: Column, marks: set[str], separator: str | None, rows: Indices) -> str:
    """The decimal mark of a column in doubt, given the marks that the table's other columns use."""
    assert column.doubt is not None
    position, text = column.doubt
    if len(marks) == 1:
        return next(iter(marks))
    # Thousands points come with semicolons, or in a column where small numbers have no point.
    may_group = separator == ";" or (separator != "," and column.has_whole)
    if "," not in text and not may_group:
        return "."
    whole = text.replace(",", "").replace(".", "")
    raise InputError(
        f"Row {rows[position]} has {quote(text)}, which may mean a decimal or thousands; "
        f"write it as {quote(text + '0')} for a decimal, or write the column like {quote(whole)}."
    )
