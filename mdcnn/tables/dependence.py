"""How a network's prediction depends on each of a table's columns."""

import numpy as np
import pandas as pd

from mdcnn import progress
from mdcnn.arrays import Array
from mdcnn.network import Network
from mdcnn.tables.dataset import Dataset
from mdcnn.tables.dates import DAYS, date_text
from mdcnn.tables.matching import input_places

_EFFECT_POINTS, _EFFECT_RUNS = 25, 50_000


def effects(network: Network, dataset: Dataset) -> pd.DataFrame:
    """Partial dependence: the mean prediction over a sample of rows, with one column set by hand.

    "input" is the column's name. A number stands in "value"; a category stands in "category".
    """
    places = input_places(dataset.inputs)
    count = min(len(dataset.y), 200, _EFFECT_RUNS // (_EFFECT_POINTS * len(places)))
    sample = dataset.x[np.random.default_rng(0).choice(len(dataset.y), count, replace=False)]
    parts = []
    for done, (column, place) in enumerate(places.items()):
        progress.report(done / len(places), "Finding each input's effect")
        names = [dataset.inputs[j].category for j in place]
        is_number = names[0] is None
        settings = _steps(dataset.x[:, place[0]])[:, None] if is_number else np.eye(len(place))
        points = np.tile(sample, (len(settings), 1))
        points[:, place] = np.repeat(settings, count, axis=0)
        part = {
            "input": column,
            "value": settings[:, 0] if is_number else np.nan,
            "category": None if is_number else names,
            "prediction": network(points).reshape(-1, count).mean(axis=1),
        }
        if dataset.inputs[place[0]].unit == DAYS:
            start = np.floor(settings[0, 0])
            part["input"] = f"{column} (days after {date_text(start)})"
            part["value"] = settings[:, 0] - start
        parts.append(pd.DataFrame(part).astype({"category": "str"}))
    return pd.concat(parts, ignore_index=True)


def _steps(values: Array) -> Array:
    """The column's own values if they are few; else even steps, leaving out the far ends."""
    different = np.unique(values)
    if len(different) <= _EFFECT_POINTS:
        return different
    low, high = np.quantile(values, [0.01, 0.99])
    if low == high:
        low, high = different[0], different[-1]
    return np.linspace(low, high, _EFFECT_POINTS)
