"""Controls for how a file is read, and the buttons that answer a question about it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from mdcnn.table_choices import CODE_PAGES, DATE_ORDERS, MARKS, SEPARATORS, Choices, Question
from mdcnn.ui import controls, session, show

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


def draw(
    choices: Choices, sheets: tuple[str, ...], sheet: str | None, adopt: Adopt, key: str
) -> None:
    """`sheets` is empty for a text file."""

    def control(kind: Any, label: str, name: str, value: Any, parse: Any, **options: Any) -> None:
        def change(new: Any) -> None:
            with session.current().attempt():
                setting = {name: parse(new)}
                adopt(_changed(Choices.of(choices.settings | setting), setting))

        controls.widget(kind, label, f"{key}: {name}", value, change, width=WIDTH, **options)

    def menu(label: str, name: str, labels: Mapping[str, str], help_text: str) -> None:
        value = getattr(choices, name) or ""
        shown = {"": "Automatic", value: labels.get(value, value or "Automatic"), **labels}
        options = {"options": ["", *(n for n in shown if n)], "format_func": shown.get}
        control(
            st.selectbox, label, name, value, lambda new: new or None, help=help_text, **options
        )

    def listed(label: str, name: str, parse: Callable[[str], list], help_text: str) -> None:
        value = "; ".join(map(str, getattr(choices, name)))
        control(st.text_input, label, name, value, parse, help=help_text)

    with st.container(horizontal=True):
        if len(sheets) > 1:
            control(
                st.selectbox, "Sheet", "sheet", sheet, str, options=sheets, help="Which to read."
            )
        options = {"min_value": 0, "step": 1, "placeholder": "Automatic"}
        help_text = "The row that names the columns, or 0 if none does."
        header = choices.header
        control(
            st.number_input, "Header row", "header", header, lambda n: n, help=help_text, **options
        )
        if not sheets:
            menu("Separator", "separator", _titled(SEPARATORS), "What stands between cells.")
            menu("Encoding", "encoding", _ENCODINGS, "Change it if letters look wrong.")
        menu("Decimal mark", "decimal", _titled(MARKS), "For numbers such as 1,234.")
        menu("Date order", "date_order", DATE_ORDERS, "For dates such as 01/02/2026.")
        listed("Means missing", "missing", _values, "Values, such as: -1; unknown")
        listed("Is not missing", "not_missing", _values, "Numbers to keep, such as: -999")
        listed("Rows to leave out", "skip_rows", _rows, "Row numbers in the file, such as: 7; 12")
        listed("Rows to keep", "keep_rows", _rows, "Rows taken for totals, comments or titles.")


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


def _titled(words: Mapping[str, str]) -> dict[str, str]:
    return {word: word.capitalize() for word in words}


def _values(text: str) -> list[str]:
    return [value.strip() for value in re.split(r";|, ", text) if value.strip()]


def _rows(text: str) -> list[int | str]:
    return [int(row) if row.isdecimal() else row for row in re.findall(r"[^;, ]{1,9}", text)]
