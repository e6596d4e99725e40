"""Table -> Dataset: which columns and rows can be used, and why the others cannot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mdcnn import limits, progress
from mdcnn.arrays import Array
from mdcnn.errors import InputError, quote
from mdcnn.frames import fold
from mdcnn.network import Input
from mdcnn.table_choices import Choices
from mdcnn.tables import roles
from mdcnn.tables.cautions import find_cautions, is_wild
from mdcnn.tables.classes import class_notes, number_classes, spelled
from mdcnn.tables.dataset import Dataset, group_duplicates
from mdcnn.tables.dates import DAYS
from mdcnn.tables.on_grid import cell_inputs, choose_cells, order_notes, peaks
from mdcnn.tables.split import split, split_by_class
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
    grid: str | int | tuple[int, ...] | None = None,
    classify: bool = False,
) -> Dataset:
    """By default the last column of numbers is predicted from all others that are of use.

    Pictures, and the examples on a grid, come with their own `grid` and `classify`.
    """
    limits.SEED.check(seed)
    implied = table.choices
    sides, classify = Choices(grid=grid or implied.grid).sides, classify or implied.classify
    inputs = None if inputs is None else [table.find(column) for column in inputs]
    ignore, notes = [table.find(column) for column in ignore], []
    if outcome is None:
        outcome = roles.usual_outcome(table, [*(inputs or ()), *ignore], bool(sides), classify)
        notes += roles.outcome_notes(table, outcome, classify)
    outcome = table.find(outcome)
    if outcome in ignore:
        raise InputError(f"{quote(outcome)} is the outcome; do not ignore it.")
    roles.check_outcome(table, outcome, classify)
    values = spelled(table, outcome).rename(outcome) if classify else table.frame[outcome]
    has_outcome = values.notna().to_numpy()
    if sides:  # first, since rows that are too short lack their outcome as well
        columns, reasons = choose_cells(table, outcome, inputs, ignore, sides)
    _require_rows(int(has_outcome.sum()), f"with a value of {quote(outcome)}")
    if sides:
        x = table.matrix(columns)
        checked = [("a cell of the grid", pd.Series(peaks(x)))]
    else:
        columns, reasons = roles.choose_inputs(table, outcome, inputs, ignore, has_outcome)
        checked = [(quote(column), table.frame[column]) for column in columns]
    kept, row_notes, left_out = _usable_rows(table, [(quote(outcome), values), *checked], drop_wild)
    _require_rows(int(kept.sum()), "without a missing value")
    rows, classes = table.rows[kept], None
    if classify:
        y, classes = number_classes(values[kept], rows)
        notes += class_notes(y, classes)
    elif roles.is_constant(y := values.to_numpy(float)[kept]):
        raise InputError(f"{quote(outcome)} is the same in every row; predict another column.")
    if sides:
        x = x if kept.all() else x[kept]
        sources = cell_inputs(table, columns, x)
        notes += order_notes(columns)
    else:
        x, sources = _column_inputs(table, columns, kept, reasons, notes)
    groups = group_duplicates(x, y)
    _require_rows(int(groups.max()) + 1, "once duplicates are set aside")
    unused = [f"Left out the column {quote(column)}: {why}." for column, why in reasons.items()]
    chosen: dict[str, object] = {"grid": sides, "classify": classify}
    chosen |= {"predict": outcome, "inputs": inputs, "ignore": ignore, "drop_wild": drop_wild}
    dataset = Dataset(
        table=table,
        seed=seed,
        settings={"table": table.name, **Choices.of(implied.settings | chosen).settings},
        x=x,
        y=y,
        inputs=tuple(sources),
        outcome=outcome,
        folds=split_by_class(groups, y, seed) if classes else split(groups, seed),
        rows=rows,
        notes=(*unused, *row_notes, *notes),
        left_out=left_out,
        grid=sides,
        classes=classes,
    )
    cautions, has_wild, giveaways = find_cautions(dataset, groups)
    return replace(
        dataset, notes=(*dataset.notes, *cautions), has_wild=has_wild, giveaways=giveaways
    )


def _column_inputs(
    table: Table, columns: list[str], kept: np.ndarray, reasons: dict[str, str], notes: list[str]
) -> tuple[Array, list[Input]]:
    """An input for each column of numbers and for each category. Adds to `reasons` and `notes`."""
    sources: list[Input] = []
    categories: dict[str, pd.Series] = {}
    for done, column in enumerate(columns):
        progress.report(done / len(columns), "Preparing the table")
        cells = table.frame[column][kept]
        if reason := roles.unusable(cells):
            reasons[column] = reason
        elif cells.dtype.kind == "f":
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

    x = np.empty((int(kept.sum()), len(sources)))
    for j, source in enumerate(sources):
        progress.report(j / len(sources), "Preparing the table")
        if source.category is None:
            x[:, j] = table.frame[source.column].to_numpy()[kept]
        else:
            x[:, j] = categories[source.column] == source.category
    return x, sources


def _merge_spellings(cells: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    return cells.map({text: first.setdefault(fold(text), text) for text in cells.unique()})


def _usable_rows(
    table: Table, checked: list[tuple[str, pd.Series]], drop_wild: bool
) -> tuple[np.ndarray, list[str], pd.DataFrame]:
    """`checked` has the values that each row needs, and what a sentence calls them."""
    kept = np.ones(len(table.rows), dtype=bool)
    reasons = np.empty(len(kept), dtype=object)
    notes = []
    for name, values in checked:
        lacking = kept & values.isna().to_numpy()
        if lacking.any():
            kept &= ~lacking
            reasons[lacking] = reason = f"{name} is missing"
            notes.append(f"Left out {row_list(table.rows[lacking])}: {reason}.")
    if len(notes) > 5:
        notes[4:] = [f"In all, left out {plural(int((~kept).sum()), 'row')} with missing values."]
    complete = kept.copy()
    for name, values in checked if drop_wild and kept.any() else ():
        if values.dtype.kind == "f" and table.units.get(str(values.name)) != DAYS:
            wild = np.flatnonzero(complete)[is_wild(values.to_numpy()[complete])]
            kept[wild], reasons[wild] = False, f"{name} has a wild value"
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
