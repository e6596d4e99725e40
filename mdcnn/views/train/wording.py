"""What the Train page says around its panels."""

from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.text import at_most, compared, number, plural, share_text
from mdcnn.training import ENDINGS, Snapshot, Status
from mdcnn.views.train.runs import Setup


def standing(snapshot: Snapshot, problem: Problem, is_tuned: bool) -> str:
    """How far the run's best network has come, without a full stop."""
    if not snapshot.steps:
        return "It comes with its weights" if is_tuned else "Not yet: its weights are random"
    after = f"After {plural(snapshot.steps, 'step')}"
    if not snapshot.best.step:
        return f"{after} it has not improved"
    if problem.classes:
        return f"{after} it gets {_share_right(snapshot)} right"
    return f"{after} it is {compared(snapshot.best.test, snapshot.history[0].test)} at the start"


def headline(snapshot: Snapshot, setup: Setup) -> str:
    ending = (
        "." if snapshot.steps else f"; press Play to {'improve them' if setup.tuned else 'train'}."
    )
    return standing(snapshot, setup.problem, bool(setup.tuned)) + ending


def evidence(snapshot: Snapshot, problem: Problem) -> str:
    error, first = snapshot.best.test, snapshot.history[0].test
    now, before = f"typically off by {number(error)} on unseen examples", number(first)
    if problem.classes:
        now, before = f"{_share_right(snapshot)} of unseen examples right", share_text(1 - first)
    return f"Measured: {now}{f', from {before} at the start' * bool(snapshot.best.step)}."


def about_other_pages(snapshot: Snapshot, setup: Setup) -> str:
    """Where nothing can be constructed, they show this design trained, and so do far better."""
    is_fresh = not (snapshot.steps or setup.tuned or setup.problem.fits)
    return " Other pages train their own copy." * is_fresh


def _share_right(snapshot: Snapshot) -> str:
    is_estimate = snapshot.steps and not snapshot.ended  # pooled over its latest steps
    share = 1 - snapshot.best.test
    return f"about {share:.0%}" if is_estimate else share_text(share)


def largest(trained: Result, constructed: Result) -> str:
    """Fine-tuning lowers the typical error, and may raise the largest meanwhile."""
    if not (trained.errors and constructed.errors):
        return ""
    ours, theirs = at_most(trained.errors.max), at_most(constructed.errors.max)
    if ours == theirs:
        return f"Its largest error is the same, {ours}."
    change = "higher" if trained.errors.max > constructed.errors.max else "lower"
    return f"Its largest error is {change}: {ours} against {theirs}."


def about_constructed(constructed: Result, snapshot: Snapshot) -> list[str]:
    """A table's many notes have their own place, on Overview."""
    notes = [*filter(None, [constructed.shortfall]), *constructed.notes * (not constructed.dataset)]
    has_dead = any("dead" in note for note in snapshot.notes)
    notes += ["It leaves some channels dead on purpose."] * has_dead
    return [f"About the constructed network: {note}" for note in notes]


def state(status: Status) -> str:
    """What the job is doing, or why it is not."""
    if status.state == "waiting":
        return (
            f"Others are training, so you are number {status.place} in the queue; it will "
            "start by itself."
        )
    return status.message or {"running": "Training.", "paused": "Paused."}.get(status.state, "")


def alerts(status: Status, snapshot: Snapshot) -> list[str]:
    """Why it is not training, if the visitor did not ask for that, and what is wrong with it."""
    if snapshot.ended:
        return [f"{ENDINGS[snapshot.ended]} Its best weights are kept.", *snapshot.notes]
    unasked = status.state == "waiting" or bool(status.message)
    return [state(status)] * unasked + list(snapshot.notes)


def set_aside(setup: Setup, snapshot: Snapshot) -> str:
    return (
        f"Your earlier run ({plural(snapshot.steps, 'step')}) was for {setup.problem.label} "
        "with other settings, and is kept."
    )
