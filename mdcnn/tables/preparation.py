"""Table -> Dataset: which columns and rows can be used, and why the others cannot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdcnn import limits, progress
from mdcnn.errors import InputError, quote
from mdcnn.frames import fold
from mdcnn.network import Input
from mdcnn.table_choices import Choices
from mdcnn.tables.cautions import find_cautions, is_wild
from mdcnn.tables.dataset import Dataset, group_duplicates
from mdcnn.tables.roles import check_outcome, choose_inputs, is_constant, unusable, usual_outcome
from mdcnn.tables.split import split
from mdcnn.tables.table import Table
from mdcnn.tables.wording import name_list, row_list
from mdcnn.text import plural


def prepare(
    table: Table,
    outcome: str | None = None,
    inputs: Sequence[str] | None = None,
    seed: int = 0,
    drop_wild: bool = False,
    ignore: Sequence[str] = (),
) -> Dataset:
    """By default the last column of numbers is predicted from all others that are of use."""
    limits.SEED.check(seed)
    inputs = None if inputs is None else [table.find(column) for column in inputs]
    ignore, notes = [table.find(column) for column in ignore], []
    if outcome is None:
        outcome = usual_outcome(table, [*(inputs or ()), *ignore])
        if outcome != table.columns[-1]:
            notes.append(f"Took {quote(outcome)} as the column to predict.")
    outcome = table.find(outcome)
    if outcome in ignore:
        raise InputError(f"{quote(outcome)} is the outcome; do not ignore it.")
    check_outcome(table, outcome)
    has_outcome = table.frame[outcome].notna().to_numpy()
    _require_rows(int(has_outcome.sum()), f"with a value of {quote(outcome)}")
    columns, reasons = choose_inputs(table, outcome, inputs, ignore)
    kept, row_notes, left_out = _usable_rows(table, [outcome, *columns], drop_wild)
    _require_rows(int(kept.sum()), "without a missing value")
    y = table.frame[outcome].to_numpy()[kept]
    if is_constant(y):
        raise InputError(f"{quote(outcome)} is the same in every row; predict another column.")

    sources: list[Input] = []
    categories: dict[str, pd.Series] = {}
    for done, column in enumerate(columns):
        progress.report(done / len(columns), "Preparing the table")
        cells = table.frame[column][kept]
        if reason := unusable(cells):
            reasons[column] = reason
        elif cells.dtype == float:
            low, high = float(cells.min()), float(cells.max())
            sources.append(Input(column, low, high, unit=table.units.get(column, "")))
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
    unused = [f"Left out the column {quote(column)}: {why}." for column, why in reasons.items()]
    cautions = find_cautions(x, y, sources, outcome, groups, rows)
    roles = {"predict": outcome, "inputs": inputs, "ignore": ignore, "drop_wild": drop_wild}
    return Dataset(
        table=table,
        seed=seed,
        settings={"table": table.name, **Choices.of(table.choices.settings | roles).settings},
        x=x,
        y=y,
        inputs=tuple(sources),
        outcome=outcome,
        folds=split(groups, seed),
        rows=rows,
        notes=(*unused, *row_notes, *notes, *cautions.notes),
        left_out=left_out,
        has_wild=cautions.has_wild,
        giveaways=cautions.giveaways,
    )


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
    left_out = [*table.skipped.items(), *zip(table.rows[~kept], reasons[~kept], strict=True)]
    return kept, notes, pd.DataFrame(sorted(left_out), columns=["row", "reason"])


def _require_rows(count: int, kind: str) -> None:
    least = limits.TABLE_DISTINCT_ROWS.low
    if count < least:
        raise InputError(
            f"The table has only {plural(count, 'row')} {kind}, too few to fit and test; "
            f"give it at least {least}."
        )
