"""One visitor's training: the run on show, any that a change of settings set aside, and studies."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mdcnn.experiment.measure import Errors
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.trained import TrainSpec
from mdcnn.settings import TUNE, Settings
from mdcnn.studies.train_live import Setup, Trainee, Watched
from mdcnn.studies.train_race import Study
from mdcnn.training import Snapshot

if TYPE_CHECKING:
    from mdcnn.ui.session import Session

_MEASURING = 0.1  # the share of the time that may go on measuring a network that is still training


def setup_of(settings: Settings, problem: Problem, constructed: Result) -> Setup:
    """A setting that does not apply keeps its default, so that it cannot set a run aside."""
    chosen: dict[str, Any] = {"method": settings.method, "seed": settings.seed}
    if problem.dataset is None:
        chosen |= {"samples": settings.samples, "noise": settings.noise}
    if settings.train == TUNE:
        return Setup(problem, TrainSpec(**chosen), constructed)
    chosen |= {"architecture": settings.train, "depth": settings.train_layers}
    if settings.train != "dcnn":
        chosen["channels"] = settings.train_channels
    if settings.train != "fnn":
        chosen["filter_size"] = settings.filter_size
    return Setup(problem, TrainSpec(**chosen))


@dataclass
class Desk:
    fresh: Trainee | None = None  # untrained, for the present settings
    kept: Trainee | None = None  # the last that was trained
    kept_settings: Settings = field(default_factory=Settings)
    result: Result | None = None  # of `kept`, as the other pages have it
    studies: dict[str, Study] = field(default_factory=dict)
    _measured: tuple[Snapshot, bool] | None = None  # what `result` is of, and whether at rest
    _due: float = 0.0

    def trainee(self, setup: Setup) -> Trainee:
        """The run for these settings. One for other settings is paused, and kept."""
        if self.kept and self.kept.setup.key == setup.key:
            return self.kept
        if self.kept:
            self.kept.pause()
        if not (self.fresh and self.fresh.setup.key == setup.key):
            self.fresh = Trainee(setup)
        return self.fresh

    def train(self, trainee: Trainee, settings: Settings, one_step: bool) -> None:
        self._pause_all_but(trainee)
        (trainee.step if one_step else trainee.play)()
        if trainee is not self.kept:
            self.reset()
        self.kept, self.kept_settings, self.result = trainee, settings, None
        self._measured, self._due = None, 0.0

    def reset(self) -> None:
        if self.kept:
            self.kept.job.cancel()
        self.fresh = self.kept = self.result = None

    def study(self, name: str, study: Study) -> None:
        self._pause_all_but(study)
        study.job.play()
        if (old := self.studies.get(name)) and old is not study:
            old.job.cancel()
        self.studies[name] = study

    def _pause_all_but(self, chosen: Watched) -> None:
        """A visitor has one job running at a time."""
        for other in (self.kept, *self.studies.values()):
            if other and other is not chosen:
                other.pause()

    def errors_of(self, snapshot: Snapshot) -> Errors | None:
        """Of its network, once training rests there. Meanwhile they are seldom up to date."""
        return self.result.errors if self.result and self._measured == (snapshot, True) else None

    def publish(self, visitor: "Session", at_rest: bool) -> None:
        """Hand the network to the other pages, also during a run, since the visitor may leave."""
        kept, began = self.kept, time.monotonic()
        if kept is None or not kept.snapshot.steps or self._measured == (kept.snapshot, at_rest):
            return
        if not at_rest and began < self._due:
            return
        earlier, self._measured = self.result, (kept.snapshot, at_rest)
        self.result = kept.result(at_rest)
        self._due = began + (time.monotonic() - began) / _MEASURING
        if earlier is None:
            visitor.show_own(self.result)
            visitor.own_settings = self.kept_settings
        elif visitor.own is earlier:  # and stay out of sight, if the visitor went back
            visitor.own = self.result
