"""Tables, networks and training runs as a scene file holds them."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec

from mdcnn import limits, network_file
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.loaded import loaded_result, measured_on
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, Training
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.scenes.rows import Count, damaged
from mdcnn.studies.trials import RACE, VARY, Snapshots, StudySpec, Trial
from mdcnn.studies.variants import OWN
from mdcnn.training import KINDS, Snapshot
from mdcnn.training.snapshot import Ending, Record

Name = Annotated[str, msgspec.Meta(max_length=limits.CAPTION.most)]
_Size = Annotated[float, msgspec.Meta(ge=0, le=1e300)]
_Record = tuple[Count, _Size, _Size, _Size, _Size]


class Kept(msgspec.Struct, omit_defaults=True):
    """A network. Its errors are not stored, but measured again."""

    origin: Literal["constructed", "trained", "loaded"]
    architecture: Name
    label: Name
    weights: dict[str, Any]  # a network file
    tested: dict[str, Any] | None = None  # the same before it was refitted on the test rows
    steps: Count | None = None
    table: Count | None = None
    target: dict[str, Any] | None = None  # what a loaded one is measured on, if it names nothing

    @classmethod
    def of(cls, result: Result, table: int | None) -> "Kept":
        weights = network_file.to_document(result.network)
        tested = network_file.to_document(result.tested) if result.tested else None
        named = (result.origin, result.architecture, result.label)
        steps = result.training.steps if result.training else None
        is_aimed = result.problem and result.target and not result.network.settings
        target = result.problem.settings if result.problem and is_aimed else None
        return cls(*named, weights, tested, steps, table, target)

    def result(self, table: Problem | None) -> Result:
        network = network_file.from_document(self.weights)
        tested = None if self.tested is None else network_file.from_document(self.tested)
        loaded = loaded_result(network)
        problem = table or loaded.problem
        if problem and {network.dim, (tested or network).dim} != {problem.domain.dim}:
            raise damaged("a network does not fit its target")
        training = Training(self.steps or 0) if self.origin == "trained" else None
        named = replace(loaded, architecture=self.architecture, label=self.label, training=training)
        if self.origin == "loaded" and (table or self.target):
            aim = table or FunctionProblem.of(TargetSpec.of(self.target or {}))
            return measured_on(named, aim, 0)
        if problem is None or self.origin == "loaded":
            return named
        if self.origin == "constructed":  # a pin; the charts also need its terms
            return construct(problem, Spec.of(network.settings or {}), nearest=True)
        errors = problem.errors(tested or network, seed_of(named))
        return replace(named, problem=problem, errors=errors, tested=tested, notes=())


def seed_of(result: Result) -> int:
    return Spec.of({"seed": (result.network.settings or {}).get("seed")}).seed


class Run(msgspec.Struct, omit_defaults=True):
    """A record is a step, its seconds, and the training, validation and test errors."""

    # Checked in _name: msgspec 0.23 crashes on a union of a Literal and constrained types.
    name: str | int | tuple[str, int]  # a study's is its variant and its repeat
    method: Name
    steps: Count
    seconds: _Size
    history: Annotated[list[_Record], msgspec.Meta(min_length=1)]
    best: _Record
    ended: Ending | None
    notes: list[str]
    study: dict[str, Any] | None = None  # its settings
    value: float | None = None  # of the number that is swept


def write_runs(runs: Snapshots) -> list[Run]:
    written = []
    for name, s in runs.items():
        run = Run(
            str(name), s.method, s.steps, s.seconds, [*s.history], s.best, s.ended, [*s.notes]
        )
        if isinstance(name, Trial):
            run.name, run.study, run.value = (
                (name.variant, name.repeat),
                name.spec.given,
                name.value,
            )
        written.append(run)
    return written


def read_runs(runs: list[Run], result: Result | None) -> Snapshots:
    """Only the scene's own network is kept, so every run gives that one."""
    if runs and result is None:
        raise damaged("its record of training is incomplete")
    seeds = 1 + max(
        (r.name[1] for r in runs if isinstance(r.name, tuple) and not r.study), default=0
    )
    return {
        _name(run, seeds): Snapshot(
            run.method,
            run.steps,
            run.seconds,
            tuple(Record(*record) for record in run.history),
            Record(*run.best),
            run.ended,
            tuple(run.notes),
            lambda: result.network,
        )
        for run in runs
        if result
    }


def _name(run: Run, seeds: int) -> str | Trial:
    """Early files hold no study's settings. They name a run by its number of samples, or by its
    kind of network in a race of so many `seeds`."""
    if isinstance(run.name, str):
        return run.name
    if isinstance(run.name, int):
        limits.SAMPLES.check(run.name)
        return Trial(StudySpec(command=VARY, seeds=1), OWN, float(run.name), 0)
    variant, repeat = run.name
    if run.study:
        trial = Trial(StudySpec.of(run.study), variant, run.value, repeat)
    else:
        trial = Trial(StudySpec(command=RACE, seeds=seeds), KINDS.get(variant, ""), None, repeat)
    if not (trial.spec.design or _is_early(trial)):
        raise damaged("its record of training is incomplete")
    return trial


def _is_early(trial: Trial) -> bool:
    if trial.spec.command == RACE:
        return trial.variant in KINDS.values()
    is_sweep = (trial.spec.command, trial.spec.over, trial.variant) == (VARY, "samples", OWN)
    return is_sweep and limits.SAMPLES.low <= (trial.value or 0) <= limits.SAMPLES.high
