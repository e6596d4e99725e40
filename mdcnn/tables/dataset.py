"""The numbers that a fit sees, and their split into training, validation and test rows."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdcnn.arrays import Array, Indices
from mdcnn.domain import Domain
from mdcnn.network import Input
from mdcnn.tables.split import TEST
from mdcnn.tables.table import Table

REACH = 100.0
_BLOCK = 512  # rows copied at a time


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    table: Table  # as it was read
    seed: int  # of the split
    settings: dict[str, Any]  # what names it in the command line and in Python
    x: Array  # (n, d), in the table's units; a category is 1 or 0. On a grid it may be float32
    y: Array  # (n,)
    inputs: tuple[Input, ...]
    outcome: str
    folds: Indices  # (n,), TEST or 0..FOLDS-1; fold 0 is `validation`
    rows: Indices  # (n,), each row's number in the file or sheet
    notes: tuple[str, ...]
    left_out: pd.DataFrame  # "row" and "reason", for every row that the notes only count
    has_wild: bool = False  # rows with wild values are among those kept
    giveaways: tuple[str, ...] = ()  # columns that nearly give the outcome away
    grid: tuple[int, ...] | None = None  # the inputs are one signal, or one image row by row
    classes: tuple[str, ...] | None = None  # sorted; each y is then a place among them, from 0

    @property
    def label(self) -> str:
        return self.table.name

    @property
    def dim(self) -> int:
        return len(self.inputs)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.inputs)

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that the inputs come from."""
        return tuple(dict.fromkeys(source.column for source in self.inputs))

    @cached_property
    def domain(self) -> Domain:
        low, high = np.array([(source.low, source.high) for source in self.inputs]).T
        return Domain(low, high, reach=REACH)

    @cached_property
    def train(self) -> Indices:
        return np.flatnonzero(self.folds > 0)

    @cached_property
    def validation(self) -> Indices:
        return np.flatnonzero(self.folds == 0)

    @cached_property
    def test(self) -> Indices:
        return np.flatnonzero(self.folds == TEST)

    @cached_property
    def key(self) -> str:
        named = (self.input_names, self.outcome, *filter(None, [self.grid, self.classes]))
        digest = hashlib.sha256(repr(named).encode())
        for array in (self.x, self.y, self.folds):
            for first in range(0, len(array), _BLOCK):
                digest.update(np.ascontiguousarray(array[first : first + _BLOCK], float).data)
        return digest.hexdigest()

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + 4 * self.y.nbytes


def group_duplicates(x: Array, y: Array) -> Indices:
    """Equal rows get the same number, counted in order of first appearance."""
    hashes = np.array([hash(row.tobytes()) for row in x], np.int64).view(np.uint64)
    return pd.factorize(hashes ^ pd.util.hash_array(y))[0].astype(np.int64)
