"""What is left out of a table is named, and the split is fair."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mdcnn.errors import InputError
from mdcnn.tables import from_frame, prepare
from mdcnn.tables.cautions import tied_columns


@pytest.fixture
def frame(rng):
    return pd.DataFrame(rng.normal(size=(60, 3)), columns=["a", "b", "y"])


def prepared(frame, *choices, **named):
    return prepare(from_frame(frame), *choices, **named)


def note_on(dataset, word):
    (note,) = [note for note in dataset.notes if word in note]
    return note


def test_the_last_column_is_predicted_from_the_others(frame):
    frame["b"] = np.arange(60) % 3
    dataset = prepared(frame)
    assert (dataset.input_names, dataset.outcome, dataset.notes) == (("a", "b"), "y", ())
    assert_array_equal(np.column_stack([dataset.x, dataset.y]), frame)
    assert_array_equal(dataset.domain.high, frame[["a", "b"]].max())


def test_chosen_columns_keep_their_order_and_ignore_case(frame):
    assert_array_equal(prepared(frame, "A", ["Y", "b"]).x, frame[["y", "b"]])


def test_categories_become_inputs(frame):
    frame.insert(1, "kind", ["red", "None", "RED "] * 20)
    frame.insert(2, "size", ["1", "2", "3+"] * 20)
    dataset = prepared(frame, inputs=["kind", "size"])
    assert dataset.input_names == ("kind = red", "kind = None", "size = 1", "size = 2", "size = 3+")
    assert_array_equal(dataset.x[:3], [[1, 0, 1, 0, 0], [0, 1, 0, 1, 0], [1, 0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("c", 7.0, "same in every row"),
        ("c", "x", "same in every row"),
        ("c", np.nan, "empty"),
        ("c", [1.0, 2.0] + [np.nan] * 58, "missing"),
        ("Run", np.arange(1, 61), "numbers the rows"),
        ("Sample ID", np.arange(60) * 37 % 101, "numbers the rows"),
        ("c", [f"name {i}" for i in range(60)], "text"),
        ("Notes", ["fine", "oiled"] * 30, "remarks"),
    ],
)
def test_a_useless_column_is_left_out_with_its_reason(frame, name, values, reason):
    clean = prepared(frame)
    frame.insert(0, name, values)
    dataset = prepared(frame)
    assert dataset.key == clean.key
    assert reason in note_on(dataset, repr(name))


def test_a_counter_is_used_if_asked_for_or_alone(frame):
    frame = frame.assign(a=np.arange(60)).rename(columns={"a": "No."})
    assert prepared(frame).columns == ("b",)
    assert prepared(frame, inputs=["No.", "b"]).columns == ("No.", "b")
    assert prepared(frame[["No.", "y"]]).columns == ("No.",)


def test_rows_with_missing_values_are_named(frame):
    frame.loc[[2, 3, 4, 9], "b"] = np.nan
    dataset = prepared(frame)
    assert "rows 3–5 and 10" in note_on(dataset, "'b' is missing")
    assert list(dataset.left_out["row"]) == [3, 4, 5, 10]
    assert len(dataset.y) == 56
    assert len(prepared(frame, inputs=["a"]).y) == 60


def test_wild_values_and_a_giveaway_are_pointed_out(frame):
    frame.loc[6, "a"] = 100_005
    frame["b"] = 2 * frame["y"] + 1
    dataset = prepared(frame)
    assert "100005 (row 7)" in note_on(dataset, "wild")
    assert note_on(dataset, "away").startswith("'b'")


def test_duplicates_never_straddle_the_split(frame):
    dataset = prepared(pd.concat([frame, frame[:40]]))
    assert "40 duplicate rows" in note_on(dataset, "duplicate")
    parts = [dataset.train, dataset.validation, dataset.test]
    assert sorted(np.concatenate(parts)) == list(range(100))
    assert sum(len(set(dataset.y[part])) for part in parts) == 60


def test_a_tenth_is_tested_and_the_seed_picks_it(rng):
    frame = pd.DataFrame(rng.normal(size=(500, 2)))
    first, second = prepared(frame), prepared(frame, seed=1)
    assert len(first.test) == len(second.test) == 50
    assert first.key != second.key


@pytest.mark.parametrize(
    ("change", "choices", "cause"),
    [
        (lambda f: f.assign(y="high"), ("y",), "'y' holds text.*'a' and 'b'"),
        (lambda f: f.assign(y=1.0), (), "same in every row"),
        (lambda f: f.assign(a=1.0, b=2.0), (), "No column can serve"),
        (lambda f: f[:9], (), "only 9 rows"),
        (lambda f: pd.concat([f[:4]] * 9), (), "only 4 rows once duplicates"),
        (lambda f: f[["y"]], (), "only the column"),
        (lambda f: f, ("z",), "no column 'z'"),
        (lambda f: f, ("y", ["a", "y"]), "is the outcome"),
        (lambda f: f, ("y", []), "No column can serve"),
        (lambda f: pd.concat([f] * 44, axis=1), (), "128 inputs"),
    ],
)
def test_refusal_names_the_cause(frame, change, choices, cause):
    with pytest.raises(InputError, match=cause):
        prepared(change(frame), *choices)


def test_rows_with_wild_values_can_be_left_out(rng):
    frame = pd.DataFrame(rng.random((40, 3)), columns=["a", "b", "y"])
    frame.loc[5, "b"] = 1e5
    kept, dropped = (prepare(from_frame(frame), drop_wild=drop) for drop in (False, True))
    assert kept.has_wild and not dropped.has_wild
    assert dropped.y.tolist() == frame["y"].drop(5).tolist()
    assert dropped.left_out["reason"].tolist() == ["'b' has a wild value"]


def test_columns_that_the_others_fix_are_found(rng):
    frame = pd.DataFrame(rng.random((60, 5)), columns=["a", "b", "free", "sum", "y"])
    frame["sum"] = frame["a"] + 2 * frame["b"]
    assert tied_columns(prepare(from_frame(frame))) == ["a", "b", "sum"]
