"""The Overview's extra parts for a table."""

import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.text import plural
from mdcnn.ui import controls, session, show, table_panels
from mdcnn.views import table

_AMPLE_TERMS = 128


def draw(result: Result) -> None:
    problem = result.problem
    if not isinstance(problem, TableProblem):
        return
    show.notes([*problem.notes, *result.notes])
    _offer_more_terms(result)
    if (box := controls.fold("What was read")).open:
        with box:
            table_panels.what_was_read(problem)
    if (box := controls.fold("The effect of each input")).open:
        with box:
            show.view(table.input_effects(result, problem))


def _offer_more_terms(result: Result) -> None:
    visitor = session.current()
    size = visitor.settings.sized_by
    if result.plan is None or size == "accuracy":
        return
    terms = min(_AMPLE_TERMS, result.plan.most_terms())
    ample = terms if size == "terms" else result.plan.outline(terms).depth
    if getattr(visitor.settings, size) < ample:
        st.button(
            f"Allow a larger network ({plural(ample, 'layer' if size == 'depth' else 'term')})",
            on_click=visitor.change,
            kwargs={size: ample},
            help="The size is only an upper limit: validation picks what the rows can support.",
        )
