"""Excel and ODS workbooks."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.frames import matches
from mdcnn.tables.grid import UNCALCULATED, Source
from mdcnn.tables.wording import name_list
from mdcnn.tables.workbook_scan import Scan, scan_workbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """By content: many programs give plain text the ending .xls."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, wanted: str | None, as_saved: bool = False) -> Source:
    """One sheet's values. Unless `as_saved`, a merged cell stands in each of its rows."""
    with _damage_refused():
        scan = scan_workbook(data) if data.startswith(_ZIP) else Scan()
        is_ods = bool(scan.merged)  # it has an entry for each sheet
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        loaded = (book.get_sheet_by_name(n, load_merged_cells=not is_ods) for n in book.sheet_names)
        sheets = {sheet.name: sheet for sheet in loaded if sheet.height}
    if not sheets:
        raise InputError("Every sheet of the workbook is empty; choose another file.")
    shown = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible}
    if wanted is None:
        name = max(sheets, key=lambda name: (name in shown, _suitability(sheets[name])))
    elif len(found := matches(sheets, wanted)) == 1:
        name = found[0]
    else:
        raise InputError(
            f"The workbook has no sheet {quote(wanted)} that holds anything; "
            f"choose from {name_list(list(sheets), 12)}."
        )
    with _damage_refused():
        rows: list[list] = sheets[name].to_python(skip_empty_area=False, preserve_errors=True)
        merged = scan.merged[name] if is_ods else sheets[name].merged_cell_ranges
    if not as_saved:
        for row, column in scan.uncalculated:
            if row < len(rows) and rows[row][column : column + 1] in ([""], [0]):
                rows[row][column] = UNCALCULATED
        for (top, column), (bottom, _) in merged:
            for cells in rows[top + 1 : bottom + 1]:
                cells[column : column + 1] = rows[top][column : column + 1]
    return Source(rows, sheet=name, sheets=tuple(sheets))


def _suitability(sheet: CalamineSheet) -> int:
    """Equal for all sheets that are large enough to fit, so that the first of them is read."""
    rows = min(sheet.height, limits.TABLE_DISTINCT_ROWS.low + 1)
    with _damage_refused():
        has_numbers = any(isinstance(v, float | int) for r in sheet.to_python(nrows=50) for v in r)
    return int(rows) * min(sheet.width, 2) * (1 + has_numbers)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError("The workbook has a password; save a copy without one.") from None
    except BaseException as error:
        # Damage shows as any error of the zip, XML or Rust code, whose panics are not Exceptions.
        is_fault = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, InputError) or not is_fault:
            raise
        raise InputError(
            "The file is damaged, or is no workbook or zip of pictures; save or pack it again."
        ) from None
