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
    told = { serial, layer: change.layer, raw: change.raw };
    setTriggerValue("rest", change);
  };
  if (told.serial === serial) Object.assign(payload, told);
  const onChange = (change) => held.send(change);
  if (!held.player) held.player = mount(parentElement, payload, { onChange });
  else if (held.serial !== serial) held.player.update(payload, jump);
  held.serial = serial;
}
"""
_KEY = "player"


@dataclass
class _Sent:
    """Sending the same bytes again costs nothing, since Streamlit then sends only their hash."""

    network: object
    frames: object
    state: tuple[int, bool]  # the layer and the switch, as the browser last had them
    serial: int
    data: bytes


def draw(
    payload: dict[str, Any], network: object, on_rest: Callable[[dict[str, Any]], None]
) -> None:
    """`network` tells one network from another. `on_rest` is given what the visitor changed:
    some of "layer", "raw" and "place", which is the input's place in its range, from -1 to 1."""
    sent: _Sent | None = st.session_state.get("player sent")
    state = (payload["layer"], payload["raw"])
    jump = (
        sent is None
        or _KEY not in st.session_state
        or (sent.network, sent.state) != (network, state)
    )
    if sent is None or jump or sent.frames is not payload["frames"]:
        serial = sent.serial + 1 if sent else 0
        data = msgspec.json.encode({"payload": payload, "serial": serial, "jump": jump})
        sent = st.session_state["player sent"] = _Sent(
            network, payload["frames"], state, serial, data
        )

    def rested() -> None:
        if change := st.session_state[_KEY].get("rest"):
            sent.state = (change.get("layer", sent.state[0]), change.get("raw", sent.state[1]))
            on_rest(change)

    component = st.components.v2.component(
        "mdcnn_player", js=player.script() + _BRIDGE, css=player.style()
    )
    component(data=sent.data, key=_KEY, on_rest_change=rested)
