"""A predicted sheet: the user's own cells, each in its place, with the predictions beside them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from mdcnn.tables.reading import open_source
from mdcnn.tables.table import Table


def every_row(table: Table, predictions: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    """The predictions for these rows of the file, with the reason where a row is not data."""
    found = predictions.reindex(pd.RangeIndex(first, last + 1, name="row"))
    reasons = pd.Series(table.skipped, index=found.index, dtype=object).fillna("empty row")
    return found.assign(flag=found["flag"].fillna(reasons))


def predicted_sheet(table: Table, predictions: pd.DataFrame) -> Iterator[list[Any]]:
    """A row at a time, since a wide file's cells would not all fit in memory as text."""
    if table.pictures:
        yield from predicted_frame(pd.DataFrame({"file": table.pictures}), predictions)
        return
    widths = list(map(len, _own_rows(table)))
    added, width = _cells(every_row(table, predictions, 1, len(widths))), max(widths)
    top = table.header or int(table.rows[0]) - 1
    added[:top] = [[""] * predictions.shape[1]] * top
    if table.header:
        added[top - 1] = _added_names(predictions.columns, table.columns)
    for row, new in zip(_own_rows(table), added, strict=True):
        yield [*row, *[""] * (width - len(row)), *new]


def predicted_frame(frame: pd.DataFrame, predictions: pd.DataFrame) -> Iterator[list[Any]]:
    yield [*frame.columns, *_added_names(predictions.columns, frame.columns)]
    for row, new in zip(frame.itertuples(False, None), _cells(predictions), strict=True):
        yield [*row, *new]


def _cells(found: pd.DataFrame) -> list[list[Any]]:
    return list(found.astype(object).where(found.notna(), "").to_numpy().tolist())


def _added_names(wanted: Iterable[str], taken: Iterable[object]) -> list[str]:
    """A sheet may have been predicted before."""
    names, copy = list(wanted), 1
    while set(names) & set(taken):
        copy += 1
        names = [f"{name} ({copy})" for name in wanted]
    return names


def _own_rows(table: Table) -> Iterator[Sequence[Any]]:
    assert table.data is not None
    for number, row in enumerate(open_source(table.data, table.choices, as_saved=True).rows, 1):
        if table.separator == " " and number in table.skipped:  # a sentence is one cell
            yield [" ".join(row)]
        else:
            yield _aligned(list(row), table) if table.separator and number == table.header else row


def _aligned(header: list[str], table: Table) -> list[str]:
    """A header may lack a name for the row labels, or start with a word such as "Data:"."""
    if table.columns[0] in table.unnamed and header[0].strip():
        return ["", *header]
    return header[1:] if header[0].endswith(":") and header[0] != table.columns[0] else header
