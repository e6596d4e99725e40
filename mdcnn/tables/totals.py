"""Rows that sum up the others, such as Total and Mean."""

import re

import numpy as np
import pandas as pd

from mdcnn.errors import quote
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.grid import HEAD
from mdcnn.tables.numerals import is_like, read_numbers
from mdcnn.tables.wording import row_list

_STATISTIC = (
    r"\s*((.* |sub-?)?totals?|sum|summe|gesamt|average|avg\.?|mean|mittelwert|median"
    r"|(st(an)?d(ard)?\.? ?dev(iation|\.)?|std|sd)|min(imum)?|max(imum)?):?\s*"
)
_SURE = re.compile(r"\s*(grand |sub-? ?)total.*", re.IGNORECASE)
_NAMES = ("min", "max")  # of people and of settings, unless the numbers say otherwise


def find_totals(cells: pd.DataFrame, choices: Choices) -> tuple[list[int], Question | None]:
    """The numbers of these rows, and a question about any that only their name points to."""
    labels: dict = {}  # by row
    totals, unsure = [], []
    for _, text in cells.iloc[:, :3].items() if len(cells) >= 8 else ():
        words = text[text.str.contains("[A-Za-z]{2}")]  # quick among numbers
        named = words[is_like(words, _STATISTIC) & ~words.index.isin(choices.keep_rows)]
        # Min, Mean and Max are a category's names if they fill the column.
        if 0 < len(named) <= len(cells) / 2:
            named = named[~named.duplicated(keep=False) | named.str.contains("total", case=False)]
            labels |= named.to_dict()
            if _numbers(text.head(HEAD)).notna().mean() > 0.5:  # there it cannot name a case
                totals += named.index.tolist()
    if not labels:
        return [], None
    numbers = cells.iloc[:, :12].apply(_numbers)
    figures = numbers.drop(index=list(labels)).agg(["sum", "mean", "median", "std", "min", "max"])
    for row in sorted(labels.keys() - totals):
        own = numbers.loc[row]
        matches = np.isclose(own, figures, rtol=0.02, atol=0).sum(axis=1).max()
        if matches > own.count() / 2 or _SURE.fullmatch(labels[row]):
            totals.append(row)
        elif labels[row].strip().lower() not in _NAMES:
            unsure.append(row)
    if not unsure:
        return totals, None
    return totals, Question(
        f"{quote(labels[unsure[0]])} ({row_list(unsure)}) may be a case like the others, "
        "or sum them up",
        {"Leave it out": {"skip_rows": unsure}, "Keep it": {"keep_rows": unsure}},
    )


def _numbers(text: pd.Series) -> pd.Series:
    return pd.Series(read_numbers(text.str.strip("\0 ")).values("."), text.index)
