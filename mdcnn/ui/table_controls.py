"""Bringing a table, and choosing its columns."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.table_choices import CHOICES, GRID_EXAMPLES, KINDS, Choices, Question
from mdcnn.ui import controls, reading_controls, session, show, uploads
from mdcnn.ui.own_table import OwnTable

if TYPE_CHECKING:
    from mdcnn.tables import Dataset

_KINDS = {CHOICES[kind].label: kind for kind in KINDS}
_OUTCOME, _IGNORED = "To predict", "Ignored"
_MOST_MENUS = 36
_PICTURES = "digits"  # the example of its kind that is offered beside the tables


def active() -> OwnTable | None:
    """The example that the settings name, or else the visitor's own table."""
    visitor = session.current()
    if not visitor.settings.example:
        return visitor.table
    from mdcnn.tables.examples import EXAMPLES

    name, held = visitor.settings.example, st.session_state.get("example table")
    if name in EXAMPLES and (held is None or held.example != name):
        example = EXAMPLES[name]
        held = st.session_state["example table"] = OwnTable(example.read(), name, example.choices)
    return held if name in EXAMPLES else None


def invite() -> None:
    """What every page shows until there is a table."""
    from mdcnn.tables.examples import TABLE_EXAMPLES

    show.paragraph(
        "Bring a table, and see which network predicts it, and whether a straight line would do.",
        "lead",
    )
    show.paragraph(
        "Give it a row for each case and a column to predict. A row may also be a signal or a "
        "picture, and a zip of pictures with a folder for each class will do.",
        "evidence",
    )
    help_text = (
        "CSV, TSV, plain text, Excel or ODS, with a row for each case. Or a zip of pictures, with "
        "a folder for each class."
    )
    uploads.upload("Upload a table", "table", _take, limits.TABLE_FILE, help=help_text)
    show.paragraph("No file at hand? Try one of ours:", "text")
    choose_example = session.current().change
    with st.container(horizontal=True):
        for name, example in TABLE_EXAMPLES.items():
            help_text = f"Made from a known formula: {show.plain(example.formula)}"
            st.button(example.label, on_click=partial(choose_example, example=name), help=help_text)
        st.button(GRID_EXAMPLES[_PICTURES], on_click=partial(choose_example, example=_PICTURES))
    _paste()
    show.caption(
        "Your rows stay in memory, for you alone. They are never part of a link, "
        "so a link asks for the file again."
    )


def _paste() -> None:
    def pasted() -> None:
        with controls.claiming("pasted"):
            if (text := st.session_state["pasted"]).strip():
                _take(text.encode(errors="replace"), "pasted-cells.txt")

    with st.form("paste", border=False):
        st.text_area(
            "Or paste cells",
            key="pasted",
            help="Copy them from a spreadsheet, with their headings.",
        )
        st.form_submit_button("Use these cells", on_click=pasted)
    controls.explain("pasted")


def _take(data: bytes, name: str) -> None:
    visitor = session.current()
    visitor.table, visitor.showing_own = OwnTable.read(data, name), False
    st.session_state.pop("new rows", None)
    visitor.change(example="")


def _forget() -> None:
    visitor = session.current()
    if not visitor.settings.example:
        visitor.table = None
    st.session_state.pop("new rows", None)
    visitor.change(example="")


def choose_outcome() -> None:
    if (own := active()) is None or own.table.example:
        return
    st.button("Use another table", on_click=_forget, width="stretch", help="Put this table away.")
    if own.table.pictures:
        return
    columns = own.table.columns
    if own.choices.grid:  # a cell of the grid is no outcome, unless it is at an end
        cells = set(own.inputs[1:-1] if own.dataset else ())
        columns = tuple(column for column in columns if column not in cells)
    controls.widget(
        st.selectbox,
        CHOICES["predict"].label,
        "outcome",
        own.outcome,
        lambda outcome: choose(own, own.predicting(outcome)),
        options=columns,
        help="It holds numbers, or classes.",
    )


