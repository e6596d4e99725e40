"""Saying that a table's rows are signals or images, and that its outcome is a class."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from mdcnn.errors import InputError, quote
from mdcnn.table_choices import CHOICES, Choices
from mdcnn.text import inputs_text, number
from mdcnn.ui import controls, reading_controls, session, show, table_controls
from mdcnn.ui.own_table import OwnTable

if TYPE_CHECKING:
    from mdcnn.tables import Dataset

SHOWN = {1: 6, 2: 8}  # rows that are drawn, by the grid's axes


def draw_rows(dataset: "Dataset") -> None:
    """A few training rows as the network gets them: of each class in turn, if there are classes."""
    from mdcnn.charts.specimens import specimens

    if not (grid := dataset.grid):
        return
    rows, classes = dataset.train, dataset.classes
    if classes:
        rows = rows[np.argsort(dataset.y[rows], kind="stable")]
        turns = np.arange(len(rows)) - np.searchsorted(dataset.y[rows], dataset.y[rows])
        rows = rows[np.argsort(turns, kind="stable")]
    rows = rows[: max(SHOWN[len(grid)], min(len(classes or ()), 10))]
    labels = [classes[int(y)] if classes else number(y, 3) for y in dataset.y[rows]]
    show.chart(specimens("Some of the rows", dataset.x[rows], grid, labels))


def offer(own: OwnTable, leads: bool = False) -> None:
    """Suggest a grid or classes, if the table looks that way. One click accepts."""
    if (wanted := own.suggestion) is None:
        return
    sides = wanted.sides if wanted.grid != own.choices.grid else None
    looks, uses = [], []
    if sides:
        uses.append(inputs_text(sides[0], sides))
        looks.append(f"the rows look like {uses[0]}")
    if wanted.classify and not own.choices.classify:
        uses.append(f"classes in {quote(wanted.predict)}")
        looks.append(f"{quote(wanted.predict)} seems to hold classes")
    sentence = f"In this table {', and '.join(looks)}."
    show.paragraph(sentence, "lead" if leads else "text")
    with st.container(horizontal=True):
        st.button(
            show.plain(f"Use as {' with '.join(uses)}" if sides else f"Predict the {uses[0]}"),
            on_click=partial(table_controls.choose, own, wanted),
            type="primary" if leads else "secondary",
            help="You can change this under What was read.",
        )
        if leads:
            st.button(
                "Use as separate columns",
                on_click=partial(table_controls.choose, own, own.choices),
                help="Each column is an input of its own, with its own scale.",
            )
    if leads:
        _preview(own, wanted)


def _preview(own: OwnTable, wanted: Choices) -> None:
    try:
        dataset = own.with_choices(wanted).problem(session.current().settings.seed).dataset
    except InputError:  # the page says what is wrong once the suggestion is taken
        return
    draw_rows(dataset)


def choose_shape(own: OwnTable) -> None:
    def change(**chosen: Any) -> None:
        with session.current().attempt():
            table_controls.adopt(own, replace(own.choices, **chosen))

    grid, classify = CHOICES["grid"], CHOICES["classify"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.widget(
            st.text_input,
            grid.label,
            "shape: grid",
            own.choices.grid or "",
            lambda text: change(grid=text.strip() or None),
            placeholder="Such as 28x28",
            help=grid.help,
            width=reading_controls.WIDTH,
        )
        if not own.table.pictures:
            controls.widget(
                st.toggle,
                classify.label,
                "shape: classify",
                own.choices.classify,
                lambda chosen: change(classify=chosen),
                help=classify.help,
            )
