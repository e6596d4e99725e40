"""A visitor's table and their choice of columns, held in memory for them alone."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the table reader is loaded only for visitors who bring a table
    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import Dataset, Table


@dataclass
class OwnTable:
    table: "Table"
    workbook: bytes | None = None  # kept while another of its sheets can be chosen
    example: str = ""
    outcome: str | None = None
    inputs: tuple[str, ...] | None = None  # all the others, by default
    drop_wild: bool = False
    _made: "tuple[object, TableProblem] | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.outcome = self.outcome or (self.table.numeric_columns or self.table.columns)[-1]

    @classmethod
    def read(cls, data: bytes, name: str, sheet: str | None = None) -> "OwnTable":
        from mdcnn.tables import read_table

        table = read_table(data, name, sheet)
        return cls(table, data if len(table.sheets) > 1 else None)

    @classmethod
    def of(cls, dataset: "Dataset", example: str) -> "OwnTable":
        """The table and the choices that gave this dataset."""
        drop_wild = "drop_wild" in dataset.settings
        return cls(dataset.table, None, example, dataset.outcome, dataset.columns, drop_wild)

    @property
    def is_usable(self) -> bool:
        return self._made is not None

    def problem(self, seed: int) -> "TableProblem":
        from mdcnn.experiment.table_problem import TableProblem
        from mdcnn.tables import prepare

        choice = (self.outcome, self.inputs, seed, self.drop_wild)
        if self._made is None or self._made[0] != choice:
            self._made = choice, TableProblem(prepare(self.table, *choice))
        return self._made[1]
