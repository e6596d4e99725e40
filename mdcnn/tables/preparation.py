"""Table -> Dataset: which columns and rows can be used, and why the others cannot."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdcnn import limits, progress
from mdcnn.errors import InputError, quote
from mdcnn.network import Input
from mdcnn.tables.dataset import Dataset, group_duplicates
from mdcnn.tables.numerals import is_like
from mdcnn.tables.split import split
from mdcnn.tables.suspects import is_wild, suspects
from mdcnn.tables.table import Table, fold
from mdcnn.tables.wording import name_list, row_list
from mdcnn.text import plural

_IDENTIFIER = re.compile(r"(.*[ _.])?(id|index)|#|no\.?|nr\.?|row( ?(no\.?|number))?|unnamed: 0")
_DATE = (
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[ -][a-z]{3,9}[ -]\d{2,4}"
    r"|[a-z]{3,9} \d{1,2}, \d{4})([ t].*)?"
)
_COUNTER = "it only numbers the rows"


def prepare(
    table: Table,
    outcome: str | None = None,
    inputs: Sequence[str] | None = None,
    seed: int = 0,
    drop_wild: bool = False,
) -> Dataset:
    """By default the last column is predicted from all others that are of use, in their order."""
    limits.SEED.check(seed)
    outcome = _choose_outcome(table, outcome)
    has_outcome = table.frame[outcome].notna().to_numpy()
    _require_rows(int(has_outcome.sum()), f"with a value of {quote(outcome)}")
    columns, reasons = _choose_inputs(table, outcome, inputs, has_outcome)
    kept, row_notes, left_out = _usable_rows(table, [outcome, *columns], drop_wild)
    _require_rows(int(kept.sum()), "without a missing value")
    y = table.frame[outcome].to_numpy()[kept]
    if _is_constant(y):
        raise InputError(f"{quote(outcome)} is the same in every row; predict another column.")

    sources: list[Input] = []
    categories: dict[str, pd.Series] = {}
    notes = []
    for done, column in enumerate(columns):
        progress.report(done / len(columns), "Preparing the table")
        cells = table.frame[column][kept]
        if reason := _unusable(cells):
            reasons[column] = reason
        elif cells.dtype == float:
            sources.append(Input(column, float(cells.min()), float(cells.max())))
        else:
            categories[column] = merged = _merge_spellings(cells)
            names = list(merged.unique())
            sources += [Input(column, 0.0, 1.0, name) for name in names]
            notes.append(f"{quote(column)} became one input for each of {name_list(names)}.")
            if len(names) < cells.nunique():
                notes.append(f"In {quote(column)}, names that differ only in case count as one.")
    if not sources:
        why = "".join(f" ({quote(c)}: {reason})" for c, reason in list(reasons.items())[:1])
        raise InputError(
            f"No column can serve as an input{why}; add or choose one with numbers or categories."
        )
    subject = f"The table, with {len(sources):,} inputs when each category counts as one,"
    limits.TABLE_INPUTS.refuse_above(len(sources), subject, "choose fewer columns")

    x = np.empty((len(y), len(sources)))
    for j, source in enumerate(sources):
        progress.report(j / len(sources), "Preparing the table")
        if source.category is None:
            x[:, j] = table.frame[source.column].to_numpy()[kept]
        else:
            x[:, j] = categories[source.column] == source.category
    groups, rows = group_duplicates(x, y), table.rows[kept]
    _require_rows(int(groups.max()) + 1, "once duplicates are set aside")
    notes = [*_column_notes(reasons), *row_notes, *notes]
    found = suspects(x, y, sources, outcome, groups, rows)
    report = ((*notes, *found.notes), left_out, found.has_wild, found.giveaways)
    named = {"table": table.name, "sheet": table.sheet, "predict": outcome, "drop_wild": drop_wild}
    settings = {name: value for name, value in named.items() if value}
    origin = (table, seed, settings if inputs is None else {**settings, "inputs": list(inputs)})
    numbers = (x, y, tuple(sources), outcome, split(groups, seed), rows)
    return Dataset(*(origin + numbers + report))


def _choose_outcome(table: Table, wanted: str | None) -> str:
    if len(table.columns) < 2:
        raise InputError(
            f"The table has only the column {quote(table.columns[0])}; give it an input and an "
            "outcome, separated by commas, semicolons or tabs."
        )
    filled = [column for column in table.columns if table.frame[column].count()]
    outcome = (filled or table.columns)[-1] if wanted is None else table.find(wanted)
    if outcome not in table.numeric_columns:
        cells = table.frame[outcome].dropna()
        holds = f"holds text, such as {quote(cells.iloc[0])}" if len(cells) else "is empty"
        choices = table.numeric_columns
        way_out = f"choose from {name_list(choices)}" if choices else "add a column of numbers"
        raise InputError(
            f"The outcome {quote(outcome)} {holds}, and only numbers can be predicted; {way_out}."
        )
    return outcome


def _choose_inputs(
    table: Table, outcome: str, wanted: Sequence[str] | None, has_outcome: np.ndarray
) -> tuple[list[str], dict[str, str]]:
    """The columns to use, and the reason for each that is left out, other than not being chosen."""
    chosen = list(dict.fromkeys(map(table.find, wanted or ())))
    if outcome in chosen:
        raise InputError(f"{quote(outcome)} is the outcome; remove it from the inputs.")
    others = [column for column in table.columns if column != outcome]
    reasons = {}
    for done, column in enumerate(others):
        progress.report(done / len(others), "Checking the columns")
        cells = table.frame[column]
        reason = _unusable(cells[has_outcome])
        if not reason and column not in chosen:
            reason = _unpromising(column, cells, has_outcome)
        if reason:
            reasons[column] = reason
    if wanted is None:
        chosen = others
        if len(reasons) == len(others):  # 1, 2, 3... is then the very thing that was varied
            reasons = {column: reason for column, reason in reasons.items() if reason != _COUNTER}
    chosen = [column for column in chosen if column not in reasons]
    subject = f"The table, with {len(chosen):,} inputs,"
    limits.TABLE_INPUTS.refuse_above(len(chosen), subject, "choose fewer columns")
    return chosen, reasons


def _unusable(cells: pd.Series) -> str | None:
    """Why a column cannot be an input, even if the user asks for it."""
    cells = cells.dropna()
    if cells.empty:
        return "it is empty"
    if cells.dtype == float:
        return "it is the same in every row" if _is_constant(cells.to_numpy()) else None
    different = pd.Series(cells.unique())
    if is_like(different[:100], _DATE).mean() > 0.5:
        return "it holds dates; to use them, add a column of days or years"
    most = min(limits.TABLE_CATEGORIES.most, len(cells) // 2)
    count = len(different) if len(different) > 4 * most else different.map(fold).nunique()
    if count == 1:
        return "it is the same in every row"
    return "it is text with too many different values to be categories" if count > most else None


def _unpromising(name: str, cells: pd.Series, has_outcome: np.ndarray) -> str | None:
    """Why a column is an input only if the user asks for it."""
    if cells[has_outcome].isna().mean() > 0.5:
        return "most of its values are missing"
    if cells.dtype != float:
        return None
    values = cells.dropna().to_numpy()
    if values[0] in (0, 1) and (np.diff(values) == 1).mean() > 0.9 and (np.diff(values) > 0).all():
        return _COUNTER
    is_label = _IDENTIFIER.fullmatch(fold(name)) and not (values % 1).any()
    return _COUNTER if is_label and len(np.unique(values)) > 0.9 * len(values) else None


def _is_constant(values: np.ndarray) -> bool:
    """Differences in the last digits are a formula's round-off."""
    return bool(np.ptp(values) <= max(1e-14 * np.abs(values).max(), 1 / limits.MAGNITUDE.high))


