"""Delimited text: CSV, TSV, columns lined up with spaces, and pasted cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

import chardet
import numpy as np
import pandas as pd
import pyarrow as pa

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.table_choices import SEPARATORS, Choices
from mdcnn.tables.grid import HEAD, STORED, Source
from mdcnn.tables.numerals import is_value

# A table has too few letters to tell one code page from another, so the user names any other.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_SAMPLE_LENGTH = 30_000
_PIECE = 1_000_000  # characters split into lines at a time
_LONGEST_LINE = 1000 * limits.TABLE_COLUMNS.most
_DECORATION = r"(?:```.*|sep=\S\s*|[\s|:+]*[-=]{3}[-=\s|:+]*)"  # fences and rules
_NO_TABLE = "The file is not plain text, a workbook or a zip of pictures; save it as CSV or .xlsx."
_OTHER_FORMAT = re.compile(r"\A(%PDF|\x89PNG|‰PNG|<\?xml|(?i:<html|<!doctype))|[\x01-\x06]")
_UNSPLIT = r"[\t;|]|,\S|\d,"  # text that still holds a separator

# Each way to separate cells, in order of preference: the delimiter, and how a line is prepared.
_WAYS: list[tuple[str, Callable[[str], str]]] = [
    *((delimiter, str) for delimiter in "\t;,|"),
    (" ", lambda line: " ".join(line.split()).replace("# ", "#") + "\n"),
    ("\t", lambda line: re.sub(r"[ \t]{2,}", "\t", line.strip()) + "\n"),  # names may hold spaces
    ("\t", lambda line: re.sub(r"\s+(?!\s|\d\d:\d\d)", "\t", line.strip()) + "\n"),  # timestamps
]


def read_text(data: bytes, choices: Choices) -> Source:
    """The file's rows, split at the chosen separator or else at the one that fits best."""
    encoding = (
        choices.encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(_NO_TABLE)
    try:
        text = data.decode(encoding, "replace").replace(STORED, "").strip("\ufeff\x1a")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {quote(encoding)}; name one such as utf-8 or cp1251."
        ) from None
    if _OTHER_FORMAT.search(text, 0, _SAMPLE_LENGTH):
        raise InputError(_NO_TABLE)
    sample = "".join(islice(filter(str.strip, _lines(text)), HEAD))[:_SAMPLE_LENGTH]
    sample = re.sub('"[^"]*"', lambda quoted: quoted[0].replace("\n", " "), sample)
    signs = SEPARATORS.get(choices.separator or "") or "\t" + sample.replace("\t", " ")
    ways = [way for way in _WAYS if (way[0] if way[1] is str else " ") in signs]
    delimiter, prepare = max(ways, key=lambda way: _tidiness(sample.split("\n"), *way))
    return Source(
        _rows(map(prepare, _lines(text)), delimiter, f'{delimiter} "' in sample),
        separator=delimiter if prepare is str else " ",
        assumed_western=not (choices.encoding or text.isascii() or "utf" in encoding.lower()),
    )


def _tidiness(lines: list[str], delimiter: str, prepare: Callable[[str], str]) -> float:
    """High if many rows split into equally many cells, and these look like values."""
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    rows = [next(split([prepare(line)])) for line in lines if line.strip()]
    cells = pd.Series(list(chain.from_iterable(rows)), dtype="str").str.strip()
    widths = np.repeat(lengths := np.array([len(row) for row in rows], int), lengths)
    words = np.where(widths > 1, 0.8, 0.1) * ~cells.str.contains(_UNSPLIT).to_numpy()
    # 1,2 is one number only if something else speaks against two.
    worth = np.where(is_value(cells), np.where(widths > 1, 1, 0.999), words)
    return round(float(np.bincount(widths, worth / widths, minlength=1).max()), 6)


def _lines(text: str) -> Iterator[str]:
    """Each line with its end, and an empty line in place of a fence or a rule."""
    # Blank lines cost time too, so they count, though generously.
    count = max(text.count("\n"), text.count("\r"))
    limits.TABLE_ROWS.refuse_above(count / 6, "The table", "keep a sample of its rows")
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        piece, start = text[start:end].encode(errors="replace"), end
        lines = pd.Series(pa.array(piece.splitlines(), pa.utf8()), dtype="str")
        if (lines.str.len() >= _LONGEST_LINE).any():
            raise InputError("A line is far too long for a table; put each row on its own line.")
        yield from (lines.mask(lines.str.fullmatch(_DECORATION), "") + "\n").to_numpy(object)


def _rows(lines: Iterable[str], delimiter: str, padded: bool) -> Iterator[list[str]]:
    # A quote left open swallows the rest of the file, and with it this last line.
    reader = csv.reader(chain(lines, [STORED]), delimiter=delimiter, skipinitialspace=padded)
    line = 1
    try:
        for cells in reader:
            if cells == [STORED]:
                return
            if cells and cells[-1].endswith(STORED):
                raise csv.Error
            yield cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} has a quotation mark that is never closed, or a huge cell; remove it."
        ) from None
