"""Training for a problem, and its Result."""

from dataclasses import dataclass

from mdcnn import limits
from mdcnn.experiment.construct import labelled
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import check_choice, given
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.text import at_most
from mdcnn.training import DEFAULT_SAMPLES, ENDINGS, KINDS, METHODS, Data, Examples, Run, Shape

SHAPE_SETTINGS = ("architecture", "depth", "channels", "filter_size")


@dataclass(frozen=True)
class TrainSpec:
    """A network to train from scratch. Samples and noise apply to functions, not tables."""

    architecture: str = Shape.kind
    depth: int = Shape.depth
    channels: int = Shape.channels
    filter_size: int = Shape.filter_size
    method: str = "auto"
    samples: int = DEFAULT_SAMPLES
    noise: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("trainable architecture", self.shape.kind, list(KINDS))
        check_choice("method", self.method, list(METHODS))
        limits.SAMPLES.check(self.samples)
        limits.NOISE.check(self.noise)
        limits.SEED.check(self.seed)

    @property
    def shape(self) -> Shape:
        return Shape(self.architecture, self.depth, self.channels, self.filter_size)


def training_data(problem: Problem, spec: TrainSpec) -> Data:
    if isinstance(problem, FunctionProblem):
        return Data.from_target(problem.target, spec.samples, spec.noise, spec.seed)
    assert isinstance(problem, TableProblem)
    rows = problem.dataset
    parts = (Examples(rows.x[i], rows.y[i]) for i in (rows.train, rows.validation, rows.test))
    return Data(rows.domain, next(parts), next(parts), next(parts), rows.inputs, rows.outcome)


def start_run(problem: Problem, spec: TrainSpec, tuned: Result | None = None) -> Run:
    """From scratch, or else from the network of `tuned` as it was before seeing any test rows."""
    start = (tuned.judged or tuned.network) if tuned else spec.shape
    return Run(start, training_data(problem, spec), spec.seed, spec.method)


def trained_label(spec: TrainSpec, tuned: Result | None = None) -> str:
    return f"Fine-tuned {tuned.label}" if tuned else f"Trained {KINDS[spec.architecture]}"


def trained_result(
    problem: Problem, spec: TrainSpec, run: Run, tuned: Result | None = None, refit: bool = True
) -> Result:
    """The run's best network so far, measured as a constructed one is.

    Without `refit` it only reads a snapshot, so another thread may be training meanwhile.
    """
    snapshot = run.snapshot
    network = judged = snapshot.network
    notes = snapshot.notes + ((ENDINGS[snapshot.ended],) if snapshot.ended else ())
    errors = problem.measure(judged, None, spec.seed)
    if tuned and tuned.errors and snapshot.best.step:
        # Measured alike: a small table's construction reports cross-validated errors.
        first = problem.measure(tuned.judged, None, spec.seed) if tuned.judged else tuned.errors
        before, after = at_most(first.max), at_most(errors.max)
        if errors.max > first.max and before != after:
            raised = f"raised the largest from {before} to {after}"
            notes = (f"Fine-tuning aims at the typical error, and {raised}.", *notes)
    settings = {"command": "train"} | given(spec) | {"steps": max(snapshot.steps, 1)}
    if tuned:
        settings = {name: settings[name] for name in settings if name not in SHAPE_SETTINGS}
        settings = {**(tuned.network.settings or {}), **settings, "fine_tune": True}
    if isinstance(problem, TableProblem):
        del settings["samples"], settings["noise"]
        if refit:
            network = run.refit()
            notes += ("Errors are from test rows; the network was then refitted on all rows.",)
    return Result(
        labelled(network, problem, settings),
        "trained",
        tuned.architecture if tuned else spec.architecture,
        trained_label(spec, tuned),
        problem,
        errors,
        judged=None if network is judged else judged,
        steps=snapshot.steps,
        seconds=snapshot.seconds,
        notes=notes,
    )
