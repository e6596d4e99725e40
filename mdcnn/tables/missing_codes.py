"""Numbers such as -999 that may stand for a missing value."""

import numpy as np
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.table_choices import Choices

_NINES = [sign * code for code in (99, 999, 9999, 99999, 999999) for sign in (1, -1)]
_CODES = [*_NINES, -99.9, -99.99, -999.9, 999.9, -999.99, -999.25, -9999.9, 9999.9]


def may_have_codes(block: Array) -> np.ndarray:
    """For each column: a code stands apart only if a code is its least or its greatest value."""
    ends = np.stack([np.fmin.reduce(block), np.fmax.reduce(block)])
    return np.asarray(np.isin(ends, _CODES).any(axis=0))


def missing_codes(values: pd.Series, choices: Choices) -> list[str]:
    """The codes in a column that stand apart from its other values, the most frequent first."""
    if values.dtype != float or not values.isin(_CODES).any():
        return []
    is_code = values.isin(
        np.setdiff1d(_CODES, pd.to_numeric(np.array(choices.not_missing), "coerce"))
    )
    others, held, found = values[~is_code], values[is_code].value_counts(), []
    low, high, is_spread = others.min(), others.max(), others.nunique() > 2
    for code, count in zip(held.index, held, strict=True):
        is_far = max(low - code, code - high) > 2 * (high - low) > 0
        # Below a column that is never negative, or again and again at its very bottom
        is_below = code <= -99 and code < low and (low >= 0 or count > 2)
        if is_below or (is_far and (is_spread or abs(code) > 100)):
            found.append(f"{code:g}")
    return found
