"""How large a zipped workbook is once unpacked, found before any memory is spent on it.

The workbook reader allocates the whole rectangle around a sheet's cells and copies out repeated
cells and text. A tiny file with one far-away cell would otherwise end the process. The same pass
notes what that reader does not report: formulas without a value, and the merged cells of ODS.
"""

import io
import re
import zipfile
from functools import lru_cache
from xml.parsers import expat

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.files import MEGABYTE
from mdcnn.tables.grid import HEAD

Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from (0, 0)

_ADDRESS = re.compile(r"([A-Za-z]{1,7})([0-9]+)")
_STRAY = "delete cells that lie far outside the table, or keep a sample of its rows"


def scan_workbook(data: bytes) -> "Scan":
    """Go through every part of an .xlsx or .ods file, and refuse it once it passes a limit."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        _check_bytes(sum(part.file_size for part in parts))
        if any(part.filename.lower().endswith("workbook.bin") for part in parts):
            raise InputError("Binary workbooks (.xlsb) cannot be read; save it as .xlsx or CSV.")
        is_ods = "content.xml" in archive.namelist()
        scan = _OdsScan() if is_ods else _ExcelScan()
        # Cells refer to the shared strings, so those come first.
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            with archive.open(part) as file:
                parser = expat.ParserCreate()
                parser.buffer_text = True
                parser.StartElementHandler = scan.start
                parser.CharacterDataHandler = scan.text
                parser.StartDoctypeDeclHandler = _refuse_entities
                try:
                    parser.ParseFile(file)
                except expat.ExpatError:
                    # Pictures and the like are not XML, and neither are empty parts.
                    if part.file_size and part.filename.lower().endswith(".xml"):
                        raise
    scan.check()
    return scan


def _check_bytes(count: int) -> None:
    limits.CAREFUL_FILE.refuse_above(
        count / MEGABYTE, "The workbook, once unpacked,", "save the sheet as CSV"
    )


def _refuse_entities(name: str, system: str | None, public: str | None, inline: bool) -> None:
    if inline:
        raise ValueError("no spreadsheet program defines entities")


class Scan:
    """Follows a cursor through each sheet, and notes how far its filled cells reach."""

    def __init__(self) -> None:
        self.row = self.column = 0  # the cursor, from 1
        self.height = self.width = 0
        self.earlier_cells = self.characters = 0
        self.formulas: dict[tuple[int, int], str] = {}  # the value stored with each, from (0, 0)
        self.asks_to_calculate = False
        self.merged: dict[str, list[Span]] = {}  # by sheet

    @property
    def uncalculated(self) -> list[tuple[int, int]]:
        """Programs that cannot calculate store nothing with a formula, or always 0."""
        zeros = self.asks_to_calculate and set(self.formulas.values()) <= {"", "0"}
        return [cell for cell, value in self.formulas.items() if zeros or not value]

    def next_sheet(self) -> None:
        self.earlier_cells += self.height * self.width
        self.row = self.column = self.height = self.width = 0

    def fill(self) -> None:
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            self.check()

    def check(self) -> None:
        cells = self.earlier_cells + self.height * self.width
        for limit, amount in (
            (limits.TABLE_ROWS, self.height - HEAD),
            (limits.WIDE_COLUMNS, self.width),
            (limits.WORKBOOK_CELLS, cells),
        ):
            if amount > limit.high:
                subject = f"A sheet that reaches row {self.height:,} and column {self.width:,}"
                limit.refuse_above(amount, subject, _STRAY)
        _check_bytes(self.characters)


class _ExcelScan(Scan):
    def __init__(self) -> None:
        super().__init__()
        self.shared: list[int] = []  # each shared string's length
        self.tag = self.kind = ""
        self.in_strings = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.tag = tag = name.rpartition(":")[2]
        if tag == "c":
            self.kind = attributes.get("t", "")
            if address := _ADDRESS.fullmatch(attributes.get("r", "")):
                self.column, self.row = _column_number(address[1]), int(address[2])
            else:
                self.column += 1
        elif tag in ("v", "is"):
            self.fill()
        elif tag == "f" and self.kind != "str":
            self.formulas[self.row - 1, self.column - 1] = ""
        elif tag == "calcPr":
            self.asks_to_calculate = "fullCalcOnLoad" in attributes
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.shared.append(0)
            self.in_strings = True
        elif tag == "sheetData":
            self.next_sheet()
            self.in_strings = False

    def text(self, text: str) -> None:
        if self.tag == "t" and self.in_strings:
            self.shared[-1] += len(text)
        elif self.kind == "s" and self.tag == "v" and text.isdecimal():
            self.characters += self.shared[int(text)]
        elif self.tag == "v" and (cell := (self.row - 1, self.column - 1)) in self.formulas:
            self.formulas[cell] += text.strip()


@lru_cache(limits.WIDE_COLUMNS.most)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(letters.upper())))


class _OdsScan(Scan):
    def __init__(self) -> None:
        super().__init__()
        self.row_copies = self.copies = 1
        self.spans: list[Span] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name in ("table:table-cell", "table:covered-table-cell"):
            across = _count(attributes, "table:number-columns-repeated")
            if (down := _count(attributes, "table:number-rows-spanned")) > 1:
                self.spans.append(((self.row - 1, self.column), (self.row + down - 2, self.column)))
            self.column += across
            self.copies = across * self.row_copies
            if any(key.startswith("office:") for key in attributes):  # it has a value
                self.text(attributes.get("office:string-value", ""))
                self.fill()
        elif name == "table:table-row":
            self.row_copies = _count(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self.row_copies, 0
        elif name == "text:s":
            self.characters += _count(attributes, "text:c") * self.copies
        elif name == "table:table":
            self.next_sheet()
            self.spans = self.merged.setdefault(attributes.get("table:name", ""), [])

    def text(self, text: str) -> None:
        self.characters += len(text.strip("\n\t ") and text) * self.copies


def _count(attributes: dict[str, str], key: str) -> int:
    return max(int(attributes.get(key, 1)), 1)
