"""A table as a scene file holds it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.table_choices import GRID_EXAMPLES, KINDS, Choices

if TYPE_CHECKING:
    from mdcnn.tables import Dataset, Table

Count = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]
_Cell = Annotated[float, msgspec.Meta(ge=-limits.MAGNITUDE.high, le=limits.MAGNITUDE.high)]


def damaged(cause: str) -> InputError:
    return InputError(f"The scene file is damaged ({cause}); save it again.")


class Cells(msgspec.Struct, omit_defaults=True):
    """The cells of a grid, row after row, in the smallest type that holds them exactly."""

    grid: str
    names: list[str]
    type: Literal["u1", "<f4", "<f8"]
    values: bytes
    pictures: bool = False

    @classmethod
    def of(cls, dataset: "Dataset") -> "Cells":
        x, names = dataset.x, list(dataset.columns)
        with np.errstate(invalid="ignore"):
            is_bytes = np.array_equal(x.astype(np.uint8), x)
        kind: Any = "u1" if is_bytes else f"<f{x.itemsize}"
        values = x.astype(kind, copy=False).tobytes()
        return cls(dataset.settings["grid"], names, kind, values, bool(dataset.table.pictures))

    def block(self, rows: int) -> Array:
        from mdcnn.tables.block import check_block

        check_block(rows, width := len(self.names))
        if len(self.values) != rows * width * np.dtype(self.type).itemsize or not self.values:
            raise damaged("a table's cells do not fill its grid")
        x = np.frombuffer(self.values, self.type).reshape(rows, width)
        if not all(abs(float(end)) <= limits.MAGNITUDE.high for end in (x.min(), x.max())):
            raise damaged("a cell of a table is not a usable number")
        return x.astype(np.result_type(x, np.float32), copy=False)


class Rows(msgspec.Struct, omit_defaults=True):
    """Only the rows and columns that the fit used. An example on a grid is named, not held."""

    name: str
    seed: Count  # which splits the rows
    outcome: str
    columns: dict[str, list[_Cell | str]]  # on a grid, only the outcome
    units: dict[str, str] = {}
    reading: dict[str, Any] = {}  # the choices that new rows are read with
    classify: bool = False
    cells: Cells | None = None

    @classmethod
    def of(cls, problem: Problem, seed: int) -> "Rows":
        assert problem.dataset
        dataset, table = problem.dataset, problem.dataset.table
        if table.example:
            return cls(table.example, seed, dataset.outcome, {})
        used, names = np.isin(table.rows, dataset.rows), {*dataset.columns, dataset.outcome}
        inputs = () if dataset.grid else dataset.columns
        columns = {name: table.frame[name][used].tolist() for name in inputs}
        y, classes = dataset.y.tolist(), dataset.classes
        columns[dataset.outcome] = [classes[int(place)] for place in y] if classes else y
        units = {name: unit for name, unit in table.units.items() if name in names}
        kinds = {kind: [c for c in getattr(table.choices, kind) if c in names] for kind in KINDS}
        reading = Choices.of(table.choices.settings | kinds).reading.settings
        cells = Cells.of(dataset) if dataset.grid else None
        return cls(table.name, seed, dataset.outcome, columns, units, reading, bool(classes), cells)

    def problem(self) -> Problem:
        from mdcnn.experiment.table_problem import TableProblem
        from mdcnn.tables import prepare
        from mdcnn.tables.examples import EXAMPLES
        from mdcnn.tables.on_grid import offered_cells

        if not self.columns and self.name in GRID_EXAMPLES:
            return TableProblem(prepare(EXAMPLES[self.name].read(), seed=self.seed))
        table, grid = self._table(), self.cells.grid if self.cells else None
        inputs = [name for name in table.columns if name != self.outcome]
        # A recipe need not list a grid's hundreds of columns.
        named = None if grid and offered_cells(table, self.outcome) == inputs else inputs
        dataset = prepare(table, self.outcome, named, self.seed, grid=grid, classify=self.classify)
        return TableProblem(dataset)

    def _table(self) -> "Table":
        from mdcnn.tables import Table
        from mdcnn.tables.grid import check_size

        lengths = {len(cells) for cells in self.columns.values()}
        if len(lengths) != 1 or any(len({*map(type, c)}) != 1 for c in self.columns.values()):
            raise damaged("a table's columns do not match")
        check_size(length := lengths.pop(), len(self.columns))
        frame, rows = pd.DataFrame(self.columns), np.arange(1, length + 1)
        choices = Choices.of(self.reading).reading
        table = Table(self.name, frame, rows, units=self.units, choices=choices)
        if not (cells := self.cells):
            return table
        if list(frame) != [self.outcome] or len({*cells.names, *frame}) != len(cells.names) + 1:
            raise damaged("a table's columns do not match")
        block = cells.block(length)
        frame = pd.concat([pd.DataFrame(block, columns=cells.names, copy=False), frame], axis=1)
        return replace(table, frame=frame, block=block, pictures=("",) * length * cells.pictures)
