"""The sidebar's folded settings."""

import streamlit as st

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, COMPACT
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import FITS, parse_direction
from mdcnn.settings import AUTOMATIC, SIZES, TABLE
from mdcnn.targets.gallery import GALLERY
from mdcnn.ui import controls, session, table_controls


def draw(problem: Problem) -> None:
    _target(problem)
    _size()
    _network(problem)


def _size() -> None:
    settings = session.current().settings
    fixed = ARCHITECTURES[settings.architecture].fixed_depth
    labels = {name: label for name, label in SIZES.items() if not (fixed and name == "depth")}
    help_text = (
        "Give a budget of layers or terms, or give an accuracy and get the smallest network."
    )
    controls.choice("Set the size by", "size", labels, value=settings.sized_by, help=help_text)
    if settings.has_best_size:
        return
    options = controls.by_first_digit(settings.accuracy) if settings.sized_by == "accuracy" else {}
    help_text = "Any value, also between the slider's stops."
    controls.number(f"Exact {settings.sized_by}", settings.sized_by, help=help_text, **options)


def _target(problem: Problem) -> None:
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


def _network(problem: Problem) -> None:
    settings = session.current().settings
    fit = settings.fit if settings.fit in problem.fits else AUTOMATIC
    if len(problem.fits) > 1 or fit != settings.fit:
        labels = {AUTOMATIC: "Automatic"}
        labels |= {name: FITS[name] for name in FITS if name in (*problem.fits, settings.fit)}
        help_text = (
            "How the terms are found. The paper's proofs space knots evenly, or sample terms from "
            "the target's spectrum; a search does much better."
        )
        controls.choice("Fit", "fit", labels, help=help_text)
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
