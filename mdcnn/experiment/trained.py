"""Training for a problem, and its Result."""

from dataclasses import dataclass

from mdcnn import limits
from mdcnn.design import Design
from mdcnn.design.relatives import pyramid
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result, Training
from mdcnn.experiment.spec import Spec
from mdcnn.setting_fields import Checked, like, setting
from mdcnn.text import at_most
from mdcnn.training import DEFAULT_SAMPLES, ENDINGS, KINDS, METHODS, Run, Shape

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


def trained_label(spec: TrainSpec, tuned: Result | None = None) -> str:
    return f"Fine-tuned {tuned.label}" if tuned else f"Trained {KINDS[spec.architecture]}"


def trained_result(
    problem: Problem, spec: TrainSpec, run: Run, tuned: Result | None = None, refit: bool = True
) -> Result:
    """The run's best network so far, measured as a constructed one is.

    Without `refit` it only reads a snapshot, so another thread may be training meanwhile.
    """
    snapshot = run.snapshot
    network = tested = snapshot.network
    notes = snapshot.notes + ((ENDINGS[snapshot.ended],) if snapshot.ended else ())
    errors = problem.measure(tested, None, spec.seed)
    if tuned and tuned.errors and snapshot.best.step:
        # Measured alike: a small table's construction reports cross-validated errors.
        first = problem.measure(tuned.tested, None, spec.seed) if tuned.tested else tuned.errors
        before, after = at_most(first.max), at_most(errors.max)
        if errors.max > first.max and before != after:
            raised = f"raised the largest from {before} to {after}"
            notes = (f"Fine-tuning aims at the typical error, and {raised}.", *notes)
    settings = {"command": "train"} | spec.given | {"steps": max(snapshot.steps, 1)}
    if tuned:
        settings = {name: settings[name] for name in settings if name not in SHAPE_SETTINGS}
        settings = {**(tuned.network.settings or {}), **settings, "fine_tune": True}
    if problem.dataset:
        del settings["samples"], settings["noise"]
        if refit:
            network = run.refit()
            notes += ("Errors are from test rows; the network was then refitted on all rows.",)
    return Result(
        problem.labelled(network, settings),
        tuned.architecture if tuned else spec.architecture,
        trained_label(spec, tuned),
        problem,
        errors,
        tested=None if network is tested else tested,
        training=Training(snapshot.steps, snapshot.history),
        seconds=snapshot.seconds,
        notes=notes,
    )
