"""Widgets that show a setting and change it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mdcnn.limits import Limit
from mdcnn.settings import RULES
from mdcnn.ui import session

_UNSET: Any = object()

# The web server would otherwise hold any upload over 1 MB in a temporary file.
MultiPartParser.spool_max_size = 2**40


def widget(
    kind: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], None],
    **options: Any,
) -> None:
    """A widget that shows `value`. It is only written when it differs, or it would jump back
    under a user who has already moved on."""
    visitor = session.current()
    # One that was hidden comes back empty, though Streamlit may still hold its value.
    is_back = visitor.drawn.get(key, -1) < visitor.runs - 1
    visitor.drawn[key] = visitor.runs
    if value is not _UNSET and (is_back or st.session_state.get(key, _UNSET) != value):
        st.session_state[key] = value
    kind(label, key=key, on_change=lambda: on_change(st.session_state[key]), **options)


def setting(
    kind: Callable[..., Any],
    label: str,
    name: str,
    value: Any = _UNSET,
    also: Callable[[Any], dict[str, Any]] = lambda new: {},
    **options: Any,
) -> None:
    """`value` is what to show, if not the setting itself; `also` gives settings that go with it."""
    visitor, key = session.current(), f"{name}: {label}"
    if kind is st.text_input and name in visitor.refused and key in st.session_state:
        value = _UNSET  # leave the refused text, to be corrected
    elif value is _UNSET:
        value = getattr(visitor.settings, name)

    def change(new: Any) -> None:
        with visitor.attempt(name):
            visitor.change(**{name: new} | also(new))

    widget(kind, label, key, value, change, **options)


def choice(
    label: str, name: str, labels: Mapping[Any, str], kind: Any = st.selectbox, **options: Any
) -> None:
    setting(kind, label, name, options=list(labels), format_func=labels.get, **options)


def number(label: str, name: str, kind: Any = st.number_input, **options: Any) -> None:
    """Its range is the setting's limit."""
    limit = RULES[name]
    assert isinstance(limit, Limit)
    options = {"min_value": limit.low, "max_value": limit.high} | options
    setting(kind, label, name, **options)


def by_first_digit(value: float) -> dict[str, Any]:
    """Options for a number box whose value may be of any magnitude."""
    return {"format": "%g", "step": 10.0 ** math.floor(math.log10(0.999 * value))}


def stops(label: str, name: str, values: list[Any], **options: Any) -> None:
    """A slider over set values, and the present one if it was typed."""
    present = getattr(session.current().settings, name)
    setting(st.select_slider, label, name, options=sorted({*values, present}), **options)


def fold(label: str, **options: Any) -> Any:
    """An expander. Check `.open`, so that what is folded away is not computed."""
    return st.expander(label, key=f"fold: {label}", on_change="rerun", **options)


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
