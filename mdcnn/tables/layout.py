"""Where the table lies in a grid: its header, its rows of data, and why the others are not."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdcnn.arrays import Indices
from mdcnn.errors import InputError, quote
from mdcnn.table_choices import Choices
from mdcnn.tables.dates import DATE
from mdcnn.tables.grid import HEAD, Grid
from mdcnn.tables.numerals import METRIC, MISSING, NO_NUMBER, is_like, read_numbers
from mdcnn.tables.table import REMARKS
from mdcnn.text import plural

_UNIT = (
    rf"|[(\[].*[)\]]|.*[/%°²³$€£].*|-|{METRIC.pattern}|h|min|rpm|deg|units?|K|psi|in|ft|lbs?|ppm|dB"
    r"|(hour|day|sec|second|year)s?"
)
_LONG_COUNT = 12  # so many cells in a row do not count up by chance


@dataclass(frozen=True)
class Layout:
    names: list[str] | None  # one for each column of the grid; "" where the header has a gap
    header: int  # its row in the file, or 0
    body: Indices  # the rows of data
    skipped: dict[int, str]  # the rows that are neither, and why


def find_layout(grid: Grid, choices: Choices) -> Layout:
    """Find the header, unless one is chosen, and the comments and other text around it."""
    rows = grid.cells.index.to_numpy()
    comments = set(rows[_is_comment(grid)].tolist()) - set(choices.keep_rows)
    unwanted = set(rows[np.isin(rows, choices.skip_rows)].tolist())
    others = rows[~np.isin(rows, [*comments, *unwanted])]
    if not len(others):
        raise InputError("Every row is left out; keep some.")
    if choices.header is None:
        found, below = _find_header(grid.text(others[:HEAD]), others)
        first = np.append(others, rows[-1] + 1)[below]
        above = sorted(row for row in comments - unwanted if row < first)[-HEAD:]
        headers = others[found].tolist() or _commented_header(grid, above, grid.usual_width(others))
    elif choices.header and choices.header not in rows:
        raise InputError(f"Row {choices.header} is empty; name another as the header.")
    else:
        headers, first = [choices.header] if choices.header else [], choices.header + 1
    top = headers[0] if headers else first
    reasons = {
        row: "text above the table" if row < top else "units or other text under the header"
        for row in rows[rows < first].tolist()
        if row not in choices.keep_rows
    }
    reasons |= dict.fromkeys(comments, "a comment")
    reasons |= dict.fromkeys(unwanted, "chosen to be left out")
    reasons |= dict.fromkeys(headers, "no header, since its words and the columns differ in number")
    body = rows[~np.isin(rows, list(reasons))]
    if not headers or (names := _names(grid, headers, body[:HEAD])) is None:
        return Layout(None, 0, body, reasons)
    return Layout(names, headers[-1], body, {r: w for r, w in reasons.items() if r not in headers})


def _is_comment(grid: Grid) -> np.ndarray:
    """Rows that start with #, unless all the data do, as with the labels #1, #2 and so on."""
    first = grid.cells[0].str.lstrip()
    marked = first.str.startswith("#").to_numpy() & ~is_like(first, MISSING)
    if grid.separator != " ":
        marked &= ~((first == "#") & (grid.widths > 1)).to_numpy()  # a column's name
    below = marked[int(marked.argmin()) :]
    return marked & (below.mean() < 0.5 or (~below).sum() > 5)


def _commented_header(grid: Grid, comments: list[int], width: int) -> list[int]:
    """The last comment with a word for each column, unless it gives the units of another."""
    found: list[int] = []
    for row, text in zip(comments, grid.text(comments), strict=True):
        cells = pd.Series(text, dtype="str").str.lstrip("# ")
        words = cells[(cells != "") & ~read_numbers(cells).is_number]
        if len(words) - cells[0].endswith(":") == width and not (found and _are_units(words)):
            found = [row]
    return found


def _are_units(cells: np.ndarray | pd.Series) -> bool:
    return bool(is_like(pd.Series(cells, dtype="str"), _UNIT).mean() > 0.5)


