"""Classes and grids: what is read, how it is split, what is refused, and what is predicted."""

import csv
from dataclasses import replace

import msgspec
import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdcnn
from mdcnn import tables
from mdcnn.errors import InputError
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.network import Layer, Network
from mdcnn.scenes.rows import Rows
from mdcnn.table_choices import GRID_EXAMPLES, Choices, Question
from mdcnn.tables import block, from_frame, prepare, read_file
from mdcnn.tables.examples import EXAMPLES, is_example
from mdcnn.tables.suggestions import suggest


def signals(labels, width=6, first=False):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(256, size=(len(labels), width))).add_prefix("p")
    frame.insert(0 if first else width, "kind", labels)
    return frame


def read(frame, **options):
    return read_file(frame.to_csv(index=False, **options).encode(), "t.csv", Choices())


def network_for(dataset):
    """Random weights, with the labels of a network that was trained on these rows."""
    rng, grid = np.random.default_rng(1), dataset.grid or (dataset.dim,)
    layer = Layer.centred(rng.normal(size=(2, 1, *[3] * len(grid))), np.zeros(2), grid)
    outputs = (len(dataset.classes),) if dataset.classes else ()
    readout, domain = rng.normal(size=(*outputs, 2, dataset.dim)), dataset.domain
    parts = (domain.centre, domain.radius, (layer,), readout, np.zeros(outputs), domain)
    labels = (dataset.inputs, dataset.outcome, dataset.settings)
    return Network(*parts, *labels, grid=dataset.grid, classes=dataset.classes)


@pytest.mark.parametrize(
    "classes",
    [
        ("007", "1", "1.0", "7", "NA", "None", "n/a"),
        ("-1", "2", "10"),
        ("007", "10", "9"),
        ("1,234", "99", "Cat", "cat"),
    ],
)
def test_classes_keep_their_spelling_and_are_sorted(classes):
    labels = classes[::-1] * 6
    dataset = prepare(read(signals(labels, 2)), classify=True)
    assert dataset.classes == classes
    assert tuple(classes[int(place)] for place in dataset.y) == labels


@pytest.mark.parametrize("seed", range(3))
def test_each_class_is_split_in_the_same_shares(seed):
    frame = signals(["a"] * 900 + ["b"] * 100 + ["c"] * 2)
    frame = pd.concat([frame, frame[:50]])
    dataset = prepare(from_frame(frame), seed=seed, grid=6, classify=True)
    assert_array_equal(dataset.folds[:50], dataset.folds[-50:])
    parts = (dataset.train, dataset.validation, dataset.test)
    counts = [np.bincount(dataset.y[p[p < 1002]].astype(int), minlength=3) for p in parts]
    assert_array_equal(counts, [[720, 80, 1], [90, 10, 0], [90, 10, 1]])
    assert any("'a' has 950, 'b' has 100 and 'c' has 2" in note for note in dataset.notes)


def test_a_grid_keeps_its_order_and_constant_cells_and_has_one_range():
    frame = signals([0, 1, 2] * 10, first=True).assign(p0=0, p5=[99] + [0, 1, 2, 3] * 7 + [0])
    frame.insert(0, "id", range(30))
    dataset = prepare(read(frame), grid=(2, 3), classify=True)
    cells = frame.iloc[:, 2:].to_numpy()
    assert_array_equal(dataset.x, cells)
    assert {(source.low, source.high) for source in dataset.inputs} == {(0, cells.max())}
    assert dataset.settings == {
        "table": "t.csv",
        "predict": "kind",
        "grid": "2x3",
        "classify": True,
    }
    assert not dataset.has_wild


def test_cells_out_of_order_are_pointed_out():
    frame = signals(list("ab") * 6, 12).sort_index(axis=1)
    dataset = prepare(from_frame(frame), "kind", grid=12, classify=True)
    assert dataset.columns == tuple(frame.columns[1:])
    assert "'p11' comes before 'p2'" in dataset.notes[0]


def test_a_code_that_stands_out_of_the_whole_grid_is_asked_about():
    frame = signals(np.arange(30) / 7)
    frame.loc[3, "p2"] = -99
    with pytest.raises(Question, match="-99"):
        prepare(read(frame), grid=6)


@pytest.mark.parametrize("first", [True, False])
def test_without_a_header_the_classes_are_found_at_either_end(first):
    frame = signals([0, 1, 2] * 10, first=first).assign(p0=[0] * 28 + [1, 1], p5=[0] * 29 + [7])
    dataset = prepare(read(frame, header=False), grid=6, classify=True)
    assert dataset.classes == ("0", "1", "2")


@pytest.mark.parametrize(
    ("labels", "choices", "cause"),
    [
        ("ab" * 6, {"grid": "3x3"}, "has 6 numbers besides 'kind', but the grid 3x3 takes 9"),
        ("ab" * 6, {"grid": "0x3"}, "grid cannot be '0x3'"),
        ("ab" * 6, {"grid": (65, 64)}, "4,096 inputs"),
        ("ab" * 6 + "c", {}, r"class 'c' has only one row \(row 14\)"),
        ("a" * 12, {}, "has the class 'a'"),
        ([*range(101)] * 2, {"outcome": "kind"}, "101 different values.*100 classes"),
        ("ab" * 6, {"outcome": "kind", "classify": False}, "--classify"),
    ],
)
def test_refusal_names_the_cause(labels, choices, cause):
    with pytest.raises(InputError, match=cause):
        prepare(read(signals(list(labels))), **{"classify": True, **choices})


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_wide_file_is_read_as_any_other(separator, mark, monkeypatch):
    frame = signals(["007", "7"] * 12, 24, first=True).astype(object)
    frame.iloc[:, 1:] /= 4
    frame.iloc[2, 16], frame.iloc[3, 17], frame.iloc[4, 18] = "oops", "", -999
    frame = frame.map(lambda cell: str(cell).replace(".", mark))
    lines = frame.to_csv(index=False, sep=separator).splitlines()
    lines[7], lines[9] = lines[7][:40], f"{lines[9]}{separator}1{separator}2"
    data = "\n".join(["A title", "", *lines[:12], "# a comment", *lines[12:]]).encode()
    careful = read_file(data, "t", Choices())
    monkeypatch.setattr(block, "WIDE", 20)
    quick = read_file(data, "t", Choices())
    assert careful.block is None and quick.block.dtype == np.float32
    pd.testing.assert_frame_equal(quick.frame, careful.frame, check_dtype=False)
    assert quick.skipped == careful.skipped
    dataset = prepare(quick, grid=24, classify=True)
    assert dataset.classes == ("007", "7")
    assert dataset.left_out["row"].tolist() == [1, 6, 7, 8, 10, 12, 15]


