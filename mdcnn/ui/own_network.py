"""The line that names a trained or opened network, and switches to the others."""

import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.panels import Context
from mdcnn.ui import session, show


def switches(context: Context) -> None:
    visitor = session.current()
    if not visitor.own:
        return
    is_built = context.problem is None or context.problem.fits
    with st.container(horizontal=True, vertical_alignment="center"):
        if visitor.showing_own:
            st.badge(f"Showing {_called(visitor.own)}", color="blue")
            st.button(
                "Show constructed" if is_built else "Show the default",
                on_click=setattr,
                args=(visitor, "showing_own", False),
                type="tertiary",
                icon=":material/undo:",
            )
        for number, (result, settings) in enumerate(visitor.set_aside().items()):
            st.button(
                f"Show {_called(result)}",
                key=f"set aside {number}",
                on_click=visitor.return_to,
                args=(result, settings),
                type="tertiary",
                icon=":material/redo:",
            )


def _called(result: Result) -> str:
    return show.plain(result.name or f"your {result.origin} network")
