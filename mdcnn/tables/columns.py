"""One column of cells becomes numbers, dates or text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.errors import quote
from mdcnn.frames import fold
from mdcnn.table_choices import DATE_ORDERS, MARKS, Choices, Question
from mdcnn.tables.dates import DATE, DAYS, date_order, read_dates
from mdcnn.tables.grid import STORED, as_text, tidy
from mdcnn.tables.numerals import METRIC, MISSING, NO_NUMBER, factor, is_like, read_numbers

_SAMPLE = 1000  # cells that show whether a column holds dates
_FEW = 12  # a column with no more different values may be a scale such as 1, 2, 3, 4+


@dataclass(frozen=True, eq=False)
class Column:
    values: pd.Series  # float64 or str, by row number
    unit: str = ""
    unread: pd.Series = field(default_factory=pd.Series)  # by row, text among numbers or dates
    converted: tuple[str, ...] = ()  # the other units that its numbers were given in
    proves: dict[str, str | None] = field(default_factory=dict)  # a "decimal" or "date_order"
    needs: str = ""  # one of those two, if its values depend on it and nothing settles it
    question: Question | None = None  # about that, unless the usual answer is safe


class _Cells:
    """A column's different cells, so that each is read once."""

    def __init__(self, cells: pd.Series, missing: Sequence[str]) -> None:
        self.places, different = pd.factorize(cells)  # each row's place among the different ones
        self.rows, self.counts = cells.index, np.bincount(self.places)
        self.is_stored = np.asarray(different.str.startswith(STORED))
        self.text = tidy(pd.Series(different).str.lstrip(STORED))
        if missing:
            self.text[self.text.str.lower().isin(list(map(fold, missing)))] = ""
        self.is_filled = ~is_like(self.text, NO_NUMBER)

    def by_row(self, values: Array | pd.Series) -> pd.Series:
        return pd.Series(values.take(self.places)).set_axis(self.rows)

    def where(self, chosen: np.ndarray) -> pd.Series:
        """The text of the rows that hold one of the chosen cells."""
        rows = chosen[self.places]
        return self.text.take(self.places[rows]).set_axis(self.rows[rows])


def read_column(
    given: pd.Series, choices: Choices, separator: str | None, kind: str = "", unit: str = ""
) -> Column:
    """`kind` is one of KINDS, or else the cells decide. Numbers are converted to any `unit`."""
    if given.dtype.kind in "fiu" and kind in ("", "numbers"):
        stored = given.astype(float) + 0.0
        usable = (stored.abs() <= limits.MAGNITUDE.high) & ~stored.isin(missing_numbers(choices))
        return Column(stored.where(usable))
    if given.dtype.kind in "fiu":
        given = as_text(given)
    cells = _Cells(given, choices.missing)
    filled = cells.places[cells.is_filled[cells.places]]
    sample = cells.text.take(filled[:_SAMPLE])
    if kind == "dates" or (not kind and is_like(sample, DATE).sum() > len(sample) / 2):
        dates = _dates(cells, choices)
        if kind or dates.values.count() > 0.8 * len(filled):  # 1.0.12 is a version
            return dates
    if kind != "categories" and (numbers := _numbers(cells, choices, separator, unit, bool(kind))):
        return numbers
    return Column(cells.by_row(cells.text.mask(is_like(cells.text, MISSING))))


def _dates(cells: _Cells, choices: Choices) -> Column:
    order, matters = date_order(cells.text)
    is_date = is_like(cells.text, DATE + r"|(19|20)\d{6}")
    values = read_dates(cells.text.where(is_date, ""), order or choices.date_order or "dmy")
    unread = cells.where(cells.is_filled & np.isnan(values))
    column = Column(cells.by_row(values), DAYS, unread, proves={"date_order": order})
    if order or choices.date_order or not matters or not is_date.any():
        return column
    row, text = next(iter(cells.where(is_date).items()))
    question = Question(
        f"Row {row} has {quote(text)}, and no date shows whether the day or the month is first",
        {label: {"date_order": order} for order, label in DATE_ORDERS.items()},
    )
    return replace(column, needs="date_order", question=question)


def _numbers(
    cells: _Cells, choices: Choices, separator: str | None, unit: str, is_wanted: bool
) -> Column | None:
    """None if the cells are better taken as text."""
    readings, counts = read_numbers(cells.text), cells.counts
    is_number, units = readings.is_number, readings.units
    written = is_number & ~cells.is_stored
    only = {"point": np.isnan(readings.comma), "comma": np.isnan(readings.point)}
    marks = [mark for mark, sure in only.items() if (written & sure).any()]
    proved = marks[0] if len(marks) == 1 else None
    mark = proved or choices.decimal
    values = np.where(cells.is_stored, readings.point, readings.values(MARKS[mark or "point"]))
    values[np.isin(values, missing_numbers(choices))] = np.nan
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
    is_word = cells.is_filled & ~is_number
    numbers, words = counts[is_number].sum(), counts[is_word].sum()
    is_scale = len(counts) <= _FEW and words > max(numbers / 9, 2 * is_word.sum())
    if not is_wanted and (words > numbers or is_scale):
        return None
    unread = cells.where(is_word)
    column = Column(cells.by_row(values), unit, unread, converted, {"decimal": proved})
    if mark or not (is_open := written & readings.doubtful).any():
        return column
    row, text = next(iter(cells.where(is_open).items()))
    # Thousands points come with semicolons, or in a column where small numbers have no point.
    has_whole = (written & (readings.point == readings.comma)).any()
    asks = "," in text or separator == ";" or (separator != "," and has_whole)
    return replace(column, needs="decimal", question=_decimal_question(row, text) if asks else None)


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


def missing_numbers(choices: Choices) -> Array:
    """The numbers that stand for a missing value."""
    if not choices.missing:
        return np.zeros(0)
    return read_numbers(pd.Series(choices.missing, dtype="str")).values(".")


def _decimal_question(row: object, text: str) -> Question:
    marks = ("comma", "point") if "," in text else ("point", "comma")
    longer, whole = text + "0" * text[-1].isdigit(), text.replace(",", "").replace(".", "")
    return Question(
        f"Row {row} has {quote(text)}, which may mean a decimal or thousands, "
        f"like {quote(longer)} or {quote(whole)}",
        {"A decimal": {"decimal": marks[0]}, "Thousands": {"decimal": marks[1]}},
    )
