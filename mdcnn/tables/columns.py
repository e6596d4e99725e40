"""One column of cells becomes numbers, dates or text."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.errors import quote
from mdcnn.frames import fold
from mdcnn.table_choices import DATE_ORDERS, MARKS, Choices, Question
from mdcnn.tables.dates import DATE, DAYS, date_orders, read_dates
from mdcnn.tables.grid import STORED, cell_text, tidy
from mdcnn.tables.numerals import METRIC, MISSING, NO_NUMBER, factor, is_like, read_numbers
from mdcnn.tables.table import Cells

_SAMPLE = 1000  # cells that show whether a column holds dates
_FEW = 12  # a column with no more different values may be a scale such as 1, 2, 3, 4+


@dataclass(frozen=True, eq=False)
class Column:
    values: pd.Series  # float64 or str
    unit: str = ""
    unread: pd.Series | None = None  # by position: the cells among numbers that are not numbers
    converted: tuple[str, ...] = ()  # the other units that its numbers were given in
    proves: dict[str, str] = field(default_factory=dict)  # a "decimal" or "date_order"
    doubt: tuple[str, int, str] | None = None  # one of those that is open, a position and its text
    has_whole: bool = False  # some numbers are written without any mark


def read_column(cells: Cells, choices: Choices, kind: str = "", unit: str = "") -> Column:
    """`kind` is one of KINDS, or else the cells decide. Numbers are converted to any `unit`."""
    if isinstance(cells, pd.Series):
        if cells.dtype.kind in "fiu" and kind in ("", "numbers"):
            stored = cells.astype(float).reset_index(drop=True) + 0.0
            usable = (stored.abs() <= limits.MAGNITUDE.high) & ~stored.isin(_codes(choices))
            return Column(stored.where(usable))
        cells = pa.chunked_array([list(map(cell_text, cells.tolist()))], pa.string())
    # Each different cell is read once.
    encoded = pc.dictionary_encode(cells.combine_chunks())
    places = encoded.indices.to_numpy()
    text = tidy(pc.utf8_ltrim(encoded.dictionary, STORED))
    if choices.missing:
        text = text.mask(text.str.lower().isin([fold(code) for code in choices.missing]), "")
    is_filled = ~is_like(text, NO_NUMBER)
    sample = places[is_filled[places]][:_SAMPLE]
    if kind == "dates" or (not kind and is_like(text.take(sample), DATE).sum() > len(sample) / 2):
        dates = _dates(text, places, is_filled, choices)
        if kind or dates.values.count() > 0.8 * is_filled[places].sum():  # 1.0.12 is a version
            return dates
    if kind != "categories":
        is_stored = pc.starts_with(encoded.dictionary, STORED).to_numpy(zero_copy_only=False)
        column = _numbers(text, places, is_filled, is_stored, choices, unit, bool(kind))
        if column is not None:
            return column
    return Column(text.mask(is_like(text, MISSING)).take(places).reset_index(drop=True))


def _dates(text: pd.Series, places: Indices, is_filled: np.ndarray, choices: Choices) -> Column:
    orders, matters = date_orders(text)
    proves = {"date_order": next(iter(orders))} if len(orders) == 1 else {}
    order = proves.get("date_order", choices.date_order)
    is_date = is_like(text, DATE + r"|(19|20)\d{6}")
    values = read_dates(text.where(is_date, ""), order or "dmy")
    doubt = _first("date_order", text, places, is_date) if matters and not order else None
    unread = _unread(text, places, is_filled & np.isnan(values))
    return Column(pd.Series(values[places]), DAYS, unread, proves=proves, doubt=doubt)


def _numbers(
    text: pd.Series,
    places: Indices,
    is_filled: np.ndarray,
    is_stored: np.ndarray,
    choices: Choices,
    unit: str,
    is_wanted: bool,
) -> Column | None:
    """None if the cells are better taken as text."""
    readings, counts = read_numbers(text), np.bincount(places)
    is_number, units = readings.is_number, readings.units
    written = is_number & ~is_stored
    only = {"point": np.isnan(readings.comma), "comma": np.isnan(readings.point)}
    marks = [mark for mark, sure in only.items() if (written & sure).any()]
    proves = {"decimal": marks[0]} if len(marks) == 1 else {}
    mark = proves.get("decimal", choices.decimal)
    values = np.where(is_stored, readings.point, readings.values(MARKS[mark or "point"]))
    values[np.isin(values, _codes(choices))] = np.nan
    converted: tuple[str, ...] = ()
    if (units != "").any():
        totals = pd.Series(counts[is_number]).groupby(units[is_number]).sum()
        suffixes = list(totals.sort_values(ascending=False, kind="stable").index)
        if not unit and not _are_multiples(suffixes, values, units):
            usual = next(filter(None, suffixes), "")
            if not is_wanted and _are_codes(suffixes, usual, counts):
                return None
            # Among bare numbers, a few with a unit may be in another one than the rest.
            unit = usual if suffixes[0] or factor(usual, "") > 1 else ""
            unit = unit[1:] if factor(unit, unit[1:]) > 1 and unit[1:] in tuple("$€£¥₹") else unit
        scales = {suffix: factor(suffix, unit) if suffix else 1.0 for suffix in suffixes}
        scale = pd.Series(units).map(scales).to_numpy(float, copy=True)
        if unit == "%":  # beside 50%, a bare 40 may be 0.4 or 40
            scale[written & (units == "") & (np.abs(values) > 1)] = np.nan
        values, is_number = values * scale, is_number & ~np.isnan(scale)
        converted = tuple(suffix for suffix in suffixes if abs(scales[suffix] - 1) > 0)
    is_word = is_filled & ~is_number
    numbers, words = counts[is_number].sum(), counts[is_word].sum()
    is_scale = len(text) <= _FEW and words > max(numbers / 9, 2 * is_word.sum())
    if not is_wanted and (words > numbers or is_scale):
        return None
    doubt = None if mark else _first("decimal", text, places, written & readings.doubtful)
    has_whole = bool((written & (readings.point == readings.comma)).any())
    unread = _unread(text, places, is_word)
    return Column(pd.Series(values[places]), unit, unread, converted, proves, doubt, has_whole)


def _are_multiples(suffixes: list[str], values: Array, units: np.ndarray) -> bool:
    """As in 950, 1.2k and 3M. But 295 among 280K and 300K is in kelvin."""
    if any(np.isnan(factor(suffix, "")) for suffix in suffixes):
        return False
    if "k" in suffixes or len(set(suffixes) - {""}) > 1:
        return True
    bare, marked = pd.Series(values[units == ""]), pd.Series(values[units != ""])
    return bool(bare.median() > 1.5 * marked.max())


def _are_codes(suffixes: list[str], unit: str, counts: Indices) -> bool:
    """As in 304 and 304L, or 1A and 1B: a few repeated names, with letters on only some."""
    is_unit = not unit.isalpha() or (len(unit) > 1 and (METRIC.fullmatch(unit) or unit == "min"))
    differ = any(np.isnan(factor(suffix, unit)) for suffix in suffixes)
    is_few = len(counts) <= min(limits.TABLE_CATEGORIES.most, counts.sum() / 2)
    return differ and is_few and not is_unit


def _codes(choices: Choices) -> Array:
    """The numbers that stand for a missing value."""
    if not choices.missing:
        return np.zeros(0)
    return read_numbers(pd.Series(choices.missing, dtype="str")).values(".")


def _first(
    choice: str, text: pd.Series, places: Indices, chosen: np.ndarray
) -> tuple[str, int, str] | None:
    position = int(chosen[places].argmax())
    return (choice, position, text.iloc[places[position]]) if chosen.any() else None


def _unread(text: pd.Series, places: Indices, is_word: np.ndarray) -> pd.Series | None:
    where = np.flatnonzero(is_word[places])
    return text.take(places[where]).set_axis(where) if len(where) else None


def needs_asking(column: Column, separator: str | None) -> bool:
    """Thousands points come with semicolons, or in a column where small numbers have no point."""
    if column.doubt is None:
        return False
    choice, _, text = column.doubt
    may_group = separator == ";" or (separator != "," and column.has_whole)
    return choice != "decimal" or "," in text or may_group


def question(column: Column, rows: Indices) -> Question:
    assert column.doubt is not None
    choice, position, text = column.doubt
    cell = f"Row {rows[position]} has {quote(text)}"
    if choice == "date_order":
        answers = {label: {choice: order} for order, label in DATE_ORDERS.items()}
        return Question(f"{cell}, and no date shows whether the day or the month is first", answers)
    marks = ("comma", "point") if "," in text else ("point", "comma")
    longer, whole = text + "0" * text[-1].isdigit(), text.replace(",", "").replace(".", "")
    return Question(
        f"{cell}, which may mean a decimal or thousands, like {quote(longer)} or {quote(whole)}",
        {"A decimal": {choice: marks[0]}, "Thousands": {choice: marks[1]}},
    )
