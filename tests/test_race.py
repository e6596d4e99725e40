"""Watched training: runs, and what a visitor's state keeps."""

import gc
import json
import shlex
import threading
import time
from dataclasses import replace

import numpy as np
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
from mdcnn.views.train import designing, moments, panels, runs, wording
from mdcnn.views.train.runs import LiveRun, Setup, WatchedJob, is_active
from mdcnn.views.train.state import TrainingState

SMALL = Settings(dim=3, train_layers=3, train_channels=3, samples=256, noise=0.05, seed=3)


def prepared(settings=SMALL, table=None):
    context = Context(replace(settings, target="table") if table else settings, table=table)
    return Setup.of(context)


def watching(settings, preview, snapshot):
    return Context(settings, network=preview, runs={RUN: snapshot})


def settle(watched):
    while is_active(status := watched.poll()):
        time.sleep(0.005)
    return status


def trained(settings=SMALL, table=None, steps=3):
    """A visitor who has pressed Step a few times."""
    state = TrainingState(visitor := Session(settings))
    live = state.run(prepared(settings, table))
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
    assert own.errors.rms < prepared(settings).tuned.errors.rms


def test_a_table_is_refitted_only_at_rest_and_has_no_samples_or_noise():
    table = EXAMPLES["throw"].read()
    visitor, state = trained(table=TableProblem(tables.prepare(table, seed=SMALL.seed)))
    assert visitor.own.network.outcome == table.columns[-1]
    assert not {"samples", "noise"} & set(visitor.own.network.settings)
    assert visitor.own.tested is not None and state.kept.result(at_rest=False).tested is None


def test_other_settings_set_a_run_aside_and_do_not_lose_it():
    _, state = trained()
    kept = state.kept
    assert not state.run(prepared(replace(SMALL, train_layers=4))).begun
    assert state.run(prepared(replace(SMALL, depth=40))) is kept  # only the construction's
    assert state.run(prepared(replace(SMALL, design="3x3:paper*3 flat"))) is kept
    assert kept.snapshot.steps == 3


def test_a_design_tried_comes_back_with_its_weights_until_newer_ones_take_its_place():
    visitor, state = trained(steps=1)
    x = np.random.default_rng(0).uniform(-0.5, 0.5, (9, 3))
    first, outputs = state.kept, visitor.own.network(x)

    def try_another(units):
        visitor.settings = replace(SMALL, design=f"{units}xall flat")
        state.train(live := state.run(prepared(visitor.settings)), one_step=True)
        settle(live)
        state.publish(at_rest=True)
        return moments.tried(state, live.setup)["tried"]

    rows = [try_another(units) for units in range(1, limits.TRIED.most)][-1]
    assert [row["stored"] for row in rows[1:3]] == [6, 11]
    assert (rows[0]["name"], rows[0]["error"]) == ("3x3:paper*3 flat", first.snapshot.best.test)
    assert sum(bool(trial.run.run) for trial in state.tried.values()) == limits.RESUMABLE.most
    designing.recall(state, state.tried[first.setup.key])
    assert visitor.settings == SMALL and state.run(prepared(visitor.settings)) is first
    state.publish(at_rest=True)
    assert_array_equal(visitor.shown.network(x), outputs)
    assert [row["number"] for row in try_another(20)] == list(range(2, limits.TRIED.most + 2))


def test_going_back_to_the_constructed_network_holds_while_training_goes_on():
    visitor, state = trained()
    visitor.showing_own = False
    state.kept.step()
    settle(state.kept)
    state.publish(at_rest=True)
    assert (visitor.own.training.steps, visitor.showing_own) == (4, False)


def test_play_passes_the_slow_opening_and_ends_in_words():
    live = LiveRun(prepared())
    live.play()
    status, snapshot = settle(live), live.snapshot
    assert snapshot.steps > runs.SLOW_STEPS and not live.playing
    assert "stopped improving" in wording.alerts(status, snapshot)[0]


def test_a_pause_lasts_until_the_step_under_way_can_be_shown():
    live = LiveRun(prepared())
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
    constructed, snapshot = prepared(settings).tuned, state.kept.snapshot
    preview = state.result
    evidence = panels.lead(watching(settings, preview, snapshot)).evidence
    assert preview.errors.max > constructed.errors.max and "largest error is higher" in evidence
    unchanged = replace(snapshot, best=snapshot.history[0])
    assert "not improved" in panels.lead(watching(settings, preview, unchanged)).sentence


def test_a_long_run_rests_and_can_go_on(monkeypatch):
    monkeypatch.setattr(runs, "STINT", 1e-9)
    live = LiveRun(prepared())
    live.play()
    status = settle(live)
    assert status.state == "paused" and "Play goes on" in wording.alerts(status, live.snapshot)[0]


def test_a_visitor_who_must_wait_is_told_and_forgotten_jobs_end():
    setup = prepared()
    many = dict.fromkeys(range(30), setup.start)
    others = [WatchedJob(setup, many, 20) for _ in range(limits.RUNNING_JOBS.most)]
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


def test_an_error_of_zero_can_stand_on_the_log_axis():
    live, exact = LiveRun(prepared()), Record(1, 0.1, 0.0, 0.0, 0.0)
    first = live.snapshot
    snapshot = replace(first, steps=1, history=(*first.history, exact), best=exact)
    view = panels.lead(watching(SMALL, live.preview(snapshot), snapshot))
    assert (view.figures[-1].data["curves"]["error"] > 0).all() and "far better" in view.sentence
