"""How the error falls, and where it lies."""

import streamlit as st

from mdcnn.studies import verdicts
from mdcnn.ui import controls, pin, shell, show
from mdcnn.views import error_details, errors

page = shell.context()
result = page.result()
details = error_details.applicable(result)

if page.settings.against == "dimension" and details.pop("Error against dimension", None):
    show.slow_lead(verdicts.closeness(result), lambda: error_details.dimension(result))
    st.button("Show error against size", on_click=page.visitor.change, kwargs={"against": "size"})
else:
    show.slow_lead(
        verdicts.closeness(result), lambda: errors.lead(result, page.spec, page.visitor.pinned)
    )
    show.shown().recipe = errors.recipe(result)
    pin.buttons(result)

for title, detail in details.items():
    if (box := controls.fold(title)).open:
        with box:
            show.view(detail(result))
