"""One visitor's training: the run on show, any that a change of settings set aside, and studies."""

import time
from dataclasses import dataclass, field

from mdcnn.experiment.measure import Errors
from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.training import Snapshot
from mdcnn.ui import session
from mdcnn.views.train.runs import LiveRun, Setup, WatchedJob
from mdcnn.views.why.race import Study

_MEASURING = 0.1  # the share of the time that may go on measuring a network that is still training


@dataclass
class TrainingState:
    visitor: session.Session
    fresh: LiveRun | None = None  # untrained, for the present settings
    kept: LiveRun | None = None  # the last that was trained
    kept_settings: Settings = field(default_factory=Settings)
    studies: dict[str, Study] = field(default_factory=dict)
    _measured: tuple[Snapshot, bool] | None = None  # what `result` is of, and whether at rest
    _due: float = 0.0

    @property
    def result(self) -> Result | None:
        """Of `kept`, as the other pages have it."""
        return self.visitor.trained[0] if self.visitor.trained else None

    def run(self, setup: Setup) -> LiveRun:
        """The run for these settings. One for other settings is paused, and kept."""
        if self.kept and self.kept.setup.key == setup.key:
            return self.kept
        if self.kept:
            self.kept.pause()
        if not (self.fresh and self.fresh.setup.key == setup.key):
            self.fresh = LiveRun(setup)
        return self.fresh

    def train(self, run: LiveRun, one_step: bool) -> None:
        self._pause_all_but(run)
        (run.step if one_step else run.play)()
        if run is not self.kept:
            self.reset()
        self.kept, self.kept_settings, self.visitor.trained = run, self.visitor.settings, None
        self._measured, self._due = None, 0.0

    def reset(self) -> None:
        if self.kept:
            self.kept.job.cancel()
        self.fresh = self.kept = self.visitor.trained = None

    def study(self, name: str, study: Study) -> None:
        self._pause_all_but(study)
        study.job.play()
        if (old := self.studies.get(name)) and old is not study:
            old.job.cancel()
        self.studies[name] = study

    def _pause_all_but(self, chosen: WatchedJob) -> None:
        """A visitor has one job running at a time."""
        for other in (self.kept, *self.studies.values()):
            if other and other is not chosen:
                other.pause()

    def errors_of(self, snapshot: Snapshot) -> Errors | None:
        """Of its network, once training rests there. Meanwhile they are seldom up to date."""
        return self.result.errors if self.result and self._measured == (snapshot, True) else None

    def publish(self, at_rest: bool) -> None:
        """Hand the network to the other pages, also during a run, since the visitor may leave."""
        visitor, kept, began = self.visitor, self.kept, time.monotonic()
        if kept is None or not kept.snapshot.steps or self._measured == (kept.snapshot, at_rest):
            return
        if not at_rest and began < self._due:
            return
        earlier, self._measured = self.result, (kept.snapshot, at_rest)
        result = kept.result(at_rest)
        visitor.trained = result, self.kept_settings
        self._due = began + (time.monotonic() - began) / _MEASURING
        if earlier is None:
            visitor.show_own(result)
            visitor.own_settings = self.kept_settings
        elif visitor.own is earlier:  # and stay out of sight, if the visitor went back
            visitor.own = result


def current() -> TrainingState:
    return session.kept("training", lambda: TrainingState(session.current()))
