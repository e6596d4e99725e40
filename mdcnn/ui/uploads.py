"""Files from the visitor, which stay in memory."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mdcnn.limits import Limit
from mdcnn.ui import session

# The web server would otherwise hold any upload over 1 MB in a temporary file.
MultiPartParser.spool_max_size = 2**40


def upload(
    label: str, key: str, take: Callable[[bytes, str], None], limit: Limit, **options: Any
) -> None:
    """Hand a file to `take`, and then empty the box, so that the server does not hold it twice."""
    turn = st.session_state.get(f"{key} turn", 0)

    def arrived() -> None:
        if (file := st.session_state[f"{key} {turn}"]) is not None:
            st.session_state[f"{key} turn"] = turn + 1
            if context := get_script_run_ctx():
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            with session.current().attempt():
                take(file.getvalue(), file.name)

    st.file_uploader(
        label, key=f"{key} {turn}", on_change=arrived, max_upload_size=limit.most, **options
    )
