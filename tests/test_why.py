"""Ablations, sweeps and the race: what is trained, what is concluded, and the ways to ask."""

import html
import json
import shlex
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdcnn
from mdcnn import InputError, cli, limits
from mdcnn.commands import problem_of
from mdcnn.design import Blueprint, Design
from mdcnn.design.resizing import with_channels, with_depth, with_taps
from mdcnn.experiment.trained import TrainSpec
from mdcnn.panels import Context
from mdcnn.scenes import file
from mdcnn.scenes.scene import Scene
from mdcnn.scenes.slides import slide
from mdcnn.settings import Settings
from mdcnn.studies import conclusions, recipes, variants
from mdcnn.studies.findings import Findings
from mdcnn.studies.study_report import StudyReport
from mdcnn.studies.trial_run import with_fewer_rows
from mdcnn.studies.trials import Study
from mdcnn.studies.variants import DENSE, LINEAR, MULTICHANNEL, OWN, SINGLE
from mdcnn.training import Record, Run, Snapshot, train
from mdcnn.views.train.runs import Setup, is_active
from mdcnn.views.why import panels, race

LINE = "4x3 4x3/2 mean"
SMALL = {"target": "rosenbrock", "dim": 6, "design": LINE, "seeds": 2, "steps": 1}


@cache
def valley():
    return problem_of({"target": "rosenbrock", "dim": 6})[0]


@cache
def frame():
    """Three unequal classes."""
    x = np.random.default_rng(0).uniform(-1, 1, (500, 4))
    kinds = np.array(["common", "odd", "rare"])[np.digitize(x[:, 0], [0.4, 0.9])]
    return pd.DataFrame(x, columns=list("abcd")).assign(kind=kinds)


@cache
def classes():
    return problem_of({"table": frame(), "classify": True})[0]


@cache
def ablated():
    return mdcnn.ablate(**SMALL, samples=64)


def ablations(line, *grid):
    return {each.name: each for each in variants.ablations(Blueprint(Design.parse(line), grid))}


def invented(command, errors, problem=None, training=1.0, **settings):
    """Findings in which each variant has the errors that `errors(name, value)` gives its seeds."""
    study = Study.of(problem or valley(), TrainSpec(design=LINE), command=command, **settings)
    runs = {}
    for trial in study.runs():
        error = errors(trial.variant, trial.value)[trial.repeat]
        record = Record(1, 1.0, training * error, error, error)
        runs[trial] = Snapshot("Adam", 1, 1.0, (record,), record, "time", (), None)
    return Findings(study, runs)


def said(findings):
    return " ".join(conclusions.verdict(findings))


def test_each_switch_takes_away_its_own_ingredient():
    found = ablations("5x5 7x3/2*2 mean", 40)
    lines = {name: (str(each.design), each.design.lacking) for name, each in found.items()}
    assert lines == {
        OWN: ("5x5 7x3/2*2 mean", ""),
        "channels": ("1x5 1x3/2*2 mean", ""),
        "sharing": ("5x5 7x3/2*2 mean", "sharing"),
        "locality": ("5x5 7x3/2*2 mean", "locality"),
        "downsampling": ("5x5 7x3*2 mean", ""),
        "depth": ("23x11/4 mean", ""),  # it sees the same 11 inputs
        "relu": ("5x5 7x3/2*2 mean", "relu"),
    }
    assert found[OWN].stored == 30 + 112 + 154 + 8 and found["depth"].stored == 23 * 13 + 1
    assert found["sharing"].stored == 40 * 30 + 20 * 112 + 10 * 154 + 8


@pytest.mark.parametrize(
    ("line", "grid", "idle"),
    [
        ("4x3*2 mean", (8,), {"downsampling"}),
        ("1x3/2 flat", (8, 8), {"channels", "depth"}),
        ("4x3/2*2 mean", (1,), {"sharing", "locality", "downsampling"}),
        ("4x3/2*2 flat", (2,), {"sharing", "locality"}),
        ("4x1*2 flat", (8,), {"locality", "downsampling"}),
        ("8xall*2 flat", (8,), {"channels", "sharing", "locality", "downsampling"}),
        ("4x3/2 8xall flat", (8,), set()),
    ],
)
def test_a_switch_with_nothing_to_take_away_says_so(line, grid, idle):
    found = ablations(line, *grid)
    assert {name for name, each in found.items() if each.status == "not applicable"} == idle
    assert all(found[name].reason.endswith(".") and not found[name].design for name in idle)


