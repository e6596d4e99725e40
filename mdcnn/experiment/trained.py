"""Training for a problem, and its Result."""

from dataclasses import dataclass, replace
from typing import Any

from mdcnn import limits, progress, training
from mdcnn.design import Design
from mdcnn.design.relatives import pyramid
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, Training
from mdcnn.experiment.spec import Spec
from mdcnn.setting_fields import Checked, like, setting
from mdcnn.text import at_most
from mdcnn.training import DEFAULT_SAMPLES, ENDINGS, KINDS, METHODS, Run, Shape

DESIGN = "design"  # the architecture of a network that a line describes
SHAPE_SETTINGS = ("architecture", "depth", "channels", "filter_size")
SAMPLE_SETTINGS = ("samples", "noise")  # these apply to functions, and not to tables


@dataclass(frozen=True)
class TrainSpec(Checked):
    """A network to train from scratch."""

    architecture: str = like(Spec, Shape.kind, rule=KINDS)
    depth: int | None = like(Spec, Shape.depth, help="The number of layers.")
    channels: int | None = like(Spec, Shape.channels, help="The channels of each layer.")
    filter_size: int = like(Spec, Shape.filter_size)
    design: str | None = setting(
        None,
        "Design",
        "The layers in one line, such as `16x5 16x3/2*2 mean`: channels x taps, / stride, "
        "* repeats, and last the readout, mean or flat.",
    )
    method: str = setting(
        "auto",
        "Method",
        "Ours chooses the starting weights and the steps with care. Plain Adam is the stock "
        "recipe: give it 24 layers to see how a deep, narrow network fails.",
        METHODS,
    )
    samples: int = setting(
        DEFAULT_SAMPLES,
        "Samples",
        "How many examples of the target the network may learn from.",
        limits.SAMPLES,
        stops=[2**power for power in range(3, 17)],
        format_func="{:,}".format,
    )
    noise: float = setting(
        0.0,
        "Noise",
        "Random error added to each example, as a share of the target's spread.",
        limits.NOISE,
        stops=[0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0],
        format_func=lambda share: f"{100 * share:.12g}%",
    )
    seed: int = like(Spec, 0)

    @property
    def shape(self) -> Shape:
        depth, channels = self.depth or Shape.depth, self.channels or Shape.channels
        return Shape(self.architecture, depth, channels, self.filter_size)


def design_of(problem: Problem, spec: TrainSpec) -> Design:
    """The spec's line, or else its shape. On a grid the default shape gives way to a pyramid."""
    if spec.design:
        return Design.parse(spec.design)
    if problem.grid and spec.shape == Shape():
        return pyramid(problem.grid)
    return spec.shape.design(problem.domain.dim)


def start_run(problem: Problem, spec: TrainSpec, tuned: Result | None = None) -> Run:
    """From scratch, or else from the network of `tuned` as it was before seeing any test rows."""
    start = (tuned.tested or tuned.network) if tuned else design_of(problem, spec)
    return Run(start, problem.examples(spec.samples, spec.noise, spec.seed), spec.seed, spec.method)


def brief_run(run: Run, design: Design) -> Run:
    """Train for a few seconds' worth of steps, so that settings alone reproduce the network."""
    steps = training.usual_steps(run.data.blueprint(design), len(run.data.training.y))
    with progress.span(0.0, 1.0, "Training the network"):
        training.train(run, steps=steps)
    return run


def briefly_trained(problem: Problem, spec: TrainSpec) -> Result:
    """What stands in for a construction where there is none."""

    def compute() -> Result:
        run = brief_run(start_run(problem, spec), design_of(problem, spec))
        result = trained_result(problem, spec, run)
        notes = tuple(note for note in result.notes if note not in ENDINGS.values())
        return replace(result, notes=notes, key=(problem.key, spec))

    return problem.cache.get((problem.key, spec), compute)


def trained_label(spec: TrainSpec, tuned: Result | None = None) -> str:
    if tuned:
        return f"Fine-tuned {tuned.label if tuned.construction else 'network'}"
    return f"Trained {DESIGN if spec.design else KINDS[spec.architecture]}"


def trained_result(
    problem: Problem, spec: TrainSpec, run: Run, tuned: Result | None = None, refit: bool = True
) -> Result:
    """The run's best network so far, measured as a constructed one is.

    Without `refit` it only reads a snapshot, so another thread may be training meanwhile.
    """
    snapshot = run.snapshot
    if not tuned and (spec.design or problem.grid):
        spec = replace(spec, design=str(design_of(problem, spec)))
    network = tested = snapshot.network
    notes = snapshot.notes + ((ENDINGS[snapshot.ended],) if snapshot.ended else ())
    errors = problem.errors(tested, spec.seed)
    if tuned and tuned.errors and errors and snapshot.best.step:
        # Measured alike: a small table's construction reports cross-validated errors.
        first = problem.measure(tuned.tested, None, spec.seed) if tuned.tested else tuned.errors
        before, after = at_most(first.max), at_most(errors.max)
        if errors.max > first.max and before != after:
            raised = f"raised the largest from {before} to {after}"
            notes = (f"Fine-tuning aims at the typical error, and {raised}.", *notes)
    if refit and problem.dataset and not problem.classes:
        network = run.refit()
        notes += ("Errors are from test rows; the network was then refitted on all rows.",)
    return Result(
        problem.labelled(network, _recipe(problem, spec, tuned) | {"steps": snapshot.steps or 1}),
        tuned.architecture if tuned else DESIGN if spec.design else spec.architecture,
        trained_label(spec, tuned),
        problem,
        errors,
        tested=None if network is tested else tested,
        training=Training(snapshot.steps, snapshot.history),
        seconds=snapshot.seconds,
        notes=notes + (tuned.notes if tuned and tuned.origin == "loaded" else ()),
    )


def _recipe(problem: Problem, spec: TrainSpec, tuned: Result | None) -> dict[str, Any]:
    """The settings that reproduce a run, but for its steps."""
    idle = SAMPLE_SETTINGS * bool(problem.dataset) + SHAPE_SETTINGS * bool(tuned or spec.design)
    idle += ("design",) * bool(tuned)
    settings = {"command": "train"} | {n: v for n, v in spec.given.items() if n not in idle}
    if tuned and tuned.construction:
        return {**(tuned.network.settings or {}), **settings, "fine_tune": True}
    return settings | ({"start": tuned.name or "network.json"} if tuned else {})
