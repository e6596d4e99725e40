"""Delimited text: CSV, TSV, columns lined up with spaces, and pasted cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import charset_normalizer
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.tables.grid import STORED, Grid, gather

# What spreadsheets and editors save in. Among all known encodings, a few accents match too many.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251"]
_ENCODINGS += ["cp932", "gb18030", "cp949"]
_SAMPLE_LINES, _SAMPLE_LENGTH = 100, 30_000
_LONGEST_LINE = 1000 * limits.TABLE_COLUMNS.most
_DECORATION = re.compile(r"```.*|sep=.\s*|[\s|:+]*[-=]{3}[-=\s|:+]*")  # fences and rules
_GAP = re.compile(r"[ \t]{2,}")

# Each way to separate cells, in order of preference: the delimiter, and how a line is prepared.
_SEPARATORS: list[tuple[str, Callable[[str], str]]] = [
    *((delimiter, str) for delimiter in "\t;,|"),
    (" ", lambda line: " ".join(line.removeprefix("#").split()) + "\n"),
    ("\t", lambda line: _GAP.sub("\t", line.strip()) + "\n"),  # names may then hold single spaces
]


def read_text(data: bytes) -> Grid:
    decoded = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if decoded is None:
        raise InputError("The file is not text or a workbook; save it as CSV (UTF-8) or .xlsx.")
    text = str(decoded).replace(STORED, "").strip("\ufeff\x1a")
    # Blank lines cost time too, so they count, though generously.
    lines = max(text.count("\n"), text.count("\r"))
    limits.TABLE_ROWS.refuse_above(lines / 6, "The table", "keep a sample of its rows")
    source = io.BytesIO(text.encode(errors="replace"))
    del decoded, text
    stream = io.TextIOWrapper(source, "utf-8")
    sample = "".join(islice(filter(str.strip, _lines(stream)), _SAMPLE_LINES))
    sample_lines = sample[:_SAMPLE_LENGTH].splitlines(keepends=True)
    delimiter, prepare = max(_SEPARATORS, key=lambda way: _consistency(sample_lines, *way))
    stream.seek(0)
    rows = _rows(map(prepare, _lines(stream)), delimiter)
    return gather(rows, delimiter if prepare is str else " ")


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
