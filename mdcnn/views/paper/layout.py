"""The Paper page, from top to bottom."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mdcnn import files
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.ui import controls, folds, show
from mdcnn.views.paper import claims, panels
from mdcnn.views.paper.claims import FAILS, HOLDS, PARTLY, Claim
from mdcnn.views.paper.example import Example

_BADGES: dict[str, dict[str, Any]] = {
    HOLDS: {"color": "green", "icon": ":material/check:"},
    PARTLY: {"color": "orange", "icon": ":material/contrast:"},
    FAILS: {"color": "red", "icon": ":material/close:"},
}


def draw(context: Context) -> None:
    show.question()
    show.lead(panels.lead(context))
    show.notes(Example.of(context.settings).notes)
    controls.row("signal", "filter_a", "filter_b", "keep")
    folds.panels(panels.PAPER, context)
    folds.fold("The paper's claims, checked", lambda: _claims(context.settings))
    show.caption(panels.PROVENANCE)


def _claims(settings: Settings) -> None:
    controls.row("claim_dim", "claim_terms")
    found = claims.check_all(claims.Case(settings.claim_dim, settings.claim_terms))
    show.paragraph(claims.tally(found), "lead")
    show.caption(
        "The claims are from the prose of the paper's sections 1 and 2.3. Each is checked now, "
        "on the Gaussian or, for ridge functions, the sine. One case can refute a claim, but not "
        "prove it."
    )
    for claim in found:
        with st.container(border=True):
            _claim(claim, settings)


def _claim(claim: Claim, settings: Settings) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(claim.verdict, **_BADGES[claim.verdict])
        st.markdown(f"**{show.plain(claim.title)}**")
    show.caption(f"The claim: {claim.says}")
    show.paragraph(claim.finding, "text")
    show.table(claim.title, claim.numbers)
    case = Settings(claim_dim=settings.claim_dim, claim_terms=settings.claim_terms)
    st.page_link(
        files.app_folder() / "pages" / f"{claim.page}.py",
        label=f"Open this case on {claim.page.capitalize()}",
        icon=":material/arrow_forward:",
        query_params=replace(case, **claim.settings).to_query(),
        help="This sets the sidebar to the case. Your browser's Back button returns here.",
    )
