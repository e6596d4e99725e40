"""The editor's side of the page: its edits become settings, and the settings become its drawing."""

from dataclasses import replace
from functools import partial

from mdcnn.design import Design
from mdcnn.errors import InputError
from mdcnn.experiment.loaded import why_not
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.settings_table import TUNE, NetworkSettings, TrainSettings
from mdcnn.views.editor import edits, payload, starts
from mdcnn.views.editor.draft import Choice
from mdcnn.views.editor.edits import Edit
from mdcnn.views.editor.stacks import Stacks
from mdcnn.views.editor.starts import CONSTRUCTED, OPENED, Start
from mdcnn.views.train.runs import Setup
from mdcnn.views.train.state import TrainingState, Trial


class NoDesign(InputError):
    """No design has the shape of the network in the editor."""


def in_hand(training: TrainingState, context: Context) -> Context:
    """With the visitor's latest settings, and an opened network only if that is the start."""
    visitor, draft = training.visitor, training.draft
    chosen = Choice(visitor.settings.train, visitor.settings.design)
    if chosen[:2] != draft.present[:2]:  # by a link, the sidebar or another page
        draft.go(chosen, remember=bool(draft.present.train))
    if visitor.settings is not context.settings or context.network:
        context = replace(context, settings=visitor.settings, network=None)
    shown, problem = visitor.shown, context.problem
    is_new = shown and shown.origin == "loaded" and shown is not training.offered
    if shown and problem and is_new and not why_not(shown.network, problem):
        training.offered = shown
        draft.go(chosen._replace(opened=shown))
    opened = draft.present.opened
    is_usable = opened and problem and not why_not(opened.network, problem)
    return replace(context, network=opened) if is_usable else context


def take(training: TrainingState, context: Context, message: object) -> bool:
    """Apply the browser's new edits. Were there any?"""
    is_new = training.draft.take(message, partial(_apply, training, context))
    training.edited |= is_new
    return is_new


def recall(training: TrainingState, trial: Trial) -> None:
    """Put the settings back as they were for a run, and show its network on the other pages."""
    visitor, settings, tuned = training.visitor, trial.settings, trial.run.setup.tuned
    opened = tuned if tuned and tuned.origin == "loaded" else None
    visitor.adopt(visitor.settings.taking(settings, NetworkSettings, TrainSettings))
    training.draft.go(Choice(settings.train, settings.design, opened))
    if trial.run is training.kept and training.result:
        visitor.show_own(training.result)


def stacks_of(setup: Setup) -> Stacks:
    """Refuses a line that cannot be read."""
    if tuned := setup.tuned:
        return tuned.derived("stacks", lambda: Stacks.of_network(tuned.network))
    return payload.counted(setup.problem.blueprint(setup.design))


def designed(setup: Setup) -> Setup:
    """For training from random weights: a network's own shape as a design, or else why not."""
    if not setup.tuned:
        return setup
    stacks = stacks_of(setup)
    design = stacks.nearest_design()
    if reason := stacks.unlike(setup.problem.blueprint(design)):
        raise NoDesign(
            f"The studies change a design, and this network's shape is not one: {reason}. "
            "Go on from the nearest design, or start from another."
        )
    return Setup(setup.problem, replace(setup.spec, design=str(design)))


def to_nearest(training: TrainingState, setup: Setup) -> None:
    """Leave a network's weights for the design that is most like it."""
    training.draft.go(_drawn(stacks_of(setup).nearest_design()))
    _adopt(training)


def drawing(training: TrainingState, setup: Setup) -> payload.Payload:
    """All that the editor shows but for the weights. With a "fault" it cannot be trained."""
    problem, draft, tuned = setup.problem, training.draft, setup.tuned
    offered, line = _starts(training, problem), setup.spec.design or ""
    try:
        stacks = stacks_of(setup)
        drawn, design = payload.drawing(stacks), stacks.nearest_design()
        chosen = next((name for name, each in offered.items() if each.design == design), "")
        line, drawn["key"] = str(design), str(hash(setup.key))
    except InputError as error:
        part = edits.readable_part(line)
        drawn, chosen = payload.broken(problem.blueprint(part) if part else None, error), ""
    if tuned:
        chosen = CONSTRUCTED if tuned.construction else OPENED
    return drawn | {
        "choices": payload.CHOICES,
        "grid": problem.grid or (problem.domain.dim,),
        "classes": problem.classes,
        "line": line,
        "isTuned": bool(tuned),
        "starts": [
            {"name": name, "label": each.label, "help": each.refusal or each.help}
            | {"isChosen": name == chosen, "isRefused": bool(each.refusal)}
            for name, each in offered.items()
        ],
        "token": draft.token,
        "taken": draft.taken,
        "canUndo": bool(draft.past),
        "canRedo": bool(draft.future),
        "refusal": payload.complaint(draft.refusal),
    }


def _starts(training: TrainingState, problem: Problem) -> dict[str, Start]:
    offered = starts.designs(problem)
    if problem.fits:
        help_text = "The network that the sidebar constructs, with its weights, to fine-tune."
        offered[CONSTRUCTED] = Start("Constructed", help_text)
    if opened := _opened(training):
        reason = why_not(opened.network, problem)
        offered[OPENED] = Start(
            opened.name or "Opened network",
            "The network that you opened, with its weights, to fine-tune.",
            refusal=f"That network cannot be trained here, since {reason}." if reason else "",
        )
    return offered


def _opened(training: TrainingState) -> Result | None:
    found = training.visitor.opened
    return found[0] if found and found[0].origin == "loaded" else None


def _apply(training: TrainingState, context: Context, edit: Edit) -> None:
    draft, context = training.draft, in_hand(training, context)
    assert context.problem
    match edit.kind:
        case "undo":
            draft.undo()
        case "redo":
            draft.redo()
        case "recall":
            for trial in training.tried.values():
                if trial.number == edit.amount:
                    recall(training, trial)
        case "start":
            draft.go(_start(training, context.problem, edit.text))
        case "line":  # the slips on the way to a line are not worth going back to
            draft.go(_drawn(edits.tidied(edit.text)), edits.is_readable(draft.present.design))
        case _:
            setup = Setup.of(context)
            design = stacks_of(setup).nearest_design() if setup.tuned else setup.design
            if (new := edits.edited(design, edit)) != design:
                draft.go(_drawn(new))
    _adopt(training)


def _adopt(training: TrainingState) -> None:
    visitor, chosen = training.visitor, training.draft.present
    visitor.adopt(replace(visitor.settings, train=chosen.train, design=chosen.design))


def _start(training: TrainingState, problem: Problem, name: str) -> Choice:
    start = _starts(training, problem).get(name)
    if start is None or start.refusal:
        raise InputError(start.refusal if start else "That start is gone; choose another.")
    if name == CONSTRUCTED:
        return Choice(TUNE, "")
    return _drawn(start.design or "")._replace(opened=None if start.design else _opened(training))


def _drawn(design: Design | str) -> Choice:
    return Choice(Settings.train, str(design))
