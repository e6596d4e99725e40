"""A table as it was read: named columns of numbers or text."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mdcnn.arrays import Indices
from mdcnn.errors import InputError
from mdcnn.frames import matches
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.dates import DAYS
from mdcnn.tables.wording import name_list

REMARKS = re.compile(r"(?i)(remark|comment|note|remarque|commentaire)s?|bemerkung(en)?|kommentar")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    frame: pd.DataFrame  # each column is float64 or str; NaN is a missing value
    rows: Indices  # (n,), each row's number in the file or sheet, from 1
    notes: tuple[str, ...] = ()
    has_header: bool = True
    header: int = 0  # its row in the file; 0 if there is none
    units: Mapping[str, str] = field(default_factory=dict)  # of the columns that have one
    unnamed: tuple[str, ...] = ()  # the columns that have no name of their own
    skipped: Mapping[int, str] = field(default_factory=dict)  # rows that are not data, and why
    # What must be settled before a column is used, or under "" before any is.
    doubts: Mapping[str, InputError] = field(default_factory=dict)
    choices: Choices = field(default_factory=Choices)  # the user's, and what the file settled
    cells: Mapping[str, pd.Series] = field(default_factory=dict)  # each column before it was read
    data: bytes | None = None  # the file
    separator: str | None = None
    sheets: tuple[str, ...] = ()
    assumed_western: bool = False  # its bytes are not Unicode, and no encoding was named

    @property
    def sheet(self) -> str | None:
        return self.choices.sheet

    def kind(self, column: str) -> str:
        """One of "number", "category" and "date"."""
        if self.frame[column].dtype != float:
            return "category"
        return "date" if self.units.get(column) == DAYS else "number"

    def is_uncalculated(self, column: str) -> bool:
        """Does it hold formulas without values? No answer of the user's can mend that."""
        return column in self.doubts and not isinstance(self.doubts[column], Question)

    def require_settled(self, columns: Iterable[str]) -> None:
        for column in ("", *columns):
            if column in self.doubts:
                raise self.doubts[column]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns that can be an outcome."""
        return tuple(c for c in self.columns if self.kind(c) == "number" and self.frame[c].count())

    @cached_property
    def digest(self) -> str:
        """Names the content: the columns, their values and where the rows stood."""
        digest = hashlib.sha256(repr(self.columns).encode() + self.rows.tobytes())
        digest.update(pd.util.hash_pandas_object(self.frame).to_numpy().tobytes())
        return digest.hexdigest()

    def find(self, column: str) -> str:
        return find(column, self.columns)


def find(column: str, columns: Sequence[str]) -> str:
    """The one of `columns` that the user's name for it means."""
    found = matches(columns, column)
    if len(found) != 1:
        raise InputError(
            f"The table has no column {name_list([column])}; choose from {name_list(columns, 12)}."
        )
    return found[0]
