"""Ordinary files give the right numbers at once; a real doubt is a question; choices hold."""

import datetime
import io
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from test_table_reading import edited, european, ods, ods_row, xlsx

import mdcnn
from mdcnn.cli.flags import parse
from mdcnn.commands import TableSpec
from mdcnn.errors import InputError
from mdcnn.scenes.rows import Rows
from mdcnn.setting_fields import declared
from mdcnn.studies import recipes
from mdcnn.table_api import table_problem
from mdcnn.table_choices import Choices, Question
from mdcnn.tables import prepare, read_file
from mdcnn.ui.own_table import OwnTable

LOAD, TIME = np.random.default_rng(0).uniform(2, 12, (2, 24)).round(2)
WEAR = (2 * LOAD + 3 * TIME + 5).round(2)
ROWS = np.column_stack([LOAD, TIME, WEAR]).tolist()
NAMES = ["load", "time", "wear"]


def text(header, line, rows=ROWS):
    """`line` is a format, or a function, of a row's values and its position."""
    form = line.format if isinstance(line, str) else line
    return "\n".join([header, *(form(*row, i) for i, row in enumerate(rows)), ""])


def fitted(content, **settings):
    chosen = Choices.of(settings)
    table = read_file(content.encode() if isinstance(content, str) else content, "t", chosen)
    return prepare(table, chosen.predict, chosen.inputs, ignore=chosen.ignore)


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(S=rows)))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def inserted(content, line, row):
    lines = content.split("\n")
    return "\n".join([*lines[:line], row, *lines[line:]])


CLEAN = text("load,time,wear", "{},{},{}")
SPACED = text("load time wear", "{} {} {}")
PREAMBLE = "".join(f"Note {i}:   {i} runs were made on rig {i % 3}\n" for i in range(40))
LABELLED = text("who,load,time,wear", "P{3},{0},{1},{2}")
ORDINARY = {
    "units and decimal commas": text(
        "load;time;wear", lambda *v: "{} cm;{} h;{} €".format(*map(european, v))
    ),
    "tabs, units and commas": text(
        "load\ttime\twear", lambda *v: "{} kg\t{}s\t{}".format(*map(european, v))
    ),
    "fortran": text(
        "load time wear", lambda *v: "{:.4E} {:.4e} {:.4E}".format(*v).replace("E", "D")
    ),
    "thousands as k": text("load,time,wear", lambda a, b, y, i: f"{a / 1000:g}k,{b},{y}"),
    "some as k": text(
        "load,time,wear", lambda a, b, y, i: f"{a},{b},{f'{y / 1000:g}k' if i % 2 else y}"
    ),
    "mixed units": text(
        "load,time,wear", lambda a, b, y, i: f"{f'{a} kg' if i % 3 else f'{a * 1000:g} g'},{b},{y}"
    ),
    "dollars, some as k": text(
        "load,time,wear", lambda a, b, y, i: f"${f'{a / 1000:g}k' if i % 3 else a},{b},{y}"
    ),
    "commented header and units": "# load time wear\n" + text("# kg h mm", "{} {} {}"),
    "mostly commented": SPACED + "# 6 6 480\n" * 30,
    "unquoted remarks": text(
        "load time wear remarks", lambda *v: "{} {} {}".format(*v) + " looked odd" * (v[3] % 6 == 0)
    ),
    "commented row": inserted(CLEAN, 9, "#6,6,480"),
    "commented first row": inserted(SPACED, 1, "# 6 6 480"),
    "commented header": "# rig 2, in May\n# " + inserted(SPACED, 1, "# 6 6 480"),
    "commented csv header": "# rig 2\n# " + CLEAN,
    "comment ends a line": SPACED.replace(f" {WEAR[3]}\n", f" {WEAR[3]} # checked twice\n"),
    "column named #": text("#,load,time,wear", "{3},{0},{1},{2}"),
    "labels with #": text("run,load,time,wear", "#{3},{0},{1},{2}"),
    "line breaks in quotes": text("load,time,wear,log", '{},{},{},"oiled,\nrun {},\n"'),
    "a title of as many words": "Wear test results\n" + SPACED,
    "long preamble": PREAMBLE + "\nData:   " + SPACED,
    "remarks": text("load,time,wear,Remarks", lambda *v: "{},{},{},".format(*v) + "ab"[v[3] % 2]),
    "long remarks": text("load,time,wear,seen", "{},{},{},run {} of the day looked the same"),
    "a few remarks": text(
        "load,time,wear,", lambda *v: "{},{},{},".format(*v) + "odd" * (v[3] == 4)
    ),
    "pandas' index": text(",load,time,wear", lambda a, b, y, i: f"{i * 37 % 101},{a},{b},{y}"),
    "R's row names": text('"load" "time" "wear"', lambda a, b, y, i: f'"{99 - i}" {a} {b} {y}'),
    "last column an id": text("load,time,wear,ID", "{},{},{},{}"),
    "two-row header": merged([["Set", None, "wear"], ["load", "time"], *ROWS], "A1:B1", "C1:C2"),
    "two-row header as csv": text("Set,,wear\nload,time,", "{},{},{}"),
    "two-row header and units": text("Title\nSet,,wear\nload,time,\nkN,h,mm", "{},{},{}"),
    "summary rows": LABELLED
    + "".join(f"{f.__name__},{f(LOAD):.3},{f(TIME):.3},{f(WEAR):.3}\n" for f in (np.min, np.mean)),
    "subtotal": inserted(LABELLED, 9, "Subtotal,50,60,400"),
    "a person named Max": LABELLED.replace("P23", "Max"),
    "-999": CLEAN + "-999,3,20\n4,5,-999.0\n",
}