def choose_inputs() -> None:
    if (own := active()) is None or own.choices.grid:
        return
    controls.widget(
        st.multiselect,
        CHOICES["inputs"].label,
        "inputs",
        list(own.inputs),
        lambda names: choose(own, own.using(names)),
        options=[name for name in own.table.columns if name != own.outcome],
        help=CHOICES["inputs"].help,
    )


def choose_roles(own: OwnTable) -> None:
    """A menu for each column: the one to predict, an input of some kind, or ignored."""
    columns, outcome, inputs = own.table.columns, own.outcome, own.inputs
    show.paragraph("What each column is:", "text")
    if len(columns) > _MOST_MENUS:
        columns = (st.selectbox("Column", columns, help="The column to change."),)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for column in columns:
            kind = own.table.kind(column).capitalize()
            controls.widget(
                st.selectbox,
                show.plain(column),
                f"role: {column}",
                _OUTCOME if column == outcome else kind if column in inputs else _IGNORED,
                partial(_set_role, own, column),
                options=[_OUTCOME, *(_KINDS if own.data else [kind]), _IGNORED],
                help="Predict it, use it as an input of this kind, or leave it out.",
                width=reading_controls.WIDTH,
            )


def _set_role(own: OwnTable, column: str, role: str) -> None:
    from mdcnn.tables.roles import usual_outcome

    if role == _OUTCOME:
        choices = own.predicting(column)
        role = role if choices.classify else "Number"
    else:
        others = [name for name in own.inputs if name != column]
        choices = own.using(others if role == _IGNORED else [*others, column])
        if column == own.outcome:
            ignore = (*own.choices.ignore, *[column] * (role == _IGNORED))
            outcome = usual_outcome(own.table, [column, *ignore])
            choices = replace(own.predicting(outcome), ignore=ignore)
    if role in _KINDS and role.lower() != own.table.kind(column):
        kinds = {kind: [c for c in getattr(choices, kind) if c != column] for kind in KINDS}
        choices = Choices.of(choices.settings | kinds).answered({_KINDS[role]: [column]})
    choose(own, choices)


def remedies(dataset: "Dataset") -> None:
    """A button for each thing that the report advises."""
    if (own := active()) is None:
        return
    for column in dataset.giveaways[:3]:
        st.button(
            f"Leave out {show.plain(column)}",
            on_click=partial(_set_role, own, column, _IGNORED),
            help="It nearly gives the outcome away. You can put it back under What was read.",
        )
    if dataset.has_wild or own.choices.drop_wild:
        turned = replace(own.choices, drop_wild=not own.choices.drop_wild)
        label = f"{'Leave out' if turned.drop_wild else 'Put back'} rows with wild values"
        help_text = "Wild values lie far outside the rest of their column, and are often slips."
        st.button(label, on_click=partial(choose, own, turned), help=help_text)


def choose(own: OwnTable, choices: Choices) -> None:
    with session.current().attempt():
        adopt(own, choices)


def adopt(own: OwnTable, choices: Choices) -> None:
    """Choices that cannot be used are refused, unless those before could not be used either."""
    visitor, trial = session.current(), own.with_choices(choices)
    try:
        dataset = trial.problem(visitor.settings.seed).dataset
    except InputError as error:
        # A question is put on the page, and another sheet may need choices of its own.
        if own.dataset and not isinstance(error, Question) and trial.table.sheet == own.table.sheet:
            raise
    else:
        for column in trial.choices.inputs or ():
            is_new = column not in (*own.inputs, *(own.choices.inputs or ()), own.outcome)
            if is_new and column not in (*dataset.columns, dataset.outcome):
                raise InputError(next(note for note in dataset.notes if quote(column) in note))
    vars(own).clear()  # of what it has cached, too
    vars(own).update(vars(trial))
    visitor.showing_own = False
