"""Python and scripts get the same truth as the dashboard, and lose nothing."""

import inspect
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import mdcnn
from mdcnn import InputError, api
from mdcnn.cli import main
from mdcnn.commands import TableSpec
from mdcnn.experiment.loaded import loaded_result
from mdcnn.setting_fields import declared
from mdcnn.tables.examples import EXAMPLES


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES["taxi"].path, "taxi.csv")


@pytest.fixture(scope="module")
def harvest():
    return mdcnn.build(table=EXAMPLES["greenhouse"].path, terms=2)


def test_a_tables_network_finds_its_columns_by_name(harvest):
    frame, network = pd.read_csv(EXAMPLES["greenhouse"].path), harvest.network
    wanted = network(harvest.problem.dataset.x)
    assert_array_equal(network(frame.iloc[:, ::-1].rename(columns=str.upper)), wanted)
    assert_array_equal(network(frame.astype({"Variety": "category"})), wanted)
    marked = pd.get_dummies(frame, prefix_sep=" = ").iloc[:, ::-1]
    assert_array_equal(network(marked), wanted)
    assert_array_equal(network(pd.DataFrame(harvest.problem.dataset.x)), wanted)
    for wrong, cause in [
        (frame.rename(columns={"Water (L/day)": "Rain"}), "Water"),
        (frame.assign(Variety="Roma"), "Roma"),
        (frame.assign(**{"Water (L/day)": pd.Timestamp("2020")}), "plain numbers"),
        (pd.concat([frame, frame], axis=1), "2 columns"),
    ]:
        with pytest.raises(InputError, match=cause):
            network(wrong)


@pytest.mark.parametrize("kind", [complex, "datetime64[D]"])
def test_inputs_must_be_real_numbers(harvest, kind):
    with pytest.raises(InputError):
        harvest.network(np.ones((1, harvest.network.dim), int).astype(kind))


def test_a_functions_network_finds_its_columns_by_name(rng):
    network, x = mdcnn.build(formula="x+2y^2", terms=3).network, rng.uniform(-1, 1, (5, 2))
    for names in (["y", "x"], ["x2", "X1"]):
        assert_array_equal(network(pd.DataFrame(x[:, ::-1], columns=names)), network(x))
    assert_array_equal(network(pd.DataFrame(x, columns=["a", "b"])), network(x))
    with pytest.raises(InputError, match="x2"):
        network(pd.DataFrame(x, columns=["x0", "x1"]))
    mdcnn.save(result := mdcnn.build(target="borehole", terms=1), "a.json")
    x = result.network.input_domain.uniform(5, rng)
    frame = pd.DataFrame(x, columns=result.problem.input_names).iloc[:, ::-1]
    assert_array_equal(mdcnn.load("a.json")(frame), result.network(x))


@pytest.mark.parametrize(
    "line",
    [
        "build --table gaps.csv --terms 2",
        "train --table gaps.csv --steps 1",
        "sweep --table gaps.csv --terms 2",
        "compare --table gaps.csv --terms 2",
        "sweep --target sine --dim 2 --filter-size 5 --terms 9",
    ],
)
@pytest.mark.slow(keep=2)
def test_json_has_every_note_of_the_plain_output(line, capsys):
    frame = pd.read_csv("taxi.csv")
    frame.assign(Bags=frame["Bags"].where(frame.index > 2)).to_csv("gaps.csv", index=False)
    main(shlex.split(line))
    plain = capsys.readouterr().out
    main([*shlex.split(line), "--json"])
    rows = json.loads(capsys.readouterr().out)
    notes = {note for row in (rows if isinstance(rows, list) else [rows]) for note in row["notes"]}
    assert set(plain.strip().rsplit("\n\n", 1)[1].splitlines()) <= notes
    assert all(note in plain for note in notes)
    assert any("Bags" in note or "filter size" in note for note in notes)


@pytest.mark.parametrize("settings", [{"table": "taxi.csv"}, {"profile": "sin(50t)"}])
def test_a_verdict_that_warns_is_a_note(settings):
    summary = mdcnn.build(**settings, terms=5).summary()
    assert summary["verdict"] in summary["notes"]
    assert mdcnn.build(target="sine", terms=40).summary()["notes"] == []


JUNK = [object(), b"x", {"a": 1}, [[1], "a"], np.ones((2, 2)), 1j, pd.NA, len]
CALLS = {
    "build": {"profile": "t^2", "terms": 5},
    "sweep": {"target": "cusp", "terms": 5},
    "compare": {"target": "bump", "terms": 5},
    "train": {"target": "sine", "steps": 1},
    "tour": {"out": "tour.html"},
    "load": {},
    "save": {"path": "a.json"},
}


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_type_raises_input_error(name, harvest):
    call, good = getattr(mdcnn, name), CALLS[name]
    good = good | ({"thing": harvest} if name == "save" else {})
    for keyword in inspect.signature(call).parameters:
        for junk in JUNK:
            with pytest.raises(InputError):
                call(**good | {keyword: junk})


@pytest.mark.parametrize("keyword", declared(TableSpec))
def test_a_wrong_type_for_a_table_raises_input_error(keyword, harvest):
    for junk in JUNK:
        with pytest.raises(InputError):
            mdcnn.build(**{"table": "taxi.csv", keyword: junk})
        with pytest.raises(InputError):
            mdcnn.predict(harvest, **{"table": "taxi.csv", keyword: junk})


