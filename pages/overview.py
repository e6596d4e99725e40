"""The network beside its target."""

import streamlit as st

from mdcnn.ui import controls, panels, presenter, shell, show, table_panels
from mdcnn.views import overview

page = shell.context()
with st.container(horizontal=True, vertical_alignment="center"):
    with st.container():
        result = page.result()
    presenter.tour_button()
problem = result.problem
dataset = problem.dataset if problem else None

if dataset:
    table_panels.reading(dataset)
    table_panels.next_steps(dataset)
show.lead(overview.lead(result, page.settings.across, page.settings.up))
if problem and dataset:
    show.notes([*problem.notes, *result.notes])
else:
    show.view(overview.diagram(result))

if (box := controls.fold("Predict")).open:
    with box, shell.input_errors():
        panels.predict(result)

if dataset and (box := controls.fold("The effect of each input")).open:
    with box:
        panels.effects(result, dataset)

if dataset and (box := controls.fold("Layers and channels")).open:
    with box:
        show.view(overview.diagram(result))

if overview.has_maps(result) and (box := controls.fold("Choose the slice")).open:
    with box:
        panels.slice_inputs(result)
        show.chart(overview.section(result, page.settings.across))

if (box := controls.fold("This network in numbers")).open:
    with box:
        panels.facts(result)
