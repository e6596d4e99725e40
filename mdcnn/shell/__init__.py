"""What surrounds every page: navigation, the sidebar, messages, progress and exports."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib.resources import files as package_files

import streamlit as st

from mdcnn import files, progress
from mdcnn.errors import InputError
from mdcnn.experiment.loaded import tried_on
from mdcnn.panels import Context, NoTable
from mdcnn.settings_table import TABLE
from mdcnn.shell import ahead, exports, presenter, sidebar
from mdcnn.ui import controls, folds, own_network, session, show, table_controls, table_reading
from mdcnn.views.pages import PAGES

_running = threading.local()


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
        st.Page(folder / f"{name}.py", title=each.title, url_path=name, default=name == "overview")
        for name, each in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.html(f"<style>{_read('style.css')}</style>")
    st.html(_script(), unsafe_allow_javascript=True)
    _keep_refused_formula(session.follow_address(page.url_path))
    session.current().runs += 1
    show.begin(PAGES[page.url_path or "overview"].question)
    with _progress_bar():
        found = _running.context = _context()
        try:
            adding = sidebar.draw(found.problem, page.url_path)
            _messages(session.current(), page.url_path, found)
            try:
                page.run()
            except NoTable:
                return table_reading.ask_for_table()
            except InputError as error:
                show.error(str(error))
            folds.fold("Export and reproduce", exports.draw)
            if adding:
                from mdcnn.shell import add_scene

                with adding:
                    add_scene.draw(page.url_path or "overview", found)
        finally:
            _running.context = None
    _look_ahead(page.url_path or "overview", found)


def _look_ahead(page: str, found: Context) -> None:
    visitor = session.current()
    before, visitor.last_drawn = visitor.last_drawn or found.settings, found.settings
    if page not in ("paper", "train"):  # whose pictures do not follow the slider
        ahead.start(PAGES[page], ahead.likely_next(before, found))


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
    visitor, table = session.current(), None
    with suppress(InputError):  # the page then says what is wrong with the table
        if visitor.settings.target == TABLE and (own := table_controls.active()):
            table = own.problem(visitor.settings.seed)
    found = Context(visitor.settings, table=table, network=visitor.shown, pinned=visitor.pinned)
    if found.network and found.problem:
        return replace(found, network=tried_on(found.network, found.problem, visitor.settings.seed))
    return found


def _messages(visitor: session.Session, page: str, found: Context) -> None:
    """In one container that is always there, so that the charts below keep their places."""
    with st.container():
        if visitor.presenting is not None:
            presenter.draw(visitor)
        if visitor.refusal:
            _afloat(visitor, visitor.refusal)
        if visitor.link_notes:
            show.notes(visitor.link_notes)
        if page not in ("paper", "train"):  # Train has them below its editor, which must not move
            own_network.switches(found)


def _afloat(visitor: session.Session, refusal: str) -> None:
    """A refusal that no control has claimed, such as a button's. It stays in view until closed."""
    with st.container(key="afloat", horizontal=True, vertical_alignment="center", wrap=False):
        show.error(refusal)
        st.button("Close", on_click=setattr, args=(visitor, "refusal", None))


@contextmanager
def _progress_bar() -> Iterator[None]:
    """Drawing the bar also lets Streamlit end this run when the visitor has moved on."""
    place, due = st.container(key="progress").empty(), time.monotonic() + show.PATIENCE

    def draw(fraction: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            place.progress(fraction, show.plain(text))
            due = time.monotonic() + 0.1

    with progress.also(draw):
        yield
    place.empty()


def _script() -> str:
    call = f"mendBrowser({json.dumps(list(PAGES))});"
    return f'<i class="mdcnn-script"></i><script>(() => {{{_read("browser.js")}{call}}})()</script>'


@cache
def _read(name: str) -> str:
    return package_files(__name__).joinpath(name).read_text("utf-8")
