"""The Errors page, from top to bottom."""

import streamlit as st

from mdcnn.panels import Context
from mdcnn.studies import verdicts
from mdcnn.ui import folds, pin, session, show
from mdcnn.views.errors import panels


def draw(context: Context) -> None:
    result = show.heading(context)
    show.slow_lead(verdicts.closeness(result), lambda: panels.lead(context))
    if panels.leads_with_dimension(context):
        change = session.current().change
        st.button("Show error against size", on_click=change, kwargs={"against": "size"})
    else:
        pin.buttons(result)
    folds.panels(panels.ERRORS, context)
