"""Delimited text: CSV, TSV, columns lined up with spaces, and pasted cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.tables.grid import STORED, Grid, gather

# Given more code pages, the few accents in a table are mostly guessed wrong. Numbers read the same.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_SAMPLE_LINES, _SAMPLE_LENGTH = 100, 30_000
_LONGEST_LINE = 1000 * limits.TABLE_COLUMNS.most
_DECORATION = re.compile(r"```.*|sep=.\s*|[\s|:+]*[-=]{3}[-=\s|:+]*")  # fences and rules
_NOT_TEXT = re.compile(r"\A(%PDF|\x89PNG|‰PNG|<\?xml|(?i:<html|<!doctype))|[\x01-\x06]")
_CODE_PAGE = "Read as Western European text; if letters look wrong, save the file as CSV UTF-8."
_ONE_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_GAP = re.compile(r"[ \t]{2,}")

# Each way to separate cells, in order of preference: the delimiter, and how a line is prepared.
_SEPARATORS: list[tuple[str, Callable[[str], str]]] = [
    *((delimiter, str) for delimiter in "\t;,|"),
    (" ", lambda line: " ".join(line.removeprefix("#").split()) + "\n"),
    ("\t", lambda line: _GAP.sub("\t", line.strip()) + "\n"),  # names may then hold single spaces
]


def read_text(data: bytes) -> tuple[Grid, list[str]]:
    """The cells, and notes on how they were read."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = found["encoding"]
    text = data.decode(encoding or "ascii", "replace").replace(STORED, "").strip("\ufeff\x1a")
    if encoding is None or _NOT_TEXT.search(text, 0, _SAMPLE_LENGTH):
        raise InputError("The file is not plain text or a workbook; save it as CSV or .xlsx.")
    notes = [] if text.isascii() or encoding.lower().startswith("utf") else [_CODE_PAGE]
    # Blank lines cost time too, so they count, though generously.
    lines = max(text.count("\n"), text.count("\r"))
    limits.TABLE_ROWS.refuse_above(lines / 6, "The table", "keep a sample of its rows")
    source = io.BytesIO(text.encode(errors="replace"))
    del text
    stream = io.TextIOWrapper(source, "utf-8")
    sample = "".join(islice(filter(str.strip, _lines(stream)), _SAMPLE_LINES))
    sample_lines = sample[:_SAMPLE_LENGTH].splitlines(keepends=True)
    ways = _SEPARATORS[:1] if _is_one_column(sample_lines) else _SEPARATORS
    delimiter, prepare = max(ways, key=lambda way: _consistency(sample_lines, *way))
    stream.seek(0)
    rows = _rows(map(prepare, _lines(stream)), delimiter)
    return gather(rows, delimiter if prepare is str else " "), notes


def _is_one_column(lines: list[str]) -> bool:
    """One number a line, which any split would seem to improve on, at a comma or in the name."""
    rows = [line.strip() for line in lines[1:]]
    if not rows or not all(map(_ONE_NUMBER.fullmatch, rows)):
        return False
    commas = sum("," in row for row in rows)
    return commas == 0 or (commas < len(rows) and "," not in lines[0])


def _consistency(lines: list[str], delimiter: str, prepare: Callable[[str], str]) -> float:
    """CleverCSV's measure: high if rows are alike in length, and cells look like values."""
    sample = "".join(map(prepare, lines)).replace(f'{delimiter} "', f'{delimiter}"')
    dialect = SimpleDialect(delimiter, '"', "")
    return ConsistencyDetector().compute_consistency_scores(sample, [dialect])[dialect].Q or 0.0


def _lines(stream: io.TextIOWrapper) -> Iterator[str]:
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError("A line is far too long for a table; put each row on its own line.")
        yield "\n" if len(line) < 10_000 and _DECORATION.fullmatch(line.rstrip()) else line


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quote left open swallows the rows after it into one cell.
            spanned = reader.line_num - line
            if spanned and cells[-1].endswith("\n") and delimiter in cells[-1]:
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} has a quotation mark that is never closed, or a huge cell; remove it."
        ) from None
