"""What stays in the data but deserves a look: wild values, duplicates, a give-away column."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import quote
from mdcnn.tables.dataset import Dataset
from mdcnn.tables.on_grid import peaks
from mdcnn.tables.wording import row_list
from mdcnn.text import plural

_WILD = 10  # times the width of the middle four fifths of a column
_GIVEAWAY = 0.97  # correlation with the outcome
_SAMPLE = 5000


class Cautions(NamedTuple):
    notes: list[str]
    has_wild: bool
    giveaways: tuple[str, ...]


def find_cautions(dataset: Dataset, groups: Indices) -> Cautions:
    """`groups` gives equal rows the same number. A grid's cells are looked at as one."""
    x, y, outcome, rows = dataset.x, dataset.y, dataset.outcome, dataset.rows
    wild, giveaways = [None if dataset.classes else _wild(quote(outcome), y, rows)], {}
    if dataset.grid and not dataset.table.pictures:
        wild.append(_wild("A row's largest cell", peaks(x), rows))
    inputs = () if dataset.grid else dataset.inputs
    for j, source in enumerate(inputs):
        progress.report(j / len(inputs), "Looking for wild values")
        if source.category is None:
            values = np.ascontiguousarray(x[:, j])
            wild.append(_wild(quote(source.column), values, rows))
            if len(inputs) > 1 and (note := _giveaway(source.column, values, outcome, y)):
                giveaways[source.column] = note
    advice = "Wild values are kept, and can spoil a fit. " * any(wild)
    notes = [*giveaways.values(), advice + " ".join(filter(None, wild)), _duplicates(groups, rows)]
    return Cautions([note for note in notes if note], any(wild), tuple(giveaways))


def _middle(values: Array) -> tuple[float, float]:
    return np.quantile(values, 0.1, method="higher"), np.quantile(values, 0.9, method="lower")


def is_wild(values: Array) -> NDArray[np.bool_]:
    low, high = _middle(values)
    return (np.maximum(low - values, values - high) > _WILD * (high - low)) & (low < high)


def _wild(subject: str, values: Array, rows: Indices) -> str | None:
    if not (wild := is_wild(values)).any():
        return None
    low, high = _middle(values)
    return (
        f"{subject} is mostly between {low:.6g} and {high:.6g}, but has "
        f"{plural(int(wild.sum()), 'wild value')}, as far out as "
        f"{values[np.abs(values - low).argmax()]:.7g} ({row_list(rows[wild])})."
    )


def tied_columns(dataset: Dataset) -> list[str]:
    """The columns of numbers of which the others explain over 98%, by a straight line."""
    numeric = [j for j, source in enumerate(dataset.inputs) if source.category is None]
    if len(numeric) < 2 or len(dataset.y) < 3 * len(numeric):
        return []
    sample = dataset.domain.to_unit(dataset.x[:: -(-len(dataset.y) // _SAMPLE)])[:, numeric]
    correlations = pd.DataFrame(sample).corr().fillna(0.0).to_numpy(copy=True)
    np.fill_diagonal(correlations, 1 + 1e-9)
    inflation = np.diag(np.linalg.inv(correlations))  # 1 / (1 - R²)
    return [dataset.inputs[j].column for j in np.array(numeric)[inflation > 50]]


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
