"""What a study's runs measured, and which of the differences are more than luck."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import median

from mdcnn.experiment.problem import Problem
from mdcnn.studies.trial_run import TESTED
from mdcnn.studies.trials import Snapshots, Study, Trial
from mdcnn.studies.variants import OWN, TRAINED, Variant
from mdcnn.text import LEVEL, number, share_text
from mdcnn.training import Snapshot

_LEAST_ERROR = 1e-17  # so that any two errors have a ratio


@dataclass(frozen=True)
class Outcome:
    """A variant's finished runs. For classes an error is the share wrong."""

    variant: Variant
    runs: tuple[Snapshot, ...]

    @property
    def errors(self) -> list[float]:
        """On the test examples, for each seed."""
        return [run.best.test for run in self.runs]

    @property
    def error(self) -> float:
        return median(self.errors)

    @property
    def training_error(self) -> float:
        return median(run.best.training for run in self.runs)


class Numbers:
    """How errors are shown and compared, where the outcome is a number."""

    key, title, noun = "rms_error", "RMS error", "test error"
    large_gap = 2

    def shown(self, error: float) -> float:
        return error

    def text(self, error: float) -> str:
        return number(error)

    def gap(self, error: float, base: float) -> float:
        """How much worse `error` is."""
        return max(error, _LEAST_ERROR) / max(base, _LEAST_ERROR)

    def gap_text(self, error: float, base: float) -> str:
        """How far apart they are, whichever is worse."""
        times = self.gap(max(error, base), min(error, base))
        return f"a factor of {number(times)}" if times < 1e6 else "a factor of over a million"

    def are_level(self, error: float, other: float) -> bool:
        return self.gap(max(error, other), min(error, other)) <= LEVEL


@dataclass(frozen=True)
class Shares(Numbers):
    """The same for classes, where what is shown is the share right."""

    rows: int  # in the test
    key, title, noun = "correct", "Share right", "share right"
    large_gap = 5

    def shown(self, error: float) -> float:
        return 1 - error

    def text(self, error: float) -> str:
        return share_text(1 - error)

    def gap(self, error: float, base: float) -> float:
        return 100 * (error - base)

    def gap_text(self, error: float, base: float) -> str:
        points = number(abs(self.gap(error, base)))
        return f"{points} point{'s' * (points != '1')}"

    def are_level(self, error: float, other: float) -> bool:
        """Every seed is tested on the same rows, so their luck is not in the seeds' spread."""
        variance = (error * (1 - error) + other * (1 - other)) / self.rows
        return abs(error - other) <= 1.96 * sqrt(max(variance, 0.0))


@dataclass(frozen=True, eq=False)
class Findings:
    study: Study
    snapshots: Snapshots  # some may be unfinished, or missing

    @classmethod
    def among(cls, problem: Problem, runs: Snapshots, command: str) -> "Findings":
        """Of the study of this kind, among runs of all kinds."""
        return cls(Study.behind(problem, trials_among(runs, command)), runs)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """One for each variant, whether or not it has runs."""

        def finished(variant: Variant) -> tuple[Snapshot, ...]:
            runs = map(self.snapshots.get, self.study.trials_of(variant))
            return tuple(run for run in runs if run and run.ended not in (None, "stopped"))

        return [Outcome(variant, finished(variant)) for variant in self.study.variants]

    @property
    def measured(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.runs]

    @cached_property
    def is_complete(self) -> bool:
        """Did every run have its full budget? Only then is there a verdict."""
        trained = (each for each in self.outcomes if each.variant.status == TRAINED)
        return all(len(outcome.runs) == self.study.spec.seeds for outcome in trained)

    @cached_property
    def scale(self) -> Numbers:
        rows = self.study.problem.dataset
        return Shares(min(len(rows.test), TESTED)) if rows and rows.classes else Numbers()

    def own(self, value: float | None = None) -> Outcome | None:
        """The design itself at this value, if it has been measured."""
        found = (o for o in self.measured if (o.variant.name, o.variant.value) == (OWN, value))
        return next(found, None)

    def was_cut_short(self, outcome: Outcome) -> bool:
        """Did the last half of its steps still gain much in validation?"""
        halves = (run.history[: len(run.history) // 2 + 1] for run in outcome.runs)
        early = median(min(record.validation for record in half) for half in halves)
        final = median(run.best.validation for run in outcome.runs)
        return self.scale.gap(early, final) > self.scale.large_gap

    def lead(self, outcome: Outcome, other: Outcome) -> int:
        """1 if it is better with every seed than the other with any, -1 if worse, and else 0."""
        if self.scale.are_level(outcome.error, other.error):
            return 0
        ours, theirs = outcome.errors, other.errors
        return (max(ours) < min(theirs)) - (min(ours) > max(theirs))


def trials_among(runs: Snapshots, command: str) -> list[Trial]:
    return [name for name in runs if isinstance(name, Trial) and name.spec.command == command]
