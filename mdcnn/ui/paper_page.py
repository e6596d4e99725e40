"""The Paper page's folds."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mdcnn import files
from mdcnn.experiment.construct import interpolant
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.problem import Problem
from mdcnn.settings import PAGES, Settings
from mdcnn.studies import paper_claims, paper_example, paper_theorems
from mdcnn.studies.paper_claims import FAILS, HOLDS, PARTLY, Claim
from mdcnn.ui import controls, session, show
from mdcnn.views import paper, paper_cells

_ACCURACIES = [float(f"{digit}e{power}") for power in range(-4, 0) for digit in (1, 2, 5)]
_BADGES: dict[str, dict[str, Any]] = {
    HOLDS: {"color": "green", "icon": ":material/check:"},
    PARTLY: {"color": "orange", "icon": ":material/contrast:"},
    FAILS: {"color": "red", "icon": ":material/close:"},
}


def _numbers(label: str, name: str, help_text: str, width: int = 120) -> None:
    def check(text: str) -> dict[str, Any]:
        paper_example.read_numbers(name, text)
        return {}

    sizes = paper_example.LENGTHS[name]
    help_text += f" Give {sizes[0]} to {sizes[-1]} numbers."
    controls.setting(st.text_input, label, name, also=check, help=help_text, width=width)


def example() -> None:
    with st.container(horizontal=True):
        _numbers("Input", "signal", "The numbers that enter the network.", 190)
        for number, name in enumerate(("filter_a", "filter_b"), 1):
            help_text = (
                f"Makes channel {number}. Its first number weighs a cell, and the next the cell "
                "to the left."
            )
            _numbers(f"Filter {number}", name, help_text)
        help_text = (
            "A filter gives more sums than there were cells. The paper keeps the first or the "
            "last; keeping all widens the network."
        )
        controls.choice("Downsampling", "keep", paper_example.KEEPS, help=help_text, width=170)


def matrices(chosen: Problem | None) -> None:
    found, _ = paper.example(session.current().settings)
    show.view(paper_cells.downsamplings(found))
    show.view(paper_cells.multichannel(found))
    with st.container(horizontal=True):
        for number, name in enumerate(("filter_c", "filter_d"), 1):
            help_text = f"The filter with which layer 2 reads channel {number}. Try 1, 2."
            _numbers(f"Filter on channel {number}", name, help_text, 160)


def lemma_11(chosen: Problem | None) -> None:
    settings = session.current().settings
    help_text = "Longer filters gather more inputs in each layer, so need fewer layers."
    controls.number("Taps in a filter", "lemma_taps", st.slider, help=help_text, width=300)
    show.view(paper_cells.lemma_11(paper.example(settings)[0].x, settings.lemma_taps))


def _whose(problem: FunctionProblem, chosen: Problem | None, wanted: str) -> None:
    if chosen and problem.key == chosen.key:
        show.caption(f"The target is the sidebar's: {problem.label}.")
    else:
        show.caption(
            f"The target here is {problem.label}. To change it, choose {wanted} in the sidebar."
        )


def _ridge(chosen: Problem | None) -> FunctionProblem:
    problem = paper_theorems.ridge_problem(chosen)
    _whose(problem, chosen, "a ridge function with a known bound")
    return problem


def _resolution(label: str) -> None:
    help_text = "The points lie 1/N apart, from −1 to 1. Lemmas 14 and 16 share it."
    controls.number(label, "lemma_n", st.slider, help=help_text, width=300)


def lemma_14(chosen: Problem | None) -> None:
    n = session.current().settings.lemma_n
    _resolution("Fineness N")
    show.view(paper.lemma_14(interpolant(_ridge(chosen), n), n))


def lemma_16(chosen: Problem | None) -> None:
    settings = session.current().settings
    last = 2 * settings.lemma_n + 4
    step = min(settings.lemma_layer, last)
    with st.container(horizontal=True, gap="medium"):
        help_text = "Step through the lemma's 2N + 4 layers."
        controls.number(
            "Layer", "lemma_layer", st.slider, value=step, max_value=last, help=help_text, width=300
        )
        _resolution("Fineness N of the broken line")
    show.view(paper.lemma_16(interpolant(_ridge(chosen), settings.lemma_n), step))


def theorems(chosen: Problem | None) -> None:
    settings = session.current().settings
    help_text = "The largest error that you can accept."
    controls.stops(
        "Error allowed",
        "theorem_accuracy",
        _ACCURACIES,
        format_func="{:g}".format,
        help=help_text,
        width=300,
    )
    asked = (settings.filter_size, settings.theorem_accuracy)
    show.view(paper.theorem_6(_ridge(chosen), *asked))
    st.divider()
    smooth = paper_theorems.smooth_problem(chosen)
    _whose(smooth, chosen, "a Sobolev function of a few inputs")
    show.view(paper.theorem_9(smooth, *asked))


def claims(chosen: Problem | None) -> None:
    settings = session.current().settings
    with st.container(horizontal=True, gap="medium"):
        help_text = "How many inputs the targets of these checks have."
        controls.number("Inputs", "claim_dim", st.slider, help=help_text, width=300)
        help_text = (
            "The size of the ReLU sum that every network computes. Some verdicts turn on it."
        )
        controls.number("ReLU terms", "claim_terms", st.slider, step=2, help=help_text, width=300)
    found = paper_claims.check_all(paper_claims.Case(settings.claim_dim, settings.claim_terms))
    show.paragraph(paper_claims.tally(found), "lead")
    show.caption(
        "The claims are from the prose of the paper's sections 1 and 2.3. Each is checked "
        "now, on the "
        "Gaussian or, for ridge functions, the sine. One case can refute a claim, but not prove it."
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
        label=f"Open this case on {PAGES[claim.page]}",
        icon=":material/arrow_forward:",
        query_params=replace(case, **claim.settings).to_query(),
        help="This sets the sidebar to the case. Your browser's Back button returns here.",
    )
