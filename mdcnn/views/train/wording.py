"""What the Train page says around its panels."""

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts
from mdcnn.text import plural
from mdcnn.training import ENDINGS, Snapshot, Status
from mdcnn.views.train.runs import Setup


def subject(preview: Result) -> str:
    stored = plural(preview.network.outline.stored, "parameter")
    return f"{verdicts.subject(preview)} · {stored} (counted)"


def about_constructed(constructed: Result) -> list[str]:
    """A table's many notes have their own place, on Overview."""
    notes = [*filter(None, [constructed.shortfall]), *constructed.notes * (not constructed.dataset)]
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
        f"Your earlier run ({setup.name} for {setup.problem.label}, "
        f"{plural(snapshot.steps, 'step')}) "
        "had other settings. It is kept until you train this one."
    )
