"""An outcome that is a class: its spelling, its order, and the columns that look like one."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError, quote
from mdcnn.frames import fold
from mdcnn.tables.grid import STORED, as_text, tidy
from mdcnn.tables.numerals import is_like
from mdcnn.tables.table import Table
from mdcnn.tables.wording import name_list, row_list
from mdcnn.text import listing

CLASS_NAME = re.compile(r"(?i)(.*[ _.])?(labels?|class|digit|species|diagnosis)([ _.]?(id|name))?")
_NO_CLASS = r"|#[a-z/0]+[!?]|#n/a"  # an empty cell, or a spreadsheet's error
_PLAIN = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_NAMED = 10


def spelled(table: Table, column: str) -> pd.Series:
    """The column as the table wrote it, so that 007 is not 7. NaN where there is no class."""
    cells = table.cells.get(column, table.frame[column])
    places, different = pd.factorize(cells, use_na_sentinel=False)
    text = (
        pd.Series(different).fillna("") if cells.dtype == "str" else as_text(pd.Series(different))
    )
    text = tidy(text.str.lstrip(STORED))
    is_chosen = text.map(fold).isin(list(map(fold, table.choices.missing)))
    return text.mask(is_like(text, _NO_CLASS) | is_chosen).take(places).set_axis(table.frame.index)


def as_values(labels: pd.Series, dtype: Any) -> pd.Series:
    """The reverse of `spelled`, for a DataFrame's column of numbers or truth values."""
    kind, named = getattr(dtype, "categories", pd.Index([], dtype)).dtype.kind, labels.dropna()
    if kind == "b" and named.isin(["TRUE", "FALSE"]).all():
        return labels.map({"TRUE": True, "FALSE": False})
    if kind in "fiu" and all(map(_PLAIN.fullmatch, named.unique())):
        return labels.astype(float) if kind == "f" else pd.to_numeric(labels)
    return labels


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """By value if all are plain numbers, so that 2 comes before 10; else as Python sorts text."""
    ordered = sorted(set(names))
    return tuple(sorted(ordered, key=float) if all(map(_PLAIN.fullmatch, ordered)) else ordered)


def number_classes(labels: pd.Series, rows: Indices) -> tuple[Array, tuple[str, ...]]:
    """Each row's place among the classes, and the classes. `rows` has their numbers in the file."""
    name, classes = quote(labels.name), in_order(labels.unique())
    subject = f"The outcome {name}, with {len(classes):,} different values,"
    limits.CLASSES.refuse_above(len(classes), subject, "merge some, or predict another column")
    if len(classes) == 1:
        raise InputError(
            f"Every row of {name} has the class {quote(classes[0])}; add rows of another class."
        )
    places = pd.Index(classes).get_indexer(pd.Index(labels))
    if len(lone := np.flatnonzero(np.bincount(places) == 1)):
        names, where = name_list([classes[j] for j in lone]), row_list(rows[np.isin(places, lone)])
        have = f"class {names} has" if len(lone) == 1 else f"classes {names} each have"
        raise InputError(
            f"The {have} only one row ({where}), too few to learn from and test; "
            "add more, or leave that out."
        )
    return places.astype(float), classes


def class_notes(y: Array, classes: tuple[str, ...]) -> Iterator[str]:
    counts = np.bincount(y.astype(int))
    if counts.max() > 1.5 * counts.min():
        order = np.argsort(-counts, kind="stable")
        named = order if len(order) <= _NAMED else order[[0, -1]]
        sizes = [f"{quote(classes[j])} has {counts[j]:,}" for j in named]
        yield (
            f"The classes differ in their number of rows: {listing(sizes)}. "
            "Each is split in the same shares for training and testing."
        )
    keys = pd.Series([str(float(c)) if _PLAIN.fullmatch(c) else fold(c) for c in classes])
    if alike := [classes[j] for j in keys[keys.duplicated(keep=False)].sort_values().index]:
        yield f"{name_list(alike)} count as different classes, since they are spelled differently."


def looks_like_classes(table: Table, column: str) -> bool:
    """A few words or whole numbers, each in several rows."""
    cells = table.frame[column].dropna()
    is_whole = table.kind(column) == "category" or not (cells % 1).any()
    return is_whole and 2 <= cells.nunique() <= min(limits.CLASSES.most, len(cells) // 2)
