"""The target and the network at points chosen to be drawn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.experiment.measure import typical_points
from mdcnn.experiment.result import Result
from mdcnn.targets.target import Target

ALONG_RIDGE = "t, the position along the ridge"
_COLUMNS = 600  # of pixels, about
_UNEVEN = np.random.default_rng(0).uniform(-1, 1, 8192)  # so that no wave can hide between them


@dataclass(frozen=True, eq=False)
class Path:
    """A straight line through the domain: along the ridge if there is one, else along an input."""

    name: str
    position: Array  # (n,)
    x: Array  # (n, d)


def path(
    result: Result, unit_positions: Array, axis: int = 0, through: Array | None = None
) -> Path:
    """Positions run from -1 to 1. Other inputs stay at `through`, by default the centre."""
    target, domain = result.target, result.network.input_domain
    if target and target.ridge:
        x = target.domain.along(target.ridge.direction, unit_positions)
        return Path(ALONG_RIDGE, unit_positions, x)
    x = np.tile(domain.centre if through is None else through, (len(unit_positions), 1))
    x[:, axis] = domain.centre[axis] + domain.radius[axis] * unit_positions
    return Path(result.input_names[axis], x[:, axis], x)


def section(
    result: Result, axis: int = 0, points: int = 129, of_error: bool = False
) -> tuple[str, pd.DataFrame]:
    """The path's name, and (position, network, target, error, knot) along it.

    Besides the even `points` it has as many as show every peak of both curves, or of their gap.
    """
    target, fit = result.target, result.fit if result.fit and result.fit.is_ridge else None
    ridge = target and target.ridge
    knots = fit.thresholds[np.abs(fit.thresholds) <= 1] if fit else np.empty(0)
    corners = np.append(knots, (knots[1:] + knots[:-1]) / 2)
    drawn = np.union1d(np.linspace(-1, 1, points), corners if len(knots) <= 130 else [])

    def truth(places: Array, x: Array | None = None) -> Array:
        if ridge or not target:
            return ridge.profile(places) if ridge else np.full(len(places), np.nan)
        return target(path(result, places, axis).x if x is None else x)

    fine = np.union1d(drawn, np.concatenate([_UNEVEN, corners, _peak_places(result, axis)]))
    network = fit.profile(fine) if fit else result.network(path(result, fine, axis).x)
    for curve in (
        [network - truth(fine)] if of_error else [network, truth(fine)][: 1 + bool(target)]
    ):
        drawn = np.union1d(drawn, _missed_peaks(fine, curve, drawn))
    line = path(result, drawn, axis)
    network, wanted = result.network(line.x), truth(drawn, line.x)
    columns = {"position": line.position, "network": network, "target": wanted}
    is_knot = np.isin(drawn, knots) & (len(knots) <= 130)
    return line.name, pd.DataFrame(columns | {"error": network - wanted, "knot": is_knot})


def _peaks(result: Result) -> Array:
    """(n, d) points that a picture must not miss. The largest error's comes last."""
    target, errors = result.target, result.errors
    found = [np.empty((0, result.network.dim)), *([target.landmarks] if target else [])]
    return np.vstack([*found, *([errors.worst] if errors and errors.worst is not None else [])])


def _peak_places(result: Result, axis: int) -> Array:
    target, z = result.target, result.network.input_domain.to_unit(_peaks(result))
    if target and target.ridge:
        return np.append(target.ridge.landmarks, z @ target.ridge.direction).clip(-1, 1)
    return z[:, axis]


def _missed_peaks(places: Array, values: Array, drawn: Array) -> Array:
    """The highest and lowest place in each column of pixels where a line through `drawn` is off."""
    is_drawn = np.isin(places, drawn)
    off = np.abs(values - np.interp(places, places[is_drawn], values[is_drawn]))
    columns = ((places + 1) * _COLUMNS / 2).astype(int)
    missed = np.unique(columns[off > 0.004 * np.ptp(values)])
    if not len(missed):
        return places[:0]
    # A peak's neighbours too, or the line to it would start from the last point drawn.
    inside = np.isin(columns, [missed - 1, missed, missed + 1])
    groups = pd.Series(values[inside], places[inside]).groupby(columns[inside])
    return np.append(groups.idxmin(), groups.idxmax())


def plane(
    result: Result, axes: tuple[int, int], through: Array | None = None, side: int = 72
) -> pd.DataFrame:
    """(x, y, network, target, error) on a grid, row by row; by default through the centre.

    A cell shows its own centre, unless a peak lies in it.
    """
    domain, target = result.network.input_domain, result.target
    centres, shown = (np.arange(side) + 0.5) * 2 / side - 1, list(axes)
    z = np.tile(domain.to_unit(domain.centre if through is None else through), (side * side, 1))
    z[:, shown] = np.column_stack([np.tile(centres, side), np.repeat(centres, side)])
    peaks = domain.to_unit(_peaks(result))[:, shown]
    holding = ((peaks + 1) * side // 2).clip(0, side - 1).astype(int) @ [1, side]
    cells = np.append(np.arange(len(z)), holding)
    x = z[cells]
    x[len(z) :, shown] = peaks
    x = domain.from_unit(x)
    network = result.network(x)
    truth = target(x) if target else np.full(len(x), np.nan)
    unusual = np.abs(truth - truth[cells])
    if result.errors and result.errors.worst is not None:
        unusual[-1] = np.inf
    order = np.lexsort((-unusual, cells))
    worst = order[np.unique(cells[order], return_index=True)[1]]
    columns = {"x": x[: len(z), axes[0]], "y": x[: len(z), axes[1]]}
    columns |= {"network": network[worst], "target": truth[worst]}
    return pd.DataFrame(columns | {"error": (network - truth)[worst]})


def scattered_errors(result: Result, target: Target) -> pd.DataFrame:
    """Errors all over the domain, against t, or else the distance from the centre."""
    extremes, peaks = target.domain.extremes(500, np.random.default_rng(0)), _peaks(result)
    x = np.vstack([typical_points(target, 0, 500), extremes, peaks[:: -1 - len(peaks) // 200]])
    z = target.domain.to_unit(x)
    position = z @ target.ridge.direction if target.ridge else np.sqrt(np.mean(z**2, axis=1))
    return pd.DataFrame({"position": position, "error": result.network(x) - target(x)})
