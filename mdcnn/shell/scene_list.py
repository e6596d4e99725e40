"""The sidebar's Scenes fold: the visitor's scenes, and presenting, saving and loading them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mdcnn import files, limits
from mdcnn.scenes import deck, file
from mdcnn.scenes.scene import TEXT, TITLE, WORDS, Scene
from mdcnn.scenes.slides import name_of
from mdcnn.scenes.talk import Talk
from mdcnn.settings import Settings
from mdcnn.settings_table import TABLE
from mdcnn.shell import downloads, scene_store
from mdcnn.ui import controls, folds, session, show, uploads
from mdcnn.ui.own_table import OwnTable
from mdcnn.views.pages import PAGES

_LABEL = 48  # characters of a caption in the list


def talk() -> Talk:
    return session.kept("your scenes", Talk)


def draw() -> None:
    """Nothing above the list comes or goes with a deletion, so a double click meets no other."""
    own = talk()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        help_text = "A heading and a line or two, large and centred."
        _button(WORDS[TITLE], help_text, partial(_add_words, TITLE), icon=":material/add:")
        help_text = "A heading and a few points, after the scene that is picked."
        _button(WORDS[TEXT], help_text, partial(_add_words, TEXT), icon=":material/add:")
    with st.container():
        if own.scenes or own.history:
            _tools(own)
            _list(own)
    with st.container():
        if own.picked is not None:
            _words(own, own.picked)
    with st.container():
        if own.scenes:
            _share(own)
    scene_store.draw(own)
    uploads.upload(
        "Load scenes",
        "scenes",
        lambda data, name: own.add(file.from_json(data)),
        limits.SCENE_FILE,
        type="json",
        help="A file from Save. Its scenes are added after yours.",
    )
    downloads.deliver()
    # Only now have all the callbacks run, a new caption's among them.
    if st.session_state.pop("present asked for", False) and own.scenes:
        session.current().present(own.in_order)


def _button(
    label: str, help_text: str, act: Callable[[], None], off: bool = False, icon: str | None = None
) -> None:
    st.button(label, f"scenes: {label}", help_text, act, type="tertiary", icon=icon, disabled=off)


def _add_words(kind: str) -> None:
    """A talk's first title slide opens it."""
    own = talk()
    place = None if own.picked is None else own.place_of(own.picked) + 1
    if kind == TITLE and all(scene.page != TITLE for scene in own.in_order):
        place = 0
    with session.current().attempt():
        own.add([Scene(Settings(), kind)], place)


def _tools(own: Talk) -> None:
    key = -1 if own.picked is None else own.picked
    scene, order = own.scenes.get(key), list(own.scenes)
    with st.container(horizontal=True, horizontal_alignment="distribute", gap=None):
        _button("Up", "Move it earlier.", partial(own.move, key, -1), key not in order[1:])
        _button("Down", "Move it later.", partial(own.move, key, 1), key not in order[:-1])
        help_text = (
            "Show it in the dashboard. Its settings, and any table in it, take the place of those "
            "on show. A network that you trained is kept."
        )
        is_off = not scene or scene.is_words
        if st.button("Open", help=help_text, type="tertiary", disabled=is_off) and scene:
            _open(scene)
        _button("Delete", "Take it out of the list.", partial(own.delete, [key]), not scene)
        help_text = f"Undo {own.history[-1].change}." if own.history else "Nothing to undo."
        _button("Undo", help_text, own.undo, not own.history)


def _list(own: Talk) -> None:
    def label(number: int, scene: Scene) -> str:
        text = name_of(scene)
        return show.plain(f"{number}. {text[:_LABEL]}{'…' * (len(text) > _LABEL)}")

    def pick(key: int) -> None:
        own.picked = key if key in own.scenes else None

    if not own.scenes:
        return show.caption("There are no scenes now. Undo brings them back.")
    labels = {key: label(n, scene) for n, (key, scene) in enumerate(own.scenes.items(), 1)}
    controls.widget(
        st.radio,
        "Your scenes",
        f"scene list {hash(tuple(labels.items()))}",  # the browser remembers a choice by its label
        own.picked,
        pick,
        options=list(labels),
        index=None,
        format_func=labels.__getitem__,
        help="Pick one to move, open, delete or reword it.",
    )


def _words(own: Talk, key: int) -> None:
    scene = own.scenes[key]

    def box(name: str, label: str, limit: limits.Limit, **options: Any) -> None:
        def reword(words: str) -> None:
            with session.current().attempt():
                own.reword(key, **{name: words})

        label, options["max_chars"] = f"{label} of scene {own.place_of(key) + 1}", limit.most
        value = getattr(scene, name)
        controls.widget(st.text_area, label, f"{name} of scene {key}", value, reword, **options)

    help_text = "The heading that your audience reads."
    box("caption", "Caption", limits.CAPTION, height=68, help=help_text)
    if scene.is_words:
        help_text = "Each line is a paragraph. Start one with a hyphen to make it a point."
        box("text", "Text", limits.SCENE_TEXT, height=120, help=help_text)
    else:
        help_text = "It takes the place of the page's sentences. The measured figures stay."
        usual = "Optional: your own words"
        box("text", "Text", limits.SCENE_TEXT, height=68, help=help_text, placeholder=usual)


def _open(scene: Scene) -> None:
    visitor, page = session.current(), scene.page
    visitor.adopt(scene.settings)
    visitor.showing_own = False
    if scene.settings.target == TABLE and (problem := scene.table):
        assert problem.dataset
        example = scene.settings.example
        own = OwnTable.of(problem.dataset, example)
        if example:
            st.session_state["example table"] = own
        else:
            visitor.table = own
    if scene.network:
        visitor.open(scene.network)
        page = "overview" if page == "train" else page  # a saved run cannot go on training
    if page in ("errors", "compare"):
        visitor.pinned = scene.pinned
    if page == scene.page and (fold := PAGES[page].panels[scene.chart].fold):
        st.session_state[folds.key(fold)] = True
    st.switch_page(files.app_folder() / "pages" / f"{page}.py")


def _share(own: Talk) -> None:
    def download(label: str, name: str, make: Callable[[list[Scene]], bytes], what: str) -> None:
        asked = (name, lambda: make(own.in_order))
        st.button(label, help=what, on_click=downloads.ask, args=asked, width="stretch")

    st.button(
        "Present",
        on_click=st.session_state.__setitem__,
        args=("present asked for", True),
        type="primary",
        icon=":material/slideshow:",
        width="stretch",
        help="Fill the window with your scenes. Arrow keys or a clicker move; Escape leaves.",
    )
    with st.container(horizontal=True):
        help_text = "A small file of these scenes, to load here again."
        download("Save", "mdcnn-scenes.json", file.to_json, help_text)
        help_text = "One web page that presents these scenes, with no network and no Python."
        download("Export", "mdcnn-tour.html", deck.page, help_text)
    help_text = "Take every scene out of the list, and out of this browser's storage."
    _button("Delete all", help_text, lambda: own.delete(own.scenes))
