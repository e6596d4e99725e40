"""The one sidebar. At most five controls show unfolded, and none that would do nothing."""

import json
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdcnn import files, importing, limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.loaded import loaded_result
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import SIZES, Spec
from mdcnn.experiment.trained import design_of
from mdcnn.experiment.unused import unused
from mdcnn.setting_fields import declared
from mdcnn.settings import BEST, SETTINGS, Settings
from mdcnn.settings_table import AUTOMATIC, FORMULA, OWN_TARGETS, TABLE, TUNE
from mdcnn.shell import invitation
from mdcnn.table_choices import GRID_EXAMPLES
from mdcnn.targets.gallery import FAMILIES, GALLERY
from mdcnn.ui import controls, folds, session, table_controls, uploads

_GRIDS = "grids"  # the built-in tables of signals and pictures
CLASSES = FAMILIES | {_GRIDS: "Signals and pictures"} | OWN_TARGETS


def _geometric(low: int, high: int, count: int, step: int = 1) -> list[int]:
    rounded = (float(f"{value:.2g}") for value in np.geomspace(low, high, count))
    return sorted({step * round(value / step) for value in rounded})


# Even depths, since Theorem 6 gains two knots at a time.
DEPTHS = sorted({*_geometric(8, limits.DEPTH.most, 60, step=2), Settings.depth})
DIMENSIONS = [*range(1, 13), 14, 16, 20, 24, 32, 40, 48, 64, 80, 100, 128]
ACCURACIES = [float(f"{digit}e{power}") for power in range(-12, 2) for digit in (1, 2, 5)]


def draw(problem: Problem | None, page: str) -> DeltaGenerator | None:
    """`problem` is None while a table is awaited or cannot be used. Gives the place for adding
    a scene, if that fold is open: what can be added is known only after the page has run."""
    adding = None
    with st.sidebar:
        if page == "paper":  # only its folds use these
            folds.fold("Target of the lemmas", lambda: _for_lemmas(problem))
        else:
            _settings(problem, page)
        folds.fold("Examples", _examples)
        if (talk := _scenes_fold()).open:
            from mdcnn.shell import scene_list

            with talk:
                st.caption("Collect views as slides, to present here or to export as one file.")
                adding = st.container()
                scene_list.draw()
        folds.fold("Open a saved network", _open_network)
        invitation.draw()
        st.button(
            "Reset",
            on_click=_open_example,
            args=({},),
            type="tertiary",
            icon=":material/restart_alt:",
            help="Go back to the opening settings. Your table and any trained network are kept.",
        )
    return adding


def _settings(problem: Problem | None, page: str) -> None:
    _target(problem)
    if not problem:
        return
    # Train has its own editor, and shows the construction only if it starts from that.
    is_editing = page == "train" and session.current().settings.train != TUNE
    is_built = bool(problem.fits) and not is_editing
    if is_built:
        _network(problem)
        if session.current().showing_own and page != "train":
            st.caption("These two set the constructed network, not the one on show.")
    elif page != "train":
        _design(problem)
    folds.fold("More settings", lambda: _more(problem, is_built))


def _for_lemmas(problem: Problem | None) -> None:
    _target(problem)
    _shape_of_target()
    controls.setting("filter_size")


def _scenes_fold() -> Any:
    """Other folds close on a change of page, but a talk is gathered from several."""
    state, key = st.session_state, folds.key("Scenes")
    if state.get("gathering scenes"):
        state[key] = True
    return st.expander(
        "Scenes", key=key, on_change=lambda: state.update({"gathering scenes": state[key]})
    )


def _target(problem: Problem | None) -> None:
    visitor = session.current()
    settings = visitor.settings
    is_grid = settings.target == TABLE and settings.example in GRID_EXAMPLES

    def choose_class(family: str) -> None:
        target = next((name for name in GALLERY if GALLERY[name].family == family), family)
        wanted = replace(visitor.settings, target=TABLE if family == _GRIDS else target)
        if family == _GRIDS or wanted.example in GRID_EXAMPLES:
            wanted = replace(wanted, example=next(iter(GRID_EXAMPLES)) * (family == _GRIDS))
        # As a link is read, so that text which this class cannot use gives way to it.
        chosen, notes = Settings.from_query(wanted.to_query())
        visitor.adopt(chosen)
        visitor.link_notes = notes

    help_text = (
        "The target is what the network imitates. A **ridge** function is one curve, stretched "
        "flat in every other direction, like a corrugated roof. **Sobolev** functions are smooth, "
        "and vary in every direction. **Test functions** are well-known benchmarks. **Composed** "
        "ones chain a few simple steps, which suits deep networks."
    )
    options: dict[str, Any] = {"options": list(CLASSES), "format_func": CLASSES.get}
    controls.widget(
        st.selectbox,
        "Target class",
        "class",
        _GRIDS if is_grid else settings.family,
        choose_class,
        help=help_text,
        **options,
    )
    if is_grid:
        return controls.setting("example", labels=GRID_EXAMPLES)
    if settings.target == TABLE:
        table_controls.choose_outcome()
        return
    if settings.target == FORMULA:
        controls.setting("formula")
        if "formula" not in controls.refusals():
            st.latex(settings.typeset)
    else:
        labels = {name: e.label for name, e in GALLERY.items() if e.family == settings.family}
        controls.setting("target", labels=labels)
    if problem and len(dims := settings.dims) > 1:
        stops = [dim for dim in DIMENSIONS if dim in dims]
        controls.setting("dim", value=problem.domain.dim, stops=stops)


