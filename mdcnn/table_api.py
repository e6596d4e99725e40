"""The calls that take a table. The reader is slow to load, so it is imported where used."""

import os
from typing import TYPE_CHECKING, Any

from mdcnn import files, limits
from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.network import Network
from mdcnn.network_file import load
from mdcnn.table_choices import GRID_EXAMPLES, KINDS, ROLES, Choices

if TYPE_CHECKING:
    import pandas as pd

    from mdcnn.tables import Table


def predict(
    network: Result | Network | files.PathLike,
    table: "pd.DataFrame | files.PathLike",
    sheet: str | None = None,
    *,
    out: files.PathLike | None = None,
    **reading: Any,
) -> "pd.DataFrame":
    """A "prediction" and a "flag" for each row, matching columns by name.

    The index is a DataFrame's own, or a file's row numbers. `out` names an .xlsx or .csv file, to
    hold the table with these two columns added. `reading` is as for `build`, such as `header=3`.
    """
    from mdcnn import tables
    from mdcnn.export.sheets import SHEET_ENDINGS, export_sheet
    from mdcnn.tables.sheet import added_names, every_row, predicted_sheet

    choices = Choices.of({"sheet": sheet, **reading})
    for name in choices.settings.keys() & {*ROLES, *KINDS}:
        raise InputError(f"The network fixes the setting {quote(name)}; leave it out.")
    kinds = Result | Network | str | os.PathLike
    check_type("network", network, kinds, "a result, a network or a saved network's path")
    source = network.network if isinstance(network, Result) else network
    model = source if isinstance(source, Network) else load(source)
    model.check_plain("used on a table")
    if out is not None:
        ending = files.check_output(out, SHEET_ENDINGS, [source, table, *model.sources])
    read = tables.as_fitted(model, _read(table, choices))
    found = tables.predict(model, read)
    if isinstance(table, str | os.PathLike):
        rows = [] if out is None else predicted_sheet(read, found)
        found = every_row(read, found, int(read.rows[0]), int(read.rows[-1]))
    else:
        pairs = () if out is None else zip(table.to_numpy(object), found.to_numpy(), strict=True)
        rows = [[*table.columns, *added_names(read.columns)], *([*a, *b] for a, b in pairs)]
        found = found.set_axis(table.index)
    if out is not None:
        files.write(out, export_sheet(rows, ending, read.separator, read.choices.decimal))
    return found


def table_problem(seed: int, table: Any, **settings: Any) -> Problem:
    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import prepare

    chosen = Choices.of(settings)
    roles = (chosen.predict, chosen.inputs, seed, chosen.drop_wild, chosen.ignore)
    return TableProblem(prepare(_read(table, chosen), *roles, chosen.grid, chosen.classify))


def _read(table: Any, choices: Choices) -> "Table":
    import pandas as pd

    from mdcnn import tables

    check_type("table", table, pd.DataFrame | str | os.PathLike, "a DataFrame or a file's path")
    if isinstance(table, pd.DataFrame):
        return tables.from_frame(table, choices=choices)
    if table in GRID_EXAMPLES and not files.as_path(table).exists():
        from mdcnn.tables.examples import EXAMPLES

        return EXAMPLES[str(table)].read()
    data = files.read(table, limits.TABLE_FILE)
    return tables.read_file(data, files.as_path(table).name, choices)
