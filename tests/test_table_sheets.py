"""A predicted sheet is the user's sheet plus two columns, read as the fitted table was."""

import csv
import datetime
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from test_table_prediction import line_network
from test_table_reading import xlsx

import mdcnn
from mdcnn import cli
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.ui.table_text import prediction_text

HEADER = "day;région;load;wear"
SHEET = [
    ["Essai d'été"],
    ["code", "load", "région", "day"],
    ["0071", "2,50 kg", "None", "02/03/2026"],
    [],
    ["1A", "500 g", "NA", "03/03/2026"],
    ["# not run", "1", "EU", "03/03/2026"],
    ["-1,50", "4 m", "EU", "03/03/2026"],
    [" =1+1", "-999", "EU", "03/03/2026"],
    ["", "", "", ""],
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """wear = day of March + 0, 10 or 20 for the region + 2 load"""
    folder = tmp_path_factory.mktemp("fit")
    rows = [(i + 1, i % 3, i * 7 % 11) for i in range(30)]
    lines = [
        f"{d:02}/03/2026;{('EU', 'NA', 'None')[r]};{a} kg;{d + 10 * r + 2 * a}" for d, r, a in rows
    ]
    (folder / "old.csv").write_text("\n".join([HEADER, *lines, "01/03/2026;EU;-999;1"]), "utf-8")
    mdcnn.save(mdcnn.build(table=folder / "old.csv", terms=1), folder / "a.json")
    return folder / "a.json"


def predicted(saved, source, data, out):
    source.write_bytes(data)
    assert cli.main(["predict", str(saved), str(source), "--out", str(out)]) == 0
    if out.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(out).active.values]
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(out.read_text("utf-8-sig")), delimiter=";"))


def test_every_cell_of_a_text_file_comes_back(saved, tmp_path):
    data = "".join(";".join(row) + "\r\n" for row in SHEET).encode("cp1252")
    rows = predicted(saved, tmp_path / "new.csv", data, tmp_path / "out.csv")
    expected = [[*row, *[""] * (4 - len(row))] for row in SHEET]
    expected[7][0] = "' =1+1"
    assert [row[:4] for row in rows] == expected
    assert rows[1][4:] == ["prediction", "flag"]
    assert_allclose([float(rows[i][4].replace(",", ".")) for i in (2, 4)], [27, 14])
    reasons = ["empty row", "", "a comment", "not a number in kg", "missing value", "empty row"]
    assert all(reason in row[5] for reason, row in zip(reasons, rows[3:], strict=True))
    assert [bool(row[4]) for row in rows[2:]] == [True, False, True, False, False, False, False]
    cells = [row[0] for row in predicted(saved, tmp_path / "new.csv", data, tmp_path / "o.xlsx")]
    assert cells[2:8] == ["0071", None, "1A", "# not run", -1.5, " =1+1"]


def test_every_cell_of_a_workbook_comes_back(saved, tmp_path):
    day = datetime.datetime(2026, 3, 2, 12)
    sheet = [[None] * 5, [None, "code", "load", "région", "day"], [None, "0071", 2.5, "None", day]]
    rows = predicted(saved, tmp_path / "new.xlsx", xlsx(S=sheet), tmp_path / "out.xlsx")
    assert [row[:5] for row in rows] == sheet
    assert rows[2][5] == pytest.approx(27.5)


def test_the_table_is_never_overwritten(saved):
    with pytest.raises(InputError, match="input itself"):
        mdcnn.predict(saved, saved.with_name("old.csv"), out=saved.with_name("old.csv"))


def test_a_frame_keeps_its_index(tmp_path):
    result = mdcnn.build(formula="x+10y", terms=4)
    frame = pd.DataFrame({"y": [0.5, np.nan, 0], "x": [1, 0, -1]}, index=["b", "a", "b"])
    found = mdcnn.predict(result, frame, out=tmp_path / "out.xlsx")
    assert found.index.equals(frame.index)
    assert_allclose(found["prediction"], [6, np.nan, -1], atol=1e-6)
    assert_allclose(
        pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")["prediction"], found["prediction"]
    )


@pytest.mark.parametrize("reach", [1, 100])
def test_a_corner_lies_outside_the_ball(reach):
    network = line_network(replace(Domain.unit_ball(2), reach=reach), [1, 1])
    flags = mdcnn.predict(network, pd.DataFrame([[0.9, 0.9], [0.6, 0.8]]))["flag"]
    assert ["outside the ball" in flag for flag in flags] == [True, False]


@pytest.mark.parametrize(("error", "shown"), [(0.3, "100.04"), (0.004, "100.0412"), (30, "100")])
def test_a_prediction_keeps_the_digits_that_its_error_justifies(error, shown):
    result = mdcnn.build(target="sine", terms=8)
    result = replace(result, errors=replace(result.errors, rms=error))
    assert prediction_text(result, 100.041234) == shown
