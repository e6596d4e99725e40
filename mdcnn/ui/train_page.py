"""The parts of the Train page that redraw by themselves while a job is active."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn.experiment.result import Result
from mdcnn.settings import NETWORK_SETTINGS, TRAIN_SETTINGS
from mdcnn.studies import train_race
from mdcnn.studies.train_live import Setup, Trainee, Watched, is_active, is_over
from mdcnn.studies.train_race import Study
from mdcnn.text import plural
from mdcnn.training import Status
from mdcnn.ui import controls, session, show, train_controls
from mdcnn.ui.train_desk import Desk
from mdcnn.views import View, train

_FRAME = 0.25  # seconds
# Streamlit fades whatever it is about to redraw, which on a slow computer would be always.
_STEADY = "<style>[data-stale=true], summary { opacity: 1 !important; }</style>"


def desk() -> Desk:
    visitor = session.current()
    visitor.training = visitor.training or Desk()
    return visitor.training


def hold_place() -> None:
    """Stands where the shell will name the trained network, so that the buttons never move."""
    place = st.empty()
    if session.current().own is None:
        with place.container(height=38, border=False, vertical_alignment="center"):
            st.badge("The other pages will show what you train here", color="gray")


def _live(watched: Watched, draw: Callable[[Status], None]) -> None:
    """Draw now, and again and again while the job is active. Its end redraws the whole page."""
    was_active = watched.was_active  # as the buttons above have it
    if was_active:
        st.html(_STEADY)

    @st.fragment(run_every=_FRAME if was_active else None)
    def frame() -> None:
        status = watched.poll()
        if was_active and not is_active(status):
            st.rerun()
        draw(status)

    frame()


def run(trainee: Trainee, constructed: Result) -> None:
    visitor = session.current()
    axes = (visitor.settings.across, visitor.settings.up)

    def draw(status: Status) -> None:
        was_showing = visitor.showing_own
        desk().publish(visitor, at_rest=trainee is not desk().kept or not is_active(status))
        if visitor.showing_own != was_showing:  # the shell has a line for that
            st.rerun()
        snapshot = trainee.snapshot
        glimpse = trainee.glimpse(snapshot)
        if trainee is desk().kept:
            glimpse = replace(glimpse, errors=desk().errors_of(snapshot))
        show.paragraph(train.subject(glimpse), "subject")
        show.notes(train.alerts(status, snapshot))
        show.lead(train.lead(trainee.setup, glimpse, snapshot, constructed, axes, trainee.playing))
        if (box := controls.fold("Inside the network", expanded=True)).open:
            with box:
                show.view(train.inside(glimpse, trainee.playing))
        trainee.advance()

    _live(trainee, draw)


def set_aside(trainee: Trainee | None) -> None:
    """Say what became of a run for other settings, and offer the way back to it."""
    visitor, kept = session.current(), desk().kept
    with st.container():
        if kept is None or kept is trainee:
            return
        show.notes([train.set_aside(kept.setup, kept.snapshot)])
        names = (*NETWORK_SETTINGS, *TRAIN_SETTINGS)
        earlier = replace(visitor.settings, **{n: getattr(desk().kept_settings, n) for n in names})

        def go_back() -> None:
            visitor.adopt(earlier)
            visitor.showing_own = visitor.own is not None and visitor.own is desk().result

        if earlier != visitor.settings:  # a table's columns are not among the settings
            help_text = "Put the settings back as they were for that run."
            st.button("Back to that run", on_click=go_back, icon=":material/undo:", help=help_text)


def race(setup: Setup, constructed: Result) -> None:
    settings, setup = session.current().settings, replace(setup, tuned=None)
    show.paragraph(train.race_invitation(setup), "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = train_race.race(setup, settings.race_seeds, settings.run_seconds)
        study = _study_button("race", wanted)
        train_controls.seeds()
        train_controls.seconds("Seconds each")
    if study and _watch(study, wanted, partial(train.race, constructed=constructed)):
        show.table("The race", train.race_table(study.setup, study.poll().snapshots))


def samples(setup: Setup, constructed: Result) -> None:
    setup = setup.varied(samples=train_race.SAMPLE_COUNTS[-1])
    show.paragraph(train.samples_invitation(setup), "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = train_race.by_samples(setup, session.current().settings.run_seconds)
        study = _study_button("experiment", wanted)
        train_controls.seconds("Seconds a network")
        train_controls.noise("Noise on the samples", width=240)
    if study:
        _watch(study, wanted, partial(train.samples, constructed=constructed))


def _study_button(noun: str, wanted: Study) -> Study | None:
    """Starts `wanted`, or pauses or resumes the study in hand. Returns the one in hand."""
    study = desk().studies.get(noun)

    def play(chosen: Study) -> None:
        with session.current().attempt():
            desk().study(noun, chosen)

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


def _watch(study: Study, wanted: Study, view: Callable[..., View]) -> bool:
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
            st.progress(status.fraction, show.plain(train.state(status)))
        if status.snapshots:
            show.view(view(status.snapshots, is_complete=study.is_complete(status)))

    _live(study, draw)
    return study.is_complete(study.poll())
