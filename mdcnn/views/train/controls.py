"""What redraws by itself while a job runs."""

from collections.abc import Callable

import streamlit as st

from mdcnn.training import Status
from mdcnn.views.train.runs import WatchedJob, is_active

_FRAME = 0.25  # seconds
# Streamlit fades whatever it is about to redraw, which on a slow computer would be always.
_STEADY = "<style>[data-stale=true], summary { opacity: 1 !important; }</style>"


def live(watched: WatchedJob, draw: Callable[[Status], None], every: float = _FRAME) -> None:
    """Draw now, and again and again while the job is active. Its end redraws the whole page."""
    was_active = watched.was_active  # as the buttons above have it
    if was_active:
        st.html(_STEADY)

    @st.fragment(run_every=every if was_active else None)
    def frame() -> None:
        status = watched.poll()
        if was_active and not is_active(status):
            st.rerun()
        draw(status)

    frame()
