"""What stays in the data but deserves a look: wild values, duplicates, a give-away column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import quote
from mdcnn.network import Input
from mdcnn.tables.wording import row_list
from mdcnn.text import plural

_WILD = 10  # times the width of the middle four fifths of a column
_GIVEAWAY = 0.97  # correlation with the outcome
_SAMPLE = 5000


def suspects(
    x: Array, y: Array, inputs: Sequence[Input], outcome: str, groups: Indices, rows: Indices
) -> list[str]:
    notes = [_wild(outcome, y, rows), _duplicates(groups, rows)]
    for j, source in enumerate(inputs):
        progress.report(j / len(inputs), "Looking for wild values")
        if source.category is None:
            values = np.ascontiguousarray(x[:, j])
            notes.append(_wild(source.column, values, rows))
            if len(inputs) > 1:
                notes.append(_giveaway(source.column, values, outcome, y))
    return [note for note in notes if note]


def _wild(name: str, values: Array, rows: Indices) -> str | None:
    low, high = np.quantile(values, 0.1, method="higher"), np.quantile(values, 0.9, method="lower")
    distance = np.maximum(low - values, values - high)
    wild = distance > _WILD * (high - low)
    if low == high or not wild.any():
        return None
    return (
        f"{quote(name)} is mostly between {low:.6g} and {high:.6g}, but has "
        f"{plural(int(wild.sum()), 'wild value')}, as far out as {values[distance.argmax()]:.7g} "
        f"({row_list(rows[wild])}). Wild values are kept, and can spoil a fit: check them."
    )


def _duplicates(groups: Indices, rows: Indices) -> str | None:
    repeats = pd.Series(groups).duplicated().to_numpy()
    if not repeats.any():
        return None
    return (
        f"Found {plural(int(repeats.sum()), 'duplicate row')} ({row_list(rows[repeats])}). "
        "Duplicates are kept, always on the same side of the split as their originals."
    )


def _giveaway(name: str, values: Array, outcome: str, y: Array) -> str | None:
    step = -(-len(y) // _SAMPLE)
    pair = pd.DataFrame({"input": values[::step], "outcome": y[::step]})
    pair /= pair.abs().max()  # the squares of huge values would overflow
    straight, ranked = (abs(pair.corr(kind).to_numpy()[0, 1]) for kind in ("pearson", "spearman"))
    # One wild row can make any two columns correlate, but not their ranks.
    if not (ranked > 0.9999 or (straight > _GIVEAWAY and ranked > 0.9)):
        return None
    return (
        f"{quote(name)} nearly gives {quote(outcome)} away (correlation "
        f"{max(straight, ranked):.3f}); leave it out unless it is known before the outcome is."
    )
