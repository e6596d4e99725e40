"""The layer player on a page. It tells the server only where the visitor comes to rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
import streamlit as st

from mdcnn.views import player

# Streamlit calls this again for new data, on the same element.
_BRIDGE = """
let told = {}; // if the element is made anew, the same data must not undo the visitor's steps
export default function ({ parentElement, data, setTriggerValue }) {
  const { payload, serial, jump } = JSON.parse(new TextDecoder().decode(data));
  const held = (parentElement.held ??= {});
  held.send = (change) => {
    told = { serial, ...change };
    setTriggerValue("rest", change);
  };
  if (told.serial === serial) Object.assign(payload, told);
  const onChange = (change) => held.send(change);
  if (held.kind !== payload.kind) held.player = held.player?.destroy();
  if (!held.player) held.player = mount(parentElement, payload, { onChange });
  else if (held.serial !== serial) held.player.update(payload, jump);
  Object.assign(held, { serial, kind: payload.kind });
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (window.mdcnnWatch && !isCalm) held.player.play(); // see shell/browser.js
  window.mdcnnWatch = false;
}
"""
_KEY = "player"
# The browser changes these.
STATE = ("layer", "raw", "moved", "places", "cell", "specimen", "shift")


@dataclass
class _Sent:
    """Sending the same bytes again costs nothing, since Streamlit then sends only their hash."""

    network: object
    content: dict[str, Any]
    state: dict[str, Any]  # as the browser last had it
    serial: int
    data: bytes


def draw(
    payload: dict[str, Any], network: object, on_rest: Callable[[dict[str, Any]], None]
) -> None:
    """`network` tells one network from another. `on_rest` is given some of `STATE`."""
    sent: _Sent | None = st.session_state.get("player sent")
    state = {name: value for name, value in payload.items() if name in STATE}
    content = {name: value for name, value in payload.items() if name not in STATE}
    jump = (
        sent is None
        or _KEY not in st.session_state
        or (sent.network, sent.state) != (network, state)
    )
    if sent is None or jump or sent.content != content:
        serial = sent.serial + 1 if sent else 0
        data = msgspec.json.encode({"payload": payload, "serial": serial, "jump": jump})
        sent = st.session_state["player sent"] = _Sent(network, content, state, serial, data)

    def rested() -> None:
        if change := st.session_state[_KEY].get("rest"):
            sent.state = {name: change.get(name, value) for name, value in sent.state.items()}
            on_rest(change)

    component = st.components.v2.component(
        "mdcnn_player", js=player.script() + _BRIDGE, css=player.style()
    )
    component(data=sent.data, key=_KEY, on_rest_change=rested)
