"""A wide table's numbers are kept in one array, and its frame's columns are views of that."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.arrays import Array, Indices

WIDE = limits.TABLE_INPUTS.most + 3  # columns, from which on only a grid can use them all
_FIRST, _LAST = 12, 2  # columns that are always read with care: labels and totals show there
_CHUNK = 2_000_000  # cells converted at a time


def inner(is_plain: np.ndarray) -> Indices:
    """Of the columns of plain numbers, those to read all at once. None, unless they are most."""
    places = np.flatnonzero(is_plain)
    return places[_FIRST:-_LAST] if len(places) > len(is_plain) / 2 else places[:0]


def check_block(rows: int, columns: int) -> None:
    limits.TABLE_ROWS.refuse_above(rows, "The table", "keep a sample of its rows")
    limits.WIDE_COLUMNS.refuse_above(columns, "The table", "use shorter signals or smaller images")
    limits.WIDE_CELLS.refuse_above(rows * columns, "The table", "delete some rows or columns")


def compact(values: Array) -> np.ndarray:
    """As float32, if that loses nothing."""
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    return single if ((single == values) | np.isnan(values)).all() else values


class Growing:
    """A block that is filled from the top, in place: joining parts would take twice the memory."""

    def __init__(self, places: Indices, width: int) -> None:
        self._places, self._width = as_run(places), width
        self._bytes = bytearray()
        self._type: np.dtype = np.dtype(np.float32)

    @property
    def block(self) -> Array:
        return np.frombuffer(self._bytes, self._type).reshape(-1, self._width)

    def add(self, values: Array) -> None:
        """Rows with these (n, len(places)) values in their places, and NaN elsewhere."""
        values = compact(np.where(np.abs(values) <= limits.MAGNITUDE.high, values + 0.0, np.nan))
        if values.itemsize > self._type.itemsize:
            self._bytes, self._type = bytearray(self.block.astype(float).data), values.dtype
        rows = np.full((len(values), self._width), np.nan, self._type)
        rows[:, self._places] = values
        self._bytes += rows.data


def as_run(places: Sequence[int] | Indices) -> slice | Indices:
    """Neighbouring places as a slice, which takes no copy."""
    places = np.asarray(places)
    is_run = len(places) and (np.diff(places) == 1).all()
    return slice(places[0], places[-1] + 1) if is_run else places


def from_columns(frame: pd.DataFrame, places: Indices) -> Array:
    step, numbers = _CHUNK // len(places) + 1, Growing(places, frame.shape[1])
    for first in range(0, len(frame), step):
        part = frame.iloc[first : first + step].iloc[:, places]
        numbers.add(part.to_numpy(float, na_value=np.nan))
    return numbers.block


def as_frame(labels: list[str], read: Mapping[str, pd.Series], block: Array | None) -> pd.DataFrame:
    """The columns that were `read` one by one join any block that can hold them exactly."""
    columns: dict[str, object] = {} if block is None else dict(zip(labels, block.T, strict=True))
    for label, values in read.items():
        if block is not None and _fits(values, block):
            block[:, labels.index(label)] = values
        else:
            columns[label] = values.array
    return pd.DataFrame(columns, copy=False)


def _fits(values: pd.Series, block: Array) -> bool:
    return values.dtype == float and compact(values.to_numpy()).itemsize <= block.itemsize
