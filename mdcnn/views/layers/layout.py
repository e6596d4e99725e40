"""The Layers page, from top to bottom."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from mdcnn import progress
from mdcnn.experiment.result import Result
from mdcnn.panels import Context, View
from mdcnn.settings import Settings
from mdcnn.ui import controls, folds, session, show
from mdcnn.views.layers import controls as player_controls
from mdcnn.views.layers import flow, panels, playing, wording
from mdcnn.views.layers.probe import placing, probe
from mdcnn.views.player import terms

_ROWS = 12  # a longer table scrolls


def draw(context: Context) -> None:
    result = show.heading(context)
    rivals: dict[Hashable, Result | None] = session.kept("rival", dict)  # of the last network
    awaited = flow.wants_rival(result) and result.key not in rivals
    if flow.applies(result):
        _play(result, flow.lead(result, context.settings, rivals.get(result.key), awaited))
    else:
        _play(result, panels.lead(context))
    folds.panels(panels.LAYERS, context)
    folds.fold("This layer’s filters and bias", lambda: _picked_layer(context))
    if awaited:
        # Last, so that the first picture does not wait; and unheard, or every touch would end it.
        with progress.listen(lambda fraction, text: None):
            twin = flow.rival_of(result)
        st.session_state["rival"] = {result.key: twin}
        st.rerun()


def _play(result: Result, view: View) -> None:
    visitor = session.current()

    def rest(change: dict[str, Any]) -> None:
        # The browser's word is read as a link's is.
        words = {name: str(change[name]) for name in change.keys() & {*player_controls.STATE}}
        if words.pop("places", None):
            settings = visitor.settings
            words |= placing(probe(result, settings), settings.point, change["places"])
        read, _ = Settings.from_query(words)
        visitor.change(**{name: getattr(read, name) for name in words})

    assert view.player
    show.lead(view)
    player_controls.draw(view.player, result.key, rest)
    st.caption(terms.explained(wording.terms(result)))


def _picked_layer(context: Context) -> None:
    span = {"min_value": 1, "max_value": len(context.result.network.layers)}
    place = playing.picked(context.result, context.settings)
    controls.setting("layer", value=place, width=160, also={"cell": 0}, **span)
    offered = panels.LAYERS.offered(context)
    if "filters" in offered:
        show.view(panels.filters(context))
    for title, frame, explanation in panels.weights(context):
        show.paragraph(title, "text")
        with st.container(height=320 if len(frame) > _ROWS else "content", border=False):
            show.table(title, frame.map(lambda v: v if isinstance(v, str) else f"{v + 0.0:.4g}"))
        show.shown().tables[title] = frame  # exported with every digit
        show.caption(explanation)
    show.paragraph(panels.downsampling(context), "text")
    if "so-far" in offered:
        show.view(panels.so_far(context))
