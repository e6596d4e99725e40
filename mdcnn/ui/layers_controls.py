"""The Layers page's player, and the controls that move its input and pick its layer."""

from typing import Any

import numpy as np
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.studies.layers_input import with_place
from mdcnn.text import number
from mdcnn.ui import controls, player, session, show
from mdcnn.views import View, layers

_STOPS = np.linspace(-1, 1, 101).round(2).tolist()
_ROWS = 12  # a longer table scrolls


def play(result: Result, view: View) -> None:
    visitor = session.current()

    def rest(change: dict[str, Any]) -> None:
        place = change.pop("place", None)
        if place is not None:
            change |= _placed(result, place)
        # The browser's word is read as a link's is.
        read, _ = Settings.from_query({name: str(value) for name, value in change.items()})
        names = change.keys() & {"layer", "raw", "along", "point"}
        visitor.change(**{name: getattr(read, name) for name in names})

    assert view.player
    show.paragraph(view.sentence, "lead")
    player.draw(view.player, result.key, rest)


def _placed(result: Result, place: float) -> dict[str, Any]:
    settings = session.current().settings
    probe = layers.probe(result, settings)
    if not probe.dials:
        return {"along": place}
    return {"point": with_place(settings.point, probe.moved + 1, place)}


def move_input(result: Result) -> None:
    visitor = session.current()
    probe = layers.probe(result, visitor.settings)
    if not probe.dials:
        help_text = "Where the input lies along the ridge. The target depends on nothing else."
        controls.number("Move the input, t", "along", st.slider, step=0.01, help=help_text)
        return

    def move(place: float) -> None:
        visitor.change(**_placed(result, place))

    dial, domain = probe.dials[probe.moved], result.network.input_domain
    left, right = st.columns([1, 2], gap="medium")
    with left:
        names = {i: each.name for i, each in enumerate(probe.dials, 1)}
        help_text = "The others stay where you left them."
        controls.choice("Input to move", "moved", names, value=probe.moved + 1, help=help_text)
    label, key = show.plain(dial.name), f"place: {probe.moved} {dial.name}"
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


def picked_layer(result: Result) -> None:
    settings = session.current().settings
    controls.number(
        "Layer",
        "layer",
        value=layers.picked(result, settings),
        min_value=1,
        max_value=len(result.network.layers),
        width=160,
        help="The layer where the player stands. Type a number to go straight there.",
    )
    for title, frame, explanation in layers.weights(result, settings):
        show.paragraph(title, "text")
        with st.container(height=320 if len(frame) > _ROWS else "content", border=False):
            show.table(title, frame.map(lambda v: v if isinstance(v, str) else f"{v + 0.0:.4g}"))
        show.shown().tables[title] = frame  # exported with every digit
        show.caption(explanation)
    show.paragraph(layers.downsampling(result, settings), "text")
    show.view(layers.so_far(result, settings))
