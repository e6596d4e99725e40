"""What was read from a table, and how the fit was chosen."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.studies.verdicts import AMPLE_TERMS, is_cramped
from mdcnn.text import plural
from mdcnn.ui import session, show, table_controls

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
    visitor = session.current()
    size = visitor.settings.sized_by
    with st.container(horizontal=True):
        if result.plan and size != "accuracy" and is_cramped(result):
            terms = min(AMPLE_TERMS, result.plan.most_terms())
            ample = terms if size == "terms" else result.plan.outline(terms).depth
            st.button(
                f"Allow a larger network ({plural(ample, 'layer' if size == 'depth' else 'term')})",
                on_click=visitor.change,
                kwargs={size: ample},
                type="primary",
                help="The size is only an upper limit: validation picks what the rows can support.",
            )
        table_controls.remedies(dataset)
