"""The table of rivals, filled in as each is built so that a slow one holds nothing up."""

from functools import partial

import streamlit as st

from mdcnn.architectures import ARCHITECTURES
from mdcnn.studies import report
from mdcnn.studies.comparison import Comparison, timed_summary
from mdcnn.studies.sweeps import Summary
from mdcnn.ui import show
from mdcnn.views.compare import Extra


def fill(comparison: Comparison | None, extras: list[Extra]) -> None:
    place = st.empty()
    own = [
        result.derived("timed", partial(timed_summary, result)) | {"label": name}
        for name, result in extras
    ]
    rows: dict[str, Summary] = {}
    said = comparison.problem.notes if comparison else ()  # they are not about any one rival

    def draw() -> None:
        with place.container():
            show.table("Counts and errors", report.side_by_side([*rows.values(), *own]))
            show.caption(_KEY)
            notes = dict.fromkeys(note for row in rows.values() for note in row["notes"])
            show.notes([note for note in notes if note not in said])

    if comparison:
        rows = {name: comparison.counted(name) for name in ARCHITECTURES}
        rows["yarotsky"] = comparison.yarotsky(run=False)
        for name in sorted(ARCHITECTURES, key=lambda name: rows[name]["units"] or 0):
            if (rows[name]["units"] or 0) > _QUICK:
                draw()
            rows[name] = comparison.built(name)
        draw()
        rows["yarotsky"] = comparison.yarotsky()
    draw()


_QUICK = 20_000  # units that are built before anyone notices
_KEY = (
    "Stored parameters are every tap, bias and readout weight. Nonzero leaves out the zeros. "
    "Free also counts a bias once where it repeats along a channel, much as the papers do."
)
