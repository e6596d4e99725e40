"""Bringing a table, and choosing its columns."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from mdcnn import limits
from mdcnn.ui import controls, session, show
from mdcnn.ui.own_table import OwnTable

if TYPE_CHECKING:
    from mdcnn.tables import Dataset


def active() -> OwnTable | None:
    """The example that the settings name, or else the visitor's own table."""
    visitor = session.current()
    if not visitor.settings.example:
        return visitor.table
    from mdcnn.tables.examples import EXAMPLES

    name, held = visitor.settings.example, st.session_state.get("example table")
    if name in EXAMPLES and (held is None or held.example != name):
        held = st.session_state["example table"] = OwnTable(EXAMPLES[name].read(), example=name)
    return held if name in EXAMPLES else None


def invite() -> None:
    """What every page shows until there is a table."""
    from mdcnn.tables.examples import EXAMPLES

    show.paragraph(
        "Bring a table, and see which network predicts it, and whether a straight line would do.",
        "lead",
    )
    show.caption(
        "Your rows stay in memory, for you alone. They are never part of a link, "
        "so a link asks for the file again."
    )
    _bring()
    show.paragraph("Or try one of ours, each made from a known formula:", "text")
    with st.container(horizontal=True):
        for name, example in EXAMPLES.items():
            change = session.current().change
            st.button(
                example.label,
                on_click=change,
                kwargs={"example": name},
                help=show.plain(example.formula),
            )


def _bring() -> None:
    help_text = "CSV, TSV, plain text, Excel or ODS, with a row for each case."
    controls.upload("Upload a table", "table", _take, limits.TABLE_FILE, help=help_text)

    def pasted() -> None:
        with session.current().attempt():
            if (text := st.session_state["pasted"]).strip():
                _take(text.encode(errors="replace"), "pasted cells")

    with st.form("paste", border=False):
        st.text_area(
            "Or paste cells",
            key="pasted",
            help="Copy them from a spreadsheet, with their headings.",
        )
        st.form_submit_button("Use these cells", on_click=pasted)


def _take(data: bytes, name: str, sheet: str | None = None) -> None:
    visitor = session.current()
    visitor.table, visitor.showing_own = OwnTable.read(data, name, sheet), False
    visitor.change(example="")


def _forget() -> None:
    visitor = session.current()
    if not visitor.settings.example:
        visitor.table = None
    visitor.change(example="")


def choose_outcome() -> None:
    if (own := active()) is None:
        return
    st.button("Use another table", on_click=_forget, width="stretch", help="Put this table away.")

    def choose(outcome: str) -> None:
        inputs = tuple(name for name in own.inputs or () if name != outcome)
        _choose(own, outcome=outcome, inputs=inputs or None)

    options = own.table.columns
    controls.widget(
        st.selectbox,
        "Column to predict",
        "outcome",
        own.outcome,
        choose,
        options=options,
        help="It must hold numbers.",
    )


def choose_inputs() -> None:
    if (own := active()) is None:
        return
    if workbook := own.workbook:

        def choose_sheet(sheet: str) -> None:
            with session.current().attempt():
                _take(workbook, own.table.name, sheet)

        sheets = own.table.sheets
        controls.widget(
            st.selectbox,
            "Sheet",
            "sheet",
            own.table.sheet,
            choose_sheet,
            options=sheets,
            help="The sheet to read.",
        )
    others = [name for name in own.table.columns if name != own.outcome]
    controls.widget(
        st.multiselect,
        "From these columns",
        "inputs",
        list(own.inputs or others),
        lambda names: _choose(
            own,
            inputs=tuple(name for name in others if name in names)
            if 0 < len(names) < len(others)
            else None,
        ),
        options=others,
        help="The columns that the network may use. Remove any that would not be known in advance.",
    )


def remedies(dataset: "Dataset") -> None:
    """A button for each thing that the report advises."""
    if (own := active()) is None:
        return
    for column in dataset.giveaways[:3]:
        others = tuple(name for name in dataset.columns if name != column)
        help_text = "It nearly gives the outcome away. You can put it back under More settings."
        st.button(
            f"Leave out {show.plain(column)}",
            on_click=partial(_choose, own, inputs=others),
            help=help_text,
        )
    if dataset.has_wild or own.drop_wild:
        label = f"{'Put back' if own.drop_wild else 'Leave out'} rows with wild values"
        help_text = "Wild values lie far outside the rest of their column, and are often slips."
        st.button(
            label, on_click=partial(_choose, own, drop_wild=not own.drop_wild), help=help_text
        )


def _choose(own: OwnTable, **choice: object) -> None:
    """A choice that cannot be used is refused, unless the one before could not be used either."""
    visitor = session.current()
    with visitor.attempt():
        trial = replace(own, **choice)  # type: ignore[arg-type]
        if own.is_usable:
            trial.problem(visitor.settings.seed)
        vars(own).update(vars(trial))
        visitor.showing_own = False
