"""Scenes draw what the pages do, survive their file, and keep a table's rows to themselves."""

import base64
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdcnn
from mdcnn import InputError, limits, tables
from mdcnn.cli import main
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.experiment.trained import TrainSpec, start_run, trained_result
from mdcnn.panels import RUN
from mdcnn.scenes import deck, file
from mdcnn.scenes.scene import Scene, private_tables, without_rows
from mdcnn.scenes.slides import offered_by, slide
from mdcnn.settings import SETTINGS, Settings
from mdcnn.studies.trials import STUDIES, Study
from mdcnn.tables.examples import EXAMPLES
from mdcnn.training import train
from mdcnn.views.pages import PAGES

ROOT = Path(__file__).parents[1]
FORMAT_1 = ROOT / "tests" / "scenes-format-1.json"  # never written again: users have such files
TABLE = Settings(target="table", depth=16)


@cache
def table_problem():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 2, 40)
    y = np.sin(6 * x) + rng.normal(3, 0.01, 40)
    columns = {"name": [f"person {i}" for i in range(40)], "</script>x": x.round(7)}
    frame = pd.DataFrame(columns | {"kind": rng.choice(["a", "b"], 40), "y": y.round(7)})
    frame.loc[3, "y"] = np.nan
    return TableProblem(tables.prepare(tables.from_frame(frame, "private.csv"), "y"))


def trained(problem, chosen):
    spec = TrainSpec(depth=2, channels=2, seed=chosen.seed)
    run = start_run(problem, spec)
    train(run, None, 3)
    studies = (Study.of(problem, spec, command=command, seeds=1) for command in STUDIES)
    names = [RUN, *(trial for study in studies for trial in study.runs())]
    return Scene(
        chosen,
        "train",
        "Trained",
        table=problem if problem.dataset else None,
        network=trained_result(problem, spec, run),
        runs=dict.fromkeys(names, run.snapshot),
    )


@cache
def talk():
    small = Settings(dim=2, depth=10, seed=3)
    learnt = trained(small.function([]), small)
    pinned = Scene(replace(small, target="cusp", architecture="fnn"), "errors").result
    return [
        Scene(replace(small, layer=4, along=-0.5), "layers", "Layers"),
        Scene(replace(small, architecture="fnn"), "errors", "Pinned", pinned=pinned),
        learnt,
        replace(learnt, chart="race"),
        Scene(small, "compare", "Against the rivals", network=learnt.network),
        Scene(TABLE, "overview", "Rows", table=table_problem()),
        trained(table_problem(), TABLE),
    ]


@cache
def classified():
    chosen = Settings(target="table", example="signals")
    result = mdcnn.train(table="signals", design="2x3 mean", steps=1)
    return Scene(chosen, "errors", table=result.problem, network=result)


def test_a_classifier_and_a_measured_model_come_back_with_their_figures():
    bare = replace(talk()[2].network.network, settings=None)
    measured = mdcnn.measure(network=bare, target="runge", dim=2)
    scenes = [classified(), Scene(Settings(), "overview", network=measured)]
    again = file.from_json(file.to_json(scenes))
    assert [slide(scene)["sentence"] for scene in again] == [slide(s)["sentence"] for s in scenes]
    assert again[1].result.errors == measured.errors and private_tables(scenes[0]) == []


def slides_in(page):
    return json.loads(re.search(r'id="slides" type="application/json">(.*)</script>', page)[1])


def test_a_saved_scene_draws_exactly_what_it_drew():
    data = file.to_json(talk())
    again = file.from_json(data)
    for before, after in zip(talk(), again, strict=True):
        aside = {"command": None} if before.table else {}  # it now names the columns that were used
        assert json.dumps(slide(after) | aside) == json.dumps(slide(before) | aside)
    document = json.loads(data)
    assert file.to_json(again) == data
    assert (len(document["tables"]), len(document["networks"])) == (1, 3)  # each once
    assert all(scene["settings"].keys() == SETTINGS.keys() for scene in document["scenes"])
    assert b"person" not in data  # a column that the fit did not use


def test_a_scene_shows_the_layer_the_pin_and_the_trained_network():
    layers, pinned, learnt, race, rivals = map(slide, talk()[:5])
    assert layers["player"]["layer"] == 4 and layers["player"]["places"] == [-0.5]
    marks = pinned["figures"][0]["spec"]["datasets"]["marks"]
    assert [mark["network"] for mark in marks] == ["This network", "Pinned, for another target"]
    assert learnt["subject"].startswith("Trained MDCNN") and "After 3 steps" in learnt["sentence"]
    assert race["figures"][0]["title"] == "The race"
    assert "Your network" in rivals["evidence"]


@pytest.mark.slow
def test_every_chart_can_be_drawn_and_is_in_the_manual():
    cases = [Scene(Settings(target="gaussian", dim=2, depth=8), "overview"), *talk()[:3], talk()[5]]
    cases.append(classified())
    manual = (ROOT / "docs" / "formats.md").read_text("utf-8")
    assert {path.stem for path in (ROOT / "pages").glob("*.py")} == PAGES.keys()
    for page in PAGES:
        for chart in PAGES[page].panels:
            scenes = (replace(case, page=page, chart=chart) for case in [cases[1], *cases])
            drawn = slide(next(scene for scene in scenes if chart in offered_by(scene)))
            assert drawn["figures"] or drawn["player"]
            assert f"`{chart}`" in manual


