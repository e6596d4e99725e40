"""Presenter mode: the exported tour's own page, laid over the whole dashboard."""

from functools import partial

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


def draw(visitor: session.Session) -> None:
    from mdcnn.scenes import deck

    def stop() -> None:
        visitor.presenting = None
        st.session_state.pop("presentation", None)

    make = partial(deck.page, visitor.presenting) if visitor.presenting else deck.built_in_page
    try:
        data = session.kept("presentation", make)
    except InputError as error:
        stop()
        show.error(str(error))
        return
    component = st.components.v2.component("mdcnn_presenter", js=_BRIDGE)
    component(data=data, key=f"presenter {visitor.presentations}", on_exit_change=stop)
