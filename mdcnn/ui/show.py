"""Put views on the page. Text stays text here, whoever wrote it."""

import html
import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import streamlit as st

from mdcnn import progress
from mdcnn.charts.figure import Figure
from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.panels import Context, View
from mdcnn.studies import verdicts

engine_ready = threading.Event()
PATIENCE = 0.4  # seconds before slow work shows its progress

# Markdown turns these into links, emoji, icons and arrows even when they are escaped.
_LIVELY = re.compile(r"://|www\.|@|:[\w+/-]+:|^(<?--?>|<-|--|[<>~]=)$", re.IGNORECASE)


@dataclass
class Shown:
    """What this run of the page has drawn, and so can be exported."""

    question: str = ""  # the page's
    result: Result | None = None
    figures: dict[str, Figure] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    recipe: Mapping[str, Any] | None = None  # the settings that give it, if not the network's


def shown() -> Shown:
    drawn: Shown = st.session_state["shown"]
    return drawn


def begin(question: str) -> None:
    st.session_state["shown"] = Shown(question)


def plain(text: str) -> str:
    """Markdown that renders as exactly this text, for labels and alerts."""

    def word(part: str) -> str:
        if _LIVELY.search(part):
            fence = "`" * (1 + part.count("`"))
            return f"{fence} {part} {fence}"
        return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part)

    return " ".join(map(word, text.split()))


def paragraph(text: str, style: str) -> None:
    """`style` is a class in style.css."""
    st.html(f'<p class="mdcnn-{style}">{html.escape(text)}</p>')


def caption(text: str) -> None:
    paragraph(text, "caption")


def notes(lines: list[str] | tuple[str, ...]) -> None:
    st.html(
        '<div class="mdcnn-notes">'
        + "".join(f"<p>{html.escape(line)}</p>" for line in lines)
        + "</div>"
    )


def error(text: str) -> None:
    st.error(plain(text))


def into_view(edge: Literal["nearest", "start"] = "nearest") -> None:
    """Scroll to the container in which this is drawn: by the least, or until it is at the top."""
    stamp = time.monotonic()  # makes it a new element each time
    st.html(f'<i class="mdcnn-mark" data-edge="{edge}" data-stamp="{stamp}"></i>')


@contextmanager
def input_errors() -> Iterator[None]:
    """Bad input ends the block with a message, and the page goes on."""
    try:
        yield
    except InputError as found:
        error(str(found))


def prepared(context: Context) -> Result:
    """The network on show. The first of all can take a while."""
    words = "Starting the engine. The first launch compiles it, which takes a while."
    with nullcontext() if engine_ready.is_set() else st.spinner(words):
        result = context.result
    engine_ready.set()
    return result


def question(subject: str = "") -> None:
    """The small line above a headline: the page's question, and what it is asked about."""
    asked, about = html.escape(shown().question), html.escape(subject)
    st.html(
        f'<p class="mdcnn-question"><b>{asked}</b> <span class="mdcnn-subject">{about}</span></p>'
    )


def heading(context: Context, with_shortfall: bool = True) -> Result:
    """Name the network on show, give any notes on it, and return it."""
    result = shown().result = prepared(context)
    said = [] if result.dataset else result.all_notes  # a table's have a place of their own
    shortfall = [result.shortfall] if result.shortfall and with_shortfall else []
    question(verdicts.subject(result))
    notes([*context.notes, *shortfall, *(note for note in said if note != result.shortfall)])
    return result


def lead(view: View) -> None:
    """A page's one sentence and one picture."""
    paragraph(view.sentence, "lead")
    _body(view)


def slow_lead(first_answer: str, make: Callable[[], View]) -> None:
    """A lead that may take a while, with what is already known shown meanwhile."""
    place, due = st.empty(), time.monotonic() + PATIENCE

    def meanwhile(fraction: float, text: str) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = math.inf
            with place:
                paragraph(first_answer, "lead")

    with progress.also(meanwhile):
        made = make()
    with place:
        paragraph(made.sentence, "lead")
    _body(made)


def view(detail: View) -> None:
    if detail.sentence:
        paragraph(detail.sentence, "text")
    _body(detail)


def _body(body: View) -> None:
    shown().recipe = body.recipe or shown().recipe
    if body.evidence:
        paragraph(body.evidence, "evidence")
    if len(body.figures) == 1:
        chart(body.figures[0])
    else:
        for first in range(0, len(body.figures), 3):
            columns = st.columns(min(len(body.figures), 3))
            for column, figure in zip(columns, body.figures[first:], strict=False):
                with column:
                    chart(figure)
    if body.caption:
        caption(body.caption)


def chart(figure: Figure) -> None:
    shown().figures[figure.title] = figure
    st.vega_lite_chart(
        spec=figure.spec | {"datasets": figure.data}, width="stretch", alt=figure.title
    )


def _cell(text: str) -> str:
    return f"<td{' class=long' * (len(text) > 40)}>{html.escape(text)}</td>"


def table(title: str, frame: pd.DataFrame) -> None:
    """A small table of ready text."""
    shown().tables[title] = frame
    head = "".join(f"<th>{html.escape(str(name))}</th>" for name in frame.columns)
    rows = ("".join(_cell(str(cell)) for cell in row) for row in frame.to_numpy())
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    st.html(f'<div class="mdcnn-table" tabindex="0"><table><tr>{head}</tr>{body}</table></div>')
