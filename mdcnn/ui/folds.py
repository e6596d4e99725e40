"""Detail that is folded away, and computed only when it is opened."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from mdcnn.panels import Context, Page, Panel
from mdcnn.ui import controls, session, show


def key(label: str) -> str:
    """Where the session's state holds whether a fold is open."""
    return f"fold: {label}"


def box(label: str, **options: Any) -> Any:
    """An expander to fill later, if it is `.open`."""
    return st.expander(label, key=key(label), on_change="rerun", **options)


def reveal(label: str) -> None:
    """Open a fold that is still to be drawn, and scroll to it."""
    st.session_state[key(label)] = True
    _to_reveal().add(label)


def _to_reveal() -> set[str]:
    return session.kept("folds to reveal", set)


def fold(label: str, fill: Callable[[], object], **options: Any) -> None:
    if (expander := box(label, **options)).open:
        with expander, show.input_errors():
            fill()
            if label in _to_reveal():
                show.into_view("start")
                _to_reveal().remove(label)


def panels(page: Page, context: Context) -> None:
    """Every panel of the page that has a fold."""

    def fill(held: list[Panel]) -> None:
        for panel in held:
            if panel is not held[0]:
                st.divider()
            if panel.controls:
                controls.row(*panel.controls, place=panel.title)
            show.view(panel.view(context))

    for label, held in groupby(page.offered(context).values(), lambda panel: panel.fold):
        if label:
            fold(label, partial(fill, list(held)))
