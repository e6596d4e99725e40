"""The Overview's folds. Those for tables load the table reader, so they are imported when used."""

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts
from mdcnn.ui import controls, session, show
from mdcnn.views import overview


def about_table(result: Result) -> None:
    if result.problem and result.problem.inputs:
        from mdcnn.ui import table_page

        table_page.draw(result)


def predict(result: Result) -> None:
    from mdcnn.ui import table_panels

    table_panels.one_case(result)
    table_panels.new_rows(result)


def slice_inputs(result: Result) -> None:
    settings, names = session.current().settings, dict(enumerate(result.input_names, 1))
    axes = overview.plane_axes(len(names), settings.across, settings.up)
    for column, name, axis in zip(st.columns(2), ("across", "up"), axes, strict=True):
        with column:
            help_text = "The input that varies in this direction of the maps."
            controls.choice(name.capitalize(), name, names, value=axis + 1, help=help_text)


def facts(result: Result) -> None:
    show.table(
        "This network",
        pd.DataFrame(verdicts.facts(result), columns=["Quantity", "Value", "How known"]),
    )
    show.caption(
        "Errors come from running the weights on points that the fit never saw, so the largest is "
        "the largest found. Fitting error is the ReLU sum's own; round-off is what building it as "
        "a network adds."
    )
