"""The Errors page, from top to bottom."""

import streamlit as st

from mdcnn.panels import Context
from mdcnn.studies import verdicts
from mdcnn.ui import folds, pin, session, show
from mdcnn.views.errors import panels
from mdcnn.views.verdict import views as verdict


def draw(context: Context) -> None:
    result = show.heading(context)
    show.slow_lead(verdicts.closeness(result), lambda: panels.lead(context))
    if result.grades:
        if verdict.has_mistakes_to_draw(result):
            show.view(panels.mistakes(context))
        folds.fold("Class by class", lambda: show.table("Classes", verdict.class_table(result)))
    elif panels.leads_with_dimension(context):
        change = session.current().change
        st.button("Show error against size", on_click=change, kwargs={"against": "size"})
    elif not verdict.is_trained_only(result):
        pin.buttons(result)
    folds.panels(panels.ERRORS, context)
