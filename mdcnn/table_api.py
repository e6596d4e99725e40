"""The calls that take a table. The reader is slow to load, so it is imported where used."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdcnn import files, limits
from mdcnn.experiment.problem import Problem
from mdcnn.network import Network
from mdcnn.network_file import load

if TYPE_CHECKING:
    import pandas as pd

    from mdcnn.tables import Table

TABLE_SETTINGS = {"table", "predict", "inputs", "sheet", "drop_wild"}


def predict(
    network: Network | files.PathLike,
    table: "pd.DataFrame | files.PathLike",
    sheet: str | None = None,
) -> "pd.DataFrame":
    """A prediction and a flag for each row of a file or DataFrame, matching columns by name."""
    from mdcnn import tables

    return tables.predict(
        network if isinstance(network, Network) else load(network), _read(table, sheet)
    )


def table_problem(seed: int, table: Any, sheet: str | None = None, **columns: Any) -> Problem:
    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import prepare

    choice = (columns.get("predict"), columns.get("inputs"), seed, bool(columns.get("drop_wild")))
    return TableProblem(prepare(_read(table, sheet), *choice))


def _read(table: Any, sheet: str | None) -> "Table":
    import pandas as pd

    from mdcnn import tables

    if isinstance(table, pd.DataFrame):
        return tables.from_frame(table)
    return tables.read_table(files.read(table, limits.TABLE_FILE), Path(table).name, sheet)
