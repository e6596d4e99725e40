"""Widgets that show a setting and change it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import streamlit as st

from mdcnn.limits import Limit
from mdcnn.settings import RULES, SIZES, TABLE
from mdcnn.ui import session, show

BEST = "Best"  # a size
_UNSET: Any = object()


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


class _Refused(NamedTuple):
    typed: Any
    reason: str
    beside: Any  # the setting's value then; the refusal is shown for as long as it keeps that


def setting(
    kind: Callable[..., Any],
    label: str,
    name: str,
    value: Any = _UNSET,
    also: Callable[[Any], dict[str, Any]] = lambda new: {},
    **options: Any,
) -> None:
    """`value` is what to show, if not the setting itself; `also` gives settings that go with it.

    A change that is refused is explained under the control, and typed text stays to be corrected.
    """
    visitor, key = session.current(), f"{name}: {label}"
    present = getattr(visitor.settings, name)
    refused = _refusals().get(name)
    if refused and refused.beside != present:
        refused = None
        del _refusals()[name]
    if refused and kind is st.text_input:
        value = refused.typed
    elif value is _UNSET:
        value = present

    def change(new: Any) -> None:
        _refusals().pop(name, None)
        with visitor.attempt():
            values = {name: new}
            if name in ("size", *SIZES) and visitor.settings.target == TABLE:
                values = {"best_size": True} if new == BEST else values | {"best_size": False}
            visitor.change(**values | also(new))
        if visitor.refusal:
            refuse(name, new, visitor.refusal)
            visitor.refusal = None

    widget(kind, label, key, value, change, **options)
    if refused:
        show.error(refused.reason)
        if kind is not st.text_input:  # it has gone back by itself, so say it once
            del _refusals()[name]


def refuse(name: str, typed: Any, reason: str) -> None:
    _refusals()[name] = _Refused(typed, reason, getattr(session.current().settings, name))


def is_refused(name: str) -> bool:
    return name in _refusals()


def forget_refusals() -> None:
    _refusals().clear()


def _refusals() -> dict[str, _Refused]:
    refusals: dict[str, _Refused] = st.session_state.setdefault("refusals", {})
    return refusals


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
    """A slider over set values, and the present one. A table's size can also be the best."""
    settings = session.current().settings
    choices = sorted({*values, getattr(settings, name)})
    if name in SIZES and settings.target == TABLE:
        choices.insert(0 if name == "accuracy" else len(choices), BEST)
        write = options.get("format_func", str)
        options["format_func"] = lambda stop: stop if stop == BEST else write(stop)
        options["help"] += f" At **{BEST}**, the size that predicts held-out rows best is chosen."
        options |= {"value": BEST} if settings.best_size else {}
    setting(st.select_slider, label, name, options=choices, **options)


def fold(label: str, **options: Any) -> Any:
    """An expander. Check `.open`, so that what is folded away is not computed."""
    return st.expander(label, key=f"fold: {label}", on_change="rerun", **options)
