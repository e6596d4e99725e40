"""A visitor's table and their choices about it, held in memory for them alone."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from mdcnn.errors import InputError
from mdcnn.table_choices import Choices

if TYPE_CHECKING:  # the table reader is loaded only for visitors who bring a table
    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import Dataset, Table


@dataclass
class OwnTable:
    table: "Table"
    example: str = ""
    # Its inputs may include the outcome, which is an input again once another is chosen.
    choices: Choices = field(default_factory=Choices)
    is_new: bool = False  # just brought, with nothing chosen yet
    _made: "tuple[object, TableProblem] | None" = field(default=None, repr=False)
    _refused: tuple[object, InputError] | None = field(default=None, repr=False)

    @classmethod
    def read(cls, data: bytes, name: str) -> "OwnTable":
        from mdcnn.tables import read_file

        table = read_file(data, name, Choices())
        return cls(table, choices=table.choices if table.pictures else Choices(), is_new=True)

    @classmethod
    def of(cls, dataset: "Dataset", example: str) -> "OwnTable":
        """The table and the choices that gave this dataset."""
        settings = {name: value for name, value in dataset.settings.items() if name != "table"}
        return cls(dataset.table, example, Choices.of(settings))

    @property
    def data(self) -> bytes | None:
        """The file; a scene's table has none."""
        return self.table.data

    @property
    def outcome(self) -> str:
        from mdcnn.tables.roles import usual_outcome

        chosen = self.choices
        return chosen.predict or usual_outcome(self.table, (), bool(chosen.grid), chosen.classify)

    @property
    def dataset(self) -> "Dataset | None":
        """What the present choices gave, if they can be used."""
        made = self._made
        return made[1].dataset if made and made[0] == (self.choices, made[1].dataset.seed) else None

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns in use or, while there is no fit, those on offer."""
        if dataset := self.dataset:
            return dataset.columns
        unused = (self.outcome, *self.choices.ignore)
        return tuple(c for c in self.choices.inputs or self.table.columns if c not in unused)

    def with_choices(self, choices: Choices) -> "OwnTable":
        from mdcnn.tables import read_file

        table = self.table
        is_resized = table.pictures and choices.grid != self.choices.grid
        if table.data is not None and (is_resized or choices.reading != self.choices.reading):
            table = read_file(table.data, table.name, choices)
        if table.pictures:  # they always have a grid and classes
            choices = replace(choices, grid=table.choices.grid, classify=True)
        return OwnTable(table, self.example, choices)

    @cached_property
    def suggestion(self) -> Choices | None:
        from mdcnn.tables.suggestions import suggest

        return suggest(self.table, self.choices)

    @property
    def awaits_grid(self) -> bool:
        """A new table that looks like a grid is asked about first: a wrong fit would be slow."""
        return bool(self.is_new and self.suggestion and self.suggestion.grid)

    def predicting(self, column: str) -> Choices:
        """The choices with this outcome. Text is taken as classes, and amounts as amounts."""
        from mdcnn.tables.classes import looks_like_classes

        may_classify = self.choices.classify or self.table.kind(column) == "category"
        classify = may_classify and looks_like_classes(self.table, column)
        return replace(self.choices, predict=column, classify=classify)

    def using(self, columns: list[str]) -> Choices:
        """The choices under which just these columns are inputs."""
        removed = [name for name in self.inputs if name not in columns]
        ignore = [name for name in (*self.choices.ignore, *removed) if name not in columns]
        inputs = self.choices.inputs
        if inputs is not None or set(columns) - {*self.inputs, *self.choices.ignore}:
            inputs = tuple(c for c in self.table.columns if c in columns or c == self.outcome)
        return replace(self.choices, predict=self.outcome, inputs=inputs, ignore=tuple(ignore))

    def problem(self, seed: int) -> "TableProblem":
        from mdcnn.experiment.table_problem import TableProblem
        from mdcnn.tables import prepare

        choices, outcome = self.choices, self.outcome
        if self.awaits_grid:
            raise InputError("The rows look like signals or pictures; say whether they are.")
        if self._refused and self._refused[0] == (choices, seed):
            raise self._refused[1].with_traceback(None)
        if self._made is None or self._made[0] != (choices, seed):
            inputs = choices.inputs and [name for name in choices.inputs if name != outcome]
            ignore = [name for name in choices.ignore if name != outcome]
            roles = (outcome, inputs, seed, choices.drop_wild, ignore)
            try:
                dataset = prepare(self.table, *roles, choices.grid, choices.classify)
            except InputError as error:  # kept, since every run of the page asks again
                self._refused = (choices, seed), error
                raise
            self._made = (choices, seed), TableProblem(dataset)
        return self._made[1]
