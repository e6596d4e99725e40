"""The editor on a page, and the feed that brings it frames without redrawing it."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import msgspec
import streamlit as st

from mdcnn.ui import session
from mdcnn.views import editor

# Streamlit calls these again for new data, on the same element.
_BRIDGE = """
export default function ({ parentElement, data, setStateValue }) {
  const held = (parentElement.held ??= {});
  held.send = (batch) => setStateValue("batch", batch);
  held.editor ??= mountEditor(parentElement, (batch) => held.send(batch));
  held.editor.update(JSON.parse(new TextDecoder().decode(data)));
}
"""
_FEED = """
export default function ({ data }) {
  window.mdcnnFrame = JSON.parse(new TextDecoder().decode(data));
  window.dispatchEvent(new Event("mdcnn-frame"));
}
"""
_HIDDEN = "<style>[class*=st-key-feed-] { display: none; }</style>"
_KEY = "editor"
_FEED_KEYS = 32  # more than one run uses; Streamlit remembers every key that it has ever seen


def message() -> object:
    """The edits that the browser last sent."""
    return st.session_state.get(_KEY, {}).get("batch")


def draw(payload: dict[str, Any], on_edit: Callable[..., Any]) -> None:
    st.html(_HIDDEN)
    component = st.components.v2.component(
        "mdcnn_editor", js=editor.script() + _BRIDGE, css=editor.style()
    )
    component(data=msgspec.json.encode(payload), key=_KEY, on_batch_change=on_edit)


def feed(frame: dict[str, Any]) -> None:
    """One run may send many frames, and Streamlit wants no two elements alike."""
    component = st.components.v2.component("mdcnn_feed", js=_FEED, isolate_styles=False)
    numbers = session.kept("feed keys", lambda: cycle(range(_FEED_KEYS)))
    component(data=msgspec.json.encode(frame), key=f"feed-{next(numbers)}")
