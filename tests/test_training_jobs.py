"""Background jobs: the queue, the controls, and their bounds."""

import subprocess
import sys
import threading
import time
import weakref
from dataclasses import replace
from functools import partial

import pytest

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.targets.gallery import gallery_target
from mdcnn.training import Data, Job, Run, Shape, train
from mdcnn.training.jobs import Pool

DATA = Data.from_target(gallery_target("gaussian", 2), 256)
small = partial(Run, Shape(depth=2), DATA)


class Endless(Run):
    """Each step claims `cost` seconds, and none ends the run."""

    def __init__(self, cost=1e-6):
        super().__init__(Shape(depth=1), DATA)
        self.cost = cost

    def step(self):
        time.sleep(0.001)
        old = self.snapshot
        last = old.best._replace(step=old.steps + 1, seconds=old.seconds + self.cost)
        history = (*old.history[-3:], last)
        self.snapshot = replace(old, steps=last.step, seconds=last.seconds, history=history)


@pytest.fixture
def pool():
    pool = Pool(workers=1)
    yield pool
    pool.close()


def started(pool, runs=None, **budget):
    job = Job(runs or {"only": Endless}, pool=pool, **budget)
    job.play()
    return job


def until(job, state, holds=lambda status: True):
    deadline = time.monotonic() + 120
    while (status := job.poll()).state != state or not holds(status):
        assert time.monotonic() < deadline, status
        time.sleep(0.002)
    return status


def test_a_job_gives_what_its_runs_give_alone_and_holds_few_at_once(pool):
    alive, counts = weakref.WeakSet(), []

    def make(seed):
        alive.add(run := small(seed))
        counts.append(len(alive))
        return run

    status = until(started(pool, {s: partial(make, s) for s in range(7)}, steps=3), "done")
    assert (list(status.snapshots), status.fraction, max(counts)) == (list(range(7)), 1.0, 3)
    for seed, snapshot in status.snapshots.items():
        assert snapshot.best.test == train(small(seed), steps=3).best.test


def test_a_race_shares_time_and_not_steps(pool):
    turns = []

    class Logged(Endless):
        def step(self):
            turns.append(self.cost)
            super().step()

    until(started(pool, {cost: partial(Logged, cost) for cost in (1, 3)}, seconds=6), "done")
    assert sorted(turns[:4]) == sorted(turns[4:]) == [1, 1, 1, 3]  # equal time at half-way too


def test_step_takes_one_step_of_each_run_and_pauses(pool):
    job = Job({"a": small, "b": small}, steps=50, pool=pool)
    for count in (1, 2):
        job.step()
        assert [s.steps for s in until(job, "paused").snapshots.values()] == [count, count]


def test_jobs_wait_in_order_and_a_paused_job_frees_its_slot(pool):
    first, second, third = (started(pool) for _ in range(3))
    assert [job.poll().place for job in (first, second, third)] == [None, 1, 2]
    first.pause()
    until(second, "running", lambda status: status.snapshots)
    first.play()
    assert [job.poll().place for job in (first, second, third)] == [2, None, 1]
    third.cancel()
    second.cancel()
    assert until(second, "done").snapshots["only"].ended == "stopped"
    until(first, "running")


def test_the_queue_and_the_paused_jobs_are_bounded(pool):
    paused = []
    for _ in range(limits.PAUSED_JOBS.most + 1):
        paused.append(job := started(pool))
        until(job, "running", lambda status: status.snapshots)
        job.pause()
    oldest = paused[0].poll()
    assert (oldest.state, paused[1].poll().state) == ("done", "paused")
    assert "make room" in oldest.message
    assert oldest.snapshots["only"].network.dim == 2
    until(started(pool), "running")
    for _ in range(limits.WAITING_JOBS.most):
        started(pool)
    with pytest.raises(InputError, match="waiting jobs"):
        started(pool)


def test_an_unwatched_job_pauses_and_can_go_on(pool):
    pool.patience = 0.05
    job = started(pool)
    for thread in threading.enumerate():
        if thread.name == "training":
            thread.join(60)
    assert "nobody" in job.poll().message
    pool.patience = 60
    job.play()
    assert until(job, "running", lambda status: status.snapshots).message is None


@pytest.mark.parametrize(
    ("make", "words"), [(partial(small, -1), "The seed cannot"), (lambda: 1 / 0, "unexpectedly")]
)
def test_a_failure_is_a_sentence_and_spares_the_next_job(pool, make, words):
    failing, after = started(pool, {"bad": make}), started(pool, steps=2)
    assert words in until(failing, "failed").message
    until(after, "done")


def test_a_job_is_bounded_in_runs_and_time():
    with pytest.raises(InputError, match="number of runs"):
        Job(dict.fromkeys(range(1000), small))
    with pytest.raises(InputError, match="seconds of training"):
        Job(dict.fromkeys(range(3), small), seconds=limits.SECONDS.high)


def test_the_interpreter_exits_cleanly_during_training_and_never_loads_torch():
    script = """
import sys, time
from mdcnn.targets.gallery import gallery_target
from mdcnn.training import Data, Job, Run, Shape
data = Data.from_target(gallery_target("gaussian", 8))
job = Job({0: lambda: Run(Shape(depth=24), data)}, seconds=600)
job.play()
while not any(snapshot.steps for snapshot in job.poll().snapshots.values()):
    time.sleep(0.01)
print(job.poll().state, "torch" in sys.modules, "streamlit" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.split(), done.stderr) == (
        0,
        [b"running", b"False", b"False"],
        b"",
    )


@pytest.mark.parametrize(("cost", "steps"), [(0.07, 14), (0.15, 7), (0.3, 3), (0.4, 2), (5.0, 1)])
def test_a_run_ends_nearest_its_seconds_and_starts_no_step_that_would_overshoot(cost, steps):
    assert train(Endless(cost), seconds=1.0).steps == steps
