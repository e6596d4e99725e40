"""Dates and timestamps, as numbers of days."""

import re

import numpy as np
import pandas as pd

from mdcnn.arrays import Array

DAYS = "days since 1970"  # the unit of a column of dates

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|(19|20)\d\d-(0\d|1[0-2])"
    rf"|([a-z]{{3,9}},? )?(\d\d?(st|nd|rd|th|\.)?[ -]?{_MONTH},?[ -]?\d\d(\d\d)?"
    rf"|{_MONTH}[ -](\d\d?(st|nd|rd|th)?,? )?\d{{4}}))((,? |t)\d\d?:\d\d(:\d\d([.,]\d+)?)?"
    r"( ?([ap]\.?m\.?|z|utc|gmt|[-+]\d\d:?\d\d))*)?"
)
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d\d(?:\d\d)?)\b"
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")


def date_order(text: pd.Series) -> tuple[str | None, bool]:
    """The order of day and month that these dates prove, if one, and whether it matters."""
    found = pd.Series(text[text.str.match(_YEAR_LAST)].str[:6].unique(), dtype="str")
    first, second = found.str.extract(r"(\d+)\D(\d+)").astype(int).to_numpy().T
    proofs = {"dmy": (first > 12) | found.str.contains(".", regex=False), "mdy": second > 12}
    orders = [order for order, proof in proofs.items() if proof.any()]
    return orders[0] if len(orders) == 1 else None, bool((first != second).any())


def read_dates(text: pd.Series, order: str) -> Array:
    """Days since 1970, or NaN. A time without a zone counts as it is written."""
    # With the year first, pandas needs no order, and takes a path that is many times faster.
    text = text.str.replace(_YEAR_LAST, r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2", regex=True)
    text = text.str.replace(r"^([0-6]\d-\d\d?-\d)", r"20\1", regex=True)
    text = text.str.replace(r"^([7-9]\d-\d\d?-\d)", r"19\1", regex=True)
    times = pd.to_datetime(text, format="mixed", errors="coerce", utc=True)
    return np.asarray((times.dt.as_unit("us") - _EPOCH) / pd.Timedelta(days=1), float)


def date_text(days: float) -> str:
    return re.sub(" 00:00:00$", "", str(pd.Timestamp(round(days * 86_400), unit="s")))
