"""Watched training: runs, the race, and what a visitor's state keeps."""

import gc
import itertools
import json
import shlex
import threading
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import mdcnn
from mdcnn import cli, limits, tables
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.panels import RUN, Context
from mdcnn.settings import Settings
from mdcnn.studies import recipes
from mdcnn.tables.examples import EXAMPLES
from mdcnn.training import Record
from mdcnn.ui.session import Session
from mdcnn.views.train import charts, panels, runs, wording
from mdcnn.views.train.runs import LiveRun, Setup, is_active
from mdcnn.views.train.state import TrainingState
from mdcnn.views.why import panels as why
from mdcnn.views.why import race
from mdcnn.views.why.wording import race_invitation

SMALL = Settings(dim=3, train_layers=3, train_channels=3, samples=256, noise=0.05, seed=3)


def prepared(settings=SMALL, table=None):
    context = Context(replace(settings, target="table") if table else settings, table=table)
    return Setup.of(context), context.constructed


def watching(settings, preview, snapshot):
    return Context(settings, network=preview, runs={RUN: snapshot})


def settle(watched):
    while is_active(status := watched.poll()):
        if isinstance(watched, LiveRun):
            watched.advance()
        time.sleep(0.005)
    return status


def trained(settings=SMALL, table=None, steps=3):
    """A visitor who has pressed Step a few times."""
    state = TrainingState(visitor := Session(settings))
    live = state.run(prepared(settings, table)[0])
    for _ in range(steps):
        state.train(live, one_step=True)
        settle(live)
    state.publish(at_rest=True)
    return visitor, state


@pytest.mark.parametrize("choice", [{}, {"train": "dcnn", "method": "plain"}, {"train": "fnn"}])
def test_the_command_reproduces_what_the_page_trained(choice, tmp_path, capsys):
    visitor, _ = trained(replace(SMALL, **choice))
    network, file = visitor.own.network, str(tmp_path / "network.json")
    assert (
        cli.main([*shlex.split(recipes.command(network.settings))[1:], "--json", "--out", file])
        == 0
    )
    x = network.input_domain.uniform(50, np.random.default_rng(0))
    assert visitor.showing_own and json.loads(capsys.readouterr().out)["steps"] == 3
    assert_array_equal(mdcnn.load(file)(x), network(x))


def test_the_python_lines_reproduce_a_fine_tuning():
    settings = replace(SMALL, train="tune", depth=10, noise=0.0, samples=2048)
    own, names = trained(settings, steps=6)[0].own, {}
    exec(recipes.python(own.network.settings), names)
    assert names["result"].errors == own.errors
    assert own.errors.rms < prepared(settings)[1].errors.rms


def test_a_table_is_refitted_only_at_rest_and_has_no_samples_or_noise():
    table = EXAMPLES["throw"].read()
    visitor, state = trained(table=TableProblem(tables.prepare(table, seed=SMALL.seed)))
    assert visitor.own.network.outcome == table.columns[-1]
    assert not {"samples", "noise"} & set(visitor.own.network.settings)
    assert visitor.own.tested is not None and state.kept.result(at_rest=False).tested is None


def test_other_settings_set_a_run_aside_and_do_not_lose_it():
    _, state = trained()
    kept = state.kept
    assert not state.run(prepared(replace(SMALL, train_layers=4))[0]).begun
    assert state.run(prepared(replace(SMALL, depth=40))[0]) is kept  # only the mark to beat
    assert kept.snapshot.steps == 3


def test_going_back_to_the_constructed_network_holds_while_training_goes_on():
    visitor, state = trained()
    visitor.showing_own = False
    state.kept.step()
    settle(state.kept)
    state.publish(at_rest=True)
    assert (visitor.own.training.steps, visitor.showing_own) == (4, False)


def test_play_passes_the_slow_opening_and_ends_in_words():
    live = LiveRun(prepared()[0])
    live.play()
    status, snapshot = settle(live), live.snapshot
    assert snapshot.steps > runs.SLOW_STEPS and not live.playing
    assert "stopped improving" in wording.alerts(status, snapshot)[0]


def test_a_pause_lasts_until_the_step_under_way_can_be_shown():
    live = LiveRun(prepared()[0])
    begun, may_end, step = threading.Event(), threading.Event(), live.run.step
    live.run.step = lambda: (begun.set(), may_end.wait(60), step())
    live.play()
    assert begun.wait(60)
    live.pause()
    assert is_active(live.poll()) and not live.playing
    may_end.set()
    assert settle(live).state == "paused" and live.snapshot.steps == 1


def test_fine_tuning_says_when_it_raised_the_largest_error():
    settings = Settings(train="tune", architecture="mdcnn-compact", dim=3, depth=6)
    _, state = trained(settings, steps=6)
    constructed, snapshot = prepared(settings)[1], state.kept.snapshot
    preview = replace(state.kept.preview(snapshot), errors=state.errors_of(snapshot))
    sentence = panels.lead(watching(settings, preview, snapshot)).sentence
    assert preview.errors.max > constructed.errors.max and "largest error is higher" in sentence
    unchanged = replace(snapshot, best=snapshot.history[0])
    assert "unchanged" in panels.lead(watching(settings, preview, unchanged)).sentence


