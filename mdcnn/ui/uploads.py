"""Files from the visitor, which stay in memory."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mdcnn.limits import Limit
from mdcnn.server.uploads import redeem
from mdcnn.ui import controls


def upload(
    label: str, key: str, take: Callable[[bytes, str], None], limit: Limit, **options: Any
) -> None:
    """Draw a box that hands an uploaded file's bytes and name to `take`, and is then empty."""
    turn = st.session_state.get(f"{key} turn", 0)

    def arrived() -> None:
        if (file := st.session_state[f"{key} {turn}"]) is not None:
            st.session_state[f"{key} turn"] = turn + 1
            with controls.claiming(key):
                take(redeem(file.getvalue()), file.name)

    st.file_uploader(
        label, key=f"{key} {turn}", on_change=arrived, max_upload_size=limit.most, **options
    )
    controls.explain(key)
