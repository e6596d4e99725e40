"""Downloads that hold everything typed before the click.

A download button fetches its file beside the page's own messages, so it races with text that is
sent as its box loses the focus. Here the click follows that text, and the file comes back in a run.
"""

import secrets
from collections.abc import Callable
from functools import cache

import streamlit as st

from mdcnn.errors import InputError
from mdcnn.ui import show

_ASKED = "download asked for"
_SCRIPT = """
export default function ({ data: { ticket, name, text }, setTriggerValue }) {
  if (window.mdcnnDownloaded === ticket) return;
  window.mdcnnDownloaded = ticket;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  setTriggerValue("done", true);
}
"""


def ask(name: str, make: Callable[[], bytes]) -> None:
    """For a button's callback. The file is text, and is made after every other callback."""
    st.session_state[_ASKED] = secrets.token_hex(), name, cache(make)


def deliver() -> None:
    """The request stays until the browser has the file, since a run may be cut short."""
    if _ASKED not in st.session_state:
        return
    ticket, name, make = st.session_state[_ASKED]

    def forget() -> None:
        if st.session_state.get(_ASKED, [None])[0] == ticket:  # and not a later one
            del st.session_state[_ASKED]

    try:
        data = {"ticket": ticket, "name": name, "text": make().decode()}
    except InputError as error:
        forget()
        return show.error(str(error))
    component = st.components.v2.component("mdcnn_download", js=_SCRIPT)
    component(data=data, key=f"download {ticket}", on_done_change=forget)
