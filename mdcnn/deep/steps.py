"""Squares, products, maxima and curves, as layers of hinges.

Each takes values that the machine's last layer holds, and returns one. Its `error` is then proved:
what it inherits, what is left over of the tolerance, and round-off.
"""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array
from mdcnn.deep.linear import Linear, size
from mdcnn.deep.machine import Hinge, Machine, Register
from mdcnn.deep.pieces import Pieces
from mdcnn.ridge_sum import EPSILON
from mdcnn.text import listing, plural

_EXACT = 1e-13  # of its range: an argument this good needs no clamping


@dataclass
class _Parabola:
    """weight * u(1 - u), which is still to be added."""

    u: Linear  # in [0, 1], but for round-off
    weight: float
    beyond: float = 0.0  # how far round-off may have carried u out of [0, 1]

    @property
    def left(self) -> float:
        """u(1 - u) is within 1/8 of 1/8."""
        return abs(self.weight) / 8

    def slip(self) -> float:
        """Take u as it is, and return what its round-off can cost."""
        self.beyond += self.u.error
        cost = abs(self.weight) * (self.u.error + self.beyond) * (1 + 2 * self.beyond)
        self.u = Linear(self.u.terms, self.u.constant)
        return cost

    def fold(self, hinges: list[Linear]) -> Linear:
        """The square lemma. With K hinges relu(u - j/K), u(1 - u) = P + z(1 - z)/K^2.

        P is the broken line through the parabola at the knots, and z the zigzag of K strokes.
        Returns P's share, and goes on with z.
        """
        k = len(hinges)
        line = Linear.sum(zip([1 - 1 / k, *[-2 / k] * (k - 1)], hinges, strict=True))
        strokes = [k, *(2 * k * (-1) ** j for j in range(1, k))]
        self.u = Linear.sum(zip(strokes, hinges, strict=True))
        line, self.weight, self.beyond = (
            line.scaled(self.weight),
            self.weight / k**2,
            self.beyond * k,
        )
        return line