@pytest.mark.parametrize("page", ["overview", "layers", "errors", "compare", "train"])
def test_without_consent_no_row_is_in_the_file_or_the_page(page):
    problem = table_problem()
    scene = replace(talk()[-1] if page == "train" else talk()[-2], page=page)
    scene = replace(scene, pinned=talk()[-2].result)
    cells = problem.dataset.x[:, 0], problem.dataset.y
    inner = np.concatenate([np.sort(column)[1:-1] for column in cells])  # the range is disclosed

    def leaked(scene):
        text = file.to_json([scene]).decode() + json.dumps(slides_in(deck.page([scene]).decode()))
        numbers = [float(number) for number in re.findall(r"\d+\.\d+", text)]
        for packed in re.findall(r'"numbers": "([^"]*)"', text):
            numbers += np.frombuffer(base64.b64decode(packed)).tolist()
        return np.isin(inner, np.round(numbers, 7)).sum()

    alone = without_rows(scene, scene.result)
    assert private_tables(scene) == ["private.csv"] and private_tables(alone) == []
    assert leaked(scene) == len(inner) and leaked(alone) == 0
    drawn = slide(file.from_json(file.to_json([alone]))[0])
    assert "rows are left out" in drawn["remark"] and (drawn["figures"] or drawn["player"])


def test_a_chart_never_becomes_another_without_a_word():
    scene = Scene(TABLE, "overview", table=table_problem())
    alone = without_rows(scene, scene.result)
    for chart in ("lead", "effects"):
        drawn = slide(replace(alone, chart=chart))
        assert drawn["heading"] == "The network alone" and "another picture" in drawn["remark"]
    before, after = (slide(replace(each, chart="diagram")) for each in (scene, alone))
    assert before["figures"] == after["figures"] and "another picture" not in after["remark"]
    assert "cannot be drawn" in slide(Scene(Settings(), "overview", chart="effects"))["remark"]


def test_an_example_table_is_public_but_a_namesake_is_not():
    table = EXAMPLES["taxi"].read()
    for rows, private in ((table, []), (replace(table, frame=table.frame[::-1]), ["taxi.csv"])):
        scene = Scene(TABLE, "overview", table=TableProblem(tables.prepare(rows)))
        assert private_tables(scene) == private


def test_a_file_of_format_1_opens_whole():
    scenes, saved = file.load(FORMAT_1), json.loads(FORMAT_1.read_bytes())["scenes"]
    for scene, written in zip(scenes, saved, strict=True):
        assert (scene.page, scene.caption) == (written["page"], written["caption"])
        assert written["settings"].items() <= slide(scene)["settings"].items()
    assert scenes[0].pinned.label == "Shallow dense network"
    assert scenes[1].network.origin == "trained" and scenes[1].runs[RUN].steps == 3
    assert len(scenes[2].table.dataset.y) == 39
    assert scenes[3].table is None and "test rows" in slide(scenes[3])["sentence"]


def test_an_earlier_scene_keeps_its_formula_and_its_tables_size():
    assert not file.load(FORMAT_1)[2].settings.has_best_size
    document = one(settings={"target": "formula", "formula": "sin x/2", "dim": 1})
    (scene,) = file.from_json(json.dumps(document).encode())
    assert scene.problem.target(np.ones((1, 1))) == pytest.approx(np.sin(1) / 2)


ODD = [None, True, -1, 0, 1, 2, 10**30, 0.5, 1e308, float("nan"), "", "x", "\ud800", [], [[]], {}]
ODD += ["table", "train", "race", "constructed", "loaded", "trained", ["fnn", 0], {"seed": "x"}]


@settings(max_examples=100)
@given(st.randoms(use_true_random=True))
@pytest.mark.slow
def test_any_edit_of_a_file_gives_scenes_or_an_input_error(random):
    document = holder = json.loads(FORMAT_1.read_bytes())
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        inner = holder[key]
        if not (inner and isinstance(inner, dict | list)) or random.random() < 0.12:
            break
        holder = inner
    holder[key] = random.choice(ODD)
    if random.random() < 0.25:
        del holder[key]
    try:
        scenes = file.from_json(json.dumps(document).encode())
        slides = list(map(slide, scenes))
    except InputError as error:
        assert "\n" not in str(error)
        return
    for drawn, written in zip(slides, document["scenes"], strict=True):
        assert written["settings"].items() <= drawn["settings"].items()
    assert len(file.from_json(file.to_json(scenes))) == len(scenes)


def one(**changes):
    return {"format": 1, "scenes": [{"page": "overview", "caption": "", "settings": {}} | changes]}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (one() | {"format": 2}, "update mdcnn"),
        ({"format": 1, "layers": []}, "holds a network"),
        (one() | {"scenes": one()["scenes"] * (limits.SCENES.most + 1)}, "50 scenes"),
        (one(caption="x" * 301), "Scene 1: The caption"),
        (one(settings={"depth": 10**9}), "depth cannot be"),
        (one(settings={"dpeth": 3}), "no setting 'dpeth'"),
        (one(settings={"target": "formula", "formula": "__import__('os')"}), "formula cannot be"),
        (one(settings={"target": "table"}), "neither its table nor a network"),
        (one(network=0), "missing"),
    ],
)
def test_the_command_refuses_a_bad_file_and_writes_nothing(document, words, tmp_path, capsys):
    (tmp_path / "s.json").write_text(json.dumps(document))
    assert main(["tour", str(tmp_path / "s.json"), "--out", str(tmp_path / "t.html")]) == 2
    assert words in capsys.readouterr().err and not (tmp_path / "t.html").exists()
