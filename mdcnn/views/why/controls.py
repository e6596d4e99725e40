"""The race and the experiment on samples, which redraw by themselves while they run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn.panels import Context, Draw
from mdcnn.text import plural
from mdcnn.training import Status
from mdcnn.ui import controls, folds, session, show
from mdcnn.views.train import state
from mdcnn.views.train import wording as run_wording
from mdcnn.views.train.controls import live
from mdcnn.views.train.runs import Setup, is_active, is_over
from mdcnn.views.why import panels, race, wording
from mdcnn.views.why.race import Study


def draw(context: Context) -> None:
    folds.fold(panels.RACE, lambda: the_race(context))
    if not context.table:
        folds.fold(panels.SAMPLES, lambda: samples(context))


def the_race(context: Context) -> None:
    settings, setup = context.settings, replace(Setup.of(context), tuned=None)
    show.paragraph(wording.race_invitation(setup), "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = race.of_kinds(setup, settings.race_seeds, settings.run_seconds)
        study = _study_button("race", wanted)
        controls.setting("race_seeds", width=140)
        controls.setting("run_seconds", width=170)
    if study and _watch(study, wanted, context, panels.the_race):
        show.table("The race", wording.race_table(study.setup, study.poll().snapshots))


def samples(context: Context) -> None:
    setup = Setup.of(context).varied(samples=race.SAMPLE_COUNTS[-1])
    show.paragraph(wording.samples_invitation(setup), "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = race.by_samples(setup, context.settings.run_seconds)
        study = _study_button("experiment", wanted)
        controls.setting("run_seconds", "Seconds a network", width=170)
        controls.setting("noise", "Noise on the samples", width=240)
    if study:
        _watch(study, wanted, context, panels.samples)


def _study_button(noun: str, wanted: Study) -> Study | None:
    """Starts `wanted`, or pauses or resumes the study in hand. Returns the one in hand."""
    study = state.current().studies.get(noun)

    def play(chosen: Study) -> None:
        with session.current().attempt():
            state.current().study(noun, chosen)

    action: Callable[[], None] = partial(play, wanted)
    verb, icon = "Start", "play_arrow"
    if study and is_active(status := study.poll()):
        verb, icon, action = "Pause", "pause", study.pause
    elif study and study.key == wanted.key and not is_over(status):
        verb, action = "Resume", partial(play, study)
    help_text = (
        f"It trains {plural(wanted.runs, 'network')}, for up to {wanted.runs * wanted.seconds:g} "
        "seconds in all."
    )
    st.button(f"{verb} the {noun}", on_click=action, icon=f":material/{icon}:", help=help_text)
    return study


def _watch(study: Study, wanted: Study, context: Context, view: Draw) -> bool:
    """Draw a study, and say whether all its runs have finished."""
    is_same_problem = study.setup.problem.key == wanted.setup.problem.key
    if not is_same_problem:  # its errors could not be set beside this constructed network's
        study.pause()
        show.notes(
            [f"The last one, for {study.setup.problem.label}, is kept until you start another."]
        )
        return False
    show.notes(["These results are for your earlier settings."] * (study.key != wanted.key))

    def draw(status: Status) -> None:
        if not study.is_complete(status):
            st.progress(status.fraction, show.plain(run_wording.state(status)))
        if status.snapshots:
            is_running = not study.is_complete(status)
            show.view(view(replace(context, runs=status.snapshots, is_running=is_running)))

    live(study, draw)
    return study.is_complete(study.poll())
