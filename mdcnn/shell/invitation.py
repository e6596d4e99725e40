"""The room's address and its QR code, in the sidebar."""

import streamlit as st

from mdcnn.server import room
from mdcnn.ui import folds


def draw() -> None:
    """Nothing, unless a room is being served."""
    if url := room.address():
        folds.fold("Open on your phone", lambda: _code(url))


def _code(url: str) -> None:
    st.image(room.qr_svg(url), width="stretch")
    st.code(url, language=None, wrap_lines=True)
