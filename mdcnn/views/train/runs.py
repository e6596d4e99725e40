"""One network that trains in the background while somebody watches."""

import time
import weakref
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from mdcnn import limits
from mdcnn.design import Design
from mdcnn.experiment.loaded import measured_on
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, Training
from mdcnn.experiment.trained import (
    DESIGN,
    SHAPE_SETTINGS,
    TrainSpec,
    design_of,
    start_run,
    trained_label,
    trained_result,
)
from mdcnn.panels import Context
from mdcnn.settings_table import TUNE
from mdcnn.training import KINDS, Job, Run, Snapshot, Status
from mdcnn.views.editor.probe import Probe

STINT = 30  # seconds of training for each press of Play, so that other visitors get a turn
SLOW_STEPS, _SLOW_SECONDS = 8, 0.2  # each, or the steepest learning would be over in a blink


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything that decides a run."""

    problem: Problem
    spec: TrainSpec
    tuned: Result | None = None  # the constructed or opened network, if that is the start

    @classmethod
    def of(cls, context: Context) -> "Setup":
        """A loaded network in the context is the start. A construction is built only if it is."""
        problem, settings, network = context.problem, context.settings, context.network
        assert problem
        spec = settings.training(problem)
        if network and network.origin == "loaded":
            measure = partial(measured_on, network, problem, spec.seed)
            measured = network.derived(("start", problem.key, spec.seed), measure)
            return cls(problem, spec, replace(measured, key=network.key))
        is_tuned = settings.train == TUNE and problem.fits
        return cls(problem, spec, context.constructed if is_tuned else None)

    @property
    def design(self) -> Design:
        return design_of(self.problem, self.spec)

    @cached_property
    def key(self) -> Hashable:
        """The same for one design, whether a line or a shape gives it."""
        rest = {n: v for n, v in vars(self.spec).items() if n not in (*SHAPE_SETTINGS, DESIGN)}
        return self.problem.key, self.tuned.key if self.tuned else self.design, *rest.values()

    @property
    def name(self) -> str:
        if self.tuned:
            return self.tuned.name or self.tuned.label
        return DESIGN if self.spec.design else KINDS[self.spec.architecture]

    def start(self) -> Run:
        return start_run(self.problem, self.spec, self.tuned)

    def varied(self, repeat: int = 0, **changes: object) -> "Setup":
        """Each repeat takes the next seed."""
        seed = (self.spec.seed + repeat) % (limits.SEED.most + 1)
        return replace(self, spec=replace(self.spec, seed=seed, **changes))  # type: ignore[arg-type]


class WatchedJob:
    """A job that ends when its owner is forgotten, as a closed tab's is."""

    def __init__(
        self, setup: Setup, runs: Mapping[Hashable, Callable[[], Run]], seconds: float | None
    ) -> None:
        self.setup, self.job = setup, Job(runs, seconds or limits.JOB_SECONDS.high)
        self.was_active = False  # when last polled
        weakref.finalize(self, self.job.cancel)

    def poll(self) -> Status:
        status = self._status()
        self.was_active = is_active(status)
        return status

    def _status(self) -> Status:
        return self.job.poll()

    def pause(self) -> None:
        self.job.pause()


def is_active(status: Status) -> bool:
    """Can its snapshots still change, with nobody asking?"""
    return status.state in ("waiting", "running") or status.stepping


def is_over(status: Status) -> bool:
    return status.state in ("done", "failed")


class LiveRun(WatchedJob):
    """It starts at step 0, and takes no turn until it is asked to."""

    def __init__(self, setup: Setup) -> None:
        run = setup.start()
        super().__init__(setup, {"run": lambda: run}, None)
        self.run: Run | None = run  # until it retires
        self.begun = self.playing = self._slow = False
        # A classifier learns little by little, so its first steps need no slowing.
        self._slow_steps = 0 if setup.problem.classes else SLOW_STEPS
        self.probe = Probe.of(self.preview(run.snapshot), run.data)
        self._last = run.snapshot  # once it has retired
        self._results: dict[bool, tuple[Snapshot, Result]] = {}
        self._until = 0.0  # the run's seconds at which this stint ends
        self._rested = False  # because it did
        self._due = 0.0  # the time of the next slow step

    @property
    def snapshot(self) -> Snapshot:
        return self.run.snapshot if self.run else self._last

    def retire(self) -> None:
        """Keep the best weights, and let go of the examples and the trainer."""
        self.job.cancel()
        result, last = self.result(at_rest=True), self.snapshot
        network = result.tested or result.network
        self._last = replace(last, ended=last.ended or "stopped", build=lambda: network)
        self.run, self._results = None, {True: (self._last, result)}

    def play(self) -> None:
        (self.job.step if self.snapshot.steps < self._slow_steps else self.job.play)()
        self.begun, self.playing, self._rested = True, True, False
        self._slow, self._until = (
            self.snapshot.steps < self._slow_steps,
            self.snapshot.seconds + STINT,
        )
        self._due = time.monotonic() + _SLOW_SECONDS

    def step(self) -> None:
        self.job.step()
        self.begun, self.playing, self._rested = True, False, False

    def pause(self) -> None:
        self.playing = False
        self.job.pause()

    def _advance_slowly(self) -> None:
        state = self.job.poll().state
        # A single step gives up its worker, and nobody should have to queue for each one.
        self._slow = self.snapshot.steps < self._slow_steps and state != "waiting"
        if not self._slow:
            self.job.play()
        elif state == "paused" and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SLOW_SECONDS
            self.job.step()

    def _status(self) -> Status:
        if self.playing and self.snapshot.seconds >= self._until:
            self.pause()
            self._rested = True
        if self.playing and self._slow:
            self._advance_slowly()
        status = self.job.poll()
        if status.state == "paused" and self.playing and self._slow:
            return replace(status, state="running")
        self.playing = self.playing and status.state in ("waiting", "running")
        if status.state == "paused" and self._rested:
            return replace(status, message=f"Training rests after {STINT} seconds; Play goes on.")
        return status

    def preview(self, snapshot: Snapshot) -> Result:
        """The best network so far, unmeasured: enough to draw."""
        setup = self.setup
        label = trained_label(setup.spec, setup.tuned)
        if not snapshot.steps:
            label = setup.name if setup.tuned else f"Untrained {setup.name}"
        return Result(
            snapshot.network,
            setup.spec.architecture,
            label,
            setup.problem,
            training=Training(snapshot.steps),
        )

    def result(self, at_rest: bool) -> Result:
        """A table's network is refitted on all rows only once training rests."""
        if self.run is None:
            return self._results[True][1]
        setup, snapshot = self.setup, self.snapshot
        if at_rest not in self._results or self._results[at_rest][0] is not snapshot:
            result = trained_result(setup.problem, setup.spec, self.run, setup.tuned, at_rest)
            self._results[at_rest] = snapshot, result
        return self._results[at_rest][1]
