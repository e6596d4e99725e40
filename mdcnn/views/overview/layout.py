"""The Overview page, from top to bottom."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from mdcnn import files
from mdcnn.experiment.result import QUANTITIES, Result
from mdcnn.panels import Context, View
from mdcnn.settings import Settings
from mdcnn.settings_table import TABLE
from mdcnn.studies import verdicts
from mdcnn.ui import controls, folds, session, show, table_reading
from mdcnn.views.overview import at_work, panels, wording
from mdcnn.views.verdict import views as verdict

# Streamlit calls this again for new data, on the same element.
_BRIDGE = """
export default function ({ parentElement, data }) {
  const isNew = !parentElement.drawing;
  parentElement.drawing ??= mountAtWork(parentElement);
  parentElement.drawing.update(JSON.parse(new TextDecoder().decode(data)));
  if (isNew && !location.search) parentElement.drawing.sweep();
}
"""
_DIAGNOSTICS = ("nonzero", "free", "fitting_error", "round_off", "widest_layer", "run_ms")


def draw(context: Context) -> None:
    # It stays while only the network changes, so that the page does not jump under the sliders.
    is_opening = context.settings.target == Settings.target and not context.network
    if is_opening:
        _ways_in(context.settings)
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        with st.container():
            result = show.heading(context)
        st.button(
            ":primary[Take the 5-minute tour]",
            on_click=session.current().present,
            icon=":material/play_circle:",
            type="tertiary",
            help="A few full-window scenes, from a proof made visible to your own turn.",
        )
    if result.dataset:
        table_reading.summary(result.dataset)
    if result.grades:  # its rivals have to be trained
        show.slow_lead(wording.about_classes(result.grades), lambda: panels.lead(context))
    elif is_opening:
        _side_by_side(result, panels.lead(context))
    else:
        show.lead(panels.lead(context))
    if result.dataset:
        show.notes([note for note in result.all_notes if note != result.shortfall])
    elif not panels.leads_with_layers(result):
        if not is_opening:
            _at_work(result)
        show.caption(wording.about_the_drawing(result))

    if result.grades:
        folds.fold("Where it goes wrong", lambda: _mistakes(result))
    folds.fold("Predict", lambda: _predict(result))
    folds.panels(panels.OVERVIEW, context)
    if not panels.leads_with_layers(result):
        folds.fold("Layers and channels", lambda: show.view(panels.layers_and_channels(context)))
    if panels.has_maps(result):
        folds.fold("Choose the slice", lambda: _slice(context))
    folds.fold("This network in numbers", lambda: _numbers(result))


def _ways_in(settings: Settings) -> None:
    st.html(f'<h1 class="mdcnn-title">{wording.WHAT_THIS_IS}</h1>')
    queries = {"overview": replace(settings, target=TABLE, example="").to_query()}
    with st.container(key="ways", horizontal=True):
        for page, (icon, title, detail) in wording.WAYS_IN.items():
            st.page_link(
                files.app_folder() / "pages" / f"{page}.py",
                label=f"**{title}** {detail}",
                icon=f":material/{icon}:",
                query_params=queries.get(page),
                width="stretch",
            )


def _side_by_side(result: Result, view: View) -> None:
    show.lead(replace(view, figures=()))
    network, chart = st.columns([5, 3])
    with network:
        _at_work(result)
    with chart:
        show.chart(view.figures[0])


def _at_work(result: Result) -> None:
    component = st.components.v2.component("mdcnn_at_work", js=at_work.script() + _BRIDGE)
    component(data=at_work.encoded(result), key="at work")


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
    facts = pd.DataFrame(verdicts.facts(result), columns=["Quantity", "Value", "How known"])
    help_text = "Where the error comes from, and other ways to count the network's size."
    has_diagnostics = st.toggle("Numerical diagnostics", help=help_text)
    left_out = [QUANTITIES[key][0] for key in _DIAGNOSTICS if not has_diagnostics]
    show.table("This network", facts[~facts["Quantity"].isin(left_out)])
    if result.grades:
        return show.caption("The share right is on test rows, which training never saw.")
    caption = (
        "Errors come from running the weights on points that the fit never saw, so the largest is "
        "the largest found; RMS is the typical one. Width is the cells in one channel."
    )
    diagnostics = (
        " Fitting error is that of the sum which the network copies; round-off is what building it "
        "as a network adds. The widest layer counts all channels."
    )
    show.caption(caption + diagnostics * has_diagnostics)
