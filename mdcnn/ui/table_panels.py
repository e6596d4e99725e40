"""What was read from a table, and how the fit was chosen."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.text import plural
from mdcnn.ui import session, show

if TYPE_CHECKING:
    from mdcnn.tables import Dataset, Table

_PREVIEW = (8, 24)  # rows and columns
_AMPLE_TERMS = 128


def preview(title: str, frame: pd.DataFrame) -> None:
    def text(cell: object) -> str:
        return "" if cell != cell else f"{cell:.8g}" if isinstance(cell, float) else str(cell)[:120]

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


def report(result: Result) -> None:
    """What was changed and chosen, and a larger network if the size may be holding it back."""
    show.notes([*(result.problem.notes if result.problem else ()), *result.notes])
    visitor = session.current()
    size = visitor.settings.sized_by
    if result.plan is None or size == "accuracy":
        return
    terms = min(_AMPLE_TERMS, result.plan.most_terms())
    ample = terms if size == "terms" else result.plan.outline(terms).depth
    if getattr(visitor.settings, size) < ample:
        st.button(
            f"Allow a larger network ({plural(ample, 'layer' if size == 'depth' else 'term')})",
            on_click=visitor.change,
            kwargs={size: ample},
            help="The size is only an upper limit: validation picks what the rows can support.",
        )
