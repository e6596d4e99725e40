"""The calls that take a table. The reader is slow to load, so it is imported where used."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from mdcnn import files, limits
from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.frames import matches
from mdcnn.importing import load
from mdcnn.network import Network
from mdcnn.table_choices import GRID_EXAMPLES, KINDS, READING, ROLES, Choices, refuse_choices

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

    For classes, each one's probability stands between the two. `table` may also name a picture or
    a zip of pictures, whose names come first, as "file". The index is a DataFrame's own, or a
    file's row numbers. `out` names an .xlsx or .csv file, to hold the table with these columns
    added. `reading` is as for `build`, such as `header=3`.
    """
    from mdcnn import tables
    from mdcnn.export.sheets import SHEET_ENDINGS, export_sheet
    from mdcnn.tables.sheet import every_row, predicted_frame, predicted_sheet

    choices = Choices.of({"sheet": sheet, **reading})
    for name in choices.settings.keys() & {*ROLES, *KINDS}:
        raise InputError(f"The network fixes the setting {quote(name)}; leave it out.")
    kinds = Result | Network | str | os.PathLike
    check_type("network", network, kinds, "a result, a network or a saved network's path")
    source = network.network if isinstance(network, Result) else network
    model = source if isinstance(source, Network) else load(source)
    if out is not None:
        ending = files.check_output(out, SHEET_ENDINGS, [source, table, *model.sources])
    read = _read(table, choices, partial(tables.read_new, model))
    found = tables.predict(model, read)
    if not isinstance(table, str | os.PathLike):
        rows = predicted_frame(table, found)
        found = _as_given(found.set_axis(table.index), table, model)
    elif read.data is None:  # one of the examples
        rows = predicted_frame(read.frame, found)
    else:
        rows = predicted_sheet(read, found)
        found = every_row(read, found, int(read.rows[0]), int(read.rows[-1]))
    if read.pictures:
        found = found.assign(file=read.pictures)[["file", *found.columns]]
    if out is not None:
        files.write(out, export_sheet(rows, ending, read.separator, read.choices.decimal))
    return found


def _as_given(found: "pd.DataFrame", frame: "pd.DataFrame", network: Network) -> "pd.DataFrame":
    """Classes are text. Where the frame holds them as numbers, they compare with it as such."""
    from mdcnn.tables.classes import as_values

    given = matches(frame.columns, network.outcome) if network.classes else []
    if len(given) != 1:
        return found
    return found.assign(prediction=as_values(found["prediction"], frame[given[0]].dtype))


def table_problem(seed: int, table: Any, **settings: Any) -> Problem:
    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import prepare

    chosen = Choices.of(settings)
    roles = (chosen.predict, chosen.inputs, seed, chosen.drop_wild, chosen.ignore)
    return TableProblem(prepare(_read(table, chosen), *roles, chosen.grid, chosen.classify))


def _read(table: Any, choices: Choices, reader: "Callable[..., Table] | None" = None) -> "Table":
    import pandas as pd

    from mdcnn import tables

    check_type("table", table, pd.DataFrame | str | os.PathLike, "a DataFrame or a file's path")
    if isinstance(table, pd.DataFrame):
        return tables.from_frame(table, choices=choices)
    if os.path.isdir(files.as_path(table)):  # noqa: PTH112  (this one never raises)
        raise InputError(f"{quote(table, 200)} is a folder; name a file, or pack it as a zip.")
    if table in GRID_EXAMPLES and not files.as_path(table).exists():
        from mdcnn.tables.examples import EXAMPLES

        refuse_choices(choices, [*READING, *KINDS], f"{quote(table)} is built in")
        return EXAMPLES[str(table)].read()
    data = files.read(table, limits.TABLE_FILE)
    return (reader or tables.read_file)(data, files.as_path(table).name, choices)
