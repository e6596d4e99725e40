"""Keep the current network in view while the settings change."""

import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.ui import session


def buttons(result: Result) -> None:
    visitor = session.current()
    with st.container(horizontal=True, width="content"):
        st.button(
            "Pin this network",
            on_click=setattr,
            args=(visitor, "pinned", result),
            disabled=visitor.pinned is not None and visitor.pinned.key == result.key,
            icon=":material/keep:",
            help="Keep it on Errors and Compare while you change the settings.",
        )
        if visitor.pinned:
            st.button("Unpin", on_click=setattr, args=(visitor, "pinned", None), type="tertiary")
