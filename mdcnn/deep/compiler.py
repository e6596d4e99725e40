"""Run a target's graphs on the machine, sharing the accuracy out among their nodes."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mdcnn.deep import steps
from mdcnn.deep.graph import Graph, Node, slopes
from mdcnn.deep.linear import Linear, size
from mdcnn.deep.machine import MEMORY, Cell, Hinge, Machine, Register, in_head, round_off, shifted
from mdcnn.deep.pieces import Pieces
from mdcnn.deep.placement import Reading
from mdcnn.deep.reductions import Reduction, reduce_all
from mdcnn.deep.stages import Stages
from mdcnn.ridge_sum import EPSILON
from mdcnn.targets.operations import OPERATIONS

_SHARES = {"square": 1, "product": 2, "curve": 6, "prod": 6}  # the others are exact
_MOST_JUMPS = 2000
_SHORT = 14  # characters of a formula that can name a channel

Part = Node | Reduction


@dataclass(eq=False)
class _Need:
    """A form that is still to be read. Its terms are added up in `total` as they are made."""

    form: Linear
    total: Register | None = None


class Compiler:
    """Makes its `machine`'s steps, and the `output` to read from the last, with its `error`."""

    def __init__(self, stages: Stages, accuracy: float, channels: int, taps: int) -> None:
        self.stages, self.reductions = stages, stages.reductions
        self.machine = Machine(channels, taps, stages.domain.dim if stages.terms else 0)
        self.graphs = [graph for graph in (stages.terms, stages.main) if graph]
        parts: list[Part] = [*self.reductions, *(n for g in self.graphs for n in g.nodes)]
        self.left, self.shares = accuracy, sum(_SHARES.get(part.kind, 0) for part in parts)
        self.share = accuracy / max(self.shares, 1)  # before anything is left over
        self.has_jump = False
        self.weights: dict[Part, float] = defaultdict(float)  # of each one's error in the output's
        self.fits: dict[Node, tuple[Pieces, float]] = {}
        self._weigh(stages.main, [1.0], channels - 2)
        if stages.terms:
            self.weights |= {
                r: self.weights[x] for r, x in zip(self.reductions, stages.main.inputs, strict=True)
            }
            self._weigh(
                stages.terms, [self.weights[r] * r.slope() for r in self.reductions], channels - 4
            )
        self.output, self.error = self._compile()

    def _weigh(self, graph: Graph, outputs: list[float], hinges: int) -> None:
        """From the outputs back. A curve's slope is known only once it has its pieces."""

        def pass_back(form: Linear, weight: float) -> None:
            for node, factor in form.terms.items():
                self.weights[node] += weight * abs(factor)

        for form, weight in zip(graph.outputs, outputs, strict=True):
            pass_back(form, weight)
        for node in reversed(graph.nodes):
            (low, high), steepness = node.arguments[0].meant or (0.0, 1.0), _width(node)
            if node.curve:
                tolerance = self._within(node, self.share * _SHARES["curve"]) / 2
                self.fits[node] = node.curve.fit(2.0 ** math.floor(math.log2(tolerance)), hinges)
                steepness = self.fits[node][0].slope
            for form, slope in zip(
                node.arguments, slopes(node, steepness / max(high - low, 1e-300)), strict=True
            ):
                pass_back(form, self.weights[node] * slope)

    def _within(self, part: Part, allowed: float) -> float:
        """The error of a part that moves the output by this much."""
        return max(min(allowed / max(self.weights[part], 1e-300), _width(part) / 4), 1e-300)

    def _tolerance(self, part: Part) -> float:
        """Its share of what the parts before it have left."""
        share = _SHARES.get(part.kind, 0)
        each = max(self.left / max(self.shares, 1), self.share / 2)
        self.shares -= share
        return self._within(part, each * (share or 1))

    def _compile(self) -> tuple[Reading, float]:
        stages, machine = self.stages, self.machine
        if stages.terms:
            terms = self._run(stages.terms, self._windows(stages.terms))
            if not stages.main.nodes and all(each.kind == "sum" for each in self.reductions):
                return self._summed(terms)
            machine.stage = tuple(self.reductions)
            tolerances = [self._tolerance(each) for each in self.reductions]
            self.left -= sum(
                self.weights[r] * t
                for r, t in zip(self.reductions, tolerances, strict=True)
                if r.kind == "prod"
            )
            names = [self._name(each, "total") for each in self.reductions]
            inputs = reduce_all(machine, self.reductions, terms, tolerances, names)
        elif stages.direction is not None:
            cells = {_input(i): float(w) for i, w in enumerate(stages.direction) if w}
            t = Linear(cells, 0.0, 0.0, (-1.0, 1.0))
            inputs, machine.stage = [t.off_by(round_off(t))], (stages.main.inputs[0],)
            if len(cells) > 1 and stages.main.nodes:
                inputs = [steps.gathered(machine, inputs[0], "t")]
        else:
            inputs = [
                _scaled(Linear({_input(i): 1.0}), x) for i, x in enumerate(stages.main.inputs)
            ]
        (output,) = self._run(stages.main, inputs)
        (output,) = self._in_a_layer([output])
        return [(output, range(1))], output.error + round_off(output)

    def _windows(self, graph: Graph) -> list[Linear]:
        """x[i], x[i+1], ... Those beyond a filter's reach are first moved nearer."""
        machine, reach = self.machine, self.machine.taps - 1
        forms = [*graph.outputs, *(form for node in graph.nodes for form in node.arguments)]
        used = [x for x in graph.inputs if any(x in form.terms for form in forms)]
        held = {x: machine.hold("x", Linear({_input(min(x.part.value, reach)): 1.0})) for x in used}
        far = {register: x.part.value - reach for x, register in held.items()}
        while any(distance > 0 for distance in far.values()):
            moving = [register for register, distance in far.items() if distance > 0]
            for register in moving:
                register.lanes = range(machine.lanes)
            machine.carry("Shifts a copy of the inputs, to bring distant neighbours within reach.")
            for register in moving:
                register.value = shifted(register.value, min(far[register], reach))
                far[register] -= reach
        return [
            _scaled(machine.release(held[x]), x) if x in held else Linear() for x in graph.inputs
        ]

    def _summed(self, terms: list[Linear]) -> tuple[Reading, float]:
        """Where the formula is linear in its sums, the readout adds them up."""
        (form,) = self.stages.main.outputs
        reading, error = [(Linear({}, form.constant), range(1))], form.error
        pairs = zip(self.reductions, self.stages.main.inputs, strict=True)
        for (each, x), term in zip(pairs, self._in_a_layer(terms), strict=True):
            term = term.scaled(each.scale * form.terms.get(x, 0.0))
            reading.append((term, each.lanes))
            error += len(each.lanes) * term.error
        whole = Linear.sum((len(lanes), value) for value, lanes in reading)
        cells = sum(len(lanes) * len(value.terms) for value, lanes in reading) + 3
        sizes = sum(len(n) * round_off(v) / (len(v.terms) + 3) for v, n in reading)
        return reading, error + cells * sizes + EPSILON * whole.magnitude

    def _in_a_layer(self, values: list[Linear]) -> list[Linear]:
        """A network has a layer even if its formula needs none."""
        if self.machine.steps:
            return values
        held = [self.machine.hold("total", value) for value in values]
        self.machine.carry(
            "The formula needs no bend, so this only passes the inputs on.",
            [Hinge("idle", Linear())],
        )
        return [self.machine.release(register) for register in held]

    def _run(self, graph: Graph, inputs: list[Linear]) -> list[Linear]:
        machine, readers = self.machine, defaultdict[Node, list[_Need]](list)
        needs = {node: [*map(_Need, node.arguments)] for node in graph.nodes}
        outputs = [*map(_Need, graph.outputs)]
        for need in (*(need for own in needs.values() for need in own), *outputs):
            for node in need.form.terms:
                readers[node].append(need)
        pairs = zip(graph.inputs, inputs, strict=True)
        held = {x: machine.hold(self._name(x, "total"), value) for x, value in pairs if readers[x]}

        def read(need: _Need) -> Linear:
            parts = [(1.0, machine.release(need.total))] if need.total else []
            for node in (node for node in need.form.terms if node in held):
                parts.append((need.form.terms[node], held[node].value))
                readers[node].remove(need)
                if not readers[node]:
                    machine.release(held.pop(node))
            value = Linear.sum(parts, need.form.constant)
            return value.off_by(need.form.error).within(need.form.meant)

        for node in graph.nodes:
            machine.stage, name = (node,), self._name(node, node.kind)
            value = self._node(node, [*map(read, needs[node])], f"{name} so far").within(node.span)
            waiting = [n for n in readers[node] if not (n.total and in_head(n.total))]
            if len(waiting) > 1 or any(len(need.form.terms) == 1 for need in waiting):
                held[node] = machine.hold(name, value)
                continue
            for need in readers[node]:  # adding it in takes no more channels than keeping it
                need.total = need.total or machine.hold("sum so far", Linear())
                need.total.value += value.scaled(need.form.terms[node])
        return [*map(read, outputs)]

    def _node(self, node: Node, read: list[Linear], name: str) -> Linear:
        machine, tolerance, a = self.machine, self._tolerance(node), read[0]
        steepness = 0.0
        if node.curve:
            (pieces, error), (low, high) = self.fits[node], node.curve.span
            u = a.scaled(1 / (high - low), -low / (high - low))
            u = u.off_by(2 * EPSILON * size(node.curve.span) / (high - low))
            value = steps.curve(machine, u, pieces, max(tolerance - error, tolerance / 4), name)
            value, steepness = value.off_by(error), pieces.slope / (high - low)
        elif node.kind == "jump":
            value = self._jump(node, a, tolerance, name)
        elif node.kind == "square":
            value = steps.square(machine, a, tolerance, name)
        elif node.kind == "product":
            value = steps.product(machine, a, read[1], tolerance, name)
        elif node.kind == "max":
            value = steps.maximum(machine, a, read[1], name).scaled(
                1 - 2 * (node.part.name == "min")
            )
        else:
            value = steps.gathered(machine, a, name)
        inherited = sum(s * v.error for s, v in zip(slopes(node, steepness), read, strict=True))
        if value.error - inherited <= 2 * tolerance:  # the others cannot make up for more
            self.left -= self.weights[node] * max(value.error - inherited, 0.0)
        return value

    def _name(self, part: Part, otherwise: str) -> str:
        return text if len(text := self.stages.texts[part]) <= _SHORT else otherwise

    def _jump(self, node: Node, a: Linear, tolerance: float, name: str) -> Linear:
        """Each jump becomes a ramp, which is as narrow as the tolerance is small."""
        self.has_jump = True
        low, high = a.span
        ramp = min((high - low) * max(tolerance / _width(node), 1e-9), 0.5) / 2
        places = np.zeros(1)
        if node.part.name in ("floor", "ceil"):
            places = np.unique(np.linspace(low, high, _MOST_JUMPS).round())
        knots = np.add.outer(places, [-ramp, ramp]).ravel()
        knots = np.array([min(low, knots[0]) - ramp, *knots, max(high, knots[-1]) + ramp])
        values = OPERATIONS[node.part.name].compute(knots).clip(*node.span)
        return steps.line(self.machine, a, knots, values, name)


def _width(part: Part) -> float:
    return part.span[1] - part.span[0]


def _input(place: int) -> Cell:
    return Cell(MEMORY, place, (-1.0, 1.0), 1.0)


def _scaled(z: Linear, x: Node) -> Linear:
    """An input in its own units, from the network's."""
    value = z.scaled(_width(x) / 2, sum(x.span) / 2)
    return value.off_by(6 * EPSILON * size(x.span)).within(x.span)
