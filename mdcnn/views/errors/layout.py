"""The Errors page, from top to bottom."""

import streamlit as st

from mdcnn import files
from mdcnn.architectures import DEEP
from mdcnn.panels import Context
from mdcnn.settings_table import AUTOMATIC
from mdcnn.studies import verdicts
from mdcnn.ui import folds, pin, session, show
from mdcnn.views.errors import panels
from mdcnn.views.verdict import views as verdict


def draw(context: Context) -> None:
    result = show.heading(context)
    show.slow_lead(verdicts.closeness(result), lambda: panels.lead(context))
    with st.container(horizontal=True, vertical_alignment="center"):
        pin.buttons(result)
        _next_step(context)
    if result.grades:
        if verdict.has_mistakes_to_draw(result):
            show.view(panels.mistakes(context))
        folds.fold("Class by class", lambda: show.table("Classes", verdict.class_table(result)))
    folds.panels(panels.ERRORS, context)


def _next_step(context: Context) -> None:
    result, change = context.result, session.current().change
    if verdict.is_trained_only(result):
        st.page_link(
            files.app_folder() / "pages" / "train.py",
            label="Try other depths on Train",
            icon=":material/arrow_forward:",
        )
    elif panels.leads_with_dimension(context):
        st.button("Show error against size", on_click=change, kwargs={"against": "size"})
    elif result.fitted and result.problem and result.problem.has_formula:
        st.button(
            "Try our deep construction",
            on_click=change,
            kwargs={"architecture": DEEP, "size": "depth", "fit": AUTOMATIC},
            help="It builds on the target's formula, so that each layer refines the last.",
        )
