"""One panel of a page with its context and a caption, or a slide of words alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.panels import LEAD, Context
from mdcnn.studies import verdicts
from mdcnn.studies.saved import to_save

TITLE, TEXT = "title", "text"
WORDS = {TITLE: "Title slide", TEXT: "Text slide"}  # these stand in place of a page's name


@dataclass(frozen=True, eq=False)
class Scene(Context):
    page: str
    caption: str = ""
    chart: str = LEAD  # the name of one of the page's panels
    text: str = ""  # under the caption. Beside a chart it takes the place of the page's words

    def __post_init__(self) -> None:
        limits.CAPTION.refuse_above(len(self.caption), "The caption", "shorten it")
        limits.SCENE_TEXT.refuse_above(len(self.text), "The text", "shorten it, or make two slides")

    @property
    def is_words(self) -> bool:
        return self.page in WORDS


def private_tables(scene: Scene) -> list[str]:
    """The names of the user's own tables whose rows the scene holds."""
    problems = [scene.table, *(r.problem for r in (scene.network, scene.pinned) if r)]
    return list(dict.fromkeys(p.label for p in problems if p and _is_private(p)))


def without_rows(scene: Scene, shown: Result | None) -> Scene:
    """The scene with no table of the user's in it. `shown` is the network that it shows."""
    if scene.pinned and _is_private(scene.pinned.problem):
        scene = replace(scene, pinned=_alone(scene.pinned))
    if shown and _is_private(shown.problem):
        verdict = verdicts.closeness(shown)
        scene = replace(scene, network=_alone(shown), runs={}, verdict=verdict)
    return replace(scene, table=None) if _is_private(scene.table) else scene


def _alone(result: Result) -> Result:
    return Result(to_save(result), result.architecture, result.label, training=result.training)


def _is_private(problem: Problem | None) -> bool:
    if not (problem and problem.dataset):
        return False
    from mdcnn.tables.examples import is_example  # the table reader is slow to load

    return not is_example(problem.dataset.table)


@contextmanager
def numbered(number: int) -> Iterator[None]:
    """Say which scene an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Scene {number}: {error}") from None
