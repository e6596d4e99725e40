"""A panel turns a context into a sentence and figures.

Pages, scenes, exports and notebooks all take theirs from `views.pages.PAGES`.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from mdcnn.charts.figure import Figure
from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.experiment.trained import briefly_trained
from mdcnn.settings import Settings
from mdcnn.settings_table import TABLE
from mdcnn.training import Snapshot

LEAD = "lead"  # names the panel at the head of a page
RUN = "run"  # names the Train page's own run among a context's runs


class NoTable(InputError):
    """The settings ask for a table, and there is none to use."""


@dataclass(frozen=True, eq=False)
class Context:
    """Settings, and what they alone cannot give. The rest is computed when first asked for."""

    settings: Settings
    _: KW_ONLY
    table: Problem | None = None  # the sidebar's
    network: Result | None = None  # shown instead of what the settings construct
    pinned: Result | None = None
    runs: Mapping[Hashable, Snapshot] = field(default_factory=dict)  # of training
    is_running: bool = False  # some of the runs are still to come
    verdict: str | None = None  # what was measured on rows that are no longer here

    @cached_property
    def _chosen(self) -> tuple[Problem | None, Spec, list[str]]:
        notes: list[str] = []
        problem = self.table if self.settings.target == TABLE else self.settings.function(notes)
        spec = self.settings.spec(problem, notes) if problem and problem.fits else Spec()
        return problem, spec, notes

    @property
    def problem(self) -> Problem | None:
        """The sidebar's."""
        return self._chosen[0]

    @property
    def spec(self) -> Spec:
        return self._chosen[1]

    @property
    def notes(self) -> list[str]:
        """On settings that do not go together."""
        return [] if self.network else self._chosen[2]

    @cached_property
    def constructed(self) -> Result:
        """The sidebar's network. Where no construction is known, its design is trained."""
        if self.problem is None:
            raise NoTable("It has neither its table nor a network; delete it and add it again.")
        if not self.problem.fits:
            return briefly_trained(self.problem, self.settings.training(self.problem))
        return construct(self.problem, self.spec, nearest=True)

    @property
    def result(self) -> Result:
        """The network on show."""
        return self.network or self.constructed


@dataclass(frozen=True, eq=False)
class View:
    """All its text is plain, and may hold a user's own."""

    sentence: str
    figures: tuple[Figure, ...] = ()  # side by side
    caption: str = ""
    player: dict[str, Any] | None = None  # what the layer player mounts, as plain JSON values
    recipe: Mapping[str, Any] | None = None  # the settings that give it, if not the network's
    evidence: str = ""  # the figures behind the sentence, each measured, counted or proved


Draw = Callable[[Context], View]


@dataclass(frozen=True)
class Panel:
    title: str
    view: Draw
    applies: Callable[[Context], object]
    fold: str | None  # the label under which its page folds it away
    controls: tuple[str, ...]  # the settings that can be changed above it
    needs_rows: bool  # for a table's network; without them it would be another picture


@dataclass(frozen=True)
class Page:
    title: str
    question: str = ""  # what a visitor comes to it with; the lead's sentence answers it
    panels: dict[str, Panel] = field(default_factory=dict)

    def panel(
        self,
        name: str,
        title: str,
        applies: Callable[[Context], object] = lambda context: True,
        fold: str | bool = True,
        controls: tuple[str, ...] = (),
        needs_rows: bool = True,
    ) -> Callable[[Draw], Draw]:
        """Add a panel. Scene files hold its name. Unless told otherwise, it gets its own fold."""

        def add(view: Draw) -> Draw:
            label = None if name == LEAD or not fold else title if fold is True else fold
            self.panels[name] = Panel(title, view, applies, label, controls, needs_rows)
            return view

        return add

    def offered(self, context: Context) -> dict[str, Panel]:
        """The panels that can be drawn."""
        return {name: panel for name, panel in self.panels.items() if panel.applies(context)}
