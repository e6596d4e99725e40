"""The Overview's folds. The table reader is slow to load, so it is imported when needed."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts
from mdcnn.ui import controls, session, show
from mdcnn.views import overview

if TYPE_CHECKING:
    from mdcnn.tables import Dataset


def predict(result: Result) -> None:
    from mdcnn.ui import prediction

    prediction.one_case(result)
    prediction.new_rows(result)


def effects(result: Result, dataset: "Dataset") -> None:
    from mdcnn.views import table

    show.view(table.input_effects(result, dataset))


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
        "a network adds. Width is the cells in one channel; the widest layer counts all channels."
    )
