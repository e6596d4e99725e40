"""One fold for everything on the page: files, made when asked for, and the code behind them."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mdcnn import export
from mdcnn.experiment.result import Result
from mdcnn.experiment.unused import in_use
from mdcnn.shell import reproduce
from mdcnn.studies.saved import to_save
from mdcnn.ui import session, show

NETWORK = "The network"
_NAMES = {".tex": "LaTeX", ".py": "Torch script"}
_TYPES = {**export.NETWORK_ENDINGS, **export.TABLE_ENDINGS, **export.FIGURE_ENDINGS}
Makers = dict[str, Callable[[], bytes]]


def draw() -> None:
    drawn, result = show.shown(), show.shown().result
    problem = result.problem if result else None
    recipe = in_use(drawn.recipe or (result and result.network.settings) or {}, problem)
    recorded = {**recipe, "link": session.current().settings.to_query()}
    choices = _choices(result, drawn, recorded)
    name = st.selectbox(
        "What to export", choices, help="Open a fold above to export what is in it."
    )
    with st.container(horizontal=True):
        opened_as = result.name if result and name == NETWORK else None
        for ending, make in choices[name].items() if name else ():
            _button(_NAMES.get(ending, ending[1:].upper()), name, ending, make, opened_as)
    reproduce.draw(recipe, problem)


def _choices(
    result: Result | None, drawn: show.Shown, settings: Mapping[str, Any]
) -> dict[str, Makers]:
    choices: dict[str, Makers] = {}
    for title, figure in drawn.figures.items():
        makers: Makers = {
            ending: lambda f=figure, e=ending: export.export_figure(f.standalone(), e, settings)  # type: ignore[misc]
            for ending in export.FIGURE_ENDINGS
        }
        choices[f"Chart: {title}"] = makers | {
            ".csv": partial(export.export_table, figure.numbers, ".csv", settings)
        }
    for title, frame in drawn.tables.items():
        choices[f"Table: {title}"] = {
            e: partial(export.export_table, frame, e, settings) for e in export.TABLE_ENDINGS
        }
    if result:
        choices[NETWORK] = {e: partial(_network, result, e) for e in export.NETWORK_ENDINGS}
    return choices


def _network(result: Result, ending: str) -> bytes:
    return export.export_network(to_save(result), ending)


def _button(
    label: str, name: str, ending: str, make: Callable[[], bytes], opened_as: str | None = None
) -> None:
    stem = re.sub(
        r"\W+", "-", name.split(": ", 1)[-1].lower().removeprefix("the "), flags=re.ASCII
    ).strip("-")
    stem = Path(opened_as).stem if opened_as else f"mdcnn-{stem}"
    icon = ":material/download:"
    st.download_button(label, make, stem + ending, _TYPES[ending], on_click="ignore", icon=icon)
