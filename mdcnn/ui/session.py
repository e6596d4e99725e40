"""What one visitor has chosen and made. None of it is shared."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.settings_table import NetworkSettings
from mdcnn.ui.own_table import OwnTable

T = TypeVar("T")


@dataclass
class Session:
    settings: Settings = field(default_factory=Settings)
    table: OwnTable | None = None
    own: Result | None = None  # trained or loaded; kept when a setting changes
    own_settings: Settings = field(default_factory=Settings)
    showing_own: bool = False
    opened: tuple[Result, Settings] | None = None  # the last from a file or a scene
    trained: tuple[Result, Settings] | None = None  # the last from the Train page
    pinned: Result | None = None
    presenting: list[Any] | None = None  # scenes; with none in it, the built-in tour
    presentations: int = 0
    refusal: str | None = None  # why the last change was not made, until a control claims it
    link_notes: list[str] = field(default_factory=list)
    runs: int = 0  # of the whole page
    last_drawn: Settings | None = None  # by the last run that reached the end of its page
    drawn: dict[str, int] = field(default_factory=dict)  # the run in which each control last was
    changed: bool = False  # by a control, since the address was last written
    address: tuple[str, dict[str, str]] | None = None  # the page and query last written

    @property
    def shown(self) -> Result | None:
        """The network that the pages show instead of the constructed one."""
        return self.own if self.showing_own else None

    def present(self, scenes: Sequence[Any] = ()) -> None:
        self.presenting, self.presentations = list(scenes), self.presentations + 1

    def change(self, **values: Any) -> None:
        """Change some settings, or leave all as they were and keep the reason."""
        with self.attempt():
            self.adopt(self.settings.changed(**values))

    def adopt(self, settings: Settings) -> None:
        """Take settings that are known to be good."""
        is_aimed = not (self.own and self.own.awaits_target)  # else it is tried on the new target
        if is_aimed and self.settings.taking(settings, NetworkSettings) != self.settings:
            self.showing_own = False
        self.settings, self.changed, self.link_notes = settings, True, []
        self.refusal = None

    def show_own(self, result: Result) -> None:
        """Show a trained or loaded network on every page."""
        self.own, self.own_settings, self.showing_own = result, self.settings, True

    def open(self, result: Result) -> None:
        """Show a network from a file or a scene. One that was trained here stays within reach."""
        self.opened = result, self.settings
        self.show_own(result)

    def set_aside(self) -> dict[Result, Settings]:
        """The visitor's networks that are not on show, each with the settings that it had."""
        found = dict(filter(None, [(self.own, self.own_settings), self.trained, self.opened]))
        return {own: chosen for own, chosen in found.items() if own and own is not self.shown}

    def return_to(self, result: Result, settings: Settings) -> None:
        if not result.awaits_target:
            self.adopt(self.settings.taking(settings, NetworkSettings))
        self.show_own(result)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """For callbacks: bad input becomes a message, at the control or else afloat."""
        self.refusal = None
        try:
            yield
        except InputError as error:
            self.refusal = str(error)


def kept(name: str, make: Callable[[], T]) -> T:
    """Something of this visitor's, made when it is first asked for."""
    if name not in st.session_state:
        st.session_state[name] = make()
    found: T = st.session_state[name]
    return found


def current() -> Session:
    return kept("session", Session)


def follow_address(page: str) -> dict[str, str]:
    """Keep the settings and the URL the same. Returns the link, if that is what changed."""
    session, query = current(), st.query_params.to_dict()
    if session.address is None:
        from_link = True
    else:  # a change of page empties the query; the Back button brings an earlier one, maybe empty
        last_page, last_query = session.address
        went_back = getattr(get_script_run_ctx(), "is_history_navigation", False)
        is_meant = bool(query or went_back or page == last_page)
        from_link = not session.changed and query != last_query and is_meant
    if from_link:
        settings, notes = Settings.from_query(query)
        session.adopt(settings)
        session.link_notes = notes
    wanted = session.settings.to_query()
    if wanted != query:
        st.query_params.from_dict(wanted)
    session.address, session.changed = (page, wanted), False
    return query if from_link else {}
