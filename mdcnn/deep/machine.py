"""What each layer holds, before it is given channels and positions.

A layer's channels are *hinges*, which do the work, and *registers*, which carry a value on. All of
them use one position, the *head*. One more channel is the *memory*: it holds a value at each
position, starting with the inputs. A register that is not in use moves there, to free its channel.

While a term such as x[i]^2 is computed, every position is a head and does the same. The memory
then holds only the inputs, and is read at an offset.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from mdcnn import limits
from mdcnn.deep.linear import Linear, Span, size
from mdcnn.ridge_sum import EPSILON

MEMORY = "memory"
_NEAR = 5  # cells; the memory grows at its left end, so only a head this near to it writes there


class TooFewChannels(Exception):
    pass


class Cell(NamedTuple):
    """A value that the last layer holds."""

    channel: str
    place: int  # in the memory, which cell; otherwise how far it lies beyond the head
    span: Span
    offset: float = 0.0  # which is added to it, so that ReLU leaves it alone


class Unit(NamedTuple):
    """A cell, and how it is made from those of the layer before."""

    cell: Cell
    value: Linear
    lanes: range | None = None  # the only positions at which it is not switched off


class Hinge(NamedTuple):
    name: str
    value: Linear  # which ReLU cuts off at 0


@dataclass(eq=False)
class Register:
    name: str
    value: Linear
    is_busy: bool = False  # it keeps its channel
    lanes: range | None = None  # the next layer is to hold all of it, and 0 at other positions


@dataclass(eq=False)
class Step:
    """One layer."""

    units: list[Unit]
    stored: Unit | None  # a new cell at the left end of the memory
    lanes: int  # the number of heads; 0 once there is only one, which can move
    stride: int
    stage: tuple[Any, ...]  # the parts of the formula that it works on
    caption: str
    total: Register | None = None  # what it works on
    so_far: Linear | None = None  # the value of that, after this layer
    zigzag: Linear | None = None


class _Layout(NamedTuple):
    """What a layer does besides its hinges."""

    carried: list[Register]
    stored: Register | None
    window: set[Cell]  # of the memory, which those that are carried take in
    channels: int


class Machine:
    def __init__(self, channels: int, taps: int, lanes: int = 0) -> None:
        self.channels, self.taps, self.lanes = channels, taps, lanes
        self.registers: list[Register] = []
        self.steps: list[Step] = []
        self.stage: tuple[Any, ...] = ()
        self._last_read = self._leftmost = 0  # places in the memory
        self._prepared: _Layout | None = None

    def hold(self, name: str, value: Linear, is_busy: bool = False) -> Register:
        self.registers.append(register := Register(name, value, is_busy))
        return register

    def release(self, register: Register) -> Linear:
        self.registers.remove(register)
        return register.value

    def prepare(self, *values: Linear, least: int = 2) -> tuple[int, list[Linear]]:
        """Add layers until the next can read these values, and has room for `least` hinges.

        Returns that room, and the values as they are then held.
        """
        held = [self.hold("sum", value, is_busy=True) for value in values]
        while True:
            wanted, memory = _memory_of(held), _memory_of(self.registers)
            places = [memory.index(cell) for cell in wanted]
            if self.lanes or not places or places[-1] - places[0] < self.taps:
                self._prepared = layout = self._layout(wanted, spent=held)
                if (room := self.channels - layout.channels) >= least:
                    return room, [self.release(register) for register in held]
            else:  # as in Lemma 11, a head keeps one position and reads the others
                reach = self.taps - any(map(in_head, self.registers))
                layout = self._layout(wanted[: sum(p < places[0] + reach for p in places)])
                if layout.channels <= self.channels:
                    self._add(layout, [], "Moves along the memory, adding up the cells it needs.")
                    continue
            layout = self._layout([], must_store=True)
            if not layout.stored:
                raise TooFewChannels
            self._add(layout, [], f"Moves {layout.stored.name} to the memory, to free a channel.")

    def bend(self, hinges: Sequence[Hinge], caption: str) -> list[Linear]:
        """A layer with hinges of the values that were just prepared. Returns their outputs."""
        assert self._prepared
        return self._add(self._prepared, hinges, caption)

    def carry(self, caption: str, hinges: Sequence[Hinge] = (), stride: int = 1) -> list[Linear]:
        """A layer that reads no more of the memory than every head can."""
        return self._add(self._layout([]), hinges, caption, stride)

    def watch(self, total: Register, zigzag: Linear | None = None) -> None:
        """Record what the last layer has reached, for drawing."""
        step = self.steps[-1]
        step.total, step.so_far, step.zigzag = total, total.value, zigzag

    def _layout(
        self, reading: list[Cell], spent: Sequence[Register] = (), must_store: bool = False
    ) -> _Layout:
        kept, memory = [r for r in self.registers if r not in spent], _memory_of(self.registers)
        window, stored = set(memory if self.lanes else reading), None
        is_near = sum(cell.place < self._last_read for cell in memory) < _NEAR
        if (
            not self.lanes
            and window <= set(memory[: self.taps])
            and (reading or is_near or must_store)
        ):
            window = set(memory[: self.taps])
            idle = [r for r in kept if in_head(r) and not r.is_busy]
            idle = [r for r in idle if must_store or not _memory_of([r])]
            is_worth_it = (
                must_store or len(idle) > 1 or _memory_of(r for r in kept if not r.is_busy)
            )
            stored = idle[0] if idle and is_worth_it else None
        carried = [
            r
            for r in kept
            if r is not stored
            and (in_head(r) or r.lanes or (r.is_busy and r.value.terms.keys() & reading))
        ]
        is_left = any(c not in window or r not in carried for r in kept for c in _memory_of([r]))
        return _Layout(carried, stored, window, len(carried) + bool(stored or is_left))

    def _add(
        self, layout: _Layout, hinges: Sequence[Hinge], caption: str, stride: int = 1
    ) -> list[Linear]:
        if layout.channels + len(hinges) > self.channels:
            raise TooFewChannels
        limits.LAYERS.refuse_above(len(self.steps) + 1, "The network", "ask for less accuracy")
        names = {MEMORY}
        units = [_carried(r, _fresh(r.name, names), 0, layout.window) for r in layout.carried]
        stored, outputs = None, []
        if layout.stored:
            self._leftmost -= 1
            stored = _carried(layout.stored, MEMORY, self._leftmost, set())
        for name, value in hinges:
            noise = round_off(value)
            cell = Cell(_fresh(name, names), 0, (0.0, max(value.span[1], 0.0) + noise))
            units.append(Unit(cell, value))
            outputs.append(Linear({cell: 1.0}, 0.0, value.error + noise))
        read = [c.place for unit in units for c in unit.value.terms if c.channel == MEMORY]
        self._last_read = self._leftmost if stored else max(read, default=self._last_read)
        self.lanes = -(-self.lanes // stride)
        self.steps.append(Step(units, stored, self.lanes, stride, self.stage, caption))
        for register in (r for r in layout.carried if r.is_busy and not self.steps[-1].total):
            self.watch(register)
        return outputs


def round_off(value: Linear, offset: float = 0.0) -> float:
    """A bound on what float64 adds to a cell: in its bias, and in its sum in any order."""
    offsets = sum(abs(weight) * cell.offset for cell, weight in value.terms.items())
    return (len(value.terms) + 3) * EPSILON * (value.magnitude + 2 * offsets + offset)


def shifted(value: Linear, by: int) -> Linear:
    """The same value at the head this far to the right."""
    terms = {cell._replace(place=cell.place + by): w for cell, w in value.terms.items()}
    return replace(value, terms=terms)


def _carried(register: Register, name: str, place: int, window: set[Cell]) -> Unit:
    """Put a register into a cell. Its terms in the memory beyond the window are left for later."""
    value, lanes = register.value, register.lanes
    rest = {c: w for c, w in value.terms.items() if c.channel == MEMORY and c not in window}
    taken = Linear({c: w for c, w in value.terms.items() if c not in rest}, value.constant)
    low, high = taken.span if rest else value.span
    if lanes:
        low, high = min(low, 0.0), max(high, 0.0)
    elif abs(value.constant) > 4 * (high - low):  # it would only add round-off
        taken, low, high = Linear(taken.terms), low - value.constant, high - value.constant
        low, high = low - EPSILON * abs(value.constant), high + EPSILON * abs(value.constant)
    source = next(iter(taken.terms), None)
    is_copy = source and taken.terms == {source: 1.0} and not (taken.constant or lanes)
    if source and is_copy and size(source.span) <= 4 * size((low, high)):
        cell, noise = source._replace(channel=name, place=place), 0.0
    else:
        noise = round_off(taken, offset := max(-low, 0.0))
        cell = Cell(name, place, (low - noise, high + noise), offset)
    constant = value.constant - taken.constant
    register.value = Linear({cell: 1.0} | rest, constant, value.error + noise, value.meant)
    register.lanes = None
    return Unit(cell, taken, lanes)


def in_head(register: Register) -> bool:
    return any(cell.channel != MEMORY for cell in register.value.terms)


def _memory_of(registers: Iterable[Register]) -> list[Cell]:
    """The cells of the memory that they use, from the left."""
    return sorted({c for r in registers for c in r.value.terms if c.channel == MEMORY})


def _fresh(name: str, taken: set[str]) -> str:
    numbered = (name + f" ({number})" * (number > 1) for number in count(1))
    taken.add(name := next(each for each in numbered if each not in taken))
    return name
