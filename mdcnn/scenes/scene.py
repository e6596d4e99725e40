"""A page, its settings and a caption, with whatever the settings alone cannot give again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.export.saved import to_save
from mdcnn.settings import TABLE, Settings
from mdcnn.studies import verdicts
from mdcnn.studies.train_race import Snapshots

LEAD = "lead"  # the chart at the head of a page
RUN = "run"  # names the Train page's own run among a scene's runs


@dataclass(frozen=True, eq=False)
class Scene:
    page: str
    settings: Settings
    caption: str = ""
    chart: str = LEAD
    table: Problem | None = None  # the sidebar's
    network: Result | None = None  # shown instead of what the settings construct
    pinned: Result | None = None
    runs: Snapshots = field(default_factory=dict)  # of training, which depends on the clock
    verdict: str | None = None  # what was measured on rows that the scene has left out

    def __post_init__(self) -> None:
        limits.CAPTION.refuse_above(len(self.caption), "The caption", "shorten it")

    @property
    def problem(self) -> Problem | None:
        """The sidebar's."""
        return self.table if self.settings.target == TABLE else self.settings.function([])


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
    origin = result.origin if result.plan is None else "loaded"
    return Result(to_save(result), origin, result.architecture, result.label, steps=result.steps)


def _is_private(problem: Problem | None) -> bool:
    return problem is not None and problem.table is not None and not is_example(problem)


def is_example(problem: Problem) -> bool:
    """Is its table one of the project's own? The content decides, since anyone can take a name."""
    from mdcnn.tables.examples import EXAMPLES

    table = problem.table
    return table is not None and any(
        example.path.name == table.name and example.read().digest == table.digest
        for example in EXAMPLES.values()
    )


@contextmanager
def numbered(number: int) -> Iterator[None]:
    """Say which scene an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Scene {number}: {error}") from None
