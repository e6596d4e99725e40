"""The input that is followed through the layers, held as places from -1 to 1 in each range.

Places can go in a link, where a table's own values must not.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.studies import plot_points
from mdcnn.text import number

# Not the centre, where every cell would be 0 and there would be nothing to follow.
_OPENING = (0.4, -0.3, 0.6, 0.2, -0.5)
_PLACE = re.compile(r"(\d{1,3}):(-?\d(?:\.\d{1,17})?)", re.ASCII)


@dataclass(frozen=True)
class Dial:
    """One thing that can be moved: an input, or a column of categories that fills several."""

    name: str
    axes: tuple[int, ...]
    categories: tuple[str, ...] = ()
    place: float = 0.0

    @property
    def choice(self) -> int:
        """Which category the place stands for."""
        return round((self.place + 1) / 2 * (len(self.axes) - 1))

    def place_of(self, choice: int) -> float:
        return 2 * choice / max(len(self.axes) - 1, 1) - 1


@dataclass(frozen=True, eq=False)
class Probe:
    x: Array  # (d,), in the user's units
    dials: tuple[Dial, ...]  # none for a ridge, which moves along its direction
    moved: int  # the dial in hand, counted from 0
    name: str  # of what moves
    value: str


def probe(result: Result, settings: Settings) -> Probe:
    target, along = result.target, settings.along
    if target and target.ridge:
        x = plot_points.path(result, np.array([along])).x[0]
        return Probe(x, (), 0, "t", number(along, 3))
    placed, domain = places(settings.point), result.network.input_domain
    dials = tuple(
        replace(dial, place=placed.get(i + 1, _OPENING[i % len(_OPENING)]))
        for i, dial in enumerate(dials_of(result))
    )
    z = np.zeros(domain.dim)
    for dial in dials:
        z[dial.axes[0]] = dial.place
    index = min(settings.moved, len(dials)) - 1
    if domain.ball:  # the input in hand goes where it is put, and the others make room
        axis, place = dials[index].axes[0], dials[index].place
        z[axis] = 0.0
        z *= min(1.0, np.sqrt(1 - place**2) / (np.linalg.norm(z) or 1.0))
        z[axis] = place
    x = domain.from_unit(z)
    for dial in dials:
        if dial.categories:
            x[list(dial.axes)] = np.arange(len(dial.axes)) == dial.choice
    dial = dials[index]
    value = dial.categories[dial.choice] if dial.categories else number(x[dial.axes[0]], 4)
    return Probe(x, dials, index, dial.name, value)


def places(point: str) -> dict[int, float]:
    """By dial, counted from 1. What cannot be read is left out."""
    found = filter(None, map(_PLACE.fullmatch, point.split(",")))
    return {int(match[1]): min(max(float(match[2]), -1.0), 1.0) for match in found}


def with_place(point: str, dial: int, place: float) -> str:
    placed = places(point) | {dial: place}
    return ",".join(f"{key}:{round(placed[key], 3):g}" for key in sorted(placed))


def dials_of(result: Result) -> list[Dial]:
    sources = result.network.inputs
    found: dict[str | int, Dial] = {}
    for axis, name in enumerate(result.input_names):
        if sources and (category := sources[axis].category) is not None:
            column = sources[axis].column
            old = found.get(column, Dial(column, ()))
            found[column] = Dial(column, (*old.axes, axis), (*old.categories, category))
        else:
            found[axis] = Dial(name, (axis,))
    return list(found.values())
