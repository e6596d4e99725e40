"""Numbers as people write them: 1.234,5 and 1,234.5, (12) for -12, $3, 4 kg and 1:30."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.tables.dates import DATE

MISSING = r"|n/a|nan|#[a-z/0]+[!?]|#n/a"
# These could name a category, so they are missing only among numbers.
NO_NUMBER = MISSING + r"|na|n\.a\.|null|none|nil|missing|[-–—?.]+|[-+]?(inf|infinity|∞)"

CLOCKS = ("0:00", "0:00:00")  # the units of times
METRIC = re.compile(r"([nµμumckMG]?)(g|m|s|l|L|N|Pa|bar|Wh?|V|A|Hz|J|Ω|F|mol)")

_PREFIXES = {"n": -9, **dict.fromkeys("µμu", -6), "m": -3, "c": -2, "": 0, "k": 3, "M": 6, "G": 9}
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400}
_POWER = r"(?:[eE][-+]?[0-9]{1,4})?"
_FORTRAN = r"^([-+]?[0-9]*\.[0-9]*)[dD]([-+]?[0-9]+)$"
_CLOCK = r"[0-9]{1,4}(?::[0-5][0-9]){1,2}(?:\.[0-9]+)?"
_PLAIN = rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_POWER}"
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+|(?:,[0-9]{2})+,[0-9]{3}|(?:[ '][0-9]{3})+)"
_WITH_POINT = rf"{_PLAIN}|{_GROUPED}(?:\.[0-9]*)?"
_DOUBTFUL = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_DRESSED = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])?(?P<currency>[A-Z]{0,2}[$€£¥₹])? ?"
    rf"(?P<digits>[-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_POWER})(?P<minus>-)?"
    r" ?(?P<unit>(?:[^\W\d]|[%‰°$€£¥₹])(?:[^\W\d]|[/·.°]|[23]\b){0,11})?(?(open)\))"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TYPOGRAPHY = _FULL_WIDTH | str.maketrans("−–’", "--'")


@dataclass(frozen=True, eq=False)
class Readings:
    """What each text is worth if the decimal mark is a point, and if it is a comma; else NaN."""

    point: Array
    comma: Array
    units: np.ndarray  # of str: the currency or unit beside each number, or ""

    @property
    def is_number(self) -> np.ndarray:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def doubtful(self) -> np.ndarray:
        return np.abs(self.point - self.comma) > 0

    def values(self, mark: str) -> Array:
        """A number that can be read only one way is read that way, whatever the mark."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def read_numbers(text: pd.Series) -> Readings:
    units = np.full(len(text), "", dtype=object)
    plain = text.str.fullmatch(_PLAIN).to_numpy()
    if not plain.all():
        text = text.str.replace(_FORTRAN, r"\1e\2", regex=True)
        plain = text.str.fullmatch(_PLAIN).to_numpy()
    point = _cast(text, plain)
    comma = np.where(text.str.contains(".", regex=False), np.nan, point)
    rest = ~plain | text.str.fullmatch(_DOUBTFUL).to_numpy()
    if rest.any():
        digits = text[rest]
        dressed = digits.str.contains(r"[^-+0-9.,eE]|-$") & digits.str.contains(r"[0-9０-９]")
        dressed &= ~digits.str.contains(":")
        if dressed.any():
            bare, found = zip(*map(_undress, digits[dressed].tolist()), strict=True)
            digits[dressed] = list(bare)
            units[np.flatnonzero(rest)[dressed]] = found
        point[rest] = _with_point(digits)
        comma[rest] = _with_point(
            digits.str.replace(".", "_").str.replace(",", ".").str.replace("_", ",")
        )
    if not plain.all() and (clock := is_like(text, _CLOCK)).any():  # counted in its first field
        parts = text[clock].str.split(":", expand=True).astype(float)
        point[clock] = comma[clock] = (parts / 60.0 ** np.arange(parts.shape[1])).sum(axis=1)
        units[clock] = np.where(parts.count(axis=1) == 2, *CLOCKS)
    scale = np.where(units == "%", 100.0, 1.0)  # as a workbook stores a percentage
    return Readings(point / scale, comma / scale, units)


def is_value(text: pd.Series) -> np.ndarray:
    """Whether each text is a number, a date, or a sign that one is missing."""
    return read_numbers(text).is_number | is_like(text, f"{DATE}|{NO_NUMBER}")


def factor(unit: str, wanted: str) -> float:
    """What turns a number in `unit` into one in `wanted`, as 1000 turns kg into g; else NaN."""
    if unit == wanted:
        return 1.0
    if (base := unit[1:] if unit[:1] in _MULTIPLES else unit) in ("", *"$€£¥₹"):
        one, other = (_MULTIPLES.get(name[:1], 1.0) for name in (unit, wanted))
        return one / other if wanted.lstrip("".join(_MULTIPLES)) == base else np.nan
    first, second = METRIC.fullmatch(unit), METRIC.fullmatch(wanted)
    if first and second and first[2].lower() == second[2].lower():
        return 10.0 ** (_PREFIXES[first[1]] - _PREFIXES[second[1]])
    return _SECONDS.get(unit, np.nan) / _SECONDS.get(wanted, np.nan)


def is_like(text: pd.Series, pattern: str) -> np.ndarray:
    return text.str.fullmatch(f"(?:{pattern})", case=False).to_numpy(dtype=bool)


def _undress(text: str) -> tuple[str, str]:
    """The signed digits, and the unit."""
    parts = _DRESSED.fullmatch(text.translate(_TYPOGRAPHY)) if len(text) < 50 else None
    if parts is None:
        return "", ""
    negative = parts["open"] or parts["minus"] or parts["sign"] == "-"
    if parts["currency"] and parts["unit"]:  # $1.2k is read apart from $950, and then converted
        return "-" * bool(negative) + parts["digits"], parts["unit"] + parts["currency"]
    return "-" * bool(negative) + parts["digits"], parts["currency"] or parts["unit"] or ""


def _with_point(text: pd.Series) -> Array:
    valid = text.str.fullmatch(f"(?:{_WITH_POINT})").to_numpy()
    return _cast(text.str.replace("[, ']", "", regex=True), valid)


def _cast(text: pd.Series, valid: np.ndarray) -> Array:
    values = np.full(len(text), np.nan)
    values[valid] = pc.cast(pa.array(text[valid]), pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.abs(values) <= limits.MAGNITUDE.high, values + 0.0, np.nan)