@pytest.mark.parametrize("kind", ["mdcnn", "dcnn", "fnn"])
def test_a_race_is_called_about_equal_only_when_it_is(kind):
    for dim, layers, channels in itertools.product((1, 2, 5, 32), (1, 2, 6), (1, 2, 4)):
        settings = Settings(dim=dim, train=kind, train_layers=layers, train_channels=channels)
        setup = prepared(settings)[0]
        sizes = [shape.outline(dim).stored for shape in race.shapes(setup)]
        assert ("about equal" in race_invitation(setup)) == (max(sizes) <= 1.25 * min(sizes))


def test_a_long_run_rests_and_can_go_on(monkeypatch):
    monkeypatch.setattr(runs, "STINT", 1e-9)
    live = LiveRun(prepared()[0])
    live.play()
    status = settle(live)
    assert status.state == "paused" and "Play goes on" in wording.alerts(status, live.snapshot)[0]


def test_a_visitor_who_must_wait_is_told_and_forgotten_jobs_end():
    setup = prepared()[0]
    others = [race.of_kinds(setup, 10, 20) for _ in range(limits.RUNNING_JOBS.most)]
    jobs = [study.job for study in others]
    for job in jobs:
        job.play()
    live = LiveRun(setup)
    live.step()
    assert "number 1 in the queue" in wording.alerts(live.poll(), live.snapshot)[0]
    others.clear()
    gc.collect()
    assert {job.poll().state for job in jobs} == {"done"}
    settle(live)
    assert live.snapshot.steps == 1


def test_race_runs_every_kind_for_every_seed_at_about_equal_size():
    setup, _ = prepared(replace(SMALL, train_layers=6, train_channels=4))
    study = race.of_kinds(setup, 2, 0.05)
    assert not study.is_complete(study.poll())
    study.job.play()
    status = settle(study)
    sizes = [snapshot.network.outline.stored for snapshot in status.snapshots.values()]
    errors = race.finals(race.curves(status.snapshots))
    assert study.is_complete(status) and max(sizes) < 1.3 * min(sizes)
    assert errors.shape == (2, 3) and len(set(errors.to_numpy().ravel())) == 6
    assert errors.loc[2, "FNN"] == status.snapshots["fnn", 1].best.test
    assert (
        errors.median().idxmin()
        in why.the_race(Context(SMALL, runs=status.snapshots)).sentence[:25]
    )


@pytest.mark.parametrize(
    ("mdcnn_errors", "phrases"),
    [
        ([1, 1, 1], ["The MDCNN wins", "every seed", "4 times better"]),
        ([9, 9, 9], ["The FNN wins", "9 for the MDCNN", "2 times better"]),
        ([1, 1, 9], ["The MDCNN wins", "only 2 of the 3 seeds"]),
        ([1.9], ["The MDCNN and the FNN finish level", "One seed can be luck"]),
    ],
)
def test_race_verdict_follows_the_numbers(mdcnn_errors, phrases):
    errors = pd.DataFrame({"MDCNN": mdcnn_errors, "DCNN": 5.0, "FNN": 2.0})
    verdict = race.race_verdict(errors, constructed=4.0)
    assert [phrase for phrase in phrases if phrase not in verdict] == []


def test_samples_verdict_names_learning_by_heart_only_when_it_happens():
    errors = pd.DataFrame({"samples": [32, 128, 512], "training": 0.01, "test": [0.5, 0.02, 0.019]})
    verdict = race.samples_verdict(errors)
    assert "by heart" in verdict and "Beyond 128 samples" in verdict
    verdict = race.samples_verdict(errors.assign(training=0.4, test=[0.5, 0.1, 0.01]))
    assert "by heart" not in verdict and "still helping" in verdict


def test_an_error_of_zero_can_stand_on_the_log_axis():
    live, exact = LiveRun(prepared()[0]), Record(1, 0.1, 0.0, 0.0, 0.0)
    first = live.snapshot
    snapshot = replace(first, steps=1, history=(*first.history, exact), best=exact)
    view = panels.lead(watching(SMALL, live.preview(snapshot), snapshot))
    assert (view.figures[-1].data["curves"]["error"] > 0).all() and "far better" in view.sentence


def test_live_frames_hold_no_image_and_no_data_that_nothing_reads():
    settings = replace(SMALL, target="gaussian")
    live = LiveRun(prepared(settings)[0])
    context = watching(settings, live.preview(live.snapshot), live.snapshot)
    for figure in map(charts.live, panels.lead(context).figures + panels.inside(context).figures):
        layers = figure.spec["layer"]
        assert {layer["data"]["name"] for layer in layers} == set(figure.data)
        assert "image" not in {layer["mark"]["type"] for layer in layers}
        assert any({"fill", "opacity"} & set(layer["encoding"]) for layer in layers)