def _merge_spellings(cells: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    return cells.map({text: first.setdefault(fold(text), text) for text in cells.unique()})


def _usable_rows(
    table: Table, columns: list[str], drop_wild: bool
) -> tuple[np.ndarray, list[str], pd.DataFrame]:
    kept = np.ones(len(table.rows), dtype=bool)
    reasons = np.empty(len(kept), dtype=object)
    notes = []
    for column in columns:
        lacking = kept & table.frame[column].isna().to_numpy()
        if lacking.any():
            kept &= ~lacking
            reasons[lacking] = reason = f"{quote(column)} is missing"
            notes.append(f"Left out {row_list(table.rows[lacking])}: {reason}.")
    if len(notes) > 5:
        notes[4:] = [f"In all, left out {plural(int((~kept).sum()), 'row')} with missing values."]
    complete = kept.copy()
    for column in columns if drop_wild and kept.any() else ():
        if column in table.numeric_columns:
            wild = np.flatnonzero(complete)[is_wild(table.frame[column].to_numpy()[complete])]
            kept[wild], reasons[wild] = False, f"{quote(column)} has a wild value"
    if len(dropped := table.rows[complete & ~kept]):
        notes.append(
            f"Left out {plural(len(dropped), 'row')} with a wild value ({row_list(dropped)})."
        )
    return kept, notes, pd.DataFrame({"row": table.rows[~kept], "reason": reasons[~kept]})


def _column_notes(reasons: dict[str, str]) -> list[str]:
    return [f"Left out the column {quote(column)}: {reason}." for column, reason in reasons.items()]


def _require_rows(count: int, kind: str) -> None:
    least = limits.TABLE_DISTINCT_ROWS.low
    if count < least:
        raise InputError(
            f"The table has only {plural(count, 'row')} {kind}, too few to fit and test; "
            f"give it at least {least}."
        )