def test_a_variant_past_the_limits_is_named_and_not_trained():
    problem = problem_of({"target": "rosenbrock", "dim": 128})[0]
    study = Study.of(problem, TrainSpec(design="64x3*2 mean"))
    assert {trial.variant for trial in study.runs()} == {
        OWN,
        "channels",
        "locality",
        "depth",
        "relu",
    }
    _, note = StudyReport(Findings(study, {})).notes
    assert "without weight sharing" in note and "1,000,000 parameters" in note


def test_one_number_changes_throughout():
    design = Design.parse("8x5 16x3/2 32xall flat")
    assert str(with_channels(design, 2)) == "2x5 2x3/2 32xall flat"
    assert str(with_taps(design, 7)) == "8x7 16x7/2 32xall flat"
    assert str(with_depth(design, 5)) == "8x5 16x3/2 16x3*2 32xall flat"
    assert str(with_depth(design, 1)) == "8x5 flat"


@pytest.mark.parametrize(
    ("line", "rivals"),
    [
        ("4x3:paper*6 flat", [SINGLE, DENSE]),
        ("1x3:wide*12 flat", [MULTICHANNEL, DENSE]),
        ("12xall*3 flat", [MULTICHANNEL, SINGLE]),
    ],
)
def test_the_rivals_are_the_other_kinds_at_about_equal_size(line, rivals):
    own, *others, linear = variants.with_rivals(Blueprint(Design.parse(line), (5,)))
    assert [each.name for each in others] == rivals and (linear.name, linear.stored) == (LINEAR, 6)
    assert all(0.8 < each.stored / own.stored < 1.25 for each in others)


def test_within_a_seed_all_see_the_same_examples():
    study = Study.of(valley(), TrainSpec(design=LINE, samples=16), command="race", seeds=2)
    seen = {
        (trial.repeat, start().data.training.x.tobytes()) for trial, start in study.runs().items()
    }
    assert len(seen) == len({x for _, x in seen}) == 2


def test_a_sweep_changes_the_examples_or_the_design_and_trains_nothing_twice():
    def runs(over, values):
        spec = TrainSpec(design=LINE, samples=512)
        return Study.of(valley(), spec, command="vary", over=over, values=values, seeds=1).runs()

    def examples(over, values):
        starts = (start for trial, start in runs(over, values).items() if trial.variant == OWN)
        return [start().data.training for start in starts]

    assert [len(each.y) for each in examples("samples", [64, 16])] == [16, 64]
    clean, noisy = (
        np.std(y - valley().target(x)) / y.std() for x, y in examples("noise", [0, 0.2])
    )
    assert clean == 0 and noisy == pytest.approx(0.2, rel=0.2)
    names = [trial.variant for trial in runs("channels", [2, 4, 8])]
    assert (names.count(OWN), names.count(LINEAR)) == (3, 1)


def test_fewer_rows_keep_every_class_in_proportion():
    data = classes().examples(0, 0.0, 0)
    shares = np.bincount(data.training.y.astype(int)) / len(data.training.y)
    few, more = (with_fewer_rows(data, count, 7).training for count in (3, 100))
    assert sorted(few.y) == [0, 1, 2] and set(few.x[:, 0]) < set(more.x[:, 0])
    assert np.bincount(more.y.astype(int)) == pytest.approx(100 * shares, abs=1.5)


def test_a_figure_is_the_error_of_that_design_trained_alone():
    data = valley().examples(64, 0.0, 1)
    network = train(Run(Design.parse("1x3 1x3/2 mean"), data, 1), steps=1).network
    error = np.sqrt(np.mean((network(data.test.x) - data.test.y) ** 2))
    assert ablated()[1]["without"] == "channels"
    assert ablated()[1]["by_seed"][1] == pytest.approx(error, rel=1e-4)


def test_an_ingredient_helps_or_hurts_only_beyond_the_spread():
    errors = {OWN: [1, 2, 3], "relu": [19, 20, 21], "depth": [4, 5, 6], "sharing": [0.4, 0.5, 0.6]}
    errors |= {"channels": [2.5, 9, 9], "locality": [0.1, 0.1, 1.5], "downsampling": [1, 2, 3]}
    findings = invented("ablate", lambda name, _: errors[name])
    assert conclusions.verdict(findings) == [
        "ReLU is worth most: without it, the test error rises from 2 to 20 (measured).",
        "Depth also helps.",
        "Weight sharing hurts here: without it, the test error falls from 2 to 0.5 (measured).",
        "Having several channels, downsampling and locality make no clear difference.",
    ]
    effects = [row["effect"] for row in StudyReport(findings)]
    assert effects == [None, "none", "hurts", "none", "none", "helps", "helps"]
    steady = invented("ablate", lambda name, _: [1.0 if name == OWN else 1.05] * 3)
    assert said(steady).startswith("No ingredient")


