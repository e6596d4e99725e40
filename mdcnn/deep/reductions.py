"""Sums, products and maxima over positions, by layers that shrink the width."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdcnn.deep import steps
from mdcnn.deep.linear import Linear, Span, size
from mdcnn.deep.machine import Hinge, Machine, Register, shifted
from mdcnn.targets.expression import Expression
from mdcnn.targets.intervals import Interval


@dataclass(frozen=True, eq=False)
class Reduction:
    """scale * the sum, product or maximum of a term, over some positions."""

    part: Expression  # of the formula
    kind: str  # sum, prod or max
    lanes: range
    scale: float
    term: Span

    def _of(self, count: int) -> Span:
        """Holds the result over so many positions."""
        join: Any = {"sum": np.add, "prod": np.multiply, "max": np.maximum}[self.kind]
        found = join.reduce(Interval(np.full(count, self.term[0]), np.full(count, self.term[1])))
        return float(found.low), float(found.high)

    @property
    def span(self) -> Span:
        low, high = sorted(self.scale * end for end in self._of(len(self.lanes)))
        return low, high

    def partial(self, count: int) -> Span:
        """Holds a product of up to so many terms."""
        spans = [(1.0, 1.0), *map(self._of, range(max(count - 1, 1), count + 1)), self.term]
        return min(low for low, _ in spans), max(high for _, high in spans)

    def slope(self, reach: int = 1) -> float:
        """How much an error counts in the results over `reach` positions; at 1, in the term."""
        count, slope = len(self.lanes), abs(self.scale)
        while self.kind == "prod" and reach < count:
            slope *= size(self.partial(reach)) + size(self.partial(min(reach, count - reach)))
            reach *= 2
        return slope * count if self.kind == "sum" else slope


def reduce_all(
    machine: Machine,
    reductions: list[Reduction],
    terms: list[Linear],
    tolerances: list[float],
    names: list[str],
) -> list[Linear]:
    """All in the same layers. Each term is shifted so that 0 is neutral, as padding must be."""
    stride = machine.taps if all(each.kind == "sum" for each in reductions) else 2
    rounds, reach = max(math.ceil(math.log(machine.lanes, stride) - 1e-9), 1), 1
    neutral = [
        {"sum": term.constant, "prod": 1.0, "max": term.span[0]}[each.kind]
        for each, term in zip(reductions, terms, strict=True)
    ]
    held = []
    for each, term, zero, name in zip(reductions, terms, neutral, names, strict=True):
        held.append(register := machine.hold(name, term.scaled(1.0, -zero), is_busy=True))
        register.value, register.lanes = register.value.within(None), each.lanes
    machine.carry("Holds each position's term, and switches off any position that has none.")
    while machine.lanes > 1:
        errors, hinges, partners = {}, [], {}
        for each, register in zip(reductions, held, strict=True):
            value = register.value
            if each.kind == "sum":
                register.value = Linear.sum((1.0, shifted(value, by)) for by in range(stride))
                register.lanes = range(machine.lanes)
            elif each.kind == "max":
                errors[register], register.value = value.error, (value := value.exact())
                hinges.append(Hinge("excess", shifted(value, 1) - value))
            elif len(each.lanes) > reach:
                partners[register] = machine.hold("neighbour", shifted(value, 1), is_busy=True)
        caption = f"Joins each {stride} neighbours into one, and keeps one position in {stride}."
        excesses = machine.carry(caption, hinges, stride)
        for (register, error), excess in zip(errors.items(), excesses, strict=True):
            register.value = (register.value + excess).within(register.value.meant).off_by(error)
            if machine.steps[-1].total is register:
                machine.watch(register)
        for each, register, tolerance in zip(reductions, held, tolerances, strict=True):
            if register in partners:
                allowed = tolerance / rounds / each.slope(2 * reach)
                _multiply(machine, each, register, partners[register], reach, allowed)
        reach *= stride
    machine.lanes = 0
    results = []
    for each, register, zero in zip(reductions, held, neutral, strict=True):
        units = each.scale, each.scale * zero * (len(each.lanes) if each.kind == "sum" else 1)
        results.append(machine.release(register).scaled(*units).within(each.span))
        for step in machine.steps:
            if step.total is register and step.so_far:  # a product is drawn while it is multiplied
                step.so_far = None if each.kind == "prod" else step.so_far.scaled(*units)
    return results


def _multiply(
    machine: Machine, each: Reduction, own: Register, other: Register, reach: int, tolerance: float
) -> None:
    """Both hold a product of up to `reach` terms, less 1."""
    count = len(each.lanes)
    a = own.value.scaled(1.0, 1.0).within(each.partial(reach))
    b = machine.release(other).scaled(1.0, 1.0).within(each.partial(min(reach, count - reach)))
    own.value = Linear()
    joined = steps.product(machine, a, b, tolerance, f"product of {min(2 * reach, count)}")
    own.value = joined.within(each.partial(min(2 * reach, count))).scaled(1.0, -1.0)
    if machine.lanes > 1:
        own.lanes = range(machine.lanes)
        machine.carry("Holds each product, ready for its neighbour to read.")
