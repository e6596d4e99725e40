"""A table as CSV, or as a LaTeX document."""

import re
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from mdcnn.export.formats import Settings, check_ending, json_text
from mdcnn.export.latex_table import to_latex

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE_ENDINGS = {".csv": "text/csv", ".tex": "application/x-tex"}

_FORMULA = re.compile(r"[\t\n]|[\s\x00-\x1f\ufeff]*[-+=@－＋＝＠]")
_NUMBER = re.compile(r"-|[-+]?[$€£]?[.,]?[0-9][0-9.,' ]*([eEdD][-+]?[0-9]+)?[^\W\d]{0,4}[ %°€]*C?")


def export_table(frame: "DataFrame", ending: str, settings: Settings = None) -> bytes:
    """The frame's columns, without its index."""
    check_ending(ending, TABLE_ENDINGS, "table")
    document = _to_csv(frame, settings) if ending == ".csv" else to_latex(frame, settings)
    return document.encode(errors="replace")


def _to_csv(frame: "DataFrame", settings: Settings) -> str:
    header = [inert(name) for name in frame.columns]
    safe = frame.set_axis(range(len(header)), axis=1)  # names may repeat
    for place, column in list(safe.items()):
        # A spreadsheet would read -inf as a formula, too.
        if column.dtype.kind not in "biuf" or (column == -np.inf).any():
            cells = zip(column.tolist(), column.isna().tolist(), strict=True)
            guard = cache(inert)  # a long column mostly repeats a few words
            safe[place] = ["" if missing else guard(str(cell)) for cell, missing in cells]
    if settings:
        safe[len(header)] = [json_text(settings), *[""] * len(safe)][: len(safe)]
        header.append("settings")
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def inert(cell: object) -> str:
    """A leading apostrophe makes a spreadsheet show what it would otherwise run."""
    text = re.sub("\r\n?", "\n", str(cell))  # a lone \r would go unquoted, and start a row
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
