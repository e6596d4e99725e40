"""Controls for how a file is read, and the buttons that answer a question about it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mdcnn.setting_fields import Setting
from mdcnn.table_choices import CHOICES, CODE_PAGES, READING, Choices, Question
from mdcnn.ui import controls, session, show

if TYPE_CHECKING:
    from mdcnn.tables import Table

WIDTH = 150
_ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", **CODE_PAGES, "mac_roman": "Old Mac"}
_RENAMING = ("encoding", "separator", "header")  # these can change the columns' names

Adopt = Callable[[Choices], None]


def ask(question: Question, choices: Choices, adopt: Adopt, key: str) -> None:
    show.paragraph(f"{question.doubt}. Which is right?", "lead")
    with st.container(horizontal=True):
        for label, answer in question.answers.items():
            answered = _changed(choices.answered(answer), answer)
            st.button(label, f"{key}: {label}", on_click=_attempt, args=(adopt, answered))


def draw(choices: Choices, table: "Table", adopt: Adopt, key: str) -> None:
    sheets, sheet = table.sheets, table.sheet
    menus = {"sheet": {name: name for name in sheets}, "encoding": _ENCODINGS}
    idle = ["separator", "encoding"] * bool(sheets) + ["sheet"] * (len(sheets) < 2)
    offered = ["invert"] if table.pictures else [n for n in READING if n not in (*idle, "invert")]

    def change(each: Setting, new: Any) -> None:
        if each.item:
            new = _rows(new) if each.item is int else _values(new)
        with session.current().attempt():
            setting = {each.name: None if new == "" else new}
            adopt(_changed(Choices.of(choices.settings | setting), setting))

    with st.container(horizontal=True):
        for each in (CHOICES[name] for name in offered):
            value: Any = sheet if each.name == "sheet" else getattr(choices, each.name)
            options: dict[str, Any] = {"help": each.help, "width": WIDTH}
            kind: Any = st.number_input
            if labels := menus.get(each.name, each.labels):
                kind, value = st.selectbox, value or ""
                labels = ({} if each.name == "sheet" else {"": "Automatic"}) | labels
                labels.setdefault(value, value)
                options |= {"options": list(labels), "format_func": labels.get}
            elif each.kind is bool:
                kind, options["width"] = st.toggle, "content"
            elif each.item:
                kind, value = st.text_input, "; ".join(map(str, value))
                options["help"] += " Put a semicolon between them."
            else:
                options |= {"min_value": 0, "step": 1, "placeholder": "Automatic"}
            place = f"{key}: {each.name}"
            controls.widget(kind, each.label, place, value, partial(change, each), **options)


def _attempt(adopt: Adopt, choices: Choices) -> None:
    with session.current().attempt():
        adopt(choices)


def _changed(choices: Choices, setting: Mapping[str, Any]) -> Choices:
    """Without the choices that the new setting leaves meaningless."""
    if "sheet" in setting:
        return Choices(sheet=choices.sheet)
    if setting.keys() & _RENAMING:
        return replace(choices.reading, numbers=(), categories=(), dates=())
    return choices


def _values(text: str) -> list[str]:
    return [value.strip() for value in re.split(r";|, ", text) if value.strip()]


def _rows(text: str) -> list[int | str]:
    return [int(row) if row.isdecimal() else row for row in re.findall(r"[^;, ]{1,9}", text)]
