"""What looks like data and may not be: a row of totals, or -999 for a missing value."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mdcnn.arrays import Indices
from mdcnn.errors import quote
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.numerals import is_like, read_numbers
from mdcnn.tables.wording import row_list

_STATISTIC = (
    r"\s*((.* |sub-?)?totals?|sum|summe|gesamt|average|avg\.?|mean|mittelwert|median"
    r"|(st(an)?d(ard)?\.? ?dev(iation|\.)?|std|sd)|min(imum)?|max(imum)?):?\s*"
)
_SURE = re.compile(r"\s*(grand |sub-? ?)total.*", re.IGNORECASE)
_NAMES = ("min", "max")  # of people and of settings, unless the numbers say otherwise
_CODES = [sign * code for code in (99, 999, 9999, 99999, 999999) for sign in (1, -1)]
_CODES_WITH_TAILS = [-99.9, -99.99, -999.9, 999.9, -999.99, -999.25, -9999.9, 9999.9]


def find_totals(
    cells: list[pa.ChunkedArray], rows: Indices, choices: Choices
) -> tuple[np.ndarray, Question | None]:
    """The rows that sum up the others, and a question about any that only their name points to."""
    is_total, labels = np.zeros(len(rows), dtype=bool), dict[Any, str]()
    for column in cells[:3] if len(rows) >= 8 else ():
        text = pd.Series(column, dtype="str")
        text = text[text.str.contains("[A-Za-z]{2}") | (text.index < 200)]  # quick among numbers
        named = text[is_like(text, _STATISTIC) & ~np.isin(rows[text.index], choices.keep_rows)]
        # Min, Mean and Max are a category's names if they fill the column.
        if 0 < len(named) <= len(rows) / 2:
            named = named[~named.duplicated(keep=False) | named.str.contains("total", case=False)]
            is_total[named.index] |= (
                read_numbers(text[:200].str.strip("\0 ")).is_number.mean() > 0.5
            )
            labels |= named.to_dict()
    if not labels:
        return is_total, None
    texts = (pd.Series(column, dtype="str").str.strip("\0 ") for column in cells[:12])
    numbers = pd.DataFrame({j: read_numbers(text).values(".") for j, text in enumerate(texts)})
    others = numbers.drop(index=list(labels))
    figures = others.agg(["sum", "mean", "median", "std", "min", "max"]).to_numpy()
    doubtful = []
    for place, label in sorted(labels.items()):
        own = numbers.iloc[place].to_numpy()
        matches = np.isclose(own, figures, rtol=0.02, atol=0).sum(axis=1).max()
        is_total[place] |= matches > np.isfinite(own).sum() / 2 or bool(_SURE.fullmatch(label))
        if not is_total[place] and label.strip().lower() not in _NAMES:
            doubtful.append(place)
    if not doubtful:
        return is_total, None
    listed = rows[doubtful].tolist()
    return is_total, Question(
        f"{quote(labels[doubtful[0]])} ({row_list(rows[doubtful])}) may be a case like the others, "
        "or sum them up",
        {"Leave it out": {"skip_rows": listed}, "Keep it": {"keep_rows": listed}},
    )


def find_codes(columns: Mapping[str, pd.Series], choices: Choices) -> dict[str, list[str]]:
    """In each column, the values such as -999 that stand apart from its others."""
    cleared = pd.to_numeric(pd.Series(choices.not_missing), errors="coerce")
    codes = np.setdiff1d([*_CODES, *_CODES_WITH_TAILS], cleared)
    found: dict[str, list[str]] = {}
    for name, cells in columns.items():
        if cells.dtype == float and (is_code := cells.isin(codes)).any():
            others, held = cells[~is_code], cells[is_code].value_counts()
            low, high, spread = others.min(), others.max(), others.nunique() > 2
            for code, count in zip(held.index, held, strict=True):
                is_far = max(low - code, code - high) > 2 * (high - low) > 0
                # Below a column that is never negative, or again and again at its very bottom
                is_below = code <= -99 and code < low and (low >= 0 or count > 2)
                if is_below or (is_far and (spread or abs(code) > 100)):
                    found.setdefault(name, []).append(f"{code:g}")
    return found


def is_surely_missing(code: str) -> bool:
    """999 can be a price, and -99 a temperature."""
    return code.startswith("-999")


def code_question(name: str, codes: list[str]) -> Question:
    return Question(
        f"{quote(name)} holds {codes[0]}, apart from its other values, which may mean missing",
        {"It means missing": {"missing": codes}, "It is a number": {"not_missing": codes}},
    )
