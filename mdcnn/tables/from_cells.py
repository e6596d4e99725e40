"""Named columns of cells become a Table. What one column leaves open, the others may settle."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.errors import InputError, quote
from mdcnn.table_choices import DATE_ORDERS, KINDS, Choices, Question
from mdcnn.tables.block import as_frame
from mdcnn.tables.columns import Column, missing_numbers, read_column
from mdcnn.tables.dates import DAYS
from mdcnn.tables.grid import UNCALCULATED
from mdcnn.tables.missing_codes import may_have_codes, missing_codes
from mdcnn.tables.numerals import CLOCKS
from mdcnn.tables.table import Table, find
from mdcnn.tables.wording import name_list, row_list


def from_cells(
    name: str,
    names: list[str],
    given: Mapping[int, pd.Series],
    choices: Choices,
    separator: str | None,
    block: Array | None = None,
) -> Table:
    """`given` has columns of text or numbers, indexed by row number, by their places in `names`.

    The others are plain numbers, which stand in their places in a wide table's `block`.
    """
    labels, notes = _unique(names)
    kinds, rows = _kinds(labels, choices), next(iter(given.values())).index
    if block is not None:
        is_odd = may_have_codes(block) | [label in kinds for label in labels]
        for code in missing_numbers(choices):
            is_odd |= (block == code).any(axis=0)
        odd = {int(j): pd.Series(block[:, j], rows, float) for j in np.flatnonzero(is_odd)}
        given = odd | dict(given)
    cells = {labels[j]: given[j] for j in sorted(given)}
    columns: dict[str, Column] = {}
    for label in cells:
        progress.report(len(columns) / len(cells), "Reading numbers")
        columns[label] = read_column(cells[label], choices, separator, kinds.get(label, ""))
    proved = _proved(list(columns.values()), choices)
    codes = {label: missing_codes(column.values, choices) for label, column in columns.items()}
    # The others need a question: 999 can be a price, and -99 a temperature.
    sure = [code for found in codes.values() for code in found if code.startswith("-999")]
    settled = choices.answered({**proved, "missing": sure})
    doubts: dict[str, InputError] = {}
    for label, column in columns.items():
        coded = column.values[column.values.isin(list(map(float, sure)))]
        if len(coded) or column.needs in proved:
            columns[label] = read_column(cells[label], settled, separator, kinds.get(label, ""))
        if len(coded):
            where = row_list(coded.index)
            notes.append(f"In {quote(label)}, {coded.iloc[0]:g} counts as missing ({where}).")
        notes += _notes(quote(label), columns[label])
        unsure = [code for code in codes[label] if code not in sure]
        if doubt := _doubt(quote(label), cells[label], columns[label], unsure):
            doubts[label] = doubt
    if settled.decimal == "comma":
        notes.append("Read commas in numbers as decimal marks.")
    if settled.date_order:
        notes.append(f"Read dates with the {DATE_ORDERS[settled.date_order].lower()}.")
    return Table(
        name,
        as_frame(labels, {label: column.values for label, column in columns.items()}, block),
        rows.to_numpy(),
        tuple(notes),
        units={label: column.unit for label, column in columns.items() if column.unit},
        unnamed=tuple(label for label, own in zip(labels, names, strict=True) if not own),
        doubts=doubts,
        choices=settled,
        cells=cells,
        separator=separator,
        block=block,
    )


def _proved(columns: list[Column], choices: Choices) -> dict[str, str | None]:
    """The decimal mark and the order of dates, if not chosen, where the columns agree on one."""
    proved = {}
    for choice in ("decimal", "date_order"):
        proofs = {column.proves.get(choice) for column in columns} - {None}
        is_asked = any(column.question and column.needs == choice for column in columns)
        is_news = is_asked or proofs != {"point"}  # a point is assumed anyway
        if len(proofs) == 1 and is_news and getattr(choices, choice) is None:
            proved[choice] = proofs.pop()
    return proved


def _kinds(labels: list[str], choices: Choices) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind in KINDS:
        for label in (find(column, labels) for column in getattr(choices, kind)):
            if kinds.setdefault(label, kind) != kind:
                raise InputError(
                    f"{quote(label)} is among both the {kinds[label]} and the {kind}; choose one."
                )
    return kinds


def _doubt(name: str, cells: pd.Series, column: Column, codes: list[str]) -> InputError | None:
    """What must be settled before the column is used."""
    if cells.dtype == "str" and (cells == UNCALCULATED).mean() > 0.1:
        return InputError(
            f"{name} holds formulas whose values the workbook does not store; "
            "open it in Excel or LibreOffice, and save it again."
        )
    if column.question or not codes:
        return column.question
    return Question(
        f"{name} holds {codes[0]}, apart from its other values, which may mean missing",
        {"It means missing": {"missing": codes}, "It is a number": {"not_missing": codes}},
    )


def _notes(name: str, column: Column) -> Iterator[str]:
    if column.unit == "%":
        yield f"Read the percentages in {name} as fractions: 50% is 0.5."
    elif column.unit in CLOCKS:
        yield f"Read the times in {name} as numbers: 1:30 is 1.5."
    elif column.unit not in ("", DAYS):
        yield f"Read {name} as numbers in {quote(column.unit)}."
    if column.converted:
        yield f"In {name}, converted the numbers that end in {name_list(column.converted)}."
    if len(column.unread):
        where = row_list(column.unread.index)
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
