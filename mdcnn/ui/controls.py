"""Widgets that show a setting and change it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mdcnn.limits import Limit
from mdcnn.setting_fields import Setting
from mdcnn.settings import SETTINGS
from mdcnn.ui import session, show


@dataclass
class Refusal:
    typed: Any
    reason: str
    beside: Any  # the control's value then; the refusal is shown for as long as it keeps that
    is_new: bool = True

    def draw(self) -> None:
        with st.container():
            show.error(self.reason)
            if self.is_new:
                show.into_view()
        self.is_new = False


def widget(
    kind: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], None],
    name: str = "",  # among the refusals, if not the key
    /,
    **options: Any,
) -> None:
    """A widget that shows `value`. It is only written when it differs, or it would jump back
    under a user who has already moved on.

    A change that is refused is explained under the control, and typed text stays to be corrected.
    """
    name, accepted = name or key, value
    refused = refusals().pop(name, None)
    refused = refused if refused and refused.beside == value else None
    if refused and kind is st.text_input:  # any other has gone back by itself, so say it once
        value, refusals()[name] = refused.typed, refused

    def change() -> None:
        with claiming(name, st.session_state[key], accepted):
            on_change(st.session_state[key])

    # One that was hidden comes back empty, though Streamlit may still hold its value.
    if _is_back(key) or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    kind(label, key=key, on_change=change, **options)
    if refused:
        refused.draw()


def _is_back(key: str) -> bool:
    """Note that a control is being drawn. Was it missing from the run before?"""
    visitor = session.current()
    last, visitor.drawn[key] = visitor.drawn.get(key, -1), visitor.runs
    return last < visitor.runs - 1


@contextmanager
def claiming(name: str, typed: Any = None, beside: Any = None) -> Iterator[None]:
    """For a control's callback: whatever is refused within it is this control's to show."""
    visitor = session.current()
    refusals().pop(name, None)
    with visitor.attempt():
        yield
    if visitor.refusal:
        refusals()[name], visitor.refusal = Refusal(typed, visitor.refusal, beside), None


def explain(name: str) -> None:
    """Draw what was claimed under this name, until its control is used again or hidden."""
    if _is_back(name):
        refusals().pop(name, None)
    if refused := refusals().get(name):
        refused.draw()


def setting(name: str, label: str = "", /, **options: Any) -> None:
    """The control of a setting, as its declaration and then `options` describe it.

    Besides those of `_widget_for` and of Streamlit, the options are: `value`, to show in place of
    the setting's; `most`, its largest value, from the settings; `also`, settings that change with
    it; and `place`, which tells apart two on one page.
    """
    visitor, declared = session.current(), SETTINGS[name]
    options = {"help": declared.help, **declared.control, **options}
    also, place = options.pop("also", {}), options.pop("place", "")
    value, label = options.pop("value", getattr(visitor.settings, name)), label or declared.label
    if most := options.pop("most", None):
        options["max_value"] = most(visitor.settings)
        value = min(value, options["max_value"])
    kind, options = _widget_for(declared, value, **options)

    def change(new: Any) -> None:
        visitor.change(**{name: new, **also})

    widget(kind, label, f"{name}: {label}{place}", value, change, name, **options)


def _widget_for(
    declared: Setting,
    value: Any,
    labels: Mapping[Any, str] | None = None,  # of a menu, if not all the choices
    stops: Sequence[Any] = (),  # of a slider, which also stops at the present value
    slider: bool = False,
    **options: Any,
) -> tuple[Callable[..., Any], dict[str, Any]]:
    if labels := labels or declared.labels:
        return st.selectbox, options | {"options": list(labels), "format_func": labels.get}
    if stops:
        return st.select_slider, options | {
            "options": stops if value in stops else sorted([*stops, value])
        }
    if isinstance(limit := declared.rule, Limit):
        span = {"min_value": limit.low, "max_value": limit.high}
        return st.slider if slider else st.number_input, span | options
    return st.toggle if declared.kind is bool else st.text_input, options


def row(*names: str, place: str = "") -> None:
    """Several settings, side by side."""
    with st.container(horizontal=True, gap="medium"):
        for name in names:
            setting(name, place=place)


def refuse(name: str, typed: Any, reason: str) -> None:
    refusals()[name] = Refusal(typed, reason, getattr(session.current().settings, name))


def refusals() -> dict[str, Refusal]:
    """By the name of the setting, or else the key of the control."""
    return session.kept("refusals", dict)


def by_first_digit(value: float) -> dict[str, Any]:
    """Options for a number box whose value may be of any magnitude."""
    return {"format": "%g", "step": 10.0 ** math.floor(math.log10(0.999 * value))}
