"""The Train page, from top to bottom."""

from dataclasses import replace

import streamlit as st

from mdcnn.panels import RUN, Context, View
from mdcnn.settings_table import TUNE, NetworkSettings, TrainSettings
from mdcnn.training import Status
from mdcnn.ui import controls, folds, session, show
from mdcnn.views.train import charts, panels, state, wording
from mdcnn.views.train import controls as study_controls
from mdcnn.views.train.runs import LiveRun, Setup, is_active, is_over
from mdcnn.views.why import controls as why


def draw(context: Context) -> None:
    context = replace(context, network=None)
    constructed, training = show.prepared(context), state.current()
    _hold_place()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        buttons = st.container(horizontal=True, width="content")
        _choose_network(context.settings.train)
    run = None
    with st.container(), show.input_errors():  # a network may be too large to train
        with st.spinner("Preparing the network. The first launch compiles the trainer."):
            run = training.run(Setup.of(context))
        with buttons:
            _buttons(run)
        show.notes([*context.notes, *wording.about_constructed(constructed)])
        _set_aside(run)
        study_controls.live(run, lambda status: _frame(context, run, status))
        show.shown().result = training.result if run is training.kept else None
    if run is None:
        _set_aside(None)

    title = "Method and seed" if context.table else "Method, samples and noise"
    folds.fold(title, lambda: _method(context))
    why.draw(context)
    folds.panels(panels.TRAIN, context)


def _hold_place() -> None:
    """Stands where the shell will name the trained network, so that the buttons never move."""
    place = st.empty()
    if session.current().own is None:
        with place.container(height=38, border=False, vertical_alignment="center"):
            st.badge("The other pages will show what you train here", color="gray")


def _choose_network(start: str) -> None:
    controls.setting("train", width=215)
    if start != TUNE:
        controls.setting("train_layers", width=140)
    if start not in (TUNE, "dcnn"):
        controls.setting("train_channels", "Cells a layer" * (start == "fnn"), width=140)


def _method(context: Context) -> None:
    with st.container(horizontal=True):
        controls.setting("method", width=215)
        if context.settings.train not in (TUNE, "fnn"):
            controls.setting("filter_size", "Taps in a filter", width=140)
        controls.setting("seed", "Random seed", width=140)
    if not context.table:
        controls.row("samples", "noise")


def _buttons(run: LiveRun) -> None:
    visitor, training, over = session.current(), state.current(), is_over(run.poll())

    def train(one_step: bool) -> None:
        with visitor.attempt():  # the queue may be full
            training.train(run, one_step)

    def reset() -> None:
        visitor.showing_own = visitor.showing_own and visitor.own is not training.result
        training.reset()

    if run.playing:
        label, icon, action = "Pause", "pause", run.pause
    else:
        label, icon, action = "Play", "play_arrow", lambda: train(False)
    st.button(
        label,
        on_click=action,
        disabled=over,
        type="primary",
        icon=f":material/{icon}:",
        width=96,
        help="Train until it stops improving. You can pause at any time.",
    )
    st.button(
        "Step",
        on_click=train,
        args=(True,),
        disabled=over,
        icon=":material/skip_next:",
        help="Take one step of training, then pause.",
    )
    st.button(
        "Restart",
        on_click=reset,
        disabled=not run.begun,
        icon=":material/replay:",
        help="Reset this network to the weights that it started with.",
    )


def _frame(context: Context, run: LiveRun, status: Status) -> None:
    visitor, training = session.current(), state.current()
    was_showing = visitor.showing_own
    training.publish(at_rest=run is not training.kept or not is_active(status))
    if visitor.showing_own != was_showing:  # the shell has a line for that
        st.rerun()
    snapshot = run.snapshot
    preview = run.preview(snapshot)
    if run is training.kept:
        preview = replace(preview, errors=training.errors_of(snapshot))
    context = replace(context, network=preview, runs={RUN: snapshot})

    def moving(view: View) -> View:
        return replace(view, figures=tuple(map(charts.live, view.figures))) if run.playing else view

    lead = panels.lead(context)
    if not snapshot.steps:
        aim = "fine-tune it" if run.setup.tuned else "watch it learn"
        lead = replace(lead, sentence=f"{lead.sentence[:-1]}; press Play to {aim}.")
    show.paragraph(wording.subject(preview), "subject")
    show.notes(wording.alerts(status, snapshot))
    show.lead(moving(lead))
    folds.fold(
        "Inside the network", lambda: show.view(moving(panels.inside(context))), expanded=True
    )
    run.advance()


def _set_aside(run: LiveRun | None) -> None:
    """Say what became of a run for other settings, and offer the way back to it."""
    visitor, training = session.current(), state.current()
    with st.container():
        if training.kept is None or training.kept is run:
            return
        show.notes([wording.set_aside(training.kept.setup, training.kept.snapshot)])
        earlier = visitor.settings.taking(training.kept_settings, NetworkSettings, TrainSettings)

        def go_back() -> None:
            visitor.adopt(earlier)
            visitor.showing_own = visitor.own is not None and visitor.own is training.result

        if earlier != visitor.settings:  # a table's columns are not among the settings
            help_text = "Put the settings back as they were for that run."
            st.button("Back to that run", on_click=go_back, icon=":material/undo:", help=help_text)
