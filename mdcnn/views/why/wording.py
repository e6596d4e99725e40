"""What the page says around the studies."""

import pandas as pd

from mdcnn.text import listing, number
from mdcnn.training import KINDS
from mdcnn.views.train.runs import Setup
from mdcnn.views.why import race
from mdcnn.views.why.race import Snapshots

_ABOUT_EQUAL = 1.25  # the most that the largest of such counts is, over the least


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
