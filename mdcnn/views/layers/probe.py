"""The input that is followed through the layers, held as places from -1 to 1 in each range.

Places can go in a link, where a table's own values must not.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.settings import Settings
from mdcnn.studies import plot_points

STOPS = 101  # places of a slider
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

    def choices(self, places: Array) -> Array:
        """Which category each place stands for, counted from 0."""
        return np.floor((places + 1) / 2 * (len(self.axes) - 1) + 0.5)

    @property
    def stops(self) -> Array:
        """The places to which it can be moved."""
        return np.linspace(-1, 1, len(self.categories) or STOPS).round(3)


@dataclass(frozen=True, eq=False)
class Probe:
    result: Result
    dials: tuple[Dial, ...]  # a ridge has one, with no axes: it moves along its direction
    moved: int  # the dial in hand, counted from 0

    @property
    def dial(self) -> Dial:
        return self.dials[self.moved]

    @property
    def places(self) -> tuple[float, ...]:
        return tuple(dial.place for dial in self.dials)

    @cached_property
    def x(self) -> Array:
        """(d,), in the user's units."""
        return np.asarray(self.line(np.array([self.dial.place]))[0])

    def line(self, places: Array) -> Array:
        """(n, d): the input with the dial in hand at each of these places. See also input.js."""
        if not self.dial.axes:
            return plot_points.path(self.result, places).x
        domain, axis = self.result.network.input_domain, self.dial.axes[0]
        z = np.zeros((len(places), domain.dim))
        z[:, [dial.axes[0] for dial in self.dials]] = self.places
        z[:, axis] = 0.0
        if domain.ball:  # the input in hand goes where it is put, and the others make room
            z *= np.minimum(1.0, np.sqrt(1 - places**2) / (np.linalg.norm(z[0]) or 1.0))[:, None]
        z[:, axis] = places
        x = domain.from_unit(z)
        for dial in self.dials:
            if dial.categories:
                chosen = dial.choices(places if dial is self.dial else np.array([dial.place]))
                x[:, list(dial.axes)] = np.arange(len(dial.axes)) == chosen[:, None]
        return x


def probe(result: Result, settings: Settings) -> Probe:
    if result.target and result.target.ridge:
        return Probe(result, (Dial("t", (), place=settings.along),), 0)
    placed = places(settings.point)
    dials = tuple(
        replace(dial, place=placed.get(i + 1, _OPENING[i % len(_OPENING)]))
        for i, dial in enumerate(dials_of(result))
    )
    return Probe(result, dials, min(settings.moved, len(dials)) - 1)


def places(point: str) -> dict[int, float]:
    """By dial, counted from 1. What cannot be read is left out."""
    found = filter(None, map(_PLACE.fullmatch, point.split(",")))
    return {int(match[1]): min(max(float(match[2]), -1.0), 1.0) for match in found}


def placing(old: Probe, point: str, moved_to: object) -> dict[str, str]:
    """The link's words for dials that the browser has put at these places, whatever it sends."""
    pairs = zip(old.places, moved_to if isinstance(moved_to, list) else [], strict=False)
    changed = {i: new for i, (was, new) in enumerate(pairs, 1) if new != was}
    if not old.dial.axes:
        return {"along": str(changed[1])} if changed else {}
    placed = places(",".join([point, *(f"{i}:{place}" for i, place in changed.items())]))
    return {"point": ",".join(f"{i}:{placed[i]:.15g}" for i in sorted(placed))}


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
