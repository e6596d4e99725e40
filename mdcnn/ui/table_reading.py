"""A table as it was understood, with the controls that change that."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mdcnn.errors import InputError
from mdcnn.table_choices import Question
from mdcnn.ui import folds, reading_controls, session, show, table_controls, table_shape
from mdcnn.ui.own_table import OwnTable

if TYPE_CHECKING:
    from mdcnn.tables import Dataset, Table


def summary(dataset: "Dataset") -> None:
    """One sentence, a fold with the rest, and buttons for what could give a better answer."""
    from mdcnn.ui import table_text

    show.caption(table_text.summary(dataset))
    own = table_controls.active()
    own = own if own and own.dataset is dataset else None
    table_shape.draw_rows(dataset)
    if dataset.table.example:  # there is nothing to choose about it
        return
    if own:
        table_shape.offer(own)
    folds.fold("What was read", lambda: _what_was_read(dataset.table, dataset, own))
    with st.container(horizontal=True):
        table_controls.remedies(dataset)


def _what_was_read(table: "Table", dataset: "Dataset | None", own: OwnTable | None) -> None:
    from mdcnn.ui import table_text

    show.table("First rows", table_text.first_rows(table))
    if own and (own.data or not table.pictures):  # a scene's pictures cannot be resized again
        table_shape.choose_shape(own)
    if own and not table.pictures:
        table_controls.choose_roles(own)
    if own and own.data:
        show.paragraph("How the file is read:", "text")
        adopt = partial(table_controls.adopt, own)
        reading_controls.draw(own.choices, table, adopt, "reading")
    left_out = dataset.left_out if dataset else pd.DataFrame(table.skipped.items())
    if len(left_out):
        show.shown().tables["Rows left out"] = left_out = left_out.set_axis(
            ["row", "reason"], axis=1
        )
        show.paragraph("These rows were left out:", "text")
        st.dataframe(left_out, hide_index=True, height=min(180, 38 + 35 * len(left_out)))


def ask_for_table() -> None:
    """In place of a page: invite a table, or say what is wrong with the one in hand."""
    if (own := table_controls.active()) is None:
        table_controls.invite()
        return
    try:
        if own.awaits_grid:
            table_shape.offer(own, leads=True)
        else:
            own.problem(session.current().settings.seed)
    except Question as question:
        reading_controls.ask(question, own.choices, partial(table_controls.adopt, own), "answer")
    except InputError as error:
        show.error(str(error))
        table_shape.offer(own)
    _what_was_read(own.table, None, own)
