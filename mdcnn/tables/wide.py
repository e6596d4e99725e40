"""A file of hundreds of columns: those of plain numbers skip the careful reading of each cell."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn import limits, progress
from mdcnn.arrays import Array, Indices
from mdcnn.table_choices import MARKS, Choices
from mdcnn.tables import block
from mdcnn.tables.grid import (
    HEAD,
    STORED,
    Batch,
    Bulk,
    Grid,
    Source,
    batches,
    check_size,
    read_grid,
    tidy,
)
from mdcnn.tables.numerals import NO_NUMBER, is_like, read_numbers

_SAMPLE = 20  # rows that show which columns hold plain numbers


def read_cells(source: Source, choices: Choices, megabytes: float) -> Grid:
    """The grid of any table. Only a wide or a large one has a `bulk`."""
    rest, first, numbers = batches(source), list[Batch](), list[int]()
    count = HEAD + min(choices.header or 0, 5 * HEAD)
    while len(numbers) < count and (batch := next(rest, None)):
        block.check_block(0, _widths(batch[1]).max())
        first.append(batch)
        numbers += batch[0]
    is_large = megabytes > limits.CAREFUL_FILE.high
    top = pa.concat_arrays([rows for _, rows in first])[:count] if first else None
    if top and (is_large or np.median(_widths(top)) >= block.WIDE):
        width = _widths(top).max() + 1  # one more, where a row with too many cells shows
        text = _cells(top, np.arange(width)).to_numpy(False).reshape(-1, width)
        head = pd.DataFrame(text, numbers[:count], dtype=object)
        places, mark = _plain_columns(text, choices, source.separator)
        if len(places):
            return _with_bulk(chain(first, rest), source.separator, head, places, mark)
    subject = "The file, which is not mostly plain numbers,"
    limits.CAREFUL_FILE.refuse_above(megabytes, subject, "keep a sample of its rows")
    return read_grid(chain(first, rest), source.separator)


def _plain_columns(
    head: np.ndarray, choices: Choices, separator: str | None
) -> tuple[Indices, str]:
    """Which columns to read all at once, and their decimal mark."""
    sample = head[-min(_SAMPLE, (len(head) + 1) // 2) :]
    text = tidy(pd.Series(sample.ravel(), dtype="str"))
    readings = read_numbers(text)
    only_comma, only_point = (
        (readings.is_number & np.isnan(other)).any() for other in (readings.point, readings.comma)
    )
    proved = None if only_comma == only_point else "comma" if only_comma else "point"
    mark = MARKS[proved or choices.decimal or "point"] if separator else "."
    is_plain = is_like(text, rf"[-+]?(0|[1-9][0-9]*)?([{mark}][0-9]*)?(e[-+]?[0-9]+)?")
    plain = (is_plain & readings.is_number).reshape(sample.shape).sum(axis=0)
    words = (~is_plain & ~is_like(text, NO_NUMBER)).reshape(sample.shape).sum(axis=0)
    return block.inner(plain > 4 * words), mark  # a remark or a slip does not spoil a column


def _with_bulk(
    given: Iterable[Batch], separator: str | None, head: pd.DataFrame, places: Indices, mark: str
) -> Grid:
    width = head.shape[1]
    others = np.setdiff1d(np.arange(width), places)
    numbers, unread = list[int](), dict[int, str]()
    widths, texts, values = [], [], block.Growing(places, width)
    for batch_numbers, rows in given:
        numbers += batch_numbers
        block.check_block(len(numbers) - HEAD, width - 1)
        check_size(len(numbers) - HEAD, len(others))
        progress.report(len(numbers) * width / limits.WIDE_CELLS.high, "Reading rows")
        widths.append(_widths(rows))
        texts.append(_cells(rows, others))
        read, odd = _numbers(_cells(rows, places), mark)
        values.add(read.reshape(-1, len(places)))
        unread |= {batch_numbers[cell // len(places)]: text for cell, text in odd.items()}
    index, kept = pd.Index(np.array(numbers, np.int64)), pd.array(pa.concat_arrays(texts), "str")
    cells = pd.DataFrame({j: kept[k :: len(others)] for k, j in enumerate(others.tolist())}, index)
    bulk = Bulk(head, values.block, pd.Series(unread, dtype="str"))
    return Grid(cells, pd.Series(np.concatenate(widths), index), separator, bulk)


def _widths(rows: pa.ListArray) -> np.ndarray:
    return np.asarray(rows.value_lengths())


def _cells(rows: pa.ListArray, places: Indices) -> pa.Array:
    """These cells of each row in turn. Those that a row lacks are empty."""
    starts, widths = rows.offsets.to_numpy()[:-1, None], _widths(rows)[:, None]
    wanted = pa.array((starts + places).ravel(), mask=(places >= widths).ravel())
    return rows.values.take(wanted).fill_null("")


def _numbers(cells: pa.Array, mark: str) -> tuple[Array, dict[int, str]]:
    """Each cell's number or NaN, and the text that is neither a number nor a sign of none."""
    try:
        plain = pc.replace_substring(cells, mark, ".") if mark != "." else cells
        return pc.cast(plain, pa.float64()).to_numpy(), {}
    except pa.ArrowInvalid:
        places, different = pd.factorize(pd.Series(cells, dtype="str"))
    text = tidy(pd.Series(different).str.lstrip(STORED))
    readings = read_numbers(text)
    values = np.where(readings.units == "", readings.values(mark), np.nan)
    odd = np.flatnonzero((np.isnan(values) & ~is_like(text, NO_NUMBER))[places])
    return values[places], dict(zip(odd.tolist(), text.take(places[odd]), strict=True))
