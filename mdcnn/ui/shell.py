"""What surrounds every page: navigation, the sidebar, messages, progress and exports."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files as package_files

import streamlit as st

from mdcnn import files, progress
from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.settings import PAGES, TABLE, Settings
from mdcnn.ui import (
    controls,
    exports,
    presenter,
    session,
    show,
    sidebar,
    table_controls,
    table_panels,
    warm,
)
from mdcnn.views import overview

_running = threading.local()


class _AwaitingTable(Exception):
    """Ends the page, but not the shell around it."""


@dataclass
class Context:
    """What a page is given."""

    visitor: session.Session
    problem: Problem | None  # the sidebar's; None while there is no usable table
    fault: str | None = None  # why the table cannot be used
    notes: list[str] = field(default_factory=list)
    shown: Result | None = None

    @property
    def settings(self) -> Settings:
        return self.visitor.settings

    @cached_property
    def spec(self) -> Spec:
        return self.settings.spec(self.problem, self.notes) if self.problem else Spec()

    def constructed(self) -> Result:
        """The sidebar's network. Without a usable table, the page asks for one and ends."""
        if self.problem is None:
            table_panels.ask_for_table(self.fault)
            raise _AwaitingTable
        compiling = st.spinner(
            "Starting the engine. The first launch compiles it, which takes a while."
        )
        with nullcontext() if warm.ready.is_set() else compiling:
            result = construct(self.problem, self.spec, nearest=True)
        warm.ready.set()
        return result

    def result(self, with_shortfall: bool = True) -> Result:
        """The network to show, under a line that names it and any notes on it."""
        visitor = self.visitor
        result = self.shown = (
            visitor.own if visitor.showing_own and visitor.own else self.constructed()
        )
        notes = [*self.notes, *filter(None, [result.shortfall] * with_shortfall)]
        if not (result.problem and result.problem.dataset):  # a table's have a place of their own
            notes += [*(result.problem.notes if result.problem else ()), *result.notes]
        show.paragraph(overview.subject(result), "subject")
        show.notes(notes)
        return result


def context() -> Context:
    """Every page starts here. A direct link may run a page without app.py, so then run that."""
    found: Context | None = getattr(_running, "context", None)
    if found is None:
        run()
        st.stop()
    return found


def run() -> None:
    st.set_page_config("mdcnn", layout="wide", initial_sidebar_state="auto")
    folder = files.app_folder() / "pages"
    pages = [
        st.Page(folder / f"{name}.py", title=title, url_path=name, default=name == "overview")
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.html(_style())
    _keep_refused_formula(session.follow_address(page.url_path))
    session.current().runs += 1
    show.begin()
    with _progress_bar():
        found = _running.context = _context()
        try:
            adding = sidebar.draw(found.problem)
            _messages(found.visitor, page.url_path)
            with input_errors():
                page.run()
            exports.fold(found.shown)
            if adding:
                from mdcnn.ui import scenes_add

                with adding:
                    scenes_add.draw(page.url_path or "overview", found.problem, found.shown)
        except _AwaitingTable:
            pass
        finally:
            _running.context = None


@contextmanager
def input_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        show.error(str(error))


def _keep_refused_formula(link: dict[str, str]) -> None:
    """A link's formula that cannot be used stays in its box, to be corrected there."""
    visitor = session.current()
    if "formula" in link:
        try:
            replace(visitor.settings, formula=link["formula"]).check()
        except InputError as error:
            controls.refuse("formula", link["formula"], str(error))
            visitor.link_notes = [note for note in visitor.link_notes if note != str(error)]


def _context() -> Context:
    found = Context(session.current(), None)
    try:
        if found.settings.target != TABLE:
            found.problem = found.settings.function(found.notes)
        elif table := table_controls.active():
            found.problem = table.problem(found.settings.seed)
    except InputError as error:
        found.fault = str(error)
    return found


def _messages(visitor: session.Session, page: str) -> None:
    """In one container that is always there, so that the charts below keep their places."""
    with st.container():
        if visitor.presenting:
            presenter.draw(visitor.presenting)
        if visitor.refusal:
            show.error(visitor.refusal)
        if visitor.link_notes:
            show.notes(visitor.link_notes)
        if not visitor.own or page == "paper" or (page == "train" and visitor.own.steps is None):
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            if visitor.showing_own:
                st.badge(f"Showing {_called(visitor.own)}", color="orange")
                st.button(
                    "Show constructed",
                    on_click=setattr,
                    args=(visitor, "showing_own", False),
                    type="tertiary",
                    icon=":material/undo:",
                )
            for number, (result, settings) in enumerate(visitor.set_aside().items()):
                st.button(
                    f"Show {_called(result)}",
                    key=f"set aside {number}",
                    on_click=visitor.return_to,
                    args=(result, settings),
                    type="tertiary",
                    icon=":material/redo:",
                )


def _called(result: Result) -> str:
    return show.plain(result.name or f"your {result.origin} network")


@contextmanager
def _progress_bar() -> Iterator[None]:
    """Drawing the bar also lets Streamlit end this run when the visitor has moved on."""
    place, due = st.container(key="progress").empty(), time.monotonic() + show.PATIENCE

    def draw(fraction: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            place.progress(fraction, show.plain(text))
            due = time.monotonic() + 0.1

    with progress.listen(draw):
        yield
    place.empty()


@cache
def _style() -> str:
    return f"<style>{package_files('mdcnn.ui').joinpath('style.css').read_text('utf-8')}</style>"
