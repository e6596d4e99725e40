"""Excel and ODS workbooks."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.tables.extent import check_unpacked
from mdcnn.tables.grid import Grid, cell_text, gather
from mdcnn.tables.table import match
from mdcnn.tables.wording import name_list

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """By content: many programs give plain text the ending .xls."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """One sheet's cells, its name, and the names of all sheets that hold anything."""
    with _damage_refused():
        if data.startswith(_ZIP):
            check_unpacked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        loaded = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        sheets = {sheet.name: sheet for sheet in loaded if sheet.height}
    if not sheets:
        raise InputError("Every sheet of the workbook is empty; choose another file.")
    shown = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible}
    if wanted is None:
        name = max(sheets, key=lambda name: (name in shown, _promise(sheets[name])))
    elif found := match(wanted, sheets):
        name = found
    else:
        raise InputError(
            f"The workbook has no sheet {quote(wanted)} that holds anything; "
            f"choose from {name_list(list(sheets), 12)}."
        )
    top = (sheets[name].start or (0, 0))[0]
    rows = (list(map(cell_text, row)) for row in _rows(sheets[name]))
    return gather(enumerate(rows, top + 1)), name, tuple(sheets)


def _rows(sheet: CalamineSheet) -> list[list]:
    with _damage_refused():
        return sheet.to_python()


def _promise(sheet: CalamineSheet) -> int:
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
            "The file is damaged, or is not an Excel or ODS workbook; save it as .xlsx or CSV."
        ) from None
