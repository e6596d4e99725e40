"""The Compare page, from top to bottom."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment import rivals
from mdcnn.panels import Context
from mdcnn.settings_table import NetworkSettings
from mdcnn.studies import summaries, verdicts
from mdcnn.studies.comparison import Comparison, timed_summary
from mdcnn.studies.sweeps import Summary
from mdcnn.ui import controls, folds, pin, session, show
from mdcnn.views.compare import panels, ranking
from mdcnn.views.verdict import views as verdict

_QUICK = 20_000  # units that are built before anyone notices
_KEY = (
    "Units are the numbers worked out for one input, and parameters the numbers stored. RMS error "
    "is the typical size of a miss."
)
_FINER_KEY = (
    " Nonzero parameters leave out the zeros. Free ones also count a bias once where it repeats "
    "along a channel, much as the papers do."
)


def draw(context: Context) -> None:
    result = show.heading(context, with_shortfall=False)  # a comparison has its own
    show.slow_lead(verdicts.closeness(result), lambda: panels.lead(context))
    comparison = ranking.comparison_for(result, context.spec)
    if comparison and ranking.is_lost(comparison, context.settings.cost):
        _wins()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if comparison:
            controls.setting("cost", width=200)
            _accuracy(context, comparison)
        pin.buttons(result)
    if comparison and context.settings.yarotsky:  # it is otherwise folded away
        controls.setting("yarotsky")
    folds.panels(panels.COMPARE, context)
    folds.fold("All the numbers", partial(_numbers, context, comparison))


def _wins() -> None:
    """One click to each case that goes the other way."""
    visitor = session.current()
    with st.container(horizontal=True):
        for ingredient, case in ranking.WINS.items():
            settings = replace(visitor.settings.taking(case, NetworkSettings), cost=case.cost)
            st.button(
                f"See where {ingredient} wins",
                on_click=visitor.adopt,
                args=(settings,),
                icon=":material/arrow_forward:",
            )


def _accuracy(context: Context, comparison: Comparison) -> None:
    asked = context.spec.accuracy if context.result.construction else None
    accuracy = asked or max(comparison.goal, 1e-16)
    controls.setting(
        "accuracy",
        "For an accuracy of",
        value=accuracy,
        also={"size": "accuracy"},
        width=200,
        help="Type the error that you can accept, to compare the smallest networks for it.",
        **controls.by_first_digit(accuracy),
    )
    if context.spec.accuracy:
        help_text = "Let the sidebar set the size again, in place of the accuracy."
        back = partial(session.current().change, size="depth")
        st.button("Back to a set size", on_click=back, help=help_text)


def _numbers(context: Context, comparison: Comparison | None) -> None:
    """Filled in as each rival is built, so that a slow one holds nothing up."""
    result, is_fine = context.result, st.toggle("Finer counts and running times")
    names = summaries.COMPARED if is_fine else summaries.MAIN
    extras = ranking.extras(result, context.pinned, comparison)
    if verdict.is_trained_only(result) and (dense := rivals.dense_twin(result)):
        extras.append((rivals.DENSE, dense))
    place = st.empty()
    own = [
        other.derived("timed", partial(timed_summary, other)) | {"label": name}
        for name, other in extras
    ]
    rows: dict[str, Summary] = {}
    said = comparison.problem.notes if comparison else ()  # they are not about any one rival

    def redraw() -> None:
        with place.container():
            show.table("Counts and errors", summaries.side_by_side([*rows.values(), *own], names))
            show.caption(_KEY + _FINER_KEY * is_fine)
            notes = dict.fromkeys(note for row in rows.values() for note in row["notes"])
            show.notes([note for note in notes if note not in said])

    if comparison:
        rows = {name: comparison.counted(name) for name in ARCHITECTURES}
        for name in sorted(ARCHITECTURES, key=lambda name: rows[name]["units"] or 0):
            if (rows[name]["units"] or 0) > _QUICK:
                redraw()
            rows[name] = comparison.built(name)
        if context.settings.yarotsky:
            redraw()
            rows["yarotsky"] = comparison.yarotsky()
    redraw()
