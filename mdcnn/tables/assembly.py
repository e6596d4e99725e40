"""Named columns of cells become a Table. What one column leaves open, the others may settle."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn import progress
from mdcnn.arrays import Indices
from mdcnn.errors import InputError, quote
from mdcnn.table_choices import DATE_ORDERS, KINDS, Choices
from mdcnn.tables.columns import Column, needs_asking, question, read_column
from mdcnn.tables.dates import DAYS
from mdcnn.tables.grid import UNCALCULATED
from mdcnn.tables.impostors import code_question, find_codes, is_surely_missing
from mdcnn.tables.numerals import CLOCKS
from mdcnn.tables.table import Cells, Table, find
from mdcnn.tables.wording import name_list, row_list


def assemble(
    name: str,
    names: list[str],
    sources: Sequence[Cells],
    rows: Indices,
    choices: Choices,
    separator: str | None = None,
) -> Table:
    labels, notes = _unique(names)
    cells, kinds = dict(zip(labels, sources, strict=True)), _kinds(labels, choices)
    columns: dict[str, Column] = {}
    for label in labels:
        progress.report(len(columns) / len(labels), "Reading numbers")
        columns[label] = read_column(cells[label], choices, kinds.get(label, ""))

    proved: dict[str, Any] = {}
    for choice in ("decimal", "date_order"):
        proofs = {c.proves[choice] for c in columns.values() if choice in c.proves}
        if len(proofs) == 1 and getattr(choices, choice) is None:
            proved[choice] = proofs.pop()
    in_doubt = {
        column.doubt[0]
        for column in columns.values()
        if column.doubt and needs_asking(column, separator)
    }
    if proved.get("decimal") == "point" and "decimal" not in in_doubt:
        del proved["decimal"]  # it is assumed anyway
    codes = find_codes({label: column.values for label, column in columns.items()}, choices)
    sure = [code for found in codes.values() for code in found if is_surely_missing(code)]
    settled = choices.answered(proved | {"missing": sure})
    doubts: dict[str, InputError] = {}
    for label, column in columns.items():
        coded = column.values.isin(list(map(float, sure))).to_numpy()
        if coded.any() or (column.doubt and column.doubt[0] in proved):
            columns[label] = read_column(cells[label], settled, kinds.get(label, ""))
        if coded.any():
            code, where = column.values[coded].iloc[0], row_list(rows[coded])
            notes.append(f"In {quote(label)}, {code:g} counts as missing ({where}).")
        notes += _notes(label, columns[label], rows)
        if needs_asking(columns[label], separator):
            doubts[label] = question(columns[label], rows)
        elif unsure := [code for code in codes.get(label, ()) if code not in sure]:
            doubts[label] = code_question(label, unsure)
        if _has_formulas(cells[label]):
            doubts[label] = InputError(
                f"{quote(label)} holds formulas whose values the workbook does not store; "
                "open it in Excel or LibreOffice, and save it again."
            )
    if settled.decimal == "comma":
        notes.append("Read commas in numbers as decimal marks.")
    if settled.date_order:
        notes.append(f"Read dates with the {DATE_ORDERS[settled.date_order].lower()}.")
    return Table(
        name,
        pd.DataFrame({label: column.values for label, column in columns.items()}, copy=False),
        rows,
        tuple(notes),
        units={label: column.unit for label, column in columns.items() if column.unit},
        unnamed=tuple(label for label, own in zip(labels, names, strict=True) if not own),
        doubts=doubts,
        choices=settled,
        cells=cells,
        separator=separator,
    )


def _kinds(labels: list[str], choices: Choices) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind in KINDS:
        for label in (find(column, labels) for column in getattr(choices, kind)):
            if kinds.setdefault(label, kind) != kind:
                raise InputError(
                    f"{quote(label)} is among both the {kinds[label]} and the {kind}; choose one."
                )
    return kinds


def _has_formulas(cells: Cells) -> bool:
    return isinstance(cells, pa.ChunkedArray) and np.mean(pc.equal(cells, UNCALCULATED)) > 0.1


def _notes(label: str, column: Column, rows: Indices) -> Iterator[str]:
    name = quote(label)
    if column.unit == "%":
        yield f"Read the percentages in {name} as fractions: 50% is 0.5."
    elif column.unit in CLOCKS:
        yield f"Read the times in {name} as numbers: 1:30 is 1.5."
    elif column.unit not in ("", DAYS):
        yield f"Read {name} as numbers in {quote(column.unit)}."
    if column.converted:
        yield f"In {name}, converted the numbers that end in {name_list(column.converted)}."
    if column.unread is not None:
        where = row_list(rows[column.unread.index])
        yield f"In {name}, text such as {quote(column.unread.iloc[0])} counts as missing ({where})."


def _unique(names: list[str]) -> tuple[list[str], list[str]]:
    """A different label for each column, and notes on those that had to change."""
    taken, unique, notes = set(names), list[str](), []
    for position, name in enumerate(names, 1):
        label = stem = name or f"Column {position}"
        copy = 1
        while label in unique or (label != name and label in taken):
            copy += 1
            label = f"{stem} ({copy})"
        if name and label != name:
            notes.append(f"The name {quote(name)} repeats, so one column is now {quote(label)}.")
        unique.append(label)
    return unique, notes
