"""The charts that a scene can show, page by page. Scene files hold their names, so keep them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct, interpolant
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.experiment.trained import TrainSpec
from mdcnn.scenes.scene import LEAD, RUN, Scene
from mdcnn.settings import TUNE
from mdcnn.studies import paper_theorems
from mdcnn.studies.comparison import Comparison
from mdcnn.studies.train_live import Setup
from mdcnn.views import (
    View,
    compare,
    error_details,
    errors,
    layers,
    overview,
    paper,
    paper_cells,
    train,
)


class Stage:
    """What a page would be given for a scene. Each part is computed when first asked for."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.settings, self.problem = scene, scene.settings, scene.problem
        self.notes: list[str] = []
        self.spec = self.settings.spec(self.problem, self.notes) if self.problem else Spec()

    @cached_property
    def constructed(self) -> Result:
        if self.problem is None:
            raise InputError("It has neither its table nor a network; delete it and add it again.")
        return construct(self.problem, self.spec, nearest=True)

    @property
    def result(self) -> Result:
        return self.scene.network or self.constructed

    @cached_property
    def comparison(self) -> Comparison:
        found = compare.comparison_for(self.result, self.spec)
        assert found is not None
        return found


@dataclass(frozen=True)
class Picture:
    title: str
    view: Callable[[Stage], View]
    applies: Callable[[Stage], object] = lambda stage: True
    fold: str | None = None  # the label of the page's fold that holds it
    needs_rows: bool = True  # for a table's network; without them it would be another picture


def _closeness(stage: Stage) -> View:
    view = overview.lead(stage.result, stage.settings.across, stage.settings.up)
    return replace(view, sentence=stage.scene.verdict or view.sentence)


def _effects(stage: Stage) -> View:
    from mdcnn.views import table

    assert stage.result.problem and stage.result.problem.dataset
    return table.input_effects(stage.result, stage.result.problem.dataset)


def _has_target(stage: Stage) -> bool:
    return stage.result.problem is not None


def _has_rows(stage: Stage) -> bool:
    return bool(stage.result.problem and stage.result.problem.dataset)


def _detail(title: str, view: Callable[[Result], View]) -> Picture:
    return Picture(
        title,
        lambda s: view(s.result),
        lambda s: view in error_details.applicable(s.result).values(),
        title,
    )


def _costs(title: str, view: Callable[[Comparison, str, bool], View]) -> Picture:
    return Picture(
        title,
        lambda s: view(s.comparison, s.settings.cost, s.settings.yarotsky),
        _has_target,
        "Cost against accuracy and dimension",
    )


def _training(stage: Stage) -> View:
    settings, snapshot = stage.settings, stage.scene.runs.get(RUN)
    # Before the first step, the page's own sentence would ask for Play to be pressed.
    if not (snapshot and snapshot.steps and stage.problem):
        return _closeness(stage)
    constructed = stage.constructed
    setup = Setup(stage.problem, TrainSpec(), constructed if settings.train == TUNE else None)
    return train.lead(setup, stage.result, snapshot, constructed, (settings.across, settings.up))


def _study(title: str, view: Callable[..., View], named_by: type, fold: str) -> Picture:
    """A study's runs are told from the others by the type of their names."""

    def runs(stage: Stage) -> dict[object, object]:
        return {name: run for name, run in stage.scene.runs.items() if isinstance(name, named_by)}

    return Picture(
        title, lambda s: view(runs(s), s.constructed, True), lambda s: s.problem and runs(s), fold
    )


def _interpolant(stage: Stage) -> Result:
    return interpolant(paper_theorems.ridge_problem(stage.problem), stage.settings.lemma_n)


def _lemma_16(stage: Stage) -> View:
    step = min(stage.settings.lemma_layer, 2 * stage.settings.lemma_n + 4)
    return paper.lemma_16(_interpolant(stage), step)


def _theorem(title: str, view: Callable[..., View], problem: Callable[..., Problem]) -> Picture:
    return Picture(
        title,
        lambda s: view(problem(s.problem), s.settings.filter_size, s.settings.theorem_accuracy),
        fold="The two theorems: how deep for an accuracy?",
    )