def _find_header(head: np.ndarray, rows: Indices) -> tuple[list[int], int]:
    """The header's rows, of which there are up to two, and the first row of data.

    A header is known by its words in columns that hold numbers further down.
    """
    text = pd.Series(head.ravel(), dtype="str")
    readings = read_numbers(text)
    is_number = (readings.is_number | is_like(text, DATE)).reshape(head.shape)
    is_word = ~is_number & ~is_like(text, NO_NUMBER).reshape(head.shape)
    filled = (head != "").sum(axis=1)
    # The rows of data are the ones that most often have their numbers in the same columns.
    patterns = pd.Series(map(bytes, is_number))
    weights = patterns.map(patterns.value_counts()).to_numpy() * is_number.sum(axis=1)
    lower = slice((int(weights.argmax()) + len(head)) // 2, None)
    numeric = is_number[lower].sum(axis=0) >= np.maximum(is_word[lower].sum(axis=0), 1)
    is_wide = filled > np.median(filled[lower]) / 2
    if not numeric.any():
        header = int(is_wide.argmax())
        return [header], header + 1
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
    if not wordy and (_counts_columns(values) or (words[start] and _stands_out(values))):
        return [start], start + 1
    if not headings:
        titles = np.flatnonzero((is_word.any(axis=1) & ((numbers == 0) | (words > 0)))[:start])
        return [], int(titles[-1]) + 1 if len(titles) else 0
    last = (wordy or headings)[-1]
    while last + 1 < start and words[last + 1] and not numbers[last + 1]:
        last += 1
    stack = [last]
    while len(stack) < 3 and stack[0] and rows[stack[0]] - rows[stack[0] - 1] == 1:
        stack.insert(0, stack[0] - 1)
    return _naming_rows(head, [row for row in stack if filled[row] > 1 or row == last]), last + 1


def _naming_rows(head: np.ndarray, stack: list[int]) -> list[int]:
    """Group names above the names have gaps or repeat; units below them look like units."""
    *above, lower = stack
    if not above:
        return stack
    upper, own = (head[row][head[row] != ""] for row in (above[-1], lower))
    is_used = (head[lower + 1 :] != "").any(axis=0)
    names_all = len(set(own)) == len(own) >= is_used[1:].sum() + (head[lower, 0] != "")
    covers = ((head[above] != "").any(axis=0) | (head[lower] == "")).all()
    could_name = covers and len(set(upper)) == len(upper) <= (is_used | (head[lower] != "")).sum()
    if could_name and (_are_units(own) or not names_all):
        return _naming_rows(head, above)
    return [lower] if names_all and head[lower, 0] else [above[-1], lower]


def _stands_out(values: np.ndarray) -> bool:
    """Whether a first row of words and numbers is a header, and not data with a spoilt cell."""
    top, rest = values[0], pd.DataFrame(values[1:])
    fits_in = (rest.median() - top).abs() <= 2 * (rest.max() - rest.min())
    return len(rest) > 0 and fits_in.sum() <= len(top) / 2


def _counts_columns(values: np.ndarray) -> bool:
    """Whether the first row is 0, 1, 2... or a run of years, above rows that are nothing alike."""
    top, rest = values[0], values[1:]
    top, rest = top[~np.isnan(top)], rest[:, ~np.isnan(top)]
    if len(top) < 3 or (np.diff(top) != 1).any():
        return False
    if len(top) >= _LONG_COUNT and top[0] in (0, 1):  # as pandas names the cells of a grid
        return len(rest) > 0 and not (np.diff(rest) == 1).all(axis=1).any()
    if len(rest) < 5:
        return False
    if 1900 <= top[0] <= 2100:
        return not (np.abs(rest - top) < 50).any()
    return top[0] == 0 and bool((rest % 1 > 0).mean() > 0.9)


def _names(grid: Grid, headers: list[int], first_rows: Indices) -> list[str] | None:
    """A name for each column, or None if the header's words cannot be matched to the columns."""
    *above, names = map(list, grid.text(headers))
    names[0] = re.sub(r"(?i)^#+\s*(?=[^#])(?!of )|^(data|columns): ", "", names[0])
    if above:  # fill gaps from the upper row, and tell repeated names apart by their group
        groups = pd.Series(above[0]).replace("", None).ffill().fillna("")
        names = [
            f"{group} {name}".strip() if name and names.count(name) > 1 else name or upper
            for name, upper, group in zip(names, above[0], groups, strict=True)
        ]
    if grid.separator is None or not len(first_rows):
        return names
    body, given = grid.text(first_rows), int(grid.widths[headers].max())
    usual = int(np.bincount(np.max((body != "") * np.arange(1, len(names) + 1), axis=1)).argmax())
    if given == usual + 1 and names[0].endswith(":"):  # as in "Data:  y  x"
        return [*names[1:], ""]
    labels = pd.Series(body[:, 0], dtype="str")
    # Between commas, a number that is cut in two would also add a cell.
    are_labels = labels.is_unique and is_like(labels, r"\d+|\D.*").all()
    counts = list(labels) == [str(row + 1) for row in range(len(body))]
    if usual == given + 1 and (counts or (are_labels and grid.separator != ",")):
        return ["", *names[:-1]]  # as R writes a table: no name above the row labels
    if REMARKS.fullmatch(names[given - 1]):  # they may run on, or be absent
        return names
    if grid.separator == " " and usual != given:
        return None
    if usual > given:
        way_out = "name every column"
        if grid.separator == ",":
            way_out += ", and use semicolons between numbers with decimal commas"
        raise InputError(
            f"Line {headers[-1]} has {plural(given, 'name')}, from {quote(names[0])} "
            f"on, but the rows have {plural(usual, 'cell')}; {way_out}."
        )
    return names
