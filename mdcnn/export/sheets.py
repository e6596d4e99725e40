"""Rows of cells as a file for a spreadsheet program: .xlsx, or a CSV that Excel opens."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

from mdcnn import limits
from mdcnn.export.tables import inert
from mdcnn.tables.grid import STORED, cell_text

SHEET_ENDINGS = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
}
_TIMES = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

Rows = Iterable[Sequence[Any]]


def export_sheet(rows: Rows, ending: str, separator: str | None, decimal: str | None) -> bytes:
    """`separator` and `decimal` are those of the file that the cells came from, if it was text."""
    mark = "," if decimal == "comma" and separator else "."
    if ending == ".xlsx":
        return _to_xlsx(rows, mark if separator else None)
    delimiter = separator if separator in (",", ";") else ";" if mark == "," else ","
    # Without the mark of utf-8-sig, Excel spoils accents.
    text = io.TextIOWrapper(file := io.BytesIO(), "utf-8-sig", "replace", newline="")
    csv.writer(text, delimiter=delimiter).writerows(
        [cell if type(cell) is str and cell.isalnum() else _csv_cell(cell, mark) for cell in row]
        for row in rows
    )
    text.flush()
    return file.getvalue()


def _csv_cell(cell: Any, mark: str) -> str:
    text = cell_text(cell)
    return text[1:].replace(".", mark) if text.startswith(STORED) else inert(text)


def _to_xlsx(rows: Rows, mark: str | None) -> bytes:
    """Given a `mark`, text becomes a number where that looks just the same: 1.50, but not 0071."""
    book = xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True, "remove_timezone": True})
    sheet = book.add_worksheet()
    times = {kind: book.add_format({"num_format": code}) for kind, code in _TIMES.items()}
    places = [None, *(book.add_format({"num_format": "0." + "0" * n}) for n in range(1, 16))]
    plain = re.compile(rf"-?(?:0|[1-9][0-9]*)(?:[{mark or '.'}]([0-9]+))?")
    for i, row in enumerate(rows):
        limits.WORKBOOK_CELLS.refuse_above((i + 1) * len(row), "The sheet", "save it as .csv")
        if not i:
            sheet.set_column(0, len(row) - 1, 19)  # wide enough for a timestamp
        for j, cell in enumerate(row):
            if type(cell) in times:
                sheet.write_datetime(i, j, cell, times[type(cell)])
            elif isinstance(cell, int | float) and abs(cell) < float("inf"):
                sheet.write(i, j, cell)
            elif mark and (found := plain.fullmatch(str(cell))) and len(cell) <= 15:
                sheet.write_number(
                    i, j, float(cell.replace(mark, ".")), places[len(found[1] or "")]
                )
            elif text := cell_text(cell).removeprefix(STORED):
                sheet.write_string(i, j, text)
    book.close()
    return file.getvalue()
