"""A study trains some variants of a design over several seeds, all on one budget."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from mdcnn import limits, progress, training
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.trained import SAMPLE_SETTINGS, TrainSpec, design_of
from mdcnn.setting_fields import Checked, like, setting
from mdcnn.studies import variants
from mdcnn.studies.trial_run import TrialRun, with_fewer_rows
from mdcnn.studies.variants import KNOBS, TRAINED, Variant
from mdcnn.training import DEFAULT_SAMPLES, Data, Run, Snapshot

USUAL_SECONDS = 20  # for all the runs of a study together
# For each run by default, by the number of the inputs' axes. Fewer would measure only speed.
_LEAST_SECONDS = {1: 0.75, 2: 2.0}
ABLATE, VARY, RACE = "ablate", "vary", "race"
STUDIES = {ABLATE: "Ablation", VARY: "Sweep", RACE: "Race"}
Snapshots = Mapping[Hashable, Snapshot]


@dataclass(frozen=True)
class Repeats(Checked):
    """How much training a study has."""

    seeds: int = setting(
        3, "Seeds", "How often to train each network, to see how much is luck.", limits.SEEDS
    )
    seconds: float | None = setting(
        None,
        "Seconds each",
        f"Processor time for each network. By default it is a share of {USUAL_SECONDS} seconds, "
        f"and at least {_LEAST_SECONDS[1]:g}, or {_LEAST_SECONDS[2]:g} for pictures.",
        limits.SECONDS,
    )
    steps: int | None = setting(
        None, "", "Steps for each network, which a seed reproduces.", limits.STEPS
    )


@dataclass(frozen=True)
class Swept(Checked):
    over: str = setting("samples", "Number to sweep", "What changes from run to run.", KNOBS)
    values: Sequence[float] | None = setting(
        None, "Values", "The values to try, such as `64, 256, 1024`. By default, a usual range."
    )


@dataclass(frozen=True)
class StudySpec(Swept, Repeats):
    """With a problem, it decides a study. Only the runs of early scene files have no design."""

    command: str = setting(ABLATE, "", "", STUDIES)
    design: str | None = like(TrainSpec, None)
    method: str = like(TrainSpec, "auto")
    samples: int = like(TrainSpec, DEFAULT_SAMPLES)
    noise: float = like(TrainSpec, 0.0)
    seed: int = like(TrainSpec, 0)


class Trial(NamedTuple):
    """The name of one run. It holds its study's settings, so that a scene can be drawn from it."""

    spec: StudySpec
    variant: str
    value: float | None
    repeat: int


@dataclass(frozen=True, eq=False)
class Study:
    problem: Problem
    spec: StudySpec
    variants: tuple[Variant, ...]

    @classmethod
    def of(cls, problem: Problem, trained: TrainSpec, **settings: Any) -> "Study":
        """Of the design that `trained` describes. The settings are those of a StudySpec."""
        design = design_of(problem, trained)
        spec = StudySpec.of(trained.given | settings | {"design": str(design)})
        blueprint = problem.blueprint(design)
        blueprint.check()
        if spec.command == VARY:
            values = variants.values_for(problem, spec.over, spec.values)
            spec = StudySpec.of(spec.given | {spec.over: None, "values": values})
            found = variants.swept(blueprint, KNOBS[spec.over], values)
        elif spec.command == RACE:
            found = variants.with_rivals(blueprint)
        else:
            found = variants.ablations(blueprint)
        if not any(variant.status == TRAINED for variant in found):
            raise InputError(found[0].reason)
        return cls(problem, spec, tuple(found))

    @classmethod
    def behind(cls, problem: Problem, trials: Sequence[Trial]) -> "Study":
        """The study that these runs belong to."""
        spec = trials[0].spec
        if spec.design:
            return cls.of(problem, TrainSpec.of(spec.given), **spec.given)
        found = (Variant(trial.variant, value=trial.value) for trial in trials)
        return cls(problem, spec, tuple(dict.fromkeys(found)))

    @cached_property
    def _trained_as(self) -> dict[Variant, Variant]:
        """A rival that is the same at every value of a sweep is trained only at the first."""
        first: dict[Hashable, Variant] = {}
        is_resized = self.spec.command == VARY and KNOBS[self.spec.over].resize
        return {
            each: first.setdefault((each.name, each.design) if is_resized else each, each)
            for each in self.variants
            if each.status == TRAINED
        }

    def trials_of(self, variant: Variant) -> list[Trial]:
        """One for each seed, if it is trained at all."""
        same = self._trained_as.get(variant)
        seeds = range(self.spec.seeds)
        return [Trial(self.spec, same.name, same.value, seed) for seed in seeds] if same else []

    @property
    def count(self) -> int:
        """Of its runs."""
        return len(set(self._trained_as.values())) * self.spec.seeds

    @property
    def seconds(self) -> float | None:
        """For each run, unless steps alone are its budget."""
        if self.spec.seconds or self.spec.steps:
            return self.spec.seconds
        share = float(f"{USUAL_SECONDS / self.count:.2g}")
        return max(share, _LEAST_SECONDS[len(self.problem.grid or [0])])

    @property
    def recipe(self) -> dict[str, Any]:
        """The settings of the command that makes it again."""
        spec, values = self.spec, self.spec.values or ()
        idle = [spec.over] if spec.command == VARY else ["over", "values"]
        idle += SAMPLE_SETTINGS * bool(self.problem.dataset)
        given = spec.given | {"values": [int(v) if v.is_integer() else v for v in values]}
        return self.problem.settings | {n: v for n, v in given.items() if n not in idle}

    def runs(self) -> dict[Hashable, Callable[[], Run]]:
        """How to start each run. A seed's come together, and see the same examples."""
        examples = lru_cache(1)(self._examples)
        is_of_examples = self.spec.command == VARY and not KNOBS[self.spec.over].resize

        def start(variant: Variant, repeat: int) -> Run:
            assert variant.design
            seed = (self.spec.seed + repeat) % (limits.SEED.most + 1)
            data = examples(seed, variant.value if is_of_examples else None)
            return TrialRun(variant.design, data, seed, self.spec.method)

        return {
            self.trials_of(variant)[repeat]: partial(start, variant, repeat)
            for repeat in range(self.spec.seeds)
            for variant in dict.fromkeys(self._trained_as.values())
        }

    def _examples(self, seed: int, value: float | None) -> Data:
        spec = self.spec
        samples = int(value) if value and spec.over == "samples" else None
        noise = value if value is not None and spec.over == "noise" else spec.noise
        data = self.problem.examples(samples or spec.samples, noise, seed)
        return with_fewer_rows(data, samples, seed) if samples and self.problem.dataset else data

    def train(self) -> Snapshots:
        """Every run in turn, in this thread."""
        runs, found = self.runs(), {}
        for index, (trial, start) in enumerate(runs.items()):
            with progress.part(index, len(runs), f"Training network {index + 1} of {len(runs)}"):
                found[trial] = training.train(start(), self.seconds, self.spec.steps)
            if found[trial].ended == "stopped":  # `train` takes Ctrl-C for itself
                raise KeyboardInterrupt
        return found
