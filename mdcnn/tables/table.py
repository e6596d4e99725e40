"""A table as it was read: named columns of numbers or text."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError
from mdcnn.frames import matches
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.block import as_run
from mdcnn.tables.dates import DAYS
from mdcnn.tables.wording import name_list

REMARKS = re.compile(r"(?i)(remark|comment|note|remarque|commentaire)s?|bemerkung(en)?|kommentar")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    frame: pd.DataFrame  # each column is floats or str; NaN is a missing value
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
    # A wide table's numbers, as float32 if that loses nothing. The frame's columns of the same
    # type are views of it.
    block: Array | None = None
    pictures: tuple[str, ...] = ()  # the file that each row was made from, if it is a picture
    example: str = ""  # its name, if it is one of the project's own

    @property
    def sheet(self) -> str | None:
        return self.choices.sheet

    def kind(self, column: str) -> str:
        """One of "number", "category" and "date"."""
        if column in self._text_columns:
            return "category"
        return "date" if self.units.get(column) == DAYS else "number"

    @cached_property
    def _text_columns(self) -> set[str]:
        return {str(column) for column, dtype in self.frame.dtypes.items() if dtype.kind != "f"}

    def matrix(self, columns: Sequence[str]) -> Array:
        """These columns of numbers as (n, len(columns)), without a copy if they are neighbours."""
        places = self.frame.columns.get_indexer(pd.Index(columns))
        block, types = self.block, self.frame.dtypes.iloc[places]
        if block is None or places.max() >= block.shape[1] or (types != block.dtype).any():
            return np.ascontiguousarray(self.frame[list(columns)].to_numpy(float))
        return block[:, as_run(places)]

    def is_uncalculated(self, column: str) -> bool:
        """Does it hold formulas without values? No answer of the user's can mend that."""
        return column in self.doubts and not isinstance(self.doubts[column], Question)

    def require_settled(self, columns: Iterable[str]) -> None:
        for column in ("", *columns):
            if column in self.doubts:
                raise self.doubts[column]

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns that can be an outcome."""
        known = () if self.block is None else compress(self.columns, np.isfinite(self.block[0]))
        filled, numeric = set(known), (c for c in self.columns if self.kind(c) == "number")
        return tuple(c for c in numeric if c in filled or self.frame[c].count())

    @cached_property
    def digest(self) -> str:
        """Names the content: the columns, their values and where the rows stood."""
        digest = hashlib.sha256(repr(self.columns).encode() + self.rows.tobytes())
        digest.update(pd.util.hash_pandas_object(self.frame).to_numpy().tobytes())
        return digest.hexdigest()

    def find(self, column: str) -> str:
        return column if column in self.frame else find(column, self.columns)


def labelled_cells(name: str, x: Array, labels: Sequence[str | None], choices: Choices) -> Table:
    """Signals or images, a row of `x` each, and then their classes."""
    noun = "pixel" if len(choices.sides or ()) == 2 else "point"
    names = [f"{noun} {j + 1}" for j in range(x.shape[1])]
    frame = pd.DataFrame(x, columns=names, copy=False)
    frame["class"] = pd.array(labels, "str")
    return Table(name, frame, np.arange(1, len(x) + 1), choices=choices, block=x)


def find(column: str, columns: Sequence[str]) -> str:
    """The one of `columns` that the user's name for it means."""
    found = matches(columns, column)
    if len(found) != 1:
        raise InputError(
            f"The table has no column {name_list([column])}; choose from {name_list(columns, 12)}."
        )
    return found[0]
