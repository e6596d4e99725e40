"""Presenter mode: the exported tour's own page, laid over the whole dashboard."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from mdcnn.errors import InputError
from mdcnn.ui import session, show

# A modal dialog keeps the keys from the dashboard. It closes without waiting for the server.
_BRIDGE = """
export default function ({ parentElement, data, setTriggerValue }) {
  const held = (parentElement.held ??= {});
  held.exit = () => setTriggerValue("exit", true);
  if (held.remove) return held.remove;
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
  const heard = (event) => event.source === frame.contentWindow && dialog.close();
  held.remove = () => (removeEventListener("message", heard), dialog.remove());
  dialog.onclose = () => (held.remove(), held.exit());
  addEventListener("message", heard);
  dialog.append(frame);
  document.body.append(dialog);
  dialog.showModal();
  return held.remove;
}
"""


def start(page: Callable[[], bytes]) -> None:
    """For callbacks. The page is made in the run that follows, which can show its progress."""
    session.current().presenting = cache(page)
    st.session_state["presentations"] = st.session_state.get("presentations", 0) + 1


def draw(page: Callable[[], bytes]) -> None:
    try:
        data = page()
    except InputError as error:
        _stop()
        show.error(str(error))
        return
    component = st.components.v2.component("mdcnn_presenter", js=_BRIDGE)
    component(data=data, key=f"presenter {st.session_state['presentations']}", on_exit_change=_stop)


def _stop() -> None:
    session.current().presenting = None


def tour_button() -> None:
    st.button(
        ":primary[Take the 5-minute tour]",
        on_click=start,
        args=(_built_in,),
        icon=":material/play_circle:",
        type="tertiary",
        help="A few full-window scenes, from what a channel is to which network is smallest.",
    )


def _built_in() -> bytes:
    from mdcnn.scenes import deck

    return deck.built_in_page()
