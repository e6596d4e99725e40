"""The Paper page, from top to bottom."""

from dataclasses import replace

import streamlit as st

from mdcnn import files
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.ui import controls, folds, show
from mdcnn.views.paper import claims, panels
from mdcnn.views.paper.claims import FAILS, HOLDS, PARTLY, Claim
from mdcnn.views.paper.example import Example

_ICONS = {HOLDS: ":material/check:", PARTLY: ":material/contrast:", FAILS: ":material/close:"}


def draw(context: Context) -> None:
    show.question()
    show.lead(panels.lead(context))
    show.notes(Example.of(context.settings).notes)
    controls.row("signal", "filter_a", "filter_b", "keep")
    show.paragraph("The proof, step by step", "lead")
    _folds(context, of_proof=True)
    show.paragraph("Beyond the proof", "lead")
    folds.fold("Do the paper's claims hold?", lambda: _claims(context.settings))
    _folds(context, of_proof=False)
    show.caption(panels.PROVENANCE)


def _folds(context: Context, of_proof: bool) -> None:
    chosen = {n: p for n, p in panels.PAPER.panels.items() if (p.fold in panels.PROOF) == of_proof}
    folds.panels(replace(panels.PAPER, panels=chosen), context)


def _claims(settings: Settings) -> None:
    controls.row("claim_dim", "claim_terms")
    found = claims.check_all(claims.Case(settings.claim_dim, settings.claim_terms))
    show.paragraph(claims.tally(found), "lead")
    show.caption(
        "The paper says that its multichannel network (MDCNN) beats its rivals. Each claim is "
        "checked now, on one target, which can refute it but not prove it. Open one to see how."
    )
    for claim in found:
        with st.expander(show.plain(f"{claim.verdict}: {claim.title}"), icon=_ICONS[claim.verdict]):
            _claim(claim, settings)


def _claim(claim: Claim, settings: Settings) -> None:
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
