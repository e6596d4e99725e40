"""A predicted sheet: the user's own cells, each in its place, with two columns beside them."""

from typing import Any

import pandas as pd

from mdcnn.tables.reading import open_source
from mdcnn.tables.table import Table


def every_row(table: Table, predictions: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    """The predictions for these rows of the file, with the reason where a row is not data."""
    found = predictions.reindex(pd.RangeIndex(first, last + 1, name="row"))
    reasons = pd.Series(table.skipped, index=found.index, dtype=object).fillna("empty row")
    return found.assign(flag=found["flag"].fillna(reasons))


def predicted_sheet(table: Table, predictions: pd.DataFrame) -> list[list[Any]]:
    assert table.data is not None
    rows = list(map(list, open_source(table.data, table.choices, as_saved=True).rows))
    if table.separator == " ":  # a sentence is one cell
        for number in table.skipped:
            rows[number - 1] = [" ".join(rows[number - 1])]
    if table.header and table.separator:
        rows[table.header - 1] = _aligned(rows[table.header - 1], table)
    found = every_row(table, predictions, 1, len(rows))
    added = found.astype(object).where(found.notna(), "").to_numpy().tolist()
    top = table.header or int(table.rows[0]) - 1
    added[:top] = [["", ""]] * top
    if table.header:
        added[top - 1] = added_names(table.columns)
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row)), *new] for row, new in zip(rows, added, strict=True)]


def added_names(taken: tuple[str, ...]) -> list[str]:
    """A sheet may have been predicted before."""
    names, copy = ["prediction", "flag"], 1
    while set(names) & set(taken):
        copy += 1
        names = [f"prediction ({copy})", f"flag ({copy})"]
    return names


def _aligned(header: list[str], table: Table) -> list[str]:
    """A header may lack a name for the row labels, or start with a word such as "Data:"."""
    if table.columns[0] in table.unnamed and header[0].strip():
        return ["", *header]
    return header[1:] if header[0].endswith(":") and header[0] != table.columns[0] else header
