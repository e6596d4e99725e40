"""Presenter mode: the exported tour's own page, laid over the whole dashboard."""

import streamlit as st

from mdcnn import files
from mdcnn.errors import InputError
from mdcnn.export.formats import json_text
from mdcnn.server import room
from mdcnn.settings import Settings
from mdcnn.ui import session, show

_PAGE = "presentation"

# A modal dialog keeps the keys from the dashboard. It closes without waiting for the server.
# `data` is the page, as bytes, or else some slides that the page lacked, as JSON.
_BRIDGE = """
export default function ({ parentElement, data, setTriggerValue }) {
  const held = (parentElement.held ??= {});
  held.send = setTriggerValue;
  if (data.slides) held.frame?.contentWindow?.postMessage(JSON.parse(data.slides), "*");
  if (held.remove || data.slides) return held.remove;
  const [dialog, frame] = ["dialog", "iframe"].map((tag) => document.createElement(tag));
  const ink = getComputedStyle(parentElement.host).color.match(/\\d+/g);
  const whole = "width:100%;height:100%;max-width:none;max-height:none;border:0;padding:0;";
  dialog.style.cssText = `${whole}overflow:hidden;background:${ink[1] > 128 ? "#0e1117" : "#fff"}`;
  frame.style.cssText = whole;
  Object.assign(frame, {
    name: ink[1] > 128 ? "mdcnn-dark" : "mdcnn-light",
    title: "Presentation",
    sandbox: "allow-scripts",
    allow: "fullscreen *",
    srcdoc: new TextDecoder().decode(data),
    onload: () => frame.contentWindow.focus(),
  });
  const heard = ({ source, data: said }) => {
    if (source !== frame.contentWindow) return;
    Object.assign(held, said);
    if (said.exit) dialog.close();
  };
  const asking = setInterval(() => held.lacking?.length && held.send("lacking", held.lacking), 700);
  held.frame = frame;
  held.remove = () => {
    removeEventListener("message", heard);
    clearInterval(asking);
    dialog.remove();
  };
  dialog.onclose = () => (held.remove(), held.send("exit", { way: held.way }));
  addEventListener("message", heard);
  dialog.append(frame);
  document.body.append(dialog);
  dialog.showModal();
  return held.remove;
}
"""


def draw(visitor: session.Session) -> None:
    from mdcnn.scenes import deck, tour

    def make() -> bytes:
        scenes = visitor.presenting
        return deck.page_of(deck.slides_of(scenes) if scenes else tour.so_far(), room.address())

    try:
        session.kept(_PAGE, make)
    except InputError as error:
        visitor.presenting = None
        return show.error(str(error))
    _present(visitor)


@st.fragment
def _present(visitor: session.Session) -> None:
    """A fragment, so that asking for the tour's later slides does not redraw the dashboard."""
    from mdcnn.scenes import tour

    key = f"presenter {visitor.presentations}"
    said = st.session_state.get(key, {})

    def stop() -> None:
        visitor.presenting = None
        st.session_state.pop(_PAGE, None)

    if visitor.presenting is None:
        if (way := (said.get("exit") or {}).get("way")) is not None:
            _, page, query = tour.WAYS[way]
            visitor.adopt(Settings.from_query(query)[0])
            st.switch_page(files.app_folder() / "pages" / f"{page}.py")
        return
    data = st.session_state[_PAGE]
    if lacking := said.get("lacking"):
        ready = {at: slide for at, slide in enumerate(tour.so_far()) if slide and at in lacking}
        data = {"slides": json_text(ready)}
    component = st.components.v2.component("mdcnn_presenter", js=_BRIDGE)
    component(data=data, key=key, on_exit_change=stop, on_lacking_change=lambda: None)
