"""Training in the background, for a server: a few worker threads that all visitors share."""

import atexit
import logging
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from mdcnn import limits, turns
from mdcnn.errors import InputError
from mdcnn.threads import one_core
from mdcnn.training.run import Run, budget
from mdcnn.training.snapshot import Snapshot

State = Literal["waiting", "running", "paused", "done", "failed"]
_TOGETHER = 3  # runs of one job that are alive at once
_REST, _LONGEST_REST = 4, 1.0  # while pages wait: seconds of rest for each of work, and at most


@dataclass(frozen=True)
class Status:
    state: State
    place: int | None  # in the queue, from 1, while waiting
    snapshots: Mapping[Hashable, Snapshot]  # of the runs that have begun, in their order
    fraction: float  # of the job's budget that is used
    message: str | None  # why it failed, or paused or ended without being asked
    stepping: bool = False  # a step is under way, which even a paused job will finish


class Job:
    """Runs that each get `seconds` or `steps`. It starts paused; no method here blocks.

    Runs are made when their turn comes, three at a time, and take equal time in turn.
    """

    def __init__(
        self,
        runs: Mapping[Hashable, Callable[[], Run]],
        seconds: float | None = None,
        steps: int | None = None,
        pool: "Pool | None" = None,
    ) -> None:
        limits.JOB_RUNS.check(len(runs))
        self._seconds, self._steps = budget(seconds, steps), steps
        if seconds is None:
            self._seconds = min(self._seconds, limits.JOB_SECONDS.high / len(runs))
        else:
            way_out = "choose fewer runs or seconds"
            limits.JOB_SECONDS.refuse_above(seconds * len(runs), "The job", way_out)
        self._pool, self._count = pool or POOL, len(runs)
        # The pool's lock guards all of these.
        self._unmade = dict(runs)
        self._alive: dict[Hashable, Run] = {}
        self._snapshots: dict[Hashable, Snapshot] = {}
        self._state: State = "paused"
        self._message: str | None = None
        self._owed: float = 0  # turns asked for: a turn makes a run, or takes one step
        self._stepping = False
        self._polled = time.monotonic()

    def poll(self) -> Status:
        """The job's status. Ask every few seconds at least: a job that nobody watches pauses."""
        with self._pool.lock:
            self._polled = time.monotonic()
            place = self._pool.place(self) if self._state == "waiting" else None
            used = sum(
                1.0 if snapshot.ended else snapshot.share_used(self._seconds, self._steps)
                for snapshot in self._snapshots.values()
            )
            fraction = min(used / self._count, 1.0)
            snapshots = dict(self._snapshots)
            return Status(self._state, place, snapshots, fraction, self._message, self._stepping)

    def play(self) -> None:
        self._ask(float("inf"))

    def step(self) -> None:
        """Take one step of each run in progress, then pause."""
        with self._pool.lock:
            pending = self._owed if self._owed < float("inf") else 0
            self._ask(pending + min(len(self._alive) + len(self._unmade), _TOGETHER))

    def pause(self) -> None:
        with self._pool.lock:
            if self._state in ("waiting", "running"):
                self._halt("paused")

    def cancel(self) -> None:
        """End for good, keeping each run's best."""
        with self._pool.lock:
            if self._state not in ("done", "failed"):
                self._halt("done")

    def _ask(self, owed: float) -> None:
        with self._pool.lock:
            self._polled = time.monotonic()
            if self._state == "paused":
                self._pool.admit(self)
            if self._state in ("waiting", "running"):
                self._owed, self._message = owed, None

    def _halt(self, state: State, message: str | None = None) -> None:
        """Go to "paused", "done" or "failed", and leave the queue."""
        self._state, self._message, self._owed = state, message, 0
        if state != "paused":
            self._alive, self._unmade = {}, {}
            for name, snapshot in self._snapshots.items():
                self._snapshots[name] = replace(snapshot, ended=snapshot.ended or "stopped")
        self._pool.set_aside(self)

    def _turn(self) -> None:
        """Make one run or take one step, without the lock while it computes."""
        with self._pool.lock:
            if self._state != "running":
                return
            if time.monotonic() - self._polled > self._pool.patience:
                self._halt("paused", "Training paused because nobody was watching it.")
                return
            make, self._stepping = None, True
            if self._unmade and len(self._alive) < _TOGETHER:
                name, make = next(iter(self._unmade.items()))
            else:
                name = next(iter(self._alive))  # the one that has waited longest
                if self._owed == float("inf"):
                    name = min(self._alive, key=lambda other: self._snapshots[other].seconds)
                run = self._alive[name]
        if make:
            run = make()
        else:
            run.step()
        snapshot = run.stop_if_spent(self._seconds, self._steps)
        with self._pool.lock:
            self._stepping = False
            if self._state in ("done", "failed"):
                return
            self._unmade.pop(name, None)
            self._alive.pop(name, None)
            self._snapshots[name] = snapshot
            if not snapshot.ended:
                self._alive[name] = run
            self._owed = max(self._owed - (make is None), 0)
            if not (self._alive or self._unmade):
                self._halt("done")
            elif not self._owed and self._state == "running":
                self._halt("paused")


