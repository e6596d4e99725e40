"""Summaries as tables: one of plain numbers for files, and one of labelled text for people."""

from typing import TYPE_CHECKING

from mdcnn.experiment.result import QUANTITIES
from mdcnn.studies.comparison import cost
from mdcnn.studies.sweeps import Summary
from mdcnn.studies.verdicts import figure

if TYPE_CHECKING:  # slow to load
    import pandas as pd

MAIN = (
    *("depth", "widest_layer", "channels", "filter_size", "units", "stored"),
    *("correct", "max_error", "rms_error", "bound"),
)
COMPARED = (
    *("depth", "widest_layer", "channels", "filter_size", "units", "stored", "nonzero", "free"),
    *("correct", "max_error", "rms_error", "bound", "run_ms"),
)


def numbers(rows: list[Summary]) -> "pd.DataFrame":
    import pandas as pd

    names = _known(rows, ("architecture", "status", *QUANTITIES))
    values = [[cost(row, name) for name in names] for row in rows]
    return pd.DataFrame(values, columns=names, dtype=object)


def readable(rows: list[Summary], names: tuple[str, ...] = COMPARED) -> "pd.DataFrame":
    """A row for each network. Every heading says whether it is counted, measured or proved."""
    import pandas as pd

    rows = [row for row in rows if row["depth"] is not None]
    columns = {"Network": [row.get("label", row["architecture"]) for row in rows]}
    for name in _known(rows, names):
        columns["{} ({})".format(*QUANTITIES[name])] = [_cell(row, name) for row in rows]
    return pd.DataFrame(columns)


def side_by_side(rows: list[Summary], names: tuple[str, ...] = COMPARED) -> "pd.DataFrame":
    """The readable table turned, with a column for each network."""
    turned = readable(rows, names).set_index("Network").T
    return turned.rename_axis(columns=None).reset_index(names="Quantity")


def _known(rows: list[Summary], names: tuple[str, ...]) -> list[str]:
    return [name for name in names if any(cost(row, name) is not None for row in rows)]


def _cell(row: Summary, name: str) -> str:
    value = cost(row, name)
    if value is None:
        return "…" if row.get("status") == "pending" else "–"
    return figure(name, value)
