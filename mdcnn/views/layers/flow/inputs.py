"""What the visitor can put in: examples, and a brush whose strokes look like them.

Without a table's rows, all of it comes from the range of inputs that the network states.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.experiment.result import Result
from mdcnn.network import Network
from mdcnn.settings import Settings
from mdcnn.text import number
from mdcnn.views.layers.contents import spread
from mdcnn.views.layers.packing import encoded
from mdcnn.views.layers.probe import dials_of, probe

if TYPE_CHECKING:
    from mdcnn.tables import Dataset

_EXAMPLES, _NUMBERS = 20, 50_000  # the most examples, and numbers in all of them
_STUDIED = 200  # rows, for the brush


@dataclass(frozen=True, eq=False)
class Inputs:
    x: Array  # (examples, d)
    opening: int  # the example to start with, counted from 1
    payload: dict[str, Any]


def of(result: Result) -> Inputs:
    rows, grid = result.dataset, result.network.grid
    opening = 1
    if rows:
        chosen = _chosen(rows)
        x, y = rows.x[chosen], rows.y[chosen].tolist()
        labels = [rows.classes[int(v)] if rows.classes else number(v, 3) for v in y]
        examples = [{"label": label, "truth": v} for label, v in zip(labels, y, strict=True)]
        studied = np.vstack([x, rows.x[spread(len(rows.y), _STUDIED)]])
        if rows.classes:  # the first that it gets right, if any
            opening += int(np.argmax(result.network(x).argmax(axis=1) == y))
    else:
        x = studied = _made_up(result.network) if grid else probe(result, Settings()).x[None]
        examples = [{"label": "made up", "truth": None}]
    payload: dict[str, Any] = {
        "examples": [each | {"x": encoded(row)} for each, row in zip(examples, x, strict=True)]
    }
    if grid:
        return Inputs(x, opening, payload | {"brush": brush(studied.reshape(-1, *grid))})
    domain = result.network.input_domain
    payload["dials"] = [
        {"name": dial.name, "axes": dial.axes, "categories": dial.categories}
        | {"low": float(domain.low[dial.axes[0]]), "high": float(domain.high[dial.axes[0]])}
        for dial in dials_of(result)
    ]
    return Inputs(x, opening, payload)


def brush(samples: Array) -> dict[str, Any]:
    """From (n, *grid) samples: their range and background, and for images a typical stroke."""
    low, high = float(samples.min()), float(samples.max())
    found = {"low": low, "high": high if high > low else low + 1.0}
    if samples.ndim == 2:
        return found | {"background": float(np.median(samples))}
    edges = np.hstack([samples[:, 0], samples[:, -1], samples[:, :, 0], samples[:, :, -1]])
    background = float(np.median(edges))
    extremes = np.median(samples.max(axis=(1, 2))), np.median(samples.min(axis=(1, 2)))
    ink = float(max(extremes, key=lambda value: abs(value - background)))
    if ink == background:
        ink = found["high"]
    marked = np.abs(samples - ink) < np.abs(samples - background)
    # A stroke's area is its thickness times half its outline. Counted along the grid, an outline
    # comes out 4 / pi times too long.
    padded = np.pad(marked, [(0, 0), (1, 1), (1, 1)])
    outline = sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (1, 2)) * np.pi / 4
    thickness = 2 * np.count_nonzero(marked) / (outline or 1.0)
    # The share of its height or width that a large example covers.
    shares = np.maximum(*(marked.any(axis=axis).mean(axis=1) for axis in (1, 2)))
    extent = float(np.quantile(shares, 0.95))
    stroke = {"ink": ink, "radius": max(float(thickness), 1.0) / 2, "extent": extent or 1.0}
    return found | {"background": background} | stroke


def _chosen(rows: "Dataset") -> Indices:
    """Test rows: one of each class in turn, or else from the least outcome to the greatest."""
    count = min(_EXAMPLES, _NUMBERS // rows.dim)
    pool = rows.test if len(rows.test) else np.arange(len(rows.y))
    pool = pool[np.argsort(rows.y[pool], kind="stable")]
    if not rows.classes:
        return pool[spread(len(pool), count)]
    turn = np.arange(len(pool)) - np.searchsorted(rows.y[pool], rows.y[pool])
    return pool[np.argsort(turn, kind="stable")[:count]]


def _made_up(network: Network) -> Array:
    """(1, d): a ring, or one wave."""
    assert network.grid
    domain = network.input_domain
    low, high = float(domain.low.min()), float(domain.high.max())
    axes = np.meshgrid(*(np.linspace(-1, 1, side) for side in network.grid), indexing="ij")
    if len(axes) == 1:
        shares = np.sin(2 * np.pi * axes[0]) * np.exp(-4 * axes[0] ** 2)
        return (low + (high - low) * (0.5 + 0.5 * shares / (np.abs(shares).max() or 1.0)))[None]
    reach = max(0.1, 1.5 / min(network.grid))
    shares = np.clip(2 - 2 * np.abs(np.hypot(axes[0], 1.4 * axes[1]) - 0.62) / (1.6 * reach), 0, 1)
    background = 0.0 if low < 0 < high and not network.inputs else low
    return (background + (high - background) * shares).reshape(1, -1)
