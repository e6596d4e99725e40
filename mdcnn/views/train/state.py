"""One visitor's training: the design in hand, the runs that they have tried, and studies."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from mdcnn import limits
from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.training import Snapshot
from mdcnn.ui import session
from mdcnn.views.editor.draft import Choice, Draft
from mdcnn.views.train.runs import LiveRun, Setup, WatchedJob
from mdcnn.views.why.race import Study

_MEASURING = 0.05  # the share of the time that may go on measuring a network that is training


class Trial(NamedTuple):
    number: int  # in the order of first training
    run: LiveRun
    settings: Settings


@dataclass
class TrainingState:
    visitor: session.Session
    draft: Draft = field(default_factory=lambda: Draft(Choice("", "")))
    offered: Result | None = None  # the last opened network that the editor began from
    pressed: str = ""  # "play" or "step", until the page has the run that it is for
    edited: bool = False  # since the page was last drawn to its end
    fresh: LiveRun | None = None  # untrained, for the present settings
    kept: LiveRun | None = None  # the trained one that was last on show
    tried: dict[Hashable, Trial] = field(default_factory=dict)  # by key; the last trained is last
    studies: dict[str, Study] = field(default_factory=dict)
    _measured: tuple[Snapshot, bool] | None = None  # what `result` is of, and whether at rest
    _due: float = 0.0

    @property
    def result(self) -> Result | None:
        """Of `kept`, as the other pages have it."""
        return self.visitor.trained[0] if self.visitor.trained else None

    @property
    def kept_settings(self) -> Settings:
        return self.tried[self.kept.setup.key].settings if self.kept else self.visitor.settings

    def made(self, setup: Setup | None) -> LiveRun | None:
        """The run for these settings, if there is one yet. Any other is paused."""
        trial = self.tried.get(setup.key) if setup else None
        if self.kept and not (trial and trial.run is self.kept):
            self.kept.pause()
        if trial and trial.run is not self.kept:
            self._keep(trial.run)
        is_fresh = setup and self.fresh and self.fresh.setup.key == setup.key
        return trial.run if trial else self.fresh if is_fresh else None

    def run(self, setup: Setup) -> LiveRun:
        """The run for these settings, with any weights that it was trained to."""
        if not (run := self.made(setup)):
            run = self.fresh = LiveRun(setup)
        return run

    def train(self, run: LiveRun, one_step: bool) -> None:
        self._pause_all_but(run)
        (run.step if one_step else run.play)()
        numbers = [trial.number for trial in self.tried.values()]
        known = self.tried.pop(run.setup.key, None)
        number = known.number if known else max(numbers, default=0) + 1
        self.tried[run.setup.key] = Trial(number, run, self.visitor.settings)
        self._keep(run)
        self.fresh = None
        self._make_room()

    def reset(self) -> None:
        """Forget the run that was last on show."""
        if self.kept:
            self.tried.pop(self.kept.setup.key).run.job.cancel()
        self.fresh = self.kept = self.visitor.trained = None

    def _keep(self, run: LiveRun) -> None:
        self.kept, self.visitor.trained, self._measured, self._due = run, None, None, 0.0

    def _make_room(self) -> None:
        """Only the newest runs can go on. The oldest are forgotten, as are other tables'."""
        held, present = 0.0, [*self.tried.values()][-1].run.setup.problem
        for age, (key, (_, earlier, _)) in enumerate([*self.tried.items()][-2::-1], 1):
            held += earlier.run.megabytes if earlier.run else 0.0
            problem = earlier.setup.problem
            if age >= limits.TRIED.most or (problem.dataset and problem.key != present.key):
                self.tried.pop(key).run.job.cancel()
            elif earlier.run and (
                age >= limits.RESUMABLE.most or held > limits.RESUMABLE_MEMORY.high
            ):
                earlier.retire()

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
