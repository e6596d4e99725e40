"""The Train page, from top to bottom."""

import time
from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn.panels import RUN, Context, NoTable
from mdcnn.training import Status
from mdcnn.ui import controls, folds, own_network, session, show
from mdcnn.views.editor import controls as editor
from mdcnn.views.editor import payload
from mdcnn.views.player import terms
from mdcnn.views.sketch import controls as sketch
from mdcnn.views.train import controls as run_controls
from mdcnn.views.train import designing, moments, panels, state, wording
from mdcnn.views.train.runs import LiveRun, Setup, is_active, is_over
from mdcnn.views.why import controls as why

_TERMS = ("channel", "cell", "filter", "stride", "ReLU", "parameter", "readout")
_BUTTONS_WIDTH = 336  # pixels: three buttons, above two
# On a phone the words stand above the buttons, which must not move as the words wrap.
_ROOM = """<style>
[data-testid=stLayoutWrapper]:has(> .st-key-standing) { min-width: min(100%, 420px); }
@media (max-width: 640px) { .st-key-standing { min-height: 7.9rem; } }
</style>"""
_BURST = 9  # frames
_SETTLING = 0.3  # seconds without another edit, before a design is given weights


def draw(context: Context) -> None:
    if context.problem is None:
        raise NoTable("There is no table to train on; choose one in the sidebar.")
    training = state.current()
    # The editor's callback takes its edits, unless a newer run of the page cut that short.
    if designing.take(training, context, editor.message()):
        st.rerun()
    context = designing.in_hand(training, context)
    setup = Setup.of(context)
    drawn = designing.drawing(training, setup)

    # The editor is drawn first, and never moves, so that it answers at once and keeps its focus.
    st.html(_ROOM)
    with st.container(horizontal=True):
        words = st.container(key="standing")
        buttons = st.container(horizontal=True, width=_BUTTONS_WIDTH)
    with st.container():
        editor.draw(drawn, lambda: designing.take(training, context, editor.message()))
    with words:
        show.question(setup.problem.subject)
        run = _run(setup, is_sound=not drawn["fault"])
    with buttons:
        _buttons(run)
        why.shortcuts(run)
    with st.container():
        st.caption(terms.explained(_TERMS))
        show.notes(context.notes)
        _set_aside(setup)
        if (own := session.current().own) and own.training:
            own_network.switches(context)

    if run:
        why.draw(context)
    sketch.draw()
    title = "Method and seed" if context.table else "Method, samples and noise"
    folds.fold(title, lambda: _method(context))
    if run:
        folds.fold("Charts and counts", lambda: _charts(context, run))
        folds.panels(panels.TRAIN, context)


def _run(setup: Setup, is_sound: bool) -> LiveRun | None:
    """Make the run, do what was pressed, and show it. A design may be impossible, or too large."""
    training = state.current()
    is_made = training.made(setup if is_sound else None)
    if is_sound and training.edited and not (is_made or training.pressed):
        time.sleep(_SETTLING)
        state.current()  # Streamlit ends this run here, if another edit has come
    training.edited = False
    if is_sound:
        with show.input_errors():
            run = _prepared(setup)
            pressed, training.pressed = training.pressed, ""
            if pressed and not is_over(run.poll()):
                with show.input_errors():  # the queue may be full
                    training.train(run, one_step=pressed == "step")
            run.poll()  # so that it is known to be active
            run_controls.live(run, partial(_frame, run), _BURST)
            show.shown().result = training.result if run is training.kept else None
            return run
    else:
        show.paragraph("This design cannot be trained as it is; change the marked layer.", "lead")
    training.pressed = ""
    editor.feed(moments.tried(training, setup, is_sound))
    return None


def _prepared(setup: Setup) -> LiveRun:
    training, place = state.current(), st.empty()
    if not (training.fresh or training.kept):
        with place:
            show.paragraph("Preparing the network. The first launch takes a while.", "lead")
    try:
        return training.run(setup)
    finally:
        place.empty()


def _frame(run: LiveRun, status: Status) -> None:
    visitor, training = session.current(), state.current()
    was_showing = visitor.showing_own
    training.publish(at_rest=run is not training.kept or not is_active(status))
    if visitor.showing_own != was_showing:  # the page has a line for that
        st.rerun()
    snapshot = run.snapshot
    frame = moments.frame(training, run, snapshot, status)  # first, so that both arrive together
    show.paragraph(wording.headline(snapshot, run.setup), "lead")
    aside = wording.about_other_pages(snapshot, run.setup)
    show.paragraph(wording.evidence(snapshot, run.setup.problem) + aside, "evidence")
    editor.feed(frame)


def _buttons(run: LiveRun | None) -> None:
    visitor, training = session.current(), state.current()
    cannot = run is None or is_over(run.poll())

    def press(button: str) -> None:
        training.pressed = button
        visitor.adopt(visitor.settings)  # the address may not have caught up with the last edit

    def reset() -> None:
        visitor.showing_own = visitor.showing_own and visitor.own is not training.result
        training.reset()

    is_playing = bool(run and run.playing)
    st.button(
        "Pause" if is_playing else "Play",
        on_click=run.pause if run and is_playing else partial(press, "play"),
        disabled=cannot,
        type="primary",
        icon=":material/pause:" if is_playing else ":material/play_arrow:",
        width=96,
        help="Train until it stops improving, or you pause. The other pages then show it.",
    )
    st.button(
        "Step",
        on_click=partial(press, "step"),
        disabled=cannot,
        icon=":material/skip_next:",
        help="Take one step of training, then pause.",
    )
    st.button(
        "Restart",
        on_click=reset,
        disabled=not (run and run.begun),
        icon=":material/replay:",
        help="Reset this network to the weights that it started with.",
    )


def _method(context: Context) -> None:
    with st.container(horizontal=True):
        controls.setting("method", width=215)
        controls.setting("seed", "Random seed", width=140)
    if not context.table:
        controls.row("samples", "noise")


def _charts(context: Context, run: LiveRun) -> None:
    """As they stood when the page was last drawn: they do not move while it trains."""
    context = replace(context, network=run.result(at_rest=False), runs={RUN: run.snapshot})
    show.view(panels.lead(context))
    show.view(panels.inside(context))
    show.table("Layer by layer", payload.table(designing.stacks_of(run.setup)))


def _set_aside(setup: Setup) -> None:
    """Offer the way back to a run for another problem. Those for this one are in the editor."""
    training = state.current()
    kept = training.kept
    if kept is None or kept.setup.problem.key == setup.problem.key:
        return
    show.notes([wording.set_aside(kept.setup, kept.snapshot)])
    if training.kept_settings != training.visitor.settings:  # a table's columns are not among them
        st.button(
            "Back to that run",
            on_click=designing.recall,
            args=(training, training.tried[kept.setup.key]),
            icon=":material/undo:",
            help="Put the settings back as they were for that run.",
        )