def test_for_classes_a_gap_of_a_few_test_rows_is_none():
    wrong = {OWN: 0.02, "relu": 0.5}
    findings = invented("ablate", lambda name, _: [wrong.get(name, 0.06)] * 3, classes())
    assert said(findings).startswith(
        "ReLU helps: without it, the share right falls from 98% to 50%"
    )
    assert "also" not in said(findings) and StudyReport(findings)[0]["correct"] == 0.98


def test_a_budget_too_small_and_another_optimiser_are_pointed_out():
    findings = invented("race", lambda name, _: [1.0] * 3)
    assert len(conclusions.notes(findings)) == 1
    runs, start = dict(findings.snapshots), Record(0, 0.0, 9.0, 9.0, 9.0)
    for trial, run in findings.snapshots.items():
        if trial.variant == OWN:
            runs[trial] = replace(run, method="Other", history=(start, start, run.best))
    notes = " ".join(conclusions.notes(Findings(findings.study, runs)))
    assert "still improving" in notes and "the dense network by Adam" in notes


def test_there_is_no_verdict_before_the_last_run_has_had_its_time():
    findings = invented("race", lambda name, _: [1, 2, 3])
    *_, last = findings.snapshots
    cut = findings.snapshots | {last: replace(findings.snapshots[last], ended="stopped")}
    assert said(findings) and not said(Findings(findings.study, cut))


@pytest.mark.parametrize(
    ("own", "phrases"),
    [
        ([1, 1, 1], ["Your design wins", "1 for your design, 2 for the dense network"]),
        ([9, 9, 9], ["The dense network wins", "9 for your design"]),
        (
            [1, 1, 9],
            ["Your design, the dense network, the single channel and the linear model fin"],
        ),
        ([1.9], ["Your design and the dense network finish level", "One seed can be luck"]),
    ],
)
def test_a_races_verdict_follows_the_numbers(own, phrases):
    errors = {OWN: own, DENSE: [2] * 3, SINGLE: [5] * 3, LINEAR: [6] * 3}
    verdict = said(invented("race", lambda name, _: errors[name], seeds=len(own)))
    assert [phrase for phrase in phrases if phrase not in verdict] == []


def test_a_sweeps_verdict_says_where_each_side_wins():
    def swept(own, dense, **more):
        curves = {OWN: own, DENSE: dense}

        def errors(name, value):
            return [curves.get(name, [99] * 3)[[32, 128, 512].index(value)]] * 3

        return said(invented("vary", errors, values=[32, 128, 512], **more))

    verdict = swept([9, 1, 1], [3, 8, 2])
    assert "beats every rival with 128 and 512 samples" in verdict and "factor of 8" in verdict
    assert "The dense network beats your design with 32 samples" in verdict
    assert "Beyond 128 samples" in verdict and "From 128 samples it does as well" in verdict
    verdict = swept([9, 5, 3], [3, 2, 1], training=0.01)
    assert "beats your design throughout" in verdict and "32 samples by heart" in verdict
    assert "Beyond" not in verdict and "by heart" not in swept([9, 5, 3], [3, 2, 1])


def test_a_rival_with_one_lucky_seed_is_not_said_to_be_beaten():
    errors = {OWN: [1, 1, 1], SINGLE: [0.5, 9, 9]}
    assert "beats" not in said(invented("vary", lambda name, _: errors.get(name, [2, 2, 2])))


def test_the_command_reproduces_a_report(tmp_path, capsys):
    out = tmp_path / "found.csv"
    arguments = shlex.split(recipes.command(ablated().settings, str(out)))[1:]
    assert cli.main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == ablated()
    assert list(pd.read_csv(out)["rms_error"]) == pytest.approx(ablated().to_frame()["rms_error"])


def test_a_report_is_charted_and_saved_as_others_are(tmp_path):
    mdcnn.save(ablated(), tmp_path / "found.tex")
    assert "locally connected" in (tmp_path / "found.tex").read_text()
    assert len(mdcnn.chart(ablated()).to_dict()["datasets"]["seeds"]) == 7 * 2
    assert len(mdcnn.chart(ablated(), ablated()).to_dict()["datasets"]["curves"]) == 7 * 2
    assert html.escape(ablated().verdict()[0]) in ablated()._repr_html_()