@pytest.mark.parametrize(
    ("call", "settings", "name"),
    [
        (mdcnn.build, {"target": "sine"}, "channels"),
        (mdcnn.build, {"target": "sine", "architecture": "mdcnn-compact"}, "channels"),
        (mdcnn.build, {"target": "gaussian"}, "channels"),
        (mdcnn.build, {"table": "taxi.csv", "architecture": "dcnn"}, "channels"),
        (mdcnn.build, {"target": "sine", "architecture": "fnn"}, "filter_size"),
        (mdcnn.sweep, {"target": "sine", "architecture": "fnn"}, "filter_size"),
        (mdcnn.sweep, {"target": "sine"}, "channels"),
        (mdcnn.train, {"target": "sine", "architecture": "dcnn"}, "channels"),
        (mdcnn.train, {"target": "sine", "architecture": "fnn"}, "filter_size"),
        (mdcnn.train, {"target": "sine", "fine_tune": True}, "channels"),
        (mdcnn.train, {"table": "taxi.csv"}, "samples"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(call, settings, name):
    size = {"terms": 5} if call is not mdcnn.train or "fine_tune" in settings else {}
    with pytest.raises(InputError, match=name):
        call(**settings, **size, **{name: 11})


def test_a_default_or_what_is_built_is_accepted_and_not_recorded():
    for asked in ({"channels": 4, "filter_size": 3}, {"channels": 5, "filter_size": 2}):
        network = mdcnn.build(target="sine", dim=2, architecture="fnn", terms=5, **asked).network
        assert not asked.keys() & network.settings.keys()
    network = mdcnn.build(
        target="franke", architecture="mdcnn-compact", terms=4, channels=5
    ).network
    assert network.settings["channels"] == network.outline.channels == 5


def test_a_setting_that_is_cut_down_gets_a_note():
    wide = mdcnn.build(target="franke", architecture="mdcnn-compact", terms=3, channels=20)
    assert f"more than {wide.network.outline.channels} channels" in wide.notes[-1]
    assert "is 2" in mdcnn.train(target="sine", dim=2, filter_size=9, steps=1).notes[-1]


def test_constants_that_give_no_bound_get_a_note():
    result = mdcnn.build(profile="|t|", alpha=1, lipschitz=1, terms=9, fit="best")
    assert result.bound is not None or "proved bound" in result.notes[-1]


def test_saving_never_replaces_an_input(tmp_path, monkeypatch):
    result, report = (call(table="taxi.csv", terms=2) for call in (mdcnn.build, mdcnn.sweep))
    mdcnn.save(result, "a.json")
    loaded = mdcnn.load("a.json")
    Path("talk.html").write_text('{"format": 1, "scenes": []}')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    Path("link.json").symlink_to("../taxi.csv")
    for thing in (result, result.network, report, loaded):
        for name in ("../taxi.csv", "link.json"):
            with pytest.raises(InputError, match="input itself"):
                mdcnn.save(thing, name)
    with pytest.raises(InputError, match="input itself"):
        mdcnn.save(loaded, "../a.json")
    with pytest.raises(InputError, match="input itself"):
        mdcnn.tour(tmp_path / "talk.html", out="../talk.html")
    assert all(path.read_bytes() == data for path, data in before.items())
    mdcnn.save(result, "taxi.csv")  # a namesake in another folder is no input


@pytest.mark.parametrize("command", ["build", "train", "compare", "sweep"])
@pytest.mark.parametrize("out", ["no/a.csv", "folder.csv", "a.txt", "taxi.csv", "a" * 300 + ".csv"])
def test_a_bad_path_is_found_before_the_work(command, out, monkeypatch):
    Path("folder.csv").mkdir()
    monkeypatch.setattr(api, command, lambda **_: pytest.fail("the work began"))
    assert main([command, "--table", "taxi.csv", "--out", out]) == 2


@pytest.mark.parametrize(("old", "meant"), [("np.sinc(3t)", "sinc(3t)"), ("sin t/2", "sin(t)/2")])
def test_a_file_without_a_notation_keeps_its_formulas_meaning(old, meant):
    result = mdcnn.build(profile=meant, dim=2, terms=40)
    mdcnn.save(result, "a.json")
    document = json.loads(Path("a.json").read_bytes())
    del document["notation"], document["measured"]
    document["settings"]["profile"] = old
    Path("a.json").write_text(json.dumps(document))
    errors = loaded_result(mdcnn.load("a.json")).errors
    assert errors.max == pytest.approx(result.errors.max, rel=0.05)


def test_a_saved_network_reopens_under_its_name_with_its_verdict(harvest):
    trained = mdcnn.train(target="sine", dim=2, architecture="fnn", steps=1, seed=2)
    for result in (harvest, trained):
        mdcnn.save(result, "a.json")
        again = loaded_result(mdcnn.load("a.json"))
        assert (again.label, again.architecture) == (result.label, result.architecture)
        for key in ("rms_error", "max_error", "line_rms_error", "verdict"):
            assert again.summary().get(key) == result.summary().get(key)
        mdcnn.save(again, "b.json")
        assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