def _network(problem: Problem) -> None:
    settings = session.current().settings
    labels = {
        name: architecture.label
        for name, architecture in sorted(
            ARCHITECTURES.items(), key=lambda each: "mdcnn" not in each[0]
        )
        if name == settings.architecture
        or (
            problem.has_formula
            if architecture.from_formula
            else problem.is_ridge or not architecture.ridge_only
        )
    }
    help_text = "\n\n".join(f"**{a.label}.** {a.summary}" for a in ARCHITECTURES.values())
    controls.setting("architecture", labels=labels, help=help_text)

    size, terms = settings.sized_by, (limits.KNOTS if problem.is_ridge else limits.TERMS).most
    usual: Any = {"depth": DEPTHS, "terms": _geometric(1, terms, 60), "accuracy": ACCURACIES}[size]
    stops: list[Any] = sorted({*usual, getattr(settings, size)})
    options: dict[str, Any] = {"format_func": lambda stop: stop if stop == BEST else f"{stop:.12g}"}
    if problem.dataset:
        stops.insert(0 if size == "accuracy" else len(stops), BEST)
        best = f" At **{BEST}**, the size that predicts held-out rows best is chosen."
        options |= {"help": SETTINGS[size].help + best}
        options |= {"value": BEST} if settings.best_size else {}
    controls.setting(size, stops=stops, **options)


def _design(problem: Problem) -> None:
    visitor, declared = session.current(), SETTINGS["design"]

    def change(line: str) -> None:
        visitor.change(design=line)
        visitor.showing_own = False

    settings = visitor.settings
    line = settings.design or str(design_of(problem, settings.training(problem)))
    controls.widget(st.text_input, declared.label, "design line", line, change, help=declared.help)


def _shape_of_target() -> None:
    settings = session.current().settings
    knob = GALLERY[settings.target].knob if settings.target in GALLERY else None
    claim = ["holder", "lipschitz"] * settings.types_a_profile
    for name in filter(None, [knob, "direction" * settings.has_direction, *claim]):
        controls.setting(name)


def _more(problem: Problem, is_built: bool) -> None:
    settings = session.current().settings
    if problem.dataset:
        if not problem.grid:
            table_controls.choose_inputs()
    elif len(dims := settings.dims) > 12:
        span = {"min_value": dims[0], "max_value": dims[-1], "value": problem.domain.dim}
        controls.setting("dim", "Exact dimension", **span)
    _shape_of_target()
    if not is_built:
        return controls.setting("seed")

    size, spec = settings.sized_by, settings.spec(problem, [])
    controls.setting("size", labels={name: SIZES[name] for name in settings.sizes}, value=size)
    if not settings.has_best_size:
        options = controls.by_first_digit(settings.accuracy) if size == "accuracy" else {}
        help_text = "Any value, also between the slider's stops."
        controls.setting(size, f"Exact {size}", help=help_text, **options)

    fits = {
        AUTOMATIC,
        settings.fit,
        *problem.fits * (not ARCHITECTURES[spec.architecture].from_formula),
    }
    if len(fits) > 2 or settings.fit not in (AUTOMATIC, spec.fit):
        labels = {name: label for name, label in SETTINGS["fit"].labels.items() if name in fits}
        controls.setting("fit", labels=labels)
    idle = unused(spec.given, problem)
    for name in declared(Spec):
        if name in SETTINGS and name not in ("architecture", "fit", *SIZES, *idle):
            controls.setting(name, value=getattr(replace(spec, channels=spec.channel_count), name))


def _open_network() -> None:
    def load(data: bytes, name: str) -> None:
        visitor, result = session.current(), loaded_result(importing.from_bytes(data, name), name)
        if result.problem:
            visitor.adopt(visitor.settings.aimed_at(result.problem))
        elif (table := str((result.network.settings or {}).get("table"))) in GRID_EXAMPLES:
            seed = Spec.of({"seed": (result.network.settings or {}).get("seed")}).seed
            visitor.change(target=TABLE, example=table, seed=seed)
        visitor.open(result)

    help_text = (
        "A .json file that mdcnn saved, or a model of your own as .onnx. It stays in memory, for "
        "you alone."
    )
    limit = limits.NETWORK_FILE
    uploads.upload("Network file", "network", load, limit, help=help_text)


@cache
def example_links() -> dict[str, dict[str, str]]:
    links: dict[str, dict[str, str]] = json.loads(
        (files.app_folder() / "data" / "examples.json").read_bytes()
    )
    return links


def _examples() -> None:
    for label, query in example_links().items():
        if st.button(label, on_click=_open_example, args=(query,), width="stretch") and (
            page := query.get("page")
        ):
            st.switch_page(files.app_folder() / "pages" / f"{page}.py")


def _open_example(query: dict[str, str]) -> None:
    controls.refusals().clear()
    st.session_state.pop("study opened", None)  # so that an example opens its fold each time
    session.current().adopt(Settings.from_query(query)[0])