@pytest.mark.parametrize("form", ORDINARY)
@pytest.mark.slow(keep=12)
def test_an_ordinary_file_needs_no_choice(form):
    dataset = fitted(ORDINARY[form])
    assert [*dataset.input_names, dataset.outcome] == NAMES
    assert_allclose(np.column_stack([dataset.x, dataset.y]), ROWS)


@pytest.mark.parametrize("values", [100 * LOAD, np.arange(24) % 2])
def test_minus_999_is_missing_below_a_column_that_is_never_negative(values):
    content = text("a,y", lambda a, b, y, i: f"{values[i]},{y}") + "-999,1\n"
    assert_allclose(fitted(content).x[:, 0], values)
    assert fitted(content, not_missing=[-999]).x[-1, 0] == -999


def test_a_timestamp_between_spaces_is_one_cell():
    dataset = fitted(text("when wear", "2026-03-01 {3:02}:00:00 {2}"))
    assert_allclose(dataset.x[:, 0], 20_513 + np.arange(24) / 24)


def test_a_day_that_counts_the_rows_is_an_input():
    assert fitted(text("Day,load,wear", "{3},{0},{2}")).columns == ("Day", "load")


@pytest.mark.parametrize("names", [("304", "304L"), ("1A", "1B"), ("316", "316Ti"), ("NA", "None")])
def test_codes_are_categories(names):
    content = text("grade,wear", lambda a, b, y, i: f"{names[i % 2]},{y}")
    if names[0] == "NA":
        content += "EU,3\n"
    assert [source.category for source in fitted(content).inputs[:2]] == list(names)


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%MZ", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M"),
        *("%d/%m/%y %H:%M", "%m/%d/%Y %I:%M %p", "%d-%b-%Y %H:%M", "%B %d, %Y %H:%M", None),
    ],
)
def test_a_date_is_a_number_of_days(form):
    times = [datetime.datetime(2026, 3, 1) + datetime.timedelta(1.25 * i) for i in range(24)]
    content = xlsx(S=[["when", "wear"], *zip(times, WEAR, strict=True)])
    if form:
        content = text("when;wear", lambda a, b, y, i: f"{times[i]:{form}};{y}")
    assert_allclose(fitted(content).x[:, 0] - 20_513, 1.25 * np.arange(24), atol=1e-9)


def test_a_time_of_day_is_a_number_of_hours():
    assert_allclose(fitted(text("at,wear", "{3}:30,{2}")).x[:, 0], np.arange(24) + 0.5)


