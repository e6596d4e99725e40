"""What redraws by itself while a job runs."""

import time
from collections.abc import Callable

import streamlit as st

from mdcnn import turns
from mdcnn.training import Status
from mdcnn.views.train.runs import WatchedJob, is_active

_SLOW, _QUICK = 0.25, 1 / 15  # seconds between frames
# Streamlit fades whatever it is about to redraw and says that it is busy, which would be always.
_STEADY = """<style>
[data-stale=true], summary { opacity: 1 !important; }
[data-testid=stStatusWidget], [data-test-script-state]::after { display: none; }
</style>"""


def live(watched: WatchedJob, draw: Callable[[Status], None], burst: int = 1) -> None:
    """Draw now, and again and again while the job is active. Its end redraws the whole page.

    A run of a fragment costs the browser far more than a frame does, so quick frames are sent
    up to `burst` to a run, each when there is something new to show.
    """
    was_active = watched.was_active  # as the buttons above have it
    if was_active:
        st.html(_STEADY)
    count = 1  # the rest of the page waits for the first run

    @st.fragment(run_every=max(_SLOW, burst * _QUICK) if was_active else None)
    def frames() -> None:
        place, shown, end = st.empty(), None, time.monotonic() + (count - 1) * _QUICK
        while True:
            status, pause = watched.poll(), _QUICK / 4
            if was_active and not is_active(status):
                st.rerun()
            if status.snapshots != shown:
                shown, due = status.snapshots, time.monotonic() + _QUICK
                with place.container():
                    draw(status)
                pause = max(due - time.monotonic(), 0.0)
            if time.monotonic() + pause >= end or turns.is_crowded():
                break
            time.sleep(pause)

    frames()
    count = burst
