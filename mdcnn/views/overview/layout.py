"""The Overview page, from top to bottom."""

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.panels import Context
from mdcnn.studies import verdicts
from mdcnn.ui import controls, folds, session, show, table_reading
from mdcnn.views.overview import panels
from mdcnn.views.verdict import views as verdict


def draw(context: Context) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            result = show.heading(context)
        st.button(
            ":primary[Take the 5-minute tour]",
            on_click=session.current().present,
            icon=":material/play_circle:",
            type="tertiary",
            help="A few full-window scenes, from what a channel is to which network is smallest.",
        )
    if result.dataset:
        table_reading.summary(result.dataset)
    if result.grades:  # its rivals have to be trained
        show.slow_lead(verdicts.closeness(result), lambda: panels.lead(context))
    else:
        show.lead(panels.lead(context))
    if result.dataset:
        show.notes([note for note in result.all_notes if note != result.shortfall])
    elif not panels.leads_with_layers(result):
        show.view(panels.layers_and_channels(context))

    if result.grades:
        folds.fold("Where it goes wrong", lambda: _mistakes(result))
    folds.fold("Predict", lambda: _predict(result))
    folds.panels(panels.OVERVIEW, context)
    if result.dataset:
        folds.fold("Layers and channels", lambda: show.view(panels.layers_and_channels(context)))
    if panels.has_maps(result):
        folds.fold("Choose the slice", lambda: _slice(context))
    folds.fold("This network in numbers", lambda: _numbers(result))


def _mistakes(result: Result) -> None:
    show.view(verdict.confusion(result))
    if verdict.has_mistakes_to_draw(result):
        show.view(verdict.worst_mistakes(result))


def _predict(result: Result) -> None:
    from mdcnn.views.overview import (
        controls as predict_controls,  # the table reader is slow to load
    )

    predict_controls.one_case(result)
    predict_controls.new_rows(result)


def _slice(context: Context) -> None:
    names, axes = dict(enumerate(context.result.input_names, 1)), panels.plane_axes(context)
    for column, name, axis in zip(st.columns(2), ("across", "up"), axes, strict=True):
        with column:
            controls.setting(name, labels=names, value=axis + 1)
    show.view(panels.along_one_input(context))


def _numbers(result: Result) -> None:
    show.table(
        "This network",
        pd.DataFrame(verdicts.facts(result), columns=["Quantity", "Value", "How known"]),
    )
    if result.grades:
        return show.caption("The share right is on test rows, which training never saw.")
    show.caption(
        "Errors come from running the weights on points that the fit never saw, so the largest is "
        "the largest found. Fitting error is the ReLU sum's own; round-off is what building it as "
        "a network adds. Width is the cells in one channel; the widest layer counts all channels."
    )