class Pool:
    """Workers start when there is work, and end when there is none."""

    def __init__(
        self,
        workers: int = limits.RUNNING_JOBS.most,
        patience: float = limits.UNWATCHED_SECONDS.high,
    ) -> None:
        self.lock, self.patience, self._most = threading.RLock(), patience, workers
        self._queue: list[Job] = []
        self._paused: list[Job] = []
        self._workers: dict[threading.Thread, Job] = {}

    def admit(self, job: Job) -> None:
        """Give a paused job a worker, or else a place in the queue."""
        if job in self._workers.values():  # paused so lately that its worker has not left
            job._state = "running"
        elif len(self._workers) < self._most:
            job._state = "running"
            worker = threading.Thread(target=self._work, args=(job,), name="training", daemon=True)
            self._workers[worker] = job
            worker.start()
        else:
            way_out = "try again in a minute"
            limits.WAITING_JOBS.refuse_above(len(self._queue) + 1, "The queue", way_out)
            job._state = "waiting"
            self._queue.append(job)
        if job in self._paused:
            self._paused.remove(job)

    def place(self, job: Job) -> int:
        return self._queue.index(job) + 1

    def set_aside(self, job: Job) -> None:
        """Take a job out of the queue. Paused jobs hold memory, so if too many are, end one."""
        self._queue = [other for other in self._queue if other is not job]
        self._paused = [other for other in self._paused if other is not job]
        if job._state == "paused" and (job._alive or job in self._workers.values()):
            self._paused.append(job)
        held = sum(run.megabytes for other in self._paused for run in other._alive.values())
        most = limits.PAUSED_JOBS.most if held <= limits.PAUSED_MEMORY.high else 1
        if len(self._paused) > most:
            forgotten = min(self._paused, key=lambda other: other._polled)
            forgotten._halt("done", "Training ended to make room for others; its best is kept.")

    def close(self) -> None:
        """End every job, and wait for the steps in progress."""
        with self.lock:
            workers = dict(self._workers)
            for job in [*self._queue, *self._paused, *workers.values()]:
                job.cancel()
        for worker in workers:
            worker.join(timeout=5)

    def _work(self, job: Job) -> None:
        me = threading.current_thread()
        with one_core():
            while True:
                began = time.thread_time()
                self._serve(job)
                if turns.is_crowded():
                    time.sleep(min(_REST * (time.thread_time() - began), _LONGEST_REST))
                with self.lock:
                    if job._state == "running":
                        continue
                    if not self._queue:
                        del self._workers[me]
                        return
                    job = self._workers[me] = self._queue.pop(0)
                    job._state = "running"

    def _serve(self, job: Job) -> None:
        try:
            job._turn()
        except Exception as error:  # a worker must outlive its job
            message = str(error)
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("Training failed")
                message = "Training failed unexpectedly; try another seed or a smaller network."
            with self.lock:
                job._stepping = False
                job._halt("failed", message)


POOL = Pool()
atexit.register(POOL.close)  # a thread still inside BLAS can crash an interpreter that is ending
