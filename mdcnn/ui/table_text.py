"""A table as it was understood, in words and as text to show."""

import math

import pandas as pd

from mdcnn.errors import quote
from mdcnn.experiment.result import Result
from mdcnn.tables import Dataset, Table
from mdcnn.tables.dates import date_text
from mdcnn.tables.wording import name_list
from mdcnn.text import listing, number, plural

_PREVIEW = (6, 24)  # rows and columns
_NAMED = 5


def summary(dataset: Dataset) -> str:
    table, used = dataset.table, dataset.columns
    inputs = [f"{quote(column)} ({table.kind(column)})" for column in used[:_NAMED]]
    inputs += [f"{len(used) - _NAMED} more"] * (len(used) > _NAMED)
    rows = plural(len(dataset.y), "row")
    rows += f" under the header in row {table.header}" * (table.header > 1)
    rows += f" of the sheet {quote(table.sheet)}" * (len(table.sheets) > 1)
    rows += f" ({len(dataset.left_out):,} left out)" * bool(len(dataset.left_out))
    ignored = [column for column in table.columns if column not in (*used, dataset.outcome)]
    words = f"Using {rows} to predict {quote(dataset.outcome)} from {listing(inputs)}."
    return f"{words} Ignored: {name_list(ignored, _NAMED)}." if ignored else words


def first_rows(table: Table) -> pd.DataFrame:
    """Each row under its number in the file."""

    def text(cells: pd.Series) -> pd.Series:
        kind = table.kind(str(cells.name))
        form = {"number": "{:.10g}".format, "date": date_text, "category": "{:.400}".format}[kind]
        return cells.map(lambda cell: form(cell) if cell == cell else "")  # type: ignore[operator]

    shown = table.frame.iloc[: _PREVIEW[0], : _PREVIEW[1]].apply(text)
    shown.insert(0, "Row", table.rows[: len(shown)], allow_duplicates=True)
    return shown


def first_predictions(result: Result, table: Table, found: pd.DataFrame) -> pd.DataFrame:
    shown = first_rows(table).iloc[:, : _NAMED + 1]
    values = [
        prediction_text(result, y) if y == y else "" for y in found["prediction"][: len(shown)]
    ]
    added = pd.DataFrame({"Prediction": values, "Flag": found["flag"].to_numpy()[: len(shown)]})
    return pd.concat([shown, added], axis=1)


def prediction_text(result: Result, value: float) -> str:
    """Down to the second digit of the network's error: 100.04 if that is 0.3."""
    measured = result.network.measured
    error = result.errors.rms if result.errors else measured and measured.figures.get("rms_error")
    if not (error and value and math.isfinite(error)):
        return f"{value:.8g}"
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 2
    return number(value, min(max(digits, 2), 12))
