"""A table as it was understood, in words and as text to show."""

import math

import pandas as pd

from mdcnn.errors import quote
from mdcnn.experiment.result import Result
from mdcnn.tables import Dataset, Table
from mdcnn.tables.dates import date_text
from mdcnn.tables.examples import EXAMPLES
from mdcnn.tables.wording import name_list
from mdcnn.text import inputs_text, listing, number, plural, share_text

_PREVIEW = (6, 24)  # rows and columns
_NAMED = 5


def summary(dataset: Dataset) -> str:
    table, used = dataset.table, dataset.columns
    classes = f"{len(dataset.classes)} classes" if dataset.classes else ""
    if table.example or table.pictures:
        credit = f" {EXAMPLES[table.example].formula}" if table.example else ""
        kind = inputs_text(dataset.dim, dataset.grid)
        return f"Using {kind} in {classes}, {len(dataset.y):,} in all.{credit}"
    inputs = [f"{quote(column)} ({table.kind(column)})" for column in used[:_NAMED]]
    inputs += [f"{len(used) - _NAMED} more"] * (len(used) > _NAMED)
    if dataset.grid:
        inputs = [
            f"{inputs_text(dataset.dim, dataset.grid)} ({quote(used[0])} to {quote(used[-1])})"
        ]
    rows = plural(len(dataset.y), "row")
    rows += f" under the header in row {table.header}" * (table.header > 1)
    rows += f" of the sheet {quote(table.sheet)}" * (len(table.sheets) > 1)
    rows += f" ({len(dataset.left_out):,} left out)" * bool(len(dataset.left_out))
    taken = {*used, dataset.outcome}
    ignored = [column for column in table.columns if column not in taken]
    outcome = quote(dataset.outcome) + f" ({classes})" * bool(classes)
    words = f"Using {rows} to predict {outcome} from {listing(inputs)}."
    return f"{words} Ignored: {name_list(ignored, _NAMED)}." if ignored else words


def first_rows(table: Table) -> pd.DataFrame:
    """Each row under its number in the file."""

    def text(cells: pd.Series) -> pd.Series:
        kind = table.kind(str(cells.name))
        form = {"number": "{:.10g}".format, "date": date_text, "category": "{:.400}".format}[kind]
        return cells.map(lambda cell: form(cell) if cell == cell else "")  # type: ignore[operator]

    top, (most, count) = table.frame.head(_PREVIEW[0]), (_PREVIEW[1], len(table.columns))
    if table.pictures:
        named = pd.DataFrame({"File": table.pictures[: len(top)], "Class": top.iloc[:, -1]})
        return named.fillna("")
    shown = top.iloc[:, [*range(min(most, count) - 1), count - 1]].apply(text)  # and the last
    shown.insert(0, "Row", table.rows[: len(shown)], allow_duplicates=True)
    return shown


def first_predictions(result: Result, table: Table, found: pd.DataFrame) -> pd.DataFrame:
    shown = first_rows(table).iloc[:, : 1 if result.network.grid else _NAMED + 1]
    values = [answer_text(result, row) for _, row in found.head(len(shown)).iterrows()]
    added = pd.DataFrame({"Prediction": values, "Flag": found["flag"].to_numpy()[: len(shown)]})
    return pd.concat([shown, added], axis=1)


def answer_text(result: Result, row: pd.Series, joint: str = " ") -> str:
    """A row of predictions: its number, or its class and how probable that is."""
    answer, details = row["prediction"], row.iloc[1:-1]
    if pd.isna(answer):
        return ""
    if result.network.classes:
        return f"{answer}{joint}({share_text(min(details.max(), 0.999))})"
    return f"output {answer}" if len(details) else prediction_text(result, answer)


def prediction_text(result: Result, value: float) -> str:
    """Down to the second digit of the network's error: 100.04 if that is 0.3."""
    measured = result.network.measured
    error = result.errors.rms if result.errors else measured and measured.figures.get("rms_error")
    if not (error and value and math.isfinite(error)):
        return f"{value:.8g}"
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 2
    return number(value, min(max(digits, 2), 12))
