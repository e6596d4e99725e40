"""What was read from a table, and how the fit was chosen."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.text import plural
from mdcnn.ui import show, table_controls

if TYPE_CHECKING:
    from mdcnn.tables import Dataset, Table

_PREVIEW = (8, 24)  # rows and columns


def preview(title: str, frame: pd.DataFrame) -> None:
    def text(cell: object) -> str:
        return "" if cell != cell else f"{cell:.8g}" if isinstance(cell, float) else str(cell)[:400]

    show.table(title, frame.iloc[: _PREVIEW[0], : _PREVIEW[1]].map(text))


def what_was_read(table: "Table", dataset: "Dataset | None" = None) -> None:
    preview("First rows", table.frame)
    show.caption(
        f"{plural(len(table.rows), 'row')} and {plural(len(table.columns), 'column')} were read."
    )
    if dataset and len(dataset.left_out):
        show.shown().tables["Rows left out"] = dataset.left_out
        show.paragraph("These rows were left out:", "text")
        st.dataframe(dataset.left_out, hide_index=True, height=180)


def next_steps(result: Result, dataset: "Dataset") -> None:
    """What could give a better answer, as buttons."""
    with st.container(horizontal=True):
        table_controls.remedies(dataset)


def ask_for_table(fault: str | None) -> None:
    if fault and (own := table_controls.active()):
        show.error(fault)
        table_controls.choose_inputs()
        what_was_read(own.table)
    else:
        table_controls.invite()
