"""Which column is the outcome, which are inputs, and why the others are neither."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from mdcnn import limits, progress
from mdcnn.errors import InputError, quote
from mdcnn.frames import fold
from mdcnn.tables.classes import CLASS_NAME, looks_like_classes
from mdcnn.tables.table import REMARKS, Table
from mdcnn.tables.wording import name_list

_IDENTIFIER = re.compile(
    r"(.*[ _.])?(id|index|idx)|#|№|unnamed: 0|\.\.\.1|row ?names?|(s|sl|sr)[./] ?no?\.?|no\.?|nr\.?"
    r"|(row|run|sample|specimen|case|record|item|obs|observation|serial|test|trial|experiment)"
    r"[ _.]?(no\.?|nr\.?|number|#)?"
)
TOO_WIDE = "choose fewer columns, or add --grid if they are one signal or one image"
_COUNTER = "it only numbers the rows"


def usual_outcome(
    table: Table, taken: Sequence[str] = (), on_grid: bool = False, classify: bool = False
) -> str:
    """The last column of numbers, or the likeliest to hold classes. It is not among `taken`."""
    unwanted, has_numbers = set(taken), set(table.numeric_columns)
    free = [column for column in table.columns if column not in unwanted] or list(table.columns)
    told = [c for c in free if not (REMARKS.fullmatch(c) or is_label(table, c))]
    if on_grid and len(cells := set(numbered_columns(told))) > len(told) / 2:
        free = told = [column for column in told if column not in cells] or told
    if classify:
        return _usual_class(table, told or free, on_grid)
    numeric = [c for c in free if c in has_numbers or table.is_uncalculated(c)]
    return next((c for c in reversed(told) if c in numeric), (numeric or free)[-1])


def outcome_notes(table: Table, outcome: str, classify: bool) -> list[str]:
    """On an outcome that nobody chose, unless it is the last column."""
    if outcome == (last := table.columns[-1]):
        return []
    took = f"Took {quote(outcome)} as the column to predict."
    if classify or table.kind(last) != "category" or not looks_like_classes(table, last):
        return [took]
    return [took, f"To predict the classes in {quote(last)} instead, add --classify."]


def _usual_class(table: Table, columns: list[str], on_grid: bool) -> str:
    """One named so; else the last or the first; else the last with few values."""
    if named := [column for column in columns if CLASS_NAME.fullmatch(column)]:
        return named[-1]
    ends = [c for c in (columns[-1], columns[0]) if looks_like_classes(table, c)]
    if on_grid:  # a pixel in a corner has few values too, but one of them fills most rows
        ends.sort(key=lambda column: table.frame[column].value_counts().max())
        ends.sort(key=lambda column: table.kind(column) != "category")
    others = (c for c in reversed(columns) if not on_grid and looks_like_classes(table, c))
    return next(chain(ends, others), columns[-1])


def numbered_columns(columns: Sequence[str]) -> list[str]:
    """The most columns whose names differ only in their numbers, such as pixel0, pixel1, ..."""
    stems = [re.sub(r"[-+]?[0-9][0-9.,]*", "#", column) for column in columns]
    usual = Counter(stems).most_common(1)
    return [column for column, stem in zip(columns, stems, strict=True) if stem == usual[0][0]]


def check_outcome(table: Table, outcome: str, classify: bool) -> None:
    if len(table.columns) < 2:
        raise InputError(
            f"The table has only the column {quote(table.columns[0])}; give it an input and an "
            "outcome, separated by commas, semicolons or tabs."
        )
    table.require_settled([outcome] if table.is_uncalculated(outcome) or not classify else [])
    if outcome not in table.numeric_columns and not classify:
        cells = table.frame[outcome].dropna()
        holds = f"holds text, such as {quote(cells.iloc[0])}" if len(cells) else "is empty"
        holds = "holds dates" if table.kind(outcome) == "date" else holds
        choices = table.numeric_columns
        way_out = f"choose from {name_list(choices)}" if choices else "add a column of numbers"
        if len(cells) and table.kind(outcome) == "category":
            way_out = f"add --classify if these are classes, or {way_out}"
        raise InputError(
            f"The outcome {quote(outcome)} {holds}, where numbers are expected; {way_out}."
        )


def choose_inputs(
    table: Table,
    outcome: str,
    wanted: Sequence[str] | None,
    ignored: Sequence[str],
    has_outcome: np.ndarray,
) -> tuple[list[str], dict[str, str]]:
    """The columns to use, and the reason for each that is left out, other than not being chosen."""
    if outcome in (wanted or ()):
        raise InputError(f"{quote(outcome)} is the outcome; remove it from the inputs.")
    others = [column for column in table.columns if column != outcome]
    offered = [c for c in dict.fromkeys(others if wanted is None else wanted) if c not in ignored]
    table.require_settled(filter(table.is_uncalculated, offered))
    reasons = {}
    for done, column in enumerate(offered):
        progress.report(done / len(offered), "Checking the columns")
        reason = unusable(table.frame[column][has_outcome])
        if not reason and wanted is None:
            reason = _unpromising(table, column, outcome, has_outcome)
        if reason:
            reasons[column] = reason
    if len(reasons) == len(offered):  # 1, 2, 3... is then the very thing that was varied
        reasons = {column: reason for column, reason in reasons.items() if reason != _COUNTER}
    chosen = [column for column in offered if column not in reasons]
    subject = f"The table, with {len(chosen):,} inputs,"
    limits.TABLE_INPUTS.refuse_above(len(chosen), subject, TOO_WIDE)
    table.require_settled(chosen)
    return chosen, reasons


def unusable(cells: pd.Series) -> str | None:
    """Why a column cannot be an input, even if the user asks for it."""
    cells = cells.dropna()
    if cells.empty:
        return "it is empty"
    if cells.dtype.kind == "f":
        return "it is the same in every row" if is_constant(cells.to_numpy()) else None
    different = pd.Series(cells.unique())
    most = min(limits.TABLE_CATEGORIES.most, len(cells) // 2)
    count = len(different) if len(different) > 4 * most else different.map(fold).nunique()
    if count == 1:
        return "it is the same in every row"
    return "it is text with too many different values to be categories" if count > most else None


def is_constant(values: np.ndarray) -> bool:
    """Differences in the last digits are a formula's round-off."""
    return bool(np.ptp(values) <= max(1e-14 * np.abs(values).max(), 1 / limits.MAGNITUDE.high))


def _unpromising(table: Table, column: str, outcome: str, has_outcome: np.ndarray) -> str | None:
    """Why a column is an input only if the user asks for it."""
    gaps = table.frame[column][has_outcome].isna().mean()
    if gaps > 0.5:
        return "most of its values are missing"
    if table.kind(column) != "category":
        return _COUNTER if is_label(table, column) else None
    trails = gaps > 0.1 and table.columns.index(column) > table.columns.index(outcome)
    return "it holds remarks" if trails or REMARKS.fullmatch(column) else None


def is_label(table: Table, column: str) -> bool:
    """Its name decides: Day is an input, though it counts the rows as well as ID does."""
    is_first_unnamed = column == table.columns[0] and column in table.unnamed
    if table.kind(column) != "number" or not (
        is_first_unnamed or _IDENTIFIER.fullmatch(fold(column))
    ):
        return False
    values = table.frame[column].dropna().to_numpy()
    if is_first_unnamed and not table.has_header:
        return bool(values[0] in (0, 1) and (np.diff(values) == 1).sum() > 0.9 * len(values) - 1)
    return not (values % 1).any() and len(np.unique(values)) > 0.9 * len(values)
