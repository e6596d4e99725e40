"""A table as it was read: named columns of numbers or text."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mdcnn.arrays import Indices
from mdcnn.errors import InputError
from mdcnn.tables.wording import name_list


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    frame: pd.DataFrame  # each column is float64 or str; NaN is a missing value
    rows: Indices  # (n,), each row's number in the file or sheet, from 1
    notes: tuple[str, ...] = ()
    has_header: bool = True
    # For each column of numbers, the cells that held something else, by position in the frame.
    unread: Mapping[str, pd.Series] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns that can be an outcome."""
        kinds = self.frame.items()
        return tuple(str(name) for name, cells in kinds if cells.dtype == float and cells.count())

    @cached_property
    def digest(self) -> str:
        """Names the content: the columns, their values and where the rows stood."""
        digest = hashlib.sha256(repr(self.columns).encode() + self.rows.tobytes())
        digest.update(pd.util.hash_pandas_object(self.frame).to_numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def nbytes(self) -> int:
        return int(self.frame.memory_usage(deep=True).sum()) + self.rows.nbytes

    def find(self, column: str) -> str:
        found = match(column, self.columns)
        if found is None:
            raise InputError(
                f"The table has no column {name_list([column])}; "
                f"choose from {name_list(self.columns, 12)}."
            )
        return found


def fold(text: str) -> str:
    """What is left of a name when case, spacing and the forms of letters do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def match(wanted: str, names: Iterable[str]) -> str | None:
    """The name as given, or else the only one that differs from it just in case or spacing."""
    key = fold(wanted)
    alike = [name for name in names if fold(name) == key]
    return wanted if wanted in alike else alike[0] if len(alike) == 1 else None
