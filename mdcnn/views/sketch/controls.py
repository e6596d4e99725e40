"""The pad and its buttons."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from mdcnn.settings_table import TABLE
from mdcnn.ui import controls, folds, session, show
from mdcnn.ui.own_table import OwnTable
from mdcnn.views.player import colours
from mdcnn.views.sketch import rows

TITLE = "Draw your own target"
_COLOURS = {1: "Amber, +1", -1: "Purple, −1"}
_HTML = '<canvas role="img" aria-label="The drawing pad"></canvas>'
_CSS = (
    colours.properties("canvas")
    + """
canvas { display: block; width: min(100%, 640px); height: 240px; cursor: crosshair;
  touch-action: none; border: 1px solid var(--line); border-radius: 8px; background: var(--wash); }
canvas.plane { width: 280px; height: 280px; }
"""
)


@dataclass
class _Sketch:
    kind: str = "curve"
    colour: int = 1
    points: dict[str, rows.Points] = field(default_factory=dict)  # by kind
    serial: int = 0  # counts the changes that the pad did not make itself
    table: OwnTable | None = None  # the last that was made of it

    @property
    def drawn(self) -> rows.Points:
        return self.points.get(self.kind, [])

    @property
    def is_in_use(self) -> bool:
        visitor = session.current()
        is_own = visitor.settings.target == TABLE and not visitor.settings.example
        return is_own and self.table is not None and visitor.table is self.table

    def use(self) -> None:
        visitor = session.current()
        with visitor.attempt():
            self.table = OwnTable.read(rows.as_csv(self.kind, self.drawn), "my-drawing.csv")
            visitor.table, visitor.showing_own = self.table, False
            visitor.change(target=TABLE, example="")

    def take_stroke(self) -> None:
        with session.current().attempt():
            self.points[self.kind] = rows.read_points(st.session_state["pad"].get("drawn"))
        if self.is_in_use and not rows.missing(self.kind, self.drawn):
            self.use()

    def choose(self, kind: str) -> None:
        self.kind, self.serial, self.table = kind, self.serial + 1, None

    def clear(self) -> None:
        self.points[self.kind], self.serial = [], self.serial + 1


def draw() -> None:
    folds.fold(TITLE, _pad)


def _pad() -> None:
    sketch = session.kept("sketch", _Sketch)
    lacking = rows.missing(sketch.kind, sketch.drawn)
    with st.container(horizontal=True, vertical_alignment="center"):
        _choice("What to draw", rows.KINDS, sketch.kind, sketch.choose)
        if sketch.kind == "plane":
            _choice("Colour", _COLOURS, sketch.colour, lambda c: setattr(sketch, "colour", c))
    data = {"kind": sketch.kind, "colour": sketch.colour, "most": rows.MOST_POINTS}
    data |= {"points": sketch.drawn, "serial": sketch.serial}
    pad = st.components.v2.component("mdcnn_pad", html=_HTML, css=_CSS, js=_script())
    pad(data=data, key="pad", on_drawn_change=sketch.take_stroke)
    with st.container(horizontal=True, vertical_alignment="center"):
        help_text = "It takes the place of any table of yours, and every page then uses it."
        is_idle = bool(lacking) or sketch.is_in_use
        st.button("Use this drawing", on_click=sketch.use, disabled=is_idle, help=help_text)
        st.button("Clear", on_click=sketch.clear, disabled=not sketch.drawn, type="tertiary")
    show.caption(lacking or "This is the target now; press Play above." * sketch.is_in_use)


def _choice(
    label: str, labels: dict[Any, str], value: Any, on_change: Callable[[Any], None]
) -> None:
    options: dict[str, Any] = {"options": list(labels), "format_func": labels.get, "required": True}
    controls.widget(
        st.segmented_control,
        label,
        label,
        value,
        on_change,
        label_visibility="collapsed",
        **options,
    )


@cache
def _script() -> str:
    return colours.constants() + files(__package__).joinpath("pad.js").read_text("utf-8")