def _add_parabolas(
    machine: Machine, total: Register, parabolas: list[_Parabola], tolerance: float
) -> None:
    """Fold one parabola, or two side by side, until what is left is within the tolerance."""
    tolerance = max(tolerance, EPSILON * parabolas[0].left)
    while parabolas:
        parabolas.sort(key=lambda each: -each.left)
        left, last = sum(each.left for each in parabolas), parabolas[-1]
        if left <= tolerance or last.left <= tolerance / 4:
            middle = Linear({}, last.weight / 8, last.left + last.slip())
            total.value, tolerance = total.value + middle, tolerance - last.left
            parabolas.pop()
            continue
        least = min(4, machine.channels - 2) if len(parabolas) > 1 and not machine.lanes else 2
        room, values = machine.prepare(*(each.u for each in parabolas), least=least)
        for each, value in zip(parabolas, values, strict=True):
            each.u = value
        if len(parabolas) > 1 and room < 4 - bool(machine.lanes):  # one at a time is quicker
            waiting = machine.hold("second square", last.u)
            _add_parabolas(machine, total, parabolas[:1], tolerance / 2)
            last.u, parabolas, tolerance = machine.release(waiting), [last], tolerance / 2
            continue
        counts = [room] if len(parabolas) == 1 else [room - room // 2, room // 2]
        slip = sum(each.slip() for each in parabolas)
        tops = [each.u.within((-each.beyond, 1 + each.beyond)) for each in parabolas]
        knots = [u.scaled(1.0, -j / k) for u, k in zip(tops, counts, strict=True) for j in range(k)]
        gain = listing([str(k**2) for k in counts])
        caption = (
            f"Folds {'the zigzag' if len(counts) == 1 else 'two zigzags'} with "
            f"{plural(room, 'hinge')}, which divides the error of "
            f"{'the square' if len(counts) == 1 else 'their squares'} by {gain}."
        )
        hinges = machine.bend([Hinge(f"zigzag {j}", u) for j, u in enumerate(knots, 1)], caption)
        groups = (hinges[: counts[0]], hinges[counts[0] :])
        for each, group in zip(parabolas, groups, strict=False):
            total.value += each.fold(group)
        total.value = total.value.off_by(slip)
        machine.watch(total, parabolas[0].u)


def _centred(value: Linear) -> tuple[float, float]:
    """The middle and the radius of its span."""
    low, high = value.span
    middle = (low + high) / 2 * (abs(low + high) > 1e-9 * (high - low))
    return middle, max(high - middle, middle - low, 1e-9 * abs(middle), 1e-150) * (1 + 4 * EPSILON)


def square(machine: Machine, a: Linear, tolerance: float, name: str) -> Linear:
    """If a = m + r(2u - 1), then a^2 = 2ma + r^2 - m^2 - 4r^2 u(1 - u)."""
    _, (a,) = machine.prepare(a, least=3 - bool(machine.lanes))
    (m, r), inherited = _centred(a), a.error * (2 * size(a.span) + a.error)
    a, rounding = a.exact(), 4 * EPSILON * (r + abs(m)) ** 2
    total = machine.hold(name, a.scaled(2 * m, r * r - m * m).within(None), is_busy=True)
    u = a.scaled(0.5 / r, 0.5 - 0.5 * m / r).off_by(2 * EPSILON * (1 + abs(m) / r))
    _add_parabolas(machine, total, [_Parabola(u, -4 * r * r)], tolerance)
    return machine.release(total).off_by(inherited + rounding)


def product(machine: Machine, a: Linear, b: Linear, tolerance: float, name: str) -> Linear:
    """Scaled to [-1, 1], ab = ((a + b)^2 - (a - b)^2) / 4."""
    _, (a, b) = machine.prepare(a, b, least=3)
    (m, r), (n, s) = _centred(a), _centred(b)
    inherited = a.error * size(b.span) + b.error * (size(a.span) + a.error)
    a, b = a.exact(), b.exact()
    total = machine.hold(name, Linear.sum([(n, a), (m, b)], -m * n), is_busy=True)
    parabolas = [
        _Parabola(
            Linear.sum(
                [(0.25 / r, a), (0.25 * sign / s, b)], 0.5 - m / r / 4 - sign * n / s / 4
            ).off_by(2 * EPSILON * (1 + abs(m) / r + abs(n) / s)),
            -4 * sign * r * s,
        )
        for sign in (1, -1)
    ]
    _add_parabolas(machine, total, parabolas, tolerance)
    rounding = 4 * EPSILON * (r + abs(m)) * (s + abs(n))
    return machine.release(total).off_by(inherited + rounding)


def maximum(machine: Machine, a: Linear, b: Linear, name: str) -> Linear:
    """max(a, b) = b + relu(a - b), exactly."""
    _, (a, b) = machine.prepare(a, b)
    inherited, gap = max(a.error, b.error), a.exact() - b.exact()
    total = machine.hold(name, b.exact(), is_busy=True)
    _, (gap,) = machine.prepare(gap.within((a.span[0] - b.span[1], a.span[1] - b.span[0])), least=1)
    (excess,) = machine.bend([Hinge("excess", gap)], "Takes the larger of two values, exactly.")
    total.value += excess
    machine.watch(total)
    return machine.release(total).off_by(inherited)


def gathered(machine: Machine, a: Linear, name: str) -> Linear:
    """A long sum in one cell."""
    _, (a,) = machine.prepare(a)
    total = machine.hold(name, a, is_busy=True)
    machine.prepare(a, least=0)
    machine.bend([], "Adds up the last of the cells that it needs.")
    return machine.release(total)


def add_line(machine: Machine, total: Register, u: Register, knots: Array, values: Array) -> None:
    """Add the broken line through these values of u.

    Each hinge faces the nearer end, so that a steep one there stays small.
    """
    slopes = np.diff(values) / np.diff(knots)
    middle = int(np.searchsorted(knots, (knots[0] + knots[-1]) / 2, "right")) - 1
    # Each slope is rounded, and its slip goes on from its knot to the end.
    reach = np.minimum(knots[1:] - knots[0], knots[-1] - knots[:-1])
    rounding = 4 * EPSILON * float(np.abs(slopes) @ reach + np.abs(values).sum())
    start = u.value.scaled(slopes[middle], values[middle] - slopes[middle] * knots[middle])
    total.value = (total.value + start).off_by(rounding)
    bends = [
        (1.0 if index >= middle else -1.0, float(knots[index + 1]), float(bend))
        for index, bend in enumerate(np.diff(slopes))
        if bend
    ]
    whole = len(bends)
    while bends:
        room, (value,) = machine.prepare(u.value)
        now, bends = bends[:room], bends[room:]
        hinges = [
            Hinge(f"bend {j}", value.scaled(side, -side * knot))
            for j, (side, knot, _) in enumerate(now, 1)
        ]
        caption = f"Forms {len(now)} of the {plural(whole, 'bend')} of a broken line."
        outputs = machine.bend(hinges, caption)
        total.value += Linear.sum(zip((bend for *_, bend in now), outputs, strict=True))
        machine.watch(total)


def line(machine: Machine, a: Linear, knots: Array, values: Array, name: str) -> Linear:
    """The broken line through these values of a, which it takes as exact."""
    u = machine.hold(
        "input of " + name, (a if len(a.terms) < 2 else gathered(machine, a, name)).exact()
    )
    total = machine.hold(name, Linear(), is_busy=True)
    add_line(machine, total, u, knots, values)
    machine.release(u)
    return machine.release(total)


def curve(machine: Machine, a: Linear, pieces: Pieces, tolerance: float, name: str) -> Linear:
    """Horner's rule on the pieces, for `a` scaled to [0, 1]. The error is against the pieces."""
    inherited = 0.0
    if a.error > _EXACT or len(a.terms) > 1:
        _, (a,) = machine.prepare(a)
        inherited, a = pieces.slope * a.error, a.exact()
        ends = [Hinge("bend 1", a), Hinge("bend 2", a.scaled(1.0, -1.0))]
        low, high = machine.bend(ends, "Keeps the value within the range that was provided for.")
        a = low - high
    u, order = machine.hold("place", a.within((0.0, 1.0))), pieces.order

    def with_line(value: Linear, values: Array, label: str) -> Linear:
        total = machine.hold(label, value, is_busy=True)
        add_line(machine, total, u, pieces.knots, values)
        return machine.release(total)

    bracket = Linear()
    if order:
        # An error in q counts once for each bracket. What one step leaves, the later ones get.
        weight = sum(map(size, pieces.spans[1:])) or 1.0
        v = with_line(Linear(), pieces.zigzag, "place in piece").within((0.0, 1.0))
        w = square(
            machine, v.scaled(2.0, -1.0), min(tolerance / (order + 1) / weight, 0.01), "arch"
        )
        q = machine.hold("arch", w.scaled(-1.0, 1.0).within((0.0, 1.0)))
        for k in range(order, 0, -1):
            bracket = with_line(bracket, pieces.lines[k], "bracket").within(pieces.spans[k])
            owed = bracket.error + q.value.error * sum(map(size, pieces.spans[1 : k + 1]))
            allowed = max(tolerance - owed, tolerance / 8) / k
            bracket = product(machine, q.value, bracket, allowed, "arch × bracket")
        machine.release(q)
    bracket = with_line(bracket, pieces.lines[0], name)
    machine.release(u)
    return bracket.off_by(inherited)