CLOSENESS = Picture("Target and network", _closeness)
PICTURES: dict[str, dict[str, Picture]] = {
    "overview": {
        LEAD: CLOSENESS,
        "diagram": Picture(
            "Layers and channels", lambda s: overview.diagram(s.result), needs_rows=False
        ),
        "effects": Picture(
            "The effect of each input", _effects, _has_rows, "The effect of each input"
        ),
        "section": Picture(
            "Along one input",
            lambda s: View("", (overview.section(s.result, s.settings.across),)),
            lambda s: overview.has_maps(s.result),
        ),
    },
    "layers": {
        LEAD: Picture(
            "The layer player", lambda s: layers.lead(s.result, s.settings), needs_rows=False
        ),
        "all-layers": Picture(
            "Every layer at once",
            lambda s: layers.all_layers(s.result, s.settings),
            fold="Every layer at once",
            needs_rows=False,
        ),
        "so-far": Picture(
            "The approximation so far", lambda s: layers.so_far(s.result, s.settings)
        ),
    },
    "errors": {
        LEAD: Picture(
            "Error against size",
            lambda s: errors.lead(s.result, s.spec, s.scene.pinned),
            _has_target,
        ),
        "place": _detail("Where the error lies", error_details.place),
        "dimension": _detail("Error against dimension", error_details.dimension),
        "channels": _detail("Trading channels for depth", error_details.channels),
    },
    "compare": {
        LEAD: Picture(
            "The smallest network",
            lambda s: compare.lead(
                s.result, s.comparison, s.settings.cost, s.scene.pinned, s.settings.yarotsky
            ),
            _has_target,
        ),
        "shapes": Picture(
            "Shapes, to scale",
            lambda s: compare.shapes(
                s.comparison, compare.extras(s.result, s.scene.pinned, s.comparison)
            ),
            _has_target,
            "Shapes, to scale",
        ),
        "accuracy": _costs("Cost against accuracy", compare.against_accuracy),
        "dimension": _costs("Cost against dimension", compare.against_dimension),
    },
    "train": {
        LEAD: Picture("The network as trained", _training),
        "inside": Picture("Inside the network", lambda s: train.inside(s.result), needs_rows=False),
        "race": _study("The race", train.race, tuple, "Race: MDCNN, DCNN and FNN"),
        "samples": _study(
            "Test error against samples", train.samples, int, "Test error against samples"
        ),
    },
    "paper": {
        LEAD: Picture("What a channel is", lambda s: paper.lead(s.settings)),
        "matrices": Picture(
            "Convolution as a matrix",
            lambda s: paper_cells.downsamplings(paper.example(s.settings)[0]),
            fold="Convolution and downsampling, as matrices",
        ),
        "multichannel": Picture(
            "Several channels as matrices",
            lambda s: paper_cells.multichannel(paper.example(s.settings)[0]),
            fold="Convolution and downsampling, as matrices",
        ),
        "lemma-11": Picture(
            "Lemma 11",
            lambda s: paper_cells.lemma_11(paper.example(s.settings)[0].x, s.settings.lemma_taps),
            fold="Lemma 11: a weighted sum from short filters",
        ),
        "lemma-14": Picture(
            "Lemma 14",
            lambda s: paper.lemma_14(_interpolant(s), s.settings.lemma_n),
            fold="Lemma 14: a curve from straight pieces",
        ),
        "lemma-16": Picture("Lemma 16", _lemma_16, fold="Lemma 16: one bend a layer"),
        "theorem-6": _theorem("Theorem 6", paper.theorem_6, paper_theorems.ridge_problem),
        "theorem-9": _theorem("Theorem 9", paper.theorem_9, paper_theorems.smooth_problem),
    },
}


def lacks_rows(scene: Scene) -> bool:
    """Was its chart drawn from rows that the scene has left out?"""
    return scene.verdict is not None and PICTURES[scene.page][scene.chart].needs_rows


def offered(stage: Stage) -> dict[str, Picture]:
    """The charts of the scene's page that can be drawn from what it holds; never none."""
    found = {name: p for name, p in PICTURES[stage.scene.page].items() if p.applies(stage)}
    return {LEAD: CLOSENESS} | found
