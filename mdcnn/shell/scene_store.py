"""Scenes are kept in the visitor's browser, so that they outlive a reload and the server.

The browser holds one scene file, with a stamp that names the session which wrote it. A session
that finds a stamp that is new to it takes those scenes: that is a reload, a restart or another tab.
"""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.scenes import file
from mdcnn.scenes.scene import Scene
from mdcnn.scenes.talk import Talk, within_keeping
from mdcnn.shell import downloads
from mdcnn.text import listing
from mdcnn.ui import session, show

_KEY = "scene store"
_SCRIPT = """
const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});

async function sync({ session, taken, stamp, text }, send) {
  const opening = indexedDB.open("mdcnn");
  opening.onupgradeneeded = () => opening.result.createObjectStore("scenes");
  const database = await done(opening);
  try {
    const writing = database.transaction("scenes", "readwrite");
    const store = writing.objectStore("scenes");
    const held = await done(store.get("talk"));
    if (held && held.stamp !== taken && !held.stamp.startsWith(session)) send(held);
    else if (stamp && stamp !== held?.stamp) store.put({ stamp, text }, "talk");
    await done(writing);
  } finally {
    database.close();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const note = parentElement.querySelector("p");
  const own = (parentElement.own ??= { queue: Promise.resolve() });
  const send = (held) => {
    if (own.sent !== data.session + held.stamp) setTriggerValue("held", held);
    own.sent = data.session + held.stamp;
  };
  const say = (text, isFault) => {
    note.textContent = text;
    note.className = isFault ? "fault" : "";
  };
  const refused = "This browser will not keep your scenes, so Save them before you reload.";
  removeEventListener("focus", own.check);
  own.check = () => {
    own.queue = own.queue
      .then(() => sync(data, send))
      .then(() => say(data.note), () => say(refused, true));
  };
  addEventListener("focus", own.check);
  own.check();
  return () => removeEventListener("focus", own.check);
}
"""
_STYLE = (
    "p { margin: 0; font-size: 0.875rem; opacity: 0.7 } .fault { opacity: 1; font-weight: 600 }"
)


@dataclass
class _Kept:
    session: str = field(default_factory=secrets.token_hex)
    taken: str = ""  # the stamp of the last scenes that came from the browser
    scenes: dict[int, Scene] = field(default_factory=dict)  # the talk, when last compared
    keys: list[int] = field(default_factory=list)  # of those that the browser has
    stamp: str = ""  # empty while there is nothing to write
    text: str = ""
    unreadable: tuple[str, str] | None = None  # a file that the browser held, and its fault


def draw(talk: Talk) -> None:
    kept = session.kept("kept scenes", _Kept)
    if talk.scenes is not kept.scenes:
        kept.keys, data = within_keeping(talk.scenes)
        kept.scenes, kept.text = talk.scenes, data.decode()
        kept.stamp = kept.session + secrets.token_hex()
    left_out = [str(n) for n, key in enumerate(talk.scenes, 1) if key not in kept.keys]
    if left_out:
        st.warning(
            f"A reload will lose scene{'s' * (len(left_out) > 1)} {listing(left_out)}: the browser "
            f"keeps only {limits.KEPT_SCENES.most} MB of tables and networks. Save keeps them all."
        )
    if kept.unreadable:
        text, fault = kept.unreadable
        show.error(f"The scenes that this browser kept cannot be opened. {fault}")
        offer = ("mdcnn-kept-scenes.json", text.encode)
        st.button("Save them as they are", on_click=downloads.ask, args=offer)
    note = "This browser keeps your scenes until you delete them." * bool(kept.keys)
    names = ("session", "taken", "stamp", "text")
    component = st.components.v2.component(
        "mdcnn_scene_store", html="<p role=status></p>", css=_STYLE, js=_SCRIPT
    )
    component(
        data={name: getattr(kept, name) for name in names} | {"note": note * (not left_out)},
        key=_KEY,
        on_held_change=lambda: _take(talk, kept),
    )


def _take(talk: Talk, kept: _Kept) -> None:
    if not (held := st.session_state[_KEY].get("held")):
        return
    kept.taken, text = held["stamp"], held["text"]
    try:
        scenes = file.from_json(text.encode()) if text else []
    except InputError as error:
        kept.unreadable = text, str(error)
        return
    talk.exchange(kept.keys, scenes)
    if len(talk.scenes) == len(scenes):  # or else there is more to write
        kept.scenes, kept.keys, kept.stamp, kept.text = talk.scenes, list(talk.scenes), "", ""
