"""Where the table lies in a grid: below any title, with or without a header, above any totals."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mdcnn.errors import InputError, quote
from mdcnn.tables.grid import HEAD, Grid
from mdcnn.tables.numerals import NO_NUMBER, is_like, read_numbers
from mdcnn.tables.wording import row_list
from mdcnn.text import plural

_TOTAL = r"(grand )?(totals?|sum|summe|gesamt|average|mean|median|std\.? ?dev\.?|min|max):?"
_UNIT = r"|[(\[].*[)\]]|.*[/%°²³$€£].*|-|[kcmµ]?(m|g|s|l|n|w|wh|pa|v|hz)|h|min|units?"


@dataclass(frozen=True)
class Layout:
    names: list[str] | None  # one for each column of the grid; "" where the header has a gap
    first: int  # the data are these rows of the grid
    end: int
    notes: list[str] = field(default_factory=list)


def find_layout(grid: Grid) -> Layout:
    head = grid.block(0, HEAD)
    header, first = _find_header(head, grid.rows)
    end = len(grid.rows) - _count_totals(grid, first)
    notes = []
    names = None if header is None else _names(grid, head, header, first)
    if header is not None and names is None:
        notes.append(
            f"Line {grid.rows[header]} is not a header, since its words do not match the columns "
            "in number; a name with spaces needs quotation marks."
        )
        header = None
    if top := first if header is None else header:
        notes.append(f"Left out the text above the table ({row_list(grid.rows[:top])}).")
    if header is None:
        notes.append("There is no header, so the columns are named by their position.")
    elif first > header + 1:
        below = row_list(grid.rows[header + 1 : first])
        notes.append(f"Left out the units or other text under the header ({below}).")
    if end < len(grid.rows):
        notes.append(f"Left out the totals below the table ({row_list(grid.rows[end:])}).")
    return Layout(names, first, end, notes)


def usual_width(widths: np.ndarray) -> int:
    return int(np.bincount(widths).argmax())


def _find_header(head: np.ndarray, rows: np.ndarray) -> tuple[int | None, int]:
    """The header's row, if any, and the first row of data.

    A header is known by its words in columns that hold numbers further down.
    """
    text = pd.Series(head.ravel(), dtype="str")
    readings = read_numbers(text)
    is_number = readings.is_number.reshape(head.shape)
    is_word = ~is_number & ~is_like(text, NO_NUMBER).reshape(head.shape)
    lower = slice(len(head) // 2, None)
    numeric = is_number[lower].sum(axis=0) >= np.maximum(is_word[lower].sum(axis=0), 1)
    filled = (head != "").sum(axis=1)
    is_wide = filled > np.median(filled[lower]) / 2
    if not numeric.any():
        header = int(is_wide.argmax())
        return header, header + 1
    numbers, words = is_number[:, numeric].sum(axis=1), is_word[:, numeric].sum(axis=1)
    is_data = is_wide & (numbers > words) & (numbers > np.median(numbers[lower]) / 2)
    start = int(is_data.argmax()) if is_data.any() else len(head) - 1
    # A column of row labels often has no name, which can leave a header of just one word.
    is_heading = (words > 0) & (is_wide | ((head[:, 0] == "") & (words == numeric[1:].sum())))
    values = readings.values(".").reshape(head.shape)[start:, numeric]
    if start and words[start - 1] > 1 and not is_heading[:start].any():
        # Commas may have cut decimal numbers in two, leaving the header too short to look like one.
        is_heading[start - 1] = not (values % 1 > 0).any()
    headings = [int(row) for row in np.flatnonzero(is_heading[:start])]
    wordy = [row for row in headings if not numbers[row]]
    if not wordy and (_stands_out(values) if words[start] else _counts_columns(values)):
        return start, start + 1
    if not headings:
        titles = np.flatnonzero((is_word.any(axis=1) & ((numbers == 0) | (words > 0)))[:start])
        return None, int(titles[-1]) + 1 if len(titles) else 0
    last = (wordy or headings)[-1]
    # Group names above the header have gaps, and units below it repeat or look like units.
    stack = [row for row in headings if 0 <= rows[last] - rows[row] == last - row < 3]
    header = max(stack, key=lambda row: (_name_count(head[row]), row if filled[row] < 3 else -row))
    below = last + 1
    while below < start and not numbers[below] and is_like(pd.Series(head[below]), _UNIT).all():
        below += 1
    return header, below


def _name_count(cells: np.ndarray) -> float:
    are_units = is_like(pd.Series(cells, dtype="str"), _UNIT)
    return np.count_nonzero(cells != "") + len(set(cells)) / 10 - are_units.mean() / 2


def _stands_out(values: np.ndarray) -> bool:
    """Whether a first row of words and numbers is a header, and not data with a spoilt cell."""
    top, rest = values[0], pd.DataFrame(values[1:])
    fits_in = (rest.median() - top).abs() <= 2 * (rest.max() - rest.min())
    return len(rest) > 0 and fits_in.sum() <= len(top) / 2


def _counts_columns(values: np.ndarray) -> bool:
    """Whether the first row is 0, 1, 2... or a run of years, above rows that are nothing alike."""
    top, rest = values[0], values[1:]
    top, rest = top[~np.isnan(top)], rest[:, ~np.isnan(top)]
    if len(top) < 3 or len(rest) < 5 or (np.diff(top) != 1).any():
        return False
    if 1900 <= top[0] <= 2100:
        return not (np.abs(rest - top) < 50).any()
    return top[0] == 0 and bool((rest % 1 > 0).mean() > 0.9)


def _names(grid: Grid, head: np.ndarray, header: int, first: int) -> list[str] | None:
    names, body = list(head[header]), head[first:]
    if grid.separator is None or not len(body):
        return names
    given = int(grid.widths[header])
    usual = usual_width(np.max((body != "") * np.arange(1, len(names) + 1), axis=1))
    labels = pd.Series(body[:, 0], dtype="str")
    counts = list(labels) == [str(row + 1) for row in range(len(body))]
    are_words = grid.separator != "," and not read_numbers(labels).is_number.any()
    if usual == given + 1 and (counts or are_words):
        return ["", *names[:-1]]  # as R writes a table: no name above the row labels
    if grid.separator == " " and usual != given:
        return None
    if usual > given:
        way_out = "name every column"
        if grid.separator == ",":
            way_out += ", and use semicolons between numbers with decimal commas"
        raise InputError(
            f"Line {grid.rows[header]} has {plural(given, 'name')}, from {quote(names[0])} on, "
            f"but the rows have {plural(usual, 'cell')}; {way_out}."
        )
    return names


def _count_totals(grid: Grid, first: int) -> int:
    """How many rows at the end carry a label such as 'Total' that the rows above never use."""
    size = len(grid.rows) - first
    if size < 8:
        return 0
    tail = grid.block(len(grid.rows) - min(size, 50), 50)
    labels = pd.Series([next(filter(None, row), "") for row in tail], dtype="str")
    is_total = is_like(labels, _TOTAL) & ~labels.duplicated(keep=False).to_numpy()
    return int(is_total[::-1].argmin())
