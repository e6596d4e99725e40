"""A fold for each study, which redraws by itself while the study runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from mdcnn.panels import Context
from mdcnn.studies import trials
from mdcnn.studies.study_report import StudyReport
from mdcnn.studies.trials import RACE, VARY
from mdcnn.studies.variants import KNOBS
from mdcnn.training import Status
from mdcnn.ui import controls, folds, session, show
from mdcnn.views.train import designing, state
from mdcnn.views.train.controls import live
from mdcnn.views.train.runs import LiveRun, Setup, is_active, is_over
from mdcnn.views.why import figures, panels, wording
from mdcnn.views.why.race import Study, planned


def shortcuts(run: LiveRun | None) -> None:
    """Buttons for the first screen, which lead to the studies below it."""

    def go(command: str) -> None:
        assert run
        run.pause()  # it will be out of sight
        folds.reveal(panels.FOLDS[command])

    for command, label in wording.SHORTCUTS.items():
        st.button(
            label,
            on_click=go,
            args=(command,),
            disabled=run is None,
            icon=":material/arrow_downward:",
            help=wording.INVITATIONS[command],
        )


def draw(context: Context) -> None:
    asked = context.settings.study
    if asked and asked != st.session_state.get("study opened"):  # once, so that it can be closed
        folds.reveal(panels.FOLDS[asked])
    st.session_state["study opened"] = asked
    for command, label in panels.FOLDS.items():
        folds.fold(label, partial(_study, command, context))


def _study(command: str, context: Context) -> None:
    setup = Setup.of(context)
    study, plan = state.current().studies.get(command), None
    show.paragraph(wording.INVITATIONS[command], "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        button = st.container(width="content")
        if command == VARY:
            _sweep_controls(context)
        controls.setting("race_seeds", place=command, width=130)
        controls.setting("run_seconds", place=command, width=150)
    with st.container(), show.input_errors():
        try:
            plan = planned(command, designing.designed(setup), context.settings)
            show.notes([wording.from_scratch(plan)] * bool(setup.tuned))
        except designing.NoDesign as refusal:
            show.notes([str(refusal)])
            leave = partial(designing.to_nearest, state.current(), setup)
            st.button("Use the nearest design", f"nearest: {command}", on_click=leave)
    with button:
        _button(command, setup, study, plan)
    if study and study.plan.problem.key != setup.problem.key:
        study.pause()
        show.notes([wording.set_aside(study.plan)])
        study = None
    if plan and not (study and study.plan.spec == plan.spec):
        show.caption(wording.effort(plan))
        show.notes(["These results are for your earlier settings."] * bool(study))
    if study:
        live(study, partial(_frame, study, context))


def _sweep_controls(context: Context) -> None:
    """A table has no noise to add, though a link may still ask for it."""
    usable = [n for n in KNOBS if n != "noise" or not context.table or n == context.settings.over]
    labels = {name: KNOBS[name].label for name in usable}
    controls.setting("over", labels=labels, also={"values": ""}, width=150)
    controls.setting("values", width=170)


def _button(command: str, setup: Setup, study: Study | None, plan: trials.Study | None) -> None:
    """Starts the plan, or pauses or resumes the study in hand."""

    def play(chosen: Study | None = None) -> None:
        assert plan
        with session.current().attempt():
            state.current().study(command, chosen or Study(setup, plan))

    action: Callable[[], None] = play
    verb, icon = "Start", "play_arrow"
    if study and study.plan.problem.key == setup.problem.key:
        if is_active(status := study.poll()):
            verb, icon, action = "Pause", "pause", study.pause
        elif plan and study.plan.spec == plan.spec and not is_over(status):
            verb, action = "Resume", partial(play, study)
    st.button(
        f"{verb} the {wording.NOUNS[command]}",
        on_click=action,
        disabled=plan is None and verb == "Start",
        type="primary",
        icon=f":material/{icon}:",
    )


def _frame(study: Study, context: Context, status: Status) -> None:
    findings, command = study.findings(status), study.plan.spec.command
    can_draw = {RACE: status.snapshots, VARY: findings.measured}.get(command, findings.own())
    view = panels.view(findings, context) if can_draw else None
    with st.container():  # one place, so that the chart below it is not made anew
        if view and findings.is_complete:
            finding, stop, detail = view.sentence.partition(". ")
            show.paragraph(finding + stop, "lead")
            show.paragraph(detail, "text")
        else:
            st.progress(status.fraction, show.plain(wording.progress(findings, status)))
    if view is None:
        return
    show.view(replace(view, sentence=""))
    table = partial(show.table, figures.TITLES[command], StudyReport(findings).table())
    if command != VARY:
        table()
    elif findings.is_complete:
        folds.fold("Every network of the sweep", table)