def test_a_wide_frame_is_held_once_and_exactly():
    frame = signals(np.arange(20) / 7, 196)
    dataset = prepare(from_frame(frame), grid="14x14")
    assert dataset.x.dtype == np.float32 and np.shares_memory(dataset.x, dataset.table.block)
    assert_array_equal(np.column_stack([dataset.x, dataset.y]), frame)
    frame["p50"] /= 7
    assert_array_equal(prepare(from_frame(frame), grid=196).x, frame.iloc[:, :-1])


def test_a_header_may_count_the_cells():
    frame = signals([0, 1] * 10, 16).rename(columns=lambda name: name.removeprefix("p"))
    assert read(frame).columns == tuple(frame.columns)


@pytest.mark.parametrize("name", GRID_EXAMPLES)
def test_examples_look_like_what_they_are(name):
    example = EXAMPLES[name]
    dataset = prepare(example.read())
    assert not dataset.notes and len(set(np.bincount(dataset.y.astype(int)))) == 1
    own = from_frame(example.read().frame[:300], name)
    assert suggest(own, Choices()) == replace(example.choices, predict="class")
    assert is_example(dataset.table) and not is_example(own)


def test_nothing_is_suggested_for_ordinary_tables():
    assert suggest(EXAMPLES["greenhouse"].read(), Choices()) is None
    assert suggest(from_frame(signals(np.arange(200) / 7, 25)), Choices()) is None


@pytest.mark.parametrize("grid", [None, 6, (2, 3)])
def test_predictions_name_the_class_and_give_probabilities(grid, tmp_path):
    frame = signals(["=1+1", "007", "None"] * 5)
    network = network_for(prepare(from_frame(frame), grid=grid, classify=True))
    odds = np.exp(network(frame.iloc[:, :6].to_numpy()))
    frame["p3"] = frame["p3"].mask(frame.index == 14)
    frame.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    for ending in ("csv", "xlsx"):
        found = mdcnn.predict(network, tmp_path / "new.csv", out=tmp_path / f"out.{ending}")
    classes = [network.classes[place] for place in odds.argmax(axis=1)[:14]]
    assert list(found) == ["prediction", *(f"probability of {c}" for c in network.classes), "flag"]
    assert found["prediction"].dropna().tolist() == classes
    assert_allclose(found.iloc[:14, 1:4], (odds / odds.sum(axis=1, keepdims=True))[:14])
    assert "missing value" in found["flag"].iloc[14]
    written = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[7] for row in written[1:15]] == [name.replace("=", "'=") for name in classes]
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["H"][1:15]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in classes]


def test_a_frame_of_numbered_classes_gets_numbers_back():
    frame = signals([3, 10, 20] * 5)
    network = network_for(prepare(from_frame(frame), grid=6, classify=True))
    wanted = np.array([3, 10, 20])[network(frame).argmax(axis=1)]
    assert mdcnn.predict(network, frame)["prediction"].tolist() == wanted.tolist()


def test_a_network_without_names_takes_the_columns_in_order():
    frame = signals(list("abc") * 5)
    named = network_for(prepare(from_frame(frame), grid=(2, 3), classify=True))
    bare = replace(named, inputs=None, outcome=None, classes=None, domain=None)
    scores, found = named(frame), tables.predict(bare, from_frame(frame))
    assert_allclose(found[["output 0", "output 1", "output 2"]], scores)
    assert found["prediction"].tolist() == scores.argmax(axis=1).tolist()
    with pytest.raises(InputError, match=r"5 numbers.*2x3 takes 6"):
        mdcnn.predict(bare, frame.drop(columns="p5"))
    with pytest.raises(InputError, match="no column 'p5'"):
        mdcnn.predict(named, frame.rename(columns={"p5": "weight"}))


@pytest.mark.parametrize(("grid", "scale"), [(None, 1), (6, 1), ((2, 3), 0.1)])
def test_a_scene_holds_the_same_rows(grid, scale):
    frame = signals(["007", "7", "NA"] * 5)
    frame[frame.columns[:6]] *= scale
    dataset = prepare(read(frame), seed=4, grid=grid, classify=True)
    saved = msgspec.json.decode(msgspec.json.encode(Rows.of(TableProblem(dataset), 4)))
    assert msgspec.convert(saved, Rows).problem().dataset.key == dataset.key
    if grid:
        saved["cells"]["values"] = saved["cells"]["values"][4:]
        with pytest.raises(InputError, match="damaged"):
            msgspec.convert(saved, Rows).problem()


def test_a_scene_only_names_an_example():
    problem = TableProblem(prepare(EXAMPLES["signals"].read(), seed=2))
    rows = Rows.of(problem, 2)
    assert len(msgspec.json.encode(rows)) < 100 and rows.problem().key == problem.key
