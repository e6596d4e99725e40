"""The Layers page, from top to bottom."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import streamlit as st

from mdcnn import progress
from mdcnn.experiment.result import Result
from mdcnn.panels import Context, View
from mdcnn.settings import Settings
from mdcnn.text import number
from mdcnn.ui import controls, folds, session, show
from mdcnn.views.layers import controls as player_controls
from mdcnn.views.layers import flow, panels, playing
from mdcnn.views.layers.probe import probe, with_place

_STOPS = np.linspace(-1, 1, 101).round(2).tolist()
_ROWS = 12  # a longer table scrolls


def draw(context: Context) -> None:
    result = show.heading(context)
    rivals: dict[Hashable, Result | None] = session.kept("rival", dict)  # of the last network
    awaited = flow.wants_rival(result) and result.key not in rivals
    if flow.applies(result):
        _play(result, flow.lead(result, context.settings, rivals.get(result.key), awaited))
    else:
        _play(result, panels.lead(context))
        _move_input(result)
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
        place = change.pop("place", None)
        if place is not None:
            change |= _placed(result, place)
        # The browser's word is read as a link's is.
        read, _ = Settings.from_query({name: str(value) for name, value in change.items()})
        names = change.keys() & {*player_controls.STATE, "along", "point"}
        visitor.change(**{name: getattr(read, name) for name in names})

    assert view.player
    show.paragraph(view.sentence, "lead")
    player_controls.draw(view.player, result.key, rest)


def _placed(result: Result, place: float) -> dict[str, Any]:
    settings = session.current().settings
    point = probe(result, settings)
    if not point.dials:
        return {"along": place}
    return {"point": with_place(settings.point, point.moved + 1, place)}


def _move_input(result: Result) -> None:
    visitor = session.current()
    point = probe(result, visitor.settings)
    if not point.dials:
        controls.setting("along")
        return

    def move(place: float) -> None:
        visitor.change(**_placed(result, place))

    dial, domain = point.dials[point.moved], result.network.input_domain
    left, right = st.columns([1, 2], gap="medium")
    with left:
        names = {i: each.name for i, each in enumerate(point.dials, 1)}
        controls.setting("moved", labels=names, value=point.moved + 1)
    label, key = show.plain(dial.name), f"place: {point.moved} {dial.name}"
    with right:
        if dial.categories:
            controls.widget(
                st.selectbox,
                label,
                f"category {key}",
                dial.choice,
                lambda choice: move(dial.place_of(choice)),
                options=range(len(dial.categories)),
                format_func=dial.categories.__getitem__,
                help="The category that this input has.",
            )
            return
        centre, radius = domain.centre[dial.axes[0]], domain.radius[dial.axes[0]]
        # Enough digits to tell neighbouring stops apart, which the slider needs.
        digits = min(4 + int(np.log10(1 + abs(centre / radius))), 17)
        controls.widget(
            st.select_slider,
            label,
            key,
            dial.place,
            move,
            options=sorted({*_STOPS, dial.place}),
            format_func=lambda place: number(centre + place * radius, digits),
            help="The value of this input, within the range that the network was made for.",
        )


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
