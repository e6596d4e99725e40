"""One network that trains in the background while somebody watches."""

import weakref
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace

from mdcnn import limits
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, Training
from mdcnn.experiment.trained import (
    SAMPLE_SETTINGS,
    SHAPE_SETTINGS,
    TrainSpec,
    start_run,
    trained_label,
    trained_result,
)
from mdcnn.experiment.unused import unused
from mdcnn.panels import Context
from mdcnn.settings_table import TUNE
from mdcnn.training import KINDS, Job, Run, Snapshot, Status

STINT = 30  # seconds of training for each press of Play, so that other visitors get a turn
SLOW_STEPS = 8  # taken one a frame, or the steepest learning would be over before the first


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything that decides a run."""

    problem: Problem
    spec: TrainSpec
    tuned: Result | None = None  # the constructed network, if that is the start

    @classmethod
    def of(cls, context: Context) -> "Setup":
        """A setting that does not apply keeps its default, so that it cannot set a run aside."""
        settings, constructed = context.settings, context.constructed
        assert context.problem
        shape = {"architecture": settings.train, "depth": settings.train_layers}
        chosen = vars(settings) | shape | {"channels": settings.train_channels}
        chosen["design"] = settings.design or None
        idle = [*unused({"command": "train"} | shape, None)]
        idle += SHAPE_SETTINGS * (settings.train == TUNE) + SAMPLE_SETTINGS * bool(context.table)
        spec = TrainSpec.of(chosen | dict.fromkeys(idle))
        return cls(context.problem, spec, constructed if settings.train == TUNE else None)

    @property
    def key(self) -> Hashable:
        return self.problem.key, self.spec, self.tuned and self.tuned.key

    @property
    def name(self) -> str:
        return self.tuned.label if self.tuned else KINDS[self.spec.architecture]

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
        run = self.run = setup.start()
        super().__init__(setup, {"run": lambda: run}, None)
        self.begun = self.playing = self._slow = False
        self._until = 0.0  # the run's seconds at which this stint ends
        self._rested = False  # because it did

    @property
    def snapshot(self) -> Snapshot:
        return self.run.snapshot

    def play(self) -> None:
        (self.job.step if self.snapshot.steps < SLOW_STEPS else self.job.play)()
        self.begun, self.playing, self._rested = True, True, False
        self._slow, self._until = self.snapshot.steps < SLOW_STEPS, self.snapshot.seconds + STINT

    def step(self) -> None:
        self.job.step()
        self.begun, self.playing, self._rested = True, False, False

    def pause(self) -> None:
        self.playing = False
        self.job.pause()

    def advance(self) -> None:
        """Call this after each frame that is drawn."""
        if not (self.playing and self._slow):
            return
        state = self.job.poll().state
        # A single step gives up its worker, and nobody should have to queue for each one.
        self._slow = self.snapshot.steps < SLOW_STEPS and state != "waiting"
        if not self._slow:
            self.job.play()
        elif state == "paused":
            self.job.step()

    def _status(self) -> Status:
        if self.playing and self.snapshot.seconds >= self._until:
            self.pause()
            self._rested = True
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
        setup = self.setup
        return trained_result(setup.problem, setup.spec, self.run, setup.tuned, refit=at_rest)
