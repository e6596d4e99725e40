"""The position of the head in each layer, and the downsampling set.

Downsampling drops the cells of the memory that nobody will read again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.deep.linear import Linear
from mdcnn.deep.machine import MEMORY, Cell, Step, Unit

Reading = list[tuple[Linear, range]]  # values, each added up over some heads


class Row(NamedTuple):
    """Where a layer's values lie."""

    places: list[int]  # the memory's cell at each position
    head: int  # its position; of the first, if there are many


@dataclass(frozen=True, eq=False)
class Placed:
    step: Step
    before: Row
    after: Row
    keep: list[int]
    has_memory: bool
    taps: int

    @property
    def channels(self) -> int:
        return len(self.step.units) + self.has_memory

    def positions(self, unit: Unit) -> range:
        """Where it is not switched off."""
        every = range(self.after.head, self.after.head + (self.step.lanes or 1))
        return range(unit.lanes.start, min(unit.lanes.stop, every.stop)) if unit.lanes else every


def placed(steps: list[Step], output: Reading, dim: int, taps: int) -> Iterator[Placed]:
    """Each step in turn, after any layers that the head needs to come within reach."""
    reads = [_places(unit.value for unit in step.units) for step in steps]
    last_read = {place: index for index, places in enumerate(reads) for place in places}
    last_read |= dict.fromkeys(_places(value for value, _ in output), len(steps))
    steps = [
        s if not s.stored or s.stored.cell.place in last_read else replace(s, stored=None)
        for s in steps
    ]
    goals: list[int | None] = [None]  # for each step, the next cell that must be in reach
    for step, places in zip(steps[::-1], reads[::-1], strict=True):
        goals.append(step.stored.cell.place if step.stored else places[0] if places else goals[-1])
    row, units = Row(list(range(dim)), 0), list[Unit]()
    for index, step in enumerate(steps):
        alive = {place for place in row.places if last_read.get(place, -1) > index}
        if step.lanes:
            reach = max((c.place for unit in step.units for c in unit.value.terms), default=0)
            keep = [reach + step.stride * lane for lane in range(step.lanes)]
            has_memory = any(p >= 0 and last > index for p, last in last_read.items())
            layer = Placed(step, row, Row(list(range(step.lanes)), 0), keep, has_memory, reach + 1)
        else:
            goal, next_goal = goals[-1 - index], goals[-2 - index]
            while not (
                found := _move(step, row, bool(units), reads[index], alive, next_goal, taps)
            ):
                copies = [Unit(unit.cell, Linear({unit.cell: 1.0})) for unit in units]
                caption = "Moves along the memory, towards the next cell that it needs."
                walk = Step(copies, None, 0, 1, step.stage, caption)
                found = _move(walk, row, bool(units), [], alive | set(reads[index]), goal, taps)
                assert found
                yield found
                row = found.after
            layer = found
        yield layer
        row, units = layer.after, step.units


def _places(values: Iterator[Linear]) -> list[int]:
    return sorted({c.place for value in values for c in value.terms if c.channel == MEMORY})


def _move(
    step: Step,
    row: Row,
    has_head: bool,
    reads: list[int],
    alive: set[int],
    goal: int | None,
    taps: int,
) -> Placed | None:
    """The step with its head as near the goal as can be, or None if something is out of reach."""
    seen = [*map(row.places.index, reads), *[row.head] * has_head] or [0]
    low, high, width = min(seen), max(seen), len(row.places)
    positions = dict(enumerate(row.places))
    if step.stored:  # its filter needs all its taps to reach beyond the left end
        if high >= taps or row.head >= taps - 1:
            return None
        head, shift = -(high < taps - 1 and row.places[0] not in alive), taps - 1
        positions, alive = (
            {-1: step.stored.cell.place} | positions,
            alive | {step.stored.cell.place},
        )
    elif high - low >= taps:
        return None
    else:
        leftmost = next((at for at, place in positions.items() if place in alive), 0)
        wanted = row.places.index(goal) if goal in row.places else leftmost
        head = min(max(wanted, high - taps + 1, 0), low + taps - 1, width - 1)
        shift = max(high - head, 0)
    kept = [at for at, place in positions.items() if place in alive or at == head]
    after = Row([positions[at] for at in kept], kept.index(head))
    used = 1 if width == 1 and not step.stored else taps
    return Placed(step, row, after, [at + shift for at in kept], bool(alive), used)


def position(cell: Cell, row: Row, is_local: bool) -> int:
    """`is_local` says that every position is a head."""
    if cell.channel == MEMORY and not is_local:
        return row.places.index(cell.place)
    return row.head + cell.place


def weights(layer: Placed, reading: Reading) -> dict[str, Array]:
    """The weights of a layer's cells that give the reading, without its constants."""
    found: dict[str, Array] = {}
    for value, lanes in reading:
        for cell, weight in value.terms.items():
            first = lanes.start + position(cell, layer.after, bool(layer.step.lanes))
            row = found.setdefault(cell.channel, np.zeros(len(layer.keep)))
            row[first : first + len(lanes)] += weight
    return found
