"""A compiled formula: what the deep construction builds, as the others build a sum."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mdcnn.deep import placement
from mdcnn.deep.compiler import Compiler, Part
from mdcnn.deep.graph import Node
from mdcnn.deep.machine import TooFewChannels
from mdcnn.deep.placement import Placed, Reading
from mdcnn.deep.stages import Stages
from mdcnn.domain import Domain
from mdcnn.targets.target import Target

LEAST_CHANNELS = 4  # the memory, a total and two hinges
_MOST_BRANCHES = 40

stages_of = lru_cache(32)(Stages.of)


class Branch(NamedTuple):
    """A part of the formula, in a tree."""

    parent: int  # its place in the list; -1 for the whole
    text: str
    layers: list[int]  # the first and the last that work on it, counted from 1; or none


@dataclass(frozen=True, eq=False)
class Program:
    stages: Stages
    layers: list[Placed]
    output: Reading
    error: float  # a bound, round-off included, if nothing is `unproved`
    unproved: str | None  # the reason
    aim: float  # the accuracy that was shared out

    @classmethod
    def of(cls, target: Target, accuracy: float, channels: int, taps: int) -> "Program":
        """One that aims at the accuracy. Its `error` says what it reaches."""
        made = None
        with suppress(TooFewChannels):  # for all the terms at once; one by one they need no more
            made = Compiler(stages_of(target, True), accuracy, channels, taps)
        made = made or Compiler(stages_of(target, False), accuracy, channels, taps)
        layers = list(placement.placed(made.machine.steps, made.output, target.dim, taps))
        curves = [node.curve for graph in made.graphs for node in graph.nodes if node.curve]
        unproved = None
        if made.has_jump:
            unproved = "the formula has a jump, which no continuous network can follow"
        elif not all([*(g.is_bounded for g in made.graphs), *(c.is_bounded for c in curves)]):
            unproved = "a part of the formula has no bound, as 1/t has none in sin(t)/t"
        return cls(made.stages, layers, made.output, float(made.error), unproved, accuracy)

    @property
    def domain(self) -> Domain:
        return self.stages.domain

    @property
    def constant(self) -> float:
        return sum(len(lanes) * value.constant for value, lanes in self.output)

    @property
    def nbytes(self) -> int:
        return sum(2500 * layer.channels + 100 * len(layer.keep) for layer in self.layers)

    @property
    def has_steep_point(self) -> bool:
        nodes = [*self.stages.main.nodes, *(self.stages.terms.nodes if self.stages.terms else ())]
        return any(node.curve and node.curve.has_steep_point for node in nodes)

    def stage_names(self) -> list[str]:
        """For each layer, the part of the formula that it works on."""
        names = {
            stage: " and ".join(self.stages.texts[part] for part in stage) or "the inputs"
            for stage in {layer.step.stage for layer in self.layers}
        }
        return [_short(names[layer.step.stage]) for layer in self.layers]

    def tree(self, formula: str) -> list[Branch]:
        """The whole formula, and then each part after one that reads it. A large tree is cut."""
        stages, layers = self.stages, defaultdict[Part, list[int]](list)
        for number, layer in enumerate(self.layers, 1):
            for part in layer.step.stage:
                layers[part] = [*layers[part][:1], number] if layers[part] else [number, number]
        sums = dict(zip(stages.main.inputs, stages.reductions, strict=False))
        terms = dict(
            zip(stages.reductions, stages.terms.outputs if stages.terms else (), strict=True)
        )
        branches, seen = [Branch(-1, _short(formula), [])], set[Part]()
        waiting = [(0, node) for node in stages.main.outputs[0].terms]
        for parent, node in waiting:
            part = sums.get(node, node)
            if part in seen or len(branches) == _MOST_BRANCHES:
                continue
            seen.update([part] * bool(layers[part]))
            forms = part.arguments if isinstance(part, Node) else [terms[part]]
            waiting += [(len(branches), n) for n in {n: 0 for form in forms for n in form.terms}]
            branches.append(Branch(parent, _short(stages.texts[part]), layers[part]))
        return branches


def _short(text: str) -> str:
    return text if len(text) <= 34 else f"{text[:22]}…{text[-10:]}"
