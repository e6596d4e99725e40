"""The sidebar's Scenes fold: the visitor's scenes, and presenting, saving and loading them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn import files, limits
from mdcnn.scenes import deck, file
from mdcnn.scenes.scene import Scene
from mdcnn.settings_table import TABLE
from mdcnn.ui import controls, folds, session, show, uploads
from mdcnn.ui.own_table import OwnTable
from mdcnn.views.pages import PAGES

_LABEL = 48  # characters of a caption in the list


def _scenes() -> list[Scene]:
    return session.kept("your scenes", list)


def append(added: list[Scene]) -> None:
    file.to_json([*_scenes(), *added])  # refuses now what could not be saved later
    st.session_state["scene in hand"] = len(_scenes())
    _scenes().extend(added)


def draw() -> None:
    if scenes := _scenes():
        place = min(st.session_state.get("scene in hand", 0), len(scenes) - 1)
        _list(scenes, place)
        _edit(scenes, place)
        _share(scenes)
    if "deleted scene" in st.session_state:
        help_text = "Put back the last scene that you deleted."
        st.button("Undo delete", on_click=_undo, type="tertiary", help=help_text)
    uploads.upload(
        "Load scenes",
        "scenes",
        lambda data, name: append(file.from_json(data)),
        limits.SCENE_FILE,
        type="json",
        help="A file from Save. Its scenes are added after yours.",
    )


def _list(scenes: list[Scene], place: int) -> None:
    def label(number: int, scene: Scene) -> str:
        text = scene.caption.strip() or PAGES[scene.page].panels[scene.chart].title
        return show.plain(f"{number}. {text[:_LABEL]}{'…' * (len(text) > _LABEL)}")

    labels = [label(number, scene) for number, scene in enumerate(scenes, 1)]
    controls.widget(
        st.radio,
        "Your scenes",
        f"scene list {hash(tuple(labels))}",  # the browser remembers a choice by its label
        place,
        partial(st.session_state.__setitem__, "scene in hand"),
        options=range(len(scenes)),
        format_func=labels.__getitem__,
        help="Pick one to move, open, delete or reword it.",
    )


def _edit(scenes: list[Scene], place: int) -> None:
    visitor, scene = session.current(), scenes[place]

    def reword(caption: str) -> None:
        with visitor.attempt():
            if scene in scenes:
                scenes[scenes.index(scene)] = replace(scene, caption=caption)

    # These go by place, since a new caption arriving with the same click replaces the scene.
    def move(by: int) -> None:
        scenes.insert(place + by, scenes.pop(place))
        st.session_state["scene in hand"] = place + by

    def delete() -> None:
        st.session_state["deleted scene"] = place, scenes.pop(place)

    def button(label: str, help_text: str, act: Callable[[], None], off: bool = False) -> None:
        st.button(label, on_click=act, disabled=off, help=help_text, type="tertiary")

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        button("Up", "Move this scene earlier.", partial(move, -1), place == 0)
        button("Down", "Move this scene later.", partial(move, 1), place == len(scenes) - 1)
        help_text = (
            "Show this scene in the dashboard. Its settings, and any table in it, take the place "
            "of those on show. A network that you trained is kept."
        )
        opened = st.button("Open", help=help_text, type="tertiary")
        button("Delete", "Take this scene out of the list.", delete)
    controls.widget(
        st.text_area,
        f"Caption of scene {place + 1}",
        "scene caption",
        scene.caption,
        reword,
        max_chars=limits.CAPTION.most,
        height=68,
        help="The heading that your audience reads.",
    )
    if opened:
        _open(scene)


def _undo() -> None:
    with session.current().attempt():
        if deleted := st.session_state.get("deleted scene"):
            place, scene = deleted
            append([scene])
            _scenes().insert(place, _scenes().pop())
            st.session_state["scene in hand"] = place
            del st.session_state["deleted scene"]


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


def _share(scenes: list[Scene]) -> None:
    page = partial(deck.page, scenes)
    st.button(
        "Present",
        on_click=session.current().present,
        args=(scenes,),
        type="primary",
        icon=":material/slideshow:",
        width="stretch",
        help="Fill the window with your scenes. Arrow keys or a clicker move; Escape leaves.",
    )
    download = partial(st.download_button, on_click="ignore", width="stretch")
    with st.container(horizontal=True):
        help_text = "A small file of these scenes, to load here again."
        save = partial(file.to_json, scenes)
        download("Save", save, "mdcnn-scenes.json", "application/json", help=help_text)
        help_text = "One web page that presents these scenes, with no network and no Python."
        download("Export", page, "mdcnn-tour.html", "text/html", help=help_text)
    show.caption("Reloading this tab forgets your scenes, so save them.")
