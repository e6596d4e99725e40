"""The target and the network at points chosen to be drawn."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.measure import typical_points
from mdcnn.experiment.result import Result
from mdcnn.network import Layer, Network
from mdcnn.targets.target import Target

_DIAGRAM = (60, 6)  # the most layers and channels drawn


@dataclass(frozen=True, eq=False)
class Path:
    """A straight line through the domain: along the ridge if there is one, else along an input."""

    name: str
    position: Array  # (n,)
    x: Array  # (n, d)


def target_of(result: Result) -> Target | None:
    return result.problem.target if isinstance(result.problem, FunctionProblem) else None


def path(
    result: Result, unit_positions: Array, axis: int = 0, through: Array | None = None
) -> Path:
    """Positions run from -1 to 1. Other inputs stay at `through`, by default the centre."""
    target, domain = target_of(result), result.network.input_domain
    if target and target.ridge:
        x = target.domain.along(target.ridge.direction, unit_positions)
        return Path("t, the position along the ridge", unit_positions, x)
    x = np.tile(domain.centre if through is None else through, (len(unit_positions), 1))
    x[:, axis] = domain.centre[axis] + domain.radius[axis] * unit_positions
    return Path(result.input_names[axis], x[:, axis], x)


def section(result: Result, axis: int = 0, points: int = 129) -> tuple[str, pd.DataFrame]:
    """The path's name, and (position, network, target, error, knot) along it."""
    knots = result.fit.thresholds if result.fit and result.fit.is_ridge else np.empty(0)
    knots = knots[np.abs(knots) <= 1] if len(knots) <= 130 else knots[:0]
    positions = np.union1d(
        np.linspace(-1, 1, points), np.append(knots, (knots[1:] + knots[:-1]) / 2)
    )
    line, target = path(result, positions, axis), target_of(result)
    network = result.network(line.x)
    truth = target(line.x) if target else np.full(len(network), np.nan)
    columns = {"position": line.position, "network": network, "target": truth}
    return line.name, pd.DataFrame(
        columns | {"error": network - truth, "knot": np.isin(positions, knots)}
    )


def plane(result: Result, axes: tuple[int, int], side: int = 72) -> pd.DataFrame:
    """(x, y, network, target, error) at cell centres of a grid through the centre, row by row."""
    domain, target = result.network.input_domain, target_of(result)
    centres = (np.arange(side) + 0.5) * 2 / side - 1
    z = np.zeros((side * side, domain.dim))
    z[:, axes[0]], z[:, axes[1]] = np.tile(centres, side), np.repeat(centres, side)
    x = domain.from_unit(z)
    network = result.network(x)
    truth = target(x) if target else np.full(len(x), np.nan)
    columns = {"x": x[:, axes[0]], "y": x[:, axes[1]], "network": network, "target": truth}
    return pd.DataFrame(columns | {"error": network - truth})


def error_by_distance(result: Result, target: Target) -> pd.DataFrame:
    """Errors all over the domain, against the distance from its centre (1 is a corner)."""
    x = np.vstack(
        [typical_points(target, 0, 500), target.domain.extremes(500, np.random.default_rng(0))]
    )
    distance = np.sqrt(np.mean(target.domain.to_unit(x) ** 2, axis=1))
    return pd.DataFrame({"position": distance, "error": result.network(x) - target(x)})


def blocks(network: Network) -> pd.DataFrame:
    """A block for each channel of each layer, as tall as it is wide; of a big network, a sample."""
    depth, shape = len(network.layers), network.outline
    numbers = np.unique(np.linspace(1, depth, min(depth, _DIAGRAM[0])).round().astype(int))
    step = max(depth - 1, 1) / max(len(numbers) - 1, 1)
    lanes = min(shape.channels, _DIAGRAM[1] if depth > 1 else 10)
    rows = []
    for index, number in enumerate(numbers):
        layer = network.layers[number - 1]
        channels, width = layer.bias.shape
        shown = np.linspace(0, channels - 1, min(channels, lanes)).round().astype(int)
        middle, half = 1 + index * step, 0.44 * max(width / shape.width, 0.04)
        for lane, channel in enumerate(shown):
            box = (middle - 0.42 * step, middle + 0.42 * step, lane + 0.5 - half, lane + 0.5 + half)
            rows.append(
                (number, channel + 1, _role(layer, channel), layer.stage or "", width, *box)
            )
    columns = ["layer", "channel", "role", "stage", "width", "left", "right", "top", "bottom"]
    return pd.DataFrame(rows, columns=columns)


def _role(layer: Layer, channel: int) -> str:
    if not layer.filters[channel].any():
        return "idle"
    return re.sub(r" \d+$", "", layer.names[channel]) if layer.names else "channel"
