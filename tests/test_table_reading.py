"""A file as people really save it reads like a clean one."""

import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.tables import from_case, from_frame, prepare, read_table
from mdcnn.tables.examples import TABLE_EXAMPLES

NAMES = ["Größe [m²]", "price.eur", "temp", "y"]
ROWS = [[1250.5 + 7 * i, 300.0 * i * i, (i % 5 - 2) * 1.75, 0.125 * (i + 9)] for i in range(24)]


def lines(separator=",", number="{:g}".format, names=NAMES):
    body = [separator.join(map(number, row)) for row in ROWS]
    return [separator.join(names), *body] if names else body


def text(parts, end="\n"):
    return end.join(parts) + end


def read(content, **choices):
    return read_table(content.encode() if isinstance(content, str) else content, "t", **choices)


def european(value, form="g"):
    return format(value, form).translate(str.maketrans(".,", ",."))


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(workbook, part, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def ods_row(values, down=1, across=1):
    cell = f'<table:table-cell table:number-columns-repeated="{across}"'
    cells = "".join(
        f"{cell}/>"
        if value is None
        else f'{cell} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        if isinstance(value, str)
        else f'{cell} office:value-type="float" office:value="{value}"/>'
        for value in values
    )
    return f'<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>'


def ods(*extra):
    rows = "".join([*map(ods_row, [NAMES, *ROWS]), *extra])
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


CLEAN = text(lines())
HEADER, *BODY = lines()
QUOTED = [f'"{name}"' for name in NAMES]
FORMS = {
    "windows line ends": text(lines(), "\r\n"),
    "old mac line ends": text(lines(), "\r"),
    "doubled line ends": text(lines(), "\r\r\n"),
    "tabs": text(lines("\t")),
    "decimal commas": text(lines(";", european)),
    "decimal commas between tabs": text(lines("\t", european)),
    "quoted decimal commas": text(lines(",", lambda v: f'"{european(v)}"')),
    "thousands points": text(lines(";", lambda v: european(v, ",g"))),
    "thousands commas": text(lines(",", '"{:,g}"'.format)),
    "thousands spaces": text(lines(";", lambda v: european(v, ",g").replace(".", "\u202f"))),
    "spaces after commas": text(lines(", ", names=QUOTED)),
    "runs of spaces": text(lines("  ", "{:10g}".format)),
    "spaces and tabs": text(lines(" \t\t ", names=QUOTED)),
    "single spaces": text(lines(" ", names=QUOTED)),
    "spaces and decimal commas": text(lines("   ", european)),
    "markdown": text(f"| {x} |" for x in [lines(" | ")[0], "---|--:|---|---", *lines(" | ")[1:]]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "separator line": "sep=;\n" + text(lines(";")),
    "title": "Results, spring 2024\n\n" + CLEAN,
    "padded title": "Results,,,\nRows,24,,\n,,,\n" + CLEAN,
    "comments": "# made by the logger\n# rate: 5\n" + CLEAN,
    "group names": "Inputs,,,Result\n" + CLEAN,
    "units row": text([HEADER, "m²,€,°C,kg", *BODY]),
    "totals": CLEAN + "Total,1,2,3\nMean,4,5,6\n",
    "empty rows and columns": text(f",{line},,\n,,,,,," for line in lines()),
    "accountants": text(lines(",", lambda v: f"({-v:g})" if v < 0 else f"{v:g}")),
    "typographic minus": CLEAN.replace("-", "−"),
    "currency": text(lines(",", "${:g}".format)),
    "units": text(lines(",", "{:g} kg".format)),
    "exponents": text(lines(",", "{:.8E}".format)),
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "xlsx": xlsx(Data=[NAMES, *ROWS]),
    "xlsx after notes": xlsx(Notes=[["Read me"]], Empty=[], Data=[["Title"], [], NAMES, *ROWS]),
    "xlsx as text": xlsx(Data=[NAMES, *([european(v) for v in row] for row in ROWS)]),
    "ods": ods(ods_row([None], down=1_048_000, across=16_384)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.slow(keep=4)
def test_every_form_gives_the_clean_numbers_and_split(form):
    table = read(FORMS[form])
    assert list(table.columns) == NAMES
    assert_array_equal(table.frame, ROWS)
    assert prepare(table).key == prepare(read(CLEAN)).key


@pytest.mark.parametrize("separator", [";", "\t", " ", "   "])
@pytest.mark.parametrize("number", ["{:g}".format, european])
@pytest.mark.parametrize("title", ["", "Measured on Monday\n"])
@pytest.mark.slow(keep=6)
def test_no_header(separator, number, title):
    table = read(title + text(lines(separator, number, names=None)))
    assert not table.has_header
    assert_array_equal(table.frame, ROWS)


@pytest.mark.parametrize(
    ("content", "columns", "first_row"),
    [
        ("a,a,,a (2)\n1,2,3,4\n", ["a", "a (3)", "Column 3", "a (2)"], [1, 2, 3, 4]),
        ("# x y\n1 2\n3 4\n", ["x", "y"], [1, 2]),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["Column 1", "x", "y"], [1, 5, 6]),
        (",y\n0,5\n1,6\n", ["Column 1", "y"], [0, 5]),
        ("400,410,y\n1,2,3\n4,5,6\n", ["400", "410", "y"], [1, 2, 3]),
        (
            "town,2020,2021,2022\n" + "A,1,2,3\n" * 6,
            ["town", "2020", "2021", "2022"],
            ["A", 1, 2, 3],
        ),
        ("Author,Ann\nx,y\n1,2\n3,4\n", ["x", "y"], [1, 2]),
        ("mass,time\nkg,s\n1,2\n3,4\n", ["mass", "time"], [1, 2]),
        ("town,y\nNew York City,2\nRio de Janeiro,4\n", ["town", "y"], ["New York City", 2]),
        ("a\tb c\tc\n1\t\t3\n4\t5\t6\n", ["a", "b c", "c"], [1, np.nan, 3]),
        ("a,b,c\n1,oops,3\n4,5,6\n7,8,9\n", ["a", "b", "c"], [1, np.nan, 3]),
        ("a,b,c\n,,3\n4,5,6\n7,8,9\n", ["a", "b", "c"], [np.nan, np.nan, 3]),
        ("about 7,2,3\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"], [np.nan, 2, 3]),
        ('a,note\n1,"two\nlines, here"\n2,b\n', ["a", "note"], [1, "two lines, here"]),
        ("a,share\n1,12.5%\n2,50%\n", ["a", "share"], [1, 0.125]),
        ("a,b\n1.234,2.500\n3.125,4.000\n", ["a", "b"], [1.234, 2.5]),
        ("a;b\n1,234;2,5\n3,125;4\n", ["a", "b"], [1.234, 2.5]),
        ("a;b\n1.234;2,5\n3;4\n", ["a", "b"], [1234, 2.5]),
        ("Wind speed\n1.5\n2\n", ["Wind speed"], [1.5]),
        ("x\n1,5\n2,25\n3\n", ["x"], [1.5]),
        ("a,b\n10²,1e999\n1,2\n3,4\n", ["a", "b"], [np.nan, np.nan]),
    ],
)
@pytest.mark.slow(keep=7)
def test_small_tables(content, columns, first_row):
    table = read(content)
    assert list(table.columns) == columns
    np.testing.assert_equal(table.frame.iloc[0].tolist(), first_row)


def test_rows_keep_their_numbers_in_the_source():
    assert list(read("Title\n\na,b\n1,2\n\n3,4\n").rows) == [4, 6]
    assert list(read(xlsx(S=[[], [], [None, "a", "b"], [None, 1, 2], [], [None, 3, 4]])).rows) == [
        4,
        6,
    ]


def test_cells_that_may_have_slipped_are_not_read():
    for content in ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "a b\n1 2\n3\n6 7\n8 9\n"):
        table = read(content)
        assert table.frame.iloc[1].isna().all()
        assert "row 3" in " ".join(table.notes)


def test_a_stored_number_is_never_in_doubt():
    table = read(xlsx(S=[["a", "b"], [1.234, "2,5"], [3, "1,234"]]))
    assert_array_equal(table.frame, [[1.234, 2.5], [3, 1.234]])


def test_sheets():
    book = xlsx(First=[NAMES, *ROWS], Empty=[], Second=[["p", "q"], [1, 2]])
    assert (read(book).sheet, read(book).sheets) == ("First", ("First", "Second"))
    assert read(book, sheet="second").columns == ("p", "q")
    with pytest.raises(InputError, match="'First' and 'Second'"):
        read(book, sheet="Empty")


SHEET = "xl/worksheets/sheet1.xml"
SMALL = xlsx(S=[["a", "b"], [1, 2]])
REFUSED = {
    "empty": (b"", "is empty"),
    "header only": ("a,b\n", "no rows"),
    "doubtful comma": ("a;b\n7;1\n1,234;2\n", "Row 3 has '1,234'.*'1,2340'.*'1234'"),
    "doubtful point": ("a;b\n12.000;1\n300;2\n", "Row 2 has '12.000'"),
    "bare decimal commas": ("a,b\n1,5,2,5\n3,5,4,5\n2,1,7,5\n", "Line 1 has 2 names.*4 cells"),
    "open quote": ('a,b\n1,2\n3,"4\n5,6\n7,8\n', "Line 3 has a quotation mark"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "folders to name"),
    "program": (b"\x7fELF" + bytes(range(256)), "not plain text"),
    "cut workbook": (SMALL[:900], "damaged"),
    "other zip": (zipped({"a.txt": "1,2"}), "no picture, only 'a.txt'"),
    "damaged xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(2000), "damaged"),
    "rows": ("1,2\n" * 200_001, "200,000 rows"),
    "columns": ("a," * 2000 + "a\n", "1,000 columns"),
    "columns of numbers": ("1," * 5000 + "1\n", "4,200 columns"),
    "bytes": (SMALL + bytes(50_000_001), "50 MB"),
    "unpacked": (zipped({"xl/a.xml": bytes(50_000_001)}), "unpacked.*50 MB"),
    "far cell": (edited(SMALL, SHEET, b'r="B2"', b'r="XFD1048576"'), "row 1,048,576"),
    "far corner": (edited(SMALL, SHEET, b'r="B2"', b'r="ZZ190000"'), "cells in a workbook"),
    "repeated rows": (ods(ods_row([1], down=10**9)), "200,000 rows"),
    "repeated cells": (ods(ods_row([1], down=100_000, across=900)), "cells in a workbook"),
    "repeated text": (ods(ods_row(["x" * 9999], down=100_000)), "unpacked"),
    "repeated spaces": (ods(ods_row(['<text:s text:c="999999999"/>'])), "unpacked"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusal_names_the_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        read(content)


def test_the_row_limit_does_not_count_the_header():
    assert len(read("a,b\n" + "1,2\n" * limits.TABLE_ROWS.most).rows) == limits.TABLE_ROWS.most


def test_frames_and_typed_cases():
    frame = pd.DataFrame({"a": [1, 2], "b": ["2,5", None], "c": [True, False]}, index=[7, 3])
    np.testing.assert_equal(
        from_frame(frame).frame.to_numpy().tolist(), [[1, 2.5, "TRUE"], [2, np.nan, "FALSE"]]
    )
    assert from_case({"a": 1.234, "b": " red "}).frame.iloc[0].tolist() == [1.234, "red"]


def test_digest_follows_the_content():
    assert read(CLEAN).digest == read(FORMS["tabs"]).digest
    assert read(CLEAN).digest != read(CLEAN.replace("1250.5", "1250.6")).digest


@pytest.mark.parametrize("example", TABLE_EXAMPLES.values(), ids=TABLE_EXAMPLES)
def test_example_files_match_their_generator(example):
    assert example.path.read_text("utf-8") == example.generate().decode()


@given(
    rows=st.integers(2, 5).flatmap(
        lambda width: st.lists(
            st.lists(st.floats(-1e9, 1e9), min_size=width, max_size=width), min_size=2, max_size=9
        )
    ),
    separator=st.sampled_from(",;\t| "),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Données\n\n"]),
)
@pytest.mark.slow
def test_written_numbers_come_back_or_are_refused(rows, separator, mark, quoting, encoding, title):
    names = [f"é{j}" for j in range(len(rows[0]))]
    writer = csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([names, *([repr(v).replace(".", mark) for v in row] for row in rows)])
    try:
        table = read((title + file.getvalue()).encode(encoding))
    except InputError as error:
        assert "decimal or thousands" in str(error)
    else:
        assert list(table.columns) == names
        assert_array_equal(table.frame, rows)


@given(
    st.one_of(
        st.binary(max_size=60),
        st.text('0123,.;\t "\n\r-e%a(#\x00é', max_size=80),
        st.builds(
            lambda at, junk: SMALL[:at] + junk + SMALL[at:], st.integers(0, 4000), st.binary()
        ),
    )
)
def test_anything_is_read_or_refused(content):
    try:
        table = read(content)
    except InputError:
        return
    assert len(table.frame) == len(table.rows) > 0
    assert table.frame.columns.is_unique
