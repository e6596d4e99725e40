"""A table as a scene file holds it."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.table_choices import KINDS, Choices

Count = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]
_Cell = Annotated[float, msgspec.Meta(ge=-limits.MAGNITUDE.high, le=limits.MAGNITUDE.high)]


def damaged(cause: str) -> InputError:
    return InputError(f"The scene file is damaged ({cause}); save it again.")


class Rows(msgspec.Struct, omit_defaults=True):
    """Only the rows and columns that the fit used."""

    name: str
    seed: Count  # which splits the rows
    outcome: str
    columns: dict[str, list[_Cell | str]]
    units: dict[str, str] = {}
    reading: dict[str, Any] = {}  # the choices that new rows are read with

    @classmethod
    def of(cls, problem: Problem, seed: int) -> "Rows":
        assert problem.dataset
        dataset, table = problem.dataset, problem.dataset.table
        used = table.frame[np.isin(table.rows, dataset.rows)]
        columns = {name: used[name].tolist() for name in (*dataset.columns, dataset.outcome)}
        units = {name: unit for name, unit in table.units.items() if name in columns}
        kinds = {kind: [c for c in getattr(table.choices, kind) if c in columns] for kind in KINDS}
        reading = Choices.of(table.choices.settings | kinds).settings
        return cls(table.name, seed, dataset.outcome, columns, units, reading)

    def problem(self) -> Problem:
        from mdcnn.experiment.table_problem import TableProblem
        from mdcnn.tables import Table, prepare
        from mdcnn.tables.grid import check_size

        lengths = {len(cells) for cells in self.columns.values()}
        if len(lengths) != 1 or any(len({*map(type, c)}) != 1 for c in self.columns.values()):
            raise damaged("a table's columns do not match")
        check_size(length := lengths.pop(), len(self.columns))
        table = Table(self.name, pd.DataFrame(self.columns), np.arange(1, length + 1))
        table = replace(table, units=self.units, choices=Choices.of(self.reading).reading)
        inputs = [name for name in self.columns if name != self.outcome]
        return TableProblem(prepare(table, self.outcome, inputs, self.seed))
