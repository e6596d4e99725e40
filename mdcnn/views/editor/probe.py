"""The inputs at which a network is run for each frame, and what it is meant to give there."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.geometry import Grid
from mdcnn.studies import plot_points
from mdcnn.training import Data

_WORK = 1.5e7  # multiplications for a frame; a larger network is run at fewer points
_SAMPLES = 512  # the most that are drawn
_EXAMPLES = 8  # of a signal or an image


@dataclass(frozen=True, eq=False)
class Probe:
    """A curve or a map runs through the domain. The other kinds are test rows."""

    kind: Literal["curve", "map", "rows", "examples"]
    x: Array  # (n, d)
    # How the points lie in a channel's small picture. On a grid there is none: its cells are shown.
    tile: Grid | None
    about: str  # what that picture is
    backdrop: dict[str, Any]  # what does not change as the network learns

    @classmethod
    def of(cls, result: Result, data: Data) -> "Probe":
        outline = result.network.outline
        room = int(_WORK / (outline.multiplications + 10 * outline.units))
        is_ridge = bool(result.problem and result.problem.is_ridge)
        if not data.grid and not data.classes and (is_ridge or data.dim == 1):
            return _curve(result, data, min(max(room, 17), 161))
        if not data.grid and (data.dim == 2 or result.target):
            return _map(result, data, min(max(math.isqrt(room), 7), 36))
        if data.classes and data.grid:
            return _examples(data, min(max(room, 4), _EXAMPLES))
        return _rows(data, min(max(room, 12), 240))


def floats(values: Array) -> bytes:
    return np.asarray(values, "<f8").tobytes()


def _curve(result: Result, data: Data, points: int) -> Probe:
    path, target = plot_points.path(result, np.linspace(-1, 1, points)), result.target
    backdrop = {"across": path.name, "up": data.outcome or "", "places": floats(path.position)}
    if target:
        fine = plot_points.path(result, np.linspace(-1, 1, 401))
        backdrop["target"] = floats(np.column_stack([fine.position, target(fine.x)]))
    if _shows_samples(result, data):
        x, y = data.training.thinned(_SAMPLES)
        ridge = target and target.ridge
        along = data.domain.to_unit(x) @ ridge.direction if ridge else x[:, 0]
        backdrop["samples"] = floats(np.column_stack([along, y]))
    name = "the input" if path.name == plot_points.ALONG_RIDGE else path.name
    return Probe("curve", path.x, (points,), f"its mean, as {name} varies", backdrop)


def _map(result: Result, data: Data, side: int) -> Probe:
    """Over the first two inputs, from the top row down, with any others at their centres."""
    centres, z = (np.arange(side) + 0.5) * 2 / side - 1, np.zeros((side * side, data.dim))
    z[:, 0], z[:, 1] = np.tile(centres, side), np.repeat(centres[::-1], side)
    x, (across, up) = data.domain.from_unit(z), result.input_names[:2]
    backdrop = {"across": across, "up": up, "side": side, "isSlice": data.dim > 2}
    if result.target:
        backdrop["target"] = floats(result.target(x))
    if data.dim == 2 and _shows_samples(result, data):
        rows = data.training.thinned(_SAMPLES)
        backdrop["samples"] = floats(np.column_stack([data.domain.to_unit(rows.x), rows.y]))
    about = f"the mean over cells, as {across} and {up} vary"
    return Probe("map", x, (side, side), about, backdrop)


def _rows(data: Data, count: int) -> Probe:
    rows = data.test.take(np.argsort(data.test.y, kind="stable")).thinned(count)
    outcome = data.outcome or "outcome"
    backdrop = {"outcome": outcome, "actual": floats(rows.y)}
    if data.grid:
        return Probe("rows", rows.x, None, "the cells, for one test row", backdrop)
    order = "class by class" if data.classes else f"by rising {outcome}"
    about = f"the mean over cells, over test rows {order}"
    return Probe("rows", rows.x, (len(rows.y),), about, backdrop)


def _examples(data: Data, count: int) -> Probe:
    """Of as many classes as there is room for. The drawing follows the first."""
    y = data.test.y
    turns = np.zeros(len(y), int)  # each row's place among those of its class
    for label in np.unique(y):
        turns[y == label] = np.arange(np.count_nonzero(y == label))
    rows = data.test.take(np.argsort(turns, kind="stable")[:count])
    low, span = rows.x.min(), np.ptp(rows.x) or 1.0
    pictures = np.round(255 * (rows.x - low) / span).astype(np.uint8).tobytes()
    backdrop = {"actual": floats(rows.y), "pictures": pictures, "grid": data.grid}
    about = "the cells, for the first example"
    return Probe("examples", rows.x, None, about, backdrop)


def _shows_samples(result: Result, data: Data) -> bool:
    """Many samples of a function would only hide it."""
    return not result.target or len(data.training.y) <= _SAMPLES