def test_classes_are_swept_over_their_rows_from_the_command_line(tmp_path, capsys):
    frame().to_csv(table := tmp_path / "kinds.csv", index=False)
    flags = "--classify --over samples --values 6,200 --seeds 1 --steps 1 --design"
    assert cli.main(["vary", "--table", str(table), *flags.split(), "4x3 flat"]) == 0
    printed = capsys.readouterr().out
    assert "share right is" in printed and printed.count(DENSE) == 2 and "RMS" not in printed


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"over": "stride"}, "choose from samples"),
        ({"values": [64, 64]}, "1 different value"),
        ({"values": [64, 1e9]}, "number of samples cannot be"),
        ({"over": "depth", "values": [1, 2.5]}, "whole number"),
        ({"over": "depth", "values": [1, float("inf")]}, "whole number"),
        ({"over": "taps", "design": "4xall flat"}, "no taps"),
        ({"over": "channels", "values": [1000, 1024]}, "past the limit"),
        ({"samples": 64}, "the one that varies"),
        ({"depth": 3}, "each choose the network"),
        ({"table": True, "over": "noise"}, "their own noise"),
        ({"table": True, "values": [10, 5000]}, "training rows cannot be"),
    ],
)
def test_bad_settings_are_refused_in_a_sentence(settings, words):
    if "table" in settings:
        settings = settings | {"table": frame(), "classify": True, "target": None, "dim": None}
    with pytest.raises(InputError, match=words):
        mdcnn.vary(**SMALL | settings)


def planned(command, **link):
    settings, notes = Settings.from_query({"dim": "3", "samples": "64"} | link)
    setup = Setup.of(Context(settings))
    assert not notes
    return settings, setup, race.planned(command, setup, settings)


@pytest.mark.parametrize("command", panels.FOLDS)
def test_the_largest_settings_of_a_link_still_fit_one_job(command):
    *_, plan = planned(command, race_seeds="10", run_seconds="20")
    assert plan.count <= limits.JOB_RUNS.most and 300 < plan.count * plan.seconds <= 600


def test_a_race_runs_in_the_background_and_ends_in_a_verdict():
    settings, setup, plan = planned("race", race_seeds="1", run_seconds="0.1")
    study = race.Study(setup, plan)
    assert not study.is_complete(study.poll())
    study.job.play()
    while is_active(status := study.poll()):
        time.sleep(0.01)
    view = panels.TRAIN.panels["race"].view(Context(settings, runs=status.snapshots))
    curves = view.figures[0].data["curves"]
    ends = curves[curves["dot"]].set_index("network")["score"]
    assert ends.to_dict() == {t.variant: run.best.test for t, run in status.snapshots.items()}
    assert ends.idxmin().lower() in view.sentence[:20].lower() and "constructed" in view.sentence


def test_a_scene_keeps_its_study_whatever_the_settings_have_become():
    network = mdcnn.train(target="rosenbrock", dim=6, depth=1, samples=16, steps=1)
    settings, runs = Settings(target="rosenbrock", dim=6), ablated().findings.snapshots
    scene = Scene(settings, "train", chart="ablation", network=network, runs=runs)
    drawn = slide(*file.from_json(file.to_json([scene])))
    assert drawn["sentence"] == " ".join(ablated().verdict())
    assert drawn["command"].startswith("mdcnn ablate") and LINE in drawn["command"]


def test_the_race_and_the_samples_of_an_early_scene_file_are_still_drawn():
    saved = file.load(Path(__file__).with_name("scenes-format-1.json"))[1]
    for scene in (saved, *file.from_json(file.to_json([saved]))):
        assert "the DCNN and the FNN finish level" in slide(scene)["sentence"]
        assert "with 128 samples" in slide(replace(scene, chart="samples"))["sentence"]


@pytest.mark.slow
def test_convolution_needs_far_fewer_samples_on_a_local_target():
    settings = {"dim": 32, "design": "8x3*2 mean", "values": [256, 2048], "seeds": 1, "steps": 20}
    errors = mdcnn.vary(target="rosenbrock", **settings).to_frame()
    errors = errors.set_index(["network", "samples"])["rms_error"]
    assert 3 * errors[OWN, 256] < errors[DENSE, 2048]
