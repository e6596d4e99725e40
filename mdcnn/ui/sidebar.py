"""The one sidebar. At most five controls show unfolded, and none that would do nothing."""

import json
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdcnn import files, limits, network_file
from mdcnn.architectures import ARCHITECTURES, COMPACT
from mdcnn.experiment.loaded import loaded_result
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import FITS, parse_direction
from mdcnn.settings import AUTOMATIC, FORMULA, SIZES, TABLE, Settings
from mdcnn.targets.gallery import FAMILIES, GALLERY
from mdcnn.ui import controls, session, table_controls

CLASSES = FAMILIES | {TABLE: "My table", FORMULA: "My formula"}


def _geometric(low: int, high: int, count: int, step: int = 1) -> list[int]:
    rounded = (float(f"{value:.2g}") for value in np.geomspace(low, high, count))
    return sorted({step * round(value / step) for value in rounded})


# Even depths, since Theorem 6 gains two knots at a time.
DEPTHS = sorted({*_geometric(8, limits.DEPTH.most, 60, step=2), Settings.depth})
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
                _more_on_size(problem)
                _more_on_target(problem)
                _more_on_network(problem)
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
                help_text = "A .json file that mdcnn saved. It stays in memory, for you alone."
                controls.upload(
                    "Network file",
                    "network",
                    _load,
                    limits.NETWORK_FILE,
                    type="json",
                    help=help_text,
                )
        st.button(
            "Reset",
            on_click=lambda: session.current().adopt(Settings()),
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
        visitor.change(target=next((n for n in GALLERY if GALLERY[n].family == family), family))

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
            "for any function of inputs from −1 to 1, as in `sin(3x) y^2`."
        )
        forget_claim = {"holder": None, "lipschitz": None}
        controls.setting(
            st.text_input, "Formula", "formula", also=lambda _: forget_claim, help=help_text
        )
    else:
        labels = {name: e.label for name, e in GALLERY.items() if e.family == settings.family}
        controls.choice("Target", "target", labels, help="The function that the network imitates.")
    if problem and len(dims := settings.dims) > 1:
        usual = [
            *range(1, 13),
            14,
            16,
            20,
            24,
            32,
            40,
            48,
            64,
            80,
            100,
            128,
            dims[0],
            problem.domain.dim,
        ]
        options = {"options": sorted({dim for dim in usual if dim in dims})}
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


def _more_on_size(problem: Problem) -> None:
    settings = session.current().settings
    fixed = ARCHITECTURES[settings.architecture].fixed_depth
    labels = {name: label for name, label in SIZES.items() if not (fixed and name == "depth")}
    help_text = (
        "Give a budget of layers or terms, or give an accuracy and get the smallest network."
    )
    controls.choice("Set the size by", "size", labels, value=settings.sized_by, help=help_text)
    options = {"format": "%g", "step": 0.001} if settings.sized_by == "accuracy" else {}
    help_text = "Any value, also between the slider's stops."
    controls.number(f"Exact {settings.sized_by}", settings.sized_by, help=help_text, **options)


def _more_on_target(problem: Problem) -> None:
    settings = session.current().settings
    if settings.target == TABLE:
        table_controls.choose_inputs()
        return
    if len(dims := settings.dims) > 12:
        span = {"min_value": dims[0], "max_value": dims[-1], "value": problem.domain.dim}
        controls.number("Exact dimension", "dim", help="Any number of inputs.", **span)
    knob = GALLERY[settings.target].knob if settings.target in GALLERY else None
    if knob == "alpha":
        controls.number(
            "Exponent alpha", knob, st.slider, step=0.05, help="Smaller makes the cusp sharper."
        )
    elif knob:
        help_text = "Roughly how many derivatives the bump has. Theorem 9 needs more than d/2 + 2."
        controls.number("Smoothness", knob, st.slider, step=0.5, format="%g", help=help_text)
    if settings.has_direction:
        controls.setting(
            st.text_input,
            "Direction",
            "direction",
            also=_dimension_of,
            placeholder="such as 1, 2, 0",
            help="The direction in which the ridge varies: one number for each input.",
        )
    if settings.types_a_profile:
        help_text = (
            "Give both to get Theorem 6's bound. They claim that ∣g(u) − g(v)∣ ≤ L ∣u − v∣^alpha."
        )
        controls.number("Your profile's alpha", "holder", step=0.1, format="%g", help=help_text)
        controls.number("Your profile's L", "lipschitz", step=1.0, format="%g", help=help_text)


def _dimension_of(direction: str) -> dict[str, int]:
    if not direction.strip():
        return {}
    limits.DIMENSION.check(dim := len(parse_direction(direction)))
    return {"dim": dim}


def _more_on_network(problem: Problem) -> None:
    settings = session.current().settings
    fit = settings.fit if settings.fit in problem.fits else AUTOMATIC
    if len(problem.fits) > 1:
        labels = {AUTOMATIC: "Automatic"} | {name: FITS[name] for name in problem.fits}
        help_text = (
            "How the terms are found. The paper's proofs space knots evenly, or sample terms from "
            "the target's spectrum; a search does much better."
        )
        controls.choice("Fit", "fit", labels, value=fit, help=help_text)
    if settings.architecture != "fnn":
        controls.number(
            "Filter size", "filter_size", help="How many neighbouring cells a filter reads."
        )
    if settings.architecture == COMPACT and (not problem.is_ridge or fit == "sampled"):
        controls.number(
            "Channels",
            "channels",
            help="More channels form more terms at once, so need fewer layers.",
        )
    controls.number(
        "Seed", "seed", help="Chooses the random points used in fitting and in measuring."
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
    session.current().adopt(Settings.from_query(query)[0])


def _load(data: bytes, name: str) -> None:
    session.current().show_own(loaded_result(network_file.from_json(data)))
