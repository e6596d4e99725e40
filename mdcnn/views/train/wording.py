"""What the Train page says around its panels."""

import pandas as pd

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts
from mdcnn.text import listing, number, plural
from mdcnn.training import ENDINGS, KINDS, Snapshot, Status
from mdcnn.views.train import race
from mdcnn.views.train.race import Snapshots
from mdcnn.views.train.runs import Setup

_ABOUT_EQUAL = 1.25  # the most that the largest of such counts is, over the least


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


def race_invitation(setup: Setup) -> str:
    dim = setup.problem.domain.dim
    sizes = {KINDS[shape.kind]: shape.outline(dim).stored for shape in race.shapes(setup)}
    counts = listing([f"{name} {size:,}" for name, size in sizes.items()])
    fairness = f", with about equal parameters (counted): {counts}."
    if max(sizes.values()) > _ABOUT_EQUAL * min(sizes.values()):
        fairness = (
            f", but their parameters differ (counted): {counts}. More layers or channels allow "
            "a closer match."
        )
    return (
        "Which kind of network learns this best? All three start from random weights and get the "
        f"same examples and time{fairness}"
    )


def race_table(setup: Setup, snapshots: Snapshots) -> pd.DataFrame:
    errors, rows = race.finals(race.curves(snapshots)), []
    for shape in race.shapes(setup):
        outline, found = shape.outline(setup.problem.domain.dim), errors[KINDS[shape.kind]]
        counts = (f"{size:,}" for size in (outline.depth, outline.channels, outline.stored))
        spread = map(number, (found.median(), found.min(), found.max()))
        rows.append((KINDS[shape.kind], *spread, *counts))
    measured = [f"{name} error (measured)" for name in ("Median", "Best", "Worst")]
    counted = [f"{name} (counted)" for name in ("Layers", "Channels", "Parameters")]
    return pd.DataFrame(rows, columns=["Network", *measured, *counted])


def samples_invitation(setup: Setup) -> str:
    counts = race.SAMPLE_COUNTS
    return (
        "The paper leaves open how well these networks do on examples that they have not seen. "
        f"This trains the {setup.name} on {counts[0]} to {counts[-1]:,} samples, with "
        f"{100 * setup.spec.noise:g}% noise."
    )