def test_a_merged_cell_stands_in_each_of_its_rows():
    rows = [["rig", "wear"], *(["ab"[i // 12] if i % 12 == 0 else None, i] for i in range(24))]
    assert fitted(merged(rows, "A2:A13", "A14:A25")).x[:, 1].tolist() == [0] * 12 + [1] * 12
    spanning = ods_row([7, 1, 2, 3]).replace("-cell ", '-cell table:number-rows-spanned="2" ', 1)
    table = read_file(ods(spanning, ods_row([None, 4, 5, 6])), "t", Choices())
    assert table.frame.iloc[-1].tolist() == [7, 4, 5, 6]


def test_repeated_names_take_their_groups():
    dataset = fitted(text("In,,Out\nT,p,T", "{},{},{}"))
    assert dataset.table.columns == ("In T", "p", "Out T")


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_formulas_without_values_are_named(stored):
    book = xlsx(S=[NAMES, *([a, b, "=A2+B2"] for a, b, _ in ROWS)])
    book = edited(book, "xl/worksheets/sheet1.xml", b"</f><v />", b"</f>" + stored)
    with pytest.raises(InputError, match="'wear' holds formulas"):
        fitted(book)
    assert fitted(book, ignore=["wear"]).outcome == "time"


DOUBTS = {
    "thousands": (
        text("a;y", lambda a, b, y, i: f"{i + 1},250;{i * i}"),
        lambda d: d.x[0, 0],
        [1.25, 1250],
    ),
    "dates": (
        text("a,y", lambda a, b, y, i: f"01/{i % 12 + 1:02}/{2020 + i // 12},{y}"),
        lambda d: d.x[1, 0] - d.x[0, 0],
        [31, 1],
    ),
    "999": (CLEAN + "999,3,20\n", lambda d: len(d.y), [24, 25]),
    "a row named Mean": (LABELLED + "Mean,1,2,3\n", lambda d: len(d.y), [24, 25]),
    "code page": (CLEAN.replace("wear", "износ").encode("cp1251"), lambda d: d.outcome, ["износ"]),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_doubt_is_asked_and_each_answer_works_as_shown(doubt):
    content, measure, expected = DOUBTS[doubt]
    with pytest.raises(Question) as asked:
        fitted(content)
    for answer, value in zip(asked.value.answers.values(), expected, strict=False):
        command = recipes.command({"command": "build", **answer})
        assert measure(fitted(content, **parse(shlex.split(command)[1:])[1])) == value
        assert all(f"--{name.replace('_', '-')} " in str(asked.value) for name in answer)


def test_a_doubt_about_an_unused_column_is_not_asked():
    assert len(fitted(DOUBTS["999"][0], ignore="load").y) == 25


def test_every_choice_changes_the_reading_and_is_recorded(tmp_path):
    line = "{3}|{0}|{1}|{2}|2026030{4}|{4}L|{4}"
    body = text("n|a|b|y|day|size|kind", lambda *v: line.format(*v, v[3] % 3 + 1))
    (path := tmp_path / "t.txt").write_bytes(f"1|2|3|4|5|6|7\n{body}".encode("cp1250"))
    settings = {"encoding": "cp1250", "separator": "bar", "header": 2, "predict": "y"}
    settings |= {"missing": [str(TIME[0])], "skip_rows": [4], "ignore": ["n"]}
    settings |= {"dates": ["day"], "categories": ["size", "kind"], "drop_wild": True}
    dataset = table_problem(0, path, **settings).dataset
    assert dataset.settings == settings | {"table": "t.txt"}
    assert dataset.left_out["row"].tolist() == [1, 3, 4]
    assert dataset.input_names[2:4] == ("day", "size = 3L")
    assert dataset.x[0, 2] == 20_515
    command = recipes.command({"command": "build", **dataset.settings, "table": str(path)})
    assert table_problem(0, **parse(shlex.split(command)[1:])[1]).key == dataset.key
    kept = Rows.of(table_problem(0, path, **settings), 0).problem()
    assert (kept.key, kept.dataset.inputs) == (dataset.key, dataset.inputs)


@pytest.mark.parametrize("name", declared(TableSpec))
def test_a_wrong_type_is_refused(name):
    for junk in (object(), b"x", {"a": 1}, [[1], "a"], np.ones((2, 2)), 1j, pd.NA):
        with pytest.raises(InputError):
            mdcnn.build(**{"table": pd.DataFrame(ROWS), "terms": 1} | {name: junk})


def test_choosing_one_column_leaves_the_others_as_they_were():
    own = OwnTable.read(text("ID,load,time,wear", "{3},{0},{1},{2}").encode(), "t")

    def choose(choices):
        nonlocal own
        own = own.with_choices(choices)
        return own.problem(0).dataset.columns

    def predict(name):
        return choose(own.choices.answered({"predict": name}))

    assert choose(own.choices) == ("load", "time")
    assert choose(own.using(["load"])) == ("load",)
    assert (predict("load"), predict("wear")) == (("wear",), ("load",))
    assert choose(own.using(["ID", "load"])) == ("ID", "load")
    assert (predict("load"), predict("wear")) == (("ID", "wear"), ("ID", "load"))
