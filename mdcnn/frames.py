"""A data frame's columns, found by name and put in the order of a network's inputs."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mdcnn.errors import InputError, quote
from mdcnn.text import listing

Wanted = tuple[str, str | None]  # a column and, for an input that marks one, a category


def has_names(x: object) -> bool:
    return any(isinstance(name, str) for name in getattr(x, "columns", ()))


def spelling(columns: Sequence[Any], own: Sequence[str]) -> Sequence[str] | None:
    """What these columns call a function's inputs: its `own` names, x1, x2, ... or x, y, z."""
    dim = len(own)
    spellings = [own, [f"x{j + 1}" for j in range(dim)], list("xyz"[:dim]) if dim <= 3 else []]
    counts = [sum(bool(matches(columns, name)) for name in names) for names in spellings]
    return spellings[counts.index(max(counts))] if any(counts) else None


def for_function(frame: Any, own: Sequence[str]) -> Any:
    """A frame that names none of the inputs is taken in its own order."""
    names = spelling(list(frame.columns), own)
    return frame if names is None else by_name(frame, [(name, None) for name in names])


def by_name(frame: Any, inputs: Sequence[Wanted]) -> Any:
    """A category's input comes from its column of text, or from one named "column = category"."""
    columns = []
    for column, category in inputs:
        own = f"{column} = {category}"
        if category is None:
            columns.append(_numbers(frame, column))
        elif not matches(frame.columns, column) and matches(frame.columns, own):
            columns.append(_numbers(frame, own))
        else:
            known = [str(other) for name, other in inputs if name == column]
            columns.append(_categories(frame, column, known) == known.index(category))
    return np.column_stack(columns)


def fold(text: object) -> str:
    """What is left of a name when case, spacing and the forms of letters do not count."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())


def matches(names: Iterable[Any], wanted: object) -> list[Any]:
    """The names that mean `wanted`. Case and spacing count only where they tell two apart."""
    key = fold(wanted)
    alike = [name for name in names if fold(name) == key]
    return [name for name in alike if str(name) == str(wanted)] or alike


def _cells(frame: Any, column: str) -> Any:
    found = matches(frame.columns, column)
    if len(found) != 1:
        raise InputError(
            f"The frame has {len(found) or 'no'} columns named {quote(column)}; "
            "give exactly one that name."
        )
    return np.asarray(frame[found[0]])


def _numbers(frame: Any, column: str) -> Any:
    cells = _cells(frame, column)
    try:
        return cells.astype(float, casting="unsafe" if cells.dtype.kind in "OU" else "same_kind")
    except (TypeError, ValueError):
        raise InputError(
            f"The column {quote(column)} does not hold plain numbers; use mdcnn.predict, "
            "which reads dates, units and gaps."
        ) from None


def _categories(frame: Any, column: str, known: list[str]) -> Any:
    """Each row's place in `known`."""
    texts, rows = np.unique(_cells(frame, column).astype(str), return_inverse=True)
    places = []
    for text in texts:
        found = matches(known, text) or matches(known, text.removesuffix(".0"))
        if not found:
            raise InputError(
                f"{quote(text)} is not a category of {quote(column)}; "
                f"choose {listing([quote(name) for name in known], 'or')}."
            )
        places.append(known.index(found[0]))
    return np.array(places, int)[rows]
