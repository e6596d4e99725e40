"""The one sidebar. At most five controls show unfolded, and none that would do nothing."""

import json
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdcnn import files, limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.problem import Problem
from mdcnn.settings import FORMULA, TABLE, Settings
from mdcnn.targets.gallery import FAMILIES, GALLERY
from mdcnn.ui import controls, more_settings, saved_network, session, table_controls

CLASSES = FAMILIES | {TABLE: "My table", FORMULA: "My formula"}


def _geometric(low: int, high: int, count: int, step: int = 1) -> list[int]:
    rounded = (float(f"{value:.2g}") for value in np.geomspace(low, high, count))
    return sorted({step * round(value / step) for value in rounded})


# Even depths, since Theorem 6 gains two knots at a time.
DEPTHS = sorted({*_geometric(8, limits.DEPTH.most, 60, step=2), Settings.depth})
DIMENSIONS = [*range(1, 13), 14, 16, 20, 24, 32, 40, 48, 64, 80, 100, 128]
ACCURACIES = [float(f"{digit}e{power}") for power in range(-9, 2) for digit in (1, 2, 5)]


def draw(problem: Problem | None) -> DeltaGenerator | None:
    """`problem` is None while a table is awaited or cannot be used. Gives the place for adding
    a scene, if that fold is open: what can be added is known only after the page has run."""
    adding = None
    with st.sidebar:
        _target(problem)
        if problem:
            _network(problem)
        if problem and (more := controls.fold("More settings")).open:
            with more:
                more_settings.draw(problem)
        if (examples := controls.fold("Examples")).open:
            with examples:
                _examples()
        if (talk := _scenes_fold()).open:
            from mdcnn.ui import scenes

            with talk:
                adding = st.container()
                scenes.draw()
        if (saved := controls.fold("Open a saved network")).open:
            with saved:
                saved_network.draw()
        st.button(
            "Reset",
            on_click=_open_example,
            args=({},),
            type="tertiary",
            icon=":material/restart_alt:",
            help="Go back to the opening settings. Your table and any trained network are kept.",
        )
    return adding


def _scenes_fold() -> Any:
    """Other folds close on a change of page, but a talk is gathered from several."""
    state, key = st.session_state, "fold: Scenes"
    if state.get("gathering scenes"):
        state[key] = True
    return st.expander(
        "Scenes", key=key, on_change=lambda: state.update({"gathering scenes": state[key]})
    )


def _target(problem: Problem | None) -> None:
    visitor = session.current()
    settings = visitor.settings

    def choose_class(family: str) -> None:
        target = next((name for name in GALLERY if GALLERY[name].family == family), family)
        # As a link is read, so that text which this class cannot use gives way to it.
        chosen, notes = Settings.from_query(replace(visitor.settings, target=target).to_query())
        visitor.adopt(chosen)
        visitor.link_notes = notes

    help_text = (
        "The kind of function to approximate. A **ridge** function varies along one direction "
        "only. **Sobolev** functions are smooth, and vary in every direction."
    )
    options: dict[str, Any] = {"options": list(CLASSES), "format_func": CLASSES.get}
    controls.widget(
        st.selectbox,
        "Target class",
        "class",
        settings.family,
        choose_class,
        help=help_text,
        **options,
    )
    if settings.target == TABLE:
        table_controls.choose_outcome()
        return
    if settings.target == FORMULA:
        help_text = (
            "Use `t` for a ridge function, as in `|t - 0.3|`; or `x1`, `x2`, … (or `x`, `y`, `z`) "
            "for any function of inputs from −1 to 1, as in `sin(3x) y^2`. "
            "`mean(x[i]^2)` runs over all inputs. LaTeX can be pasted."
        )
        forget_claim = {"holder": None, "lipschitz": None}
        controls.setting(
            st.text_input, "Formula", "formula", also=lambda _: forget_claim, help=help_text
        )
        if not controls.is_refused("formula"):
            st.latex(settings.typeset)
    else:
        labels = {name: e.label for name, e in GALLERY.items() if e.family == settings.family}
        controls.choice("Target", "target", labels, help="The function that the network imitates.")
    if problem and len(dims := settings.dims) > 1:
        options = {
            "options": sorted(dim for dim in {*DIMENSIONS, problem.domain.dim} if dim in dims)
        }
        help_text = "How many inputs the function has."
        controls.setting(
            st.select_slider, "Dimension", "dim", problem.domain.dim, help=help_text, **options
        )


def _network(problem: Problem) -> None:
    settings = session.current().settings
    labels = {
        name: architecture.label
        for name, architecture in ARCHITECTURES.items()
        if problem.is_ridge or not architecture.ridge_only or name == settings.architecture
    }
    help_text = "\n\n".join(f"**{a.label}.** {a.summary}" for a in ARCHITECTURES.values())
    controls.choice("Architecture", "architecture", labels, help=help_text)
    if settings.sized_by == "depth":
        help_text = "The most layers that the network may have. More layers fit more terms."
        controls.stops("Depth", "depth", DEPTHS, help=help_text)
    elif settings.sized_by == "terms":
        most = (limits.KNOTS if problem.is_ridge else limits.TERMS).most
        help_text = "The most ReLU terms that the network may add up. Each term is one bend."
        controls.stops("Terms", "terms", _geometric(1, most, 60), help=help_text)
    else:
        help_text = (
            f"Find the smallest network that meets this. It refers to: {problem.score_name}."
        )
        controls.stops(
            "Accuracy", "accuracy", ACCURACIES, format_func="{:g}".format, help=help_text
        )


@cache
def example_links() -> dict[str, dict[str, str]]:
    links: dict[str, dict[str, str]] = json.loads(
        (files.app_folder() / "data" / "examples.json").read_bytes()
    )
    return links


def _examples() -> None:
    for label, query in example_links().items():
        st.button(label, on_click=_open_example, args=(query,), width="stretch")


def _open_example(query: dict[str, str]) -> None:
    controls.forget_refusals()
    session.current().adopt(Settings.from_query(query)[0])
