"""A target as the graphs to compute: one at every position, and one on what that leaves."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdcnn.arrays import Array
from mdcnn.deep.graph import Graph, Node
from mdcnn.deep.reductions import Reduction
from mdcnn.deep.rewriting import substituted, unrolled
from mdcnn.domain import Domain
from mdcnn.targets import printing
from mdcnn.targets.expression import INPUT, WINDOW, Expression, apply, leaf
from mdcnn.targets.operations import REDUCTIONS
from mdcnn.targets.target import Target

_KINDS = {"sum over": "sum", "mean over": "sum", "prod over": "prod", "max over": "max"}


@dataclass(frozen=True, eq=False)
class Stages:
    domain: Domain
    main: Graph  # its inputs are the reductions, or else t, or else the target's own
    names: tuple[str, ...]  # of those inputs
    direction: Array | None = None  # of a ridge
    terms: Graph | None = (
        None  # its inputs are x[i], x[i+1], ...; it has an output for each of these:
    )
    reductions: list[Reduction] = field(default_factory=list)

    @classmethod
    def of(cls, target: Target, by_position: bool) -> "Stages":
        """Sums and the like are written out, unless `by_position` is asked for and possible."""
        domain, ridge, expression = target.domain, target.ridge, target.expression
        assert expression
        if ridge and ridge.expression:
            return cls(
                domain, Graph.of([ridge.expression], Domain.cube(1)), ("t",), ridge.direction
            )
        if by_position and has_local_terms(expression, domain):
            return cls._by_position(expression, domain)
        return cls(domain, Graph.of([unrolled(expression, domain.dim)], domain), target.input_names)

    @classmethod
    def _by_position(cls, expression: Expression, domain: Domain) -> "Stages":
        """An input that is named beside the sums is a sum over its one position."""
        whole = [part for part in expression.parts if part.name in (*REDUCTIONS, INPUT)]
        terms, kinds = [], []
        for part in whole:
            if part.name == INPUT:
                terms.append(leaf(INPUT, 0))
                kinds.append(("sum", range(part.value, part.value + 1), 1.0))
                continue
            windows = [each for each in part.parts if each.name == WINDOW]
            term = part.arguments[0].replaced({w: leaf(INPUT, w.value[0]) for w in windows})
            count = domain.dim - sum(windows[0].value)
            scale = {"mean over": 1 / count, "min over": -1.0}.get(part.name, 1.0)
            terms.append(apply("negative", term) if scale < 0 else term)
            kinds.append((_KINDS.get(part.name, "max"), range(count), scale))
        reach = max(term.least_dim for term in terms)
        graph = Graph.of(terms, Domain.cube(reach, domain.low[0], domain.high[0]))
        reductions = [
            Reduction(part, *kind, output.meant or output.span)
            for part, kind, output in zip(whole, kinds, graph.outputs, strict=True)
        ]
        rest = substituted(expression, {part: leaf(INPUT, i) for i, part in enumerate(whole)})
        box = Domain(*np.array([each.span for each in reductions]).T.copy())
        names = tuple(map(printing.plain, whole))
        return cls(domain, Graph.of([rest], box), names, None, graph, reductions)

    @cached_property
    def texts(self) -> dict[Node | Reduction, str]:
        """Each part as a short formula."""
        found: dict[Node | Reduction, str] = dict(zip(self.reductions, self.names, strict=False))
        windows = tuple(f"x[i+{k}]" if k else "x[i]" for k in range(self.domain.dim))
        for graph, names in ((self.main, self.names), (self.terms, windows)):
            for node in (*graph.inputs, *graph.nodes) if graph else ():
                found[node] = printing.plain(node.part, names)
        return {part: _tidy(text) for part, text in found.items()}


def _tidy(text: str) -> str:
    text = re.sub(r"\d+\.\d{5,}", lambda number: f"{float(number[0]):.4g}", text)
    return re.sub(r"\^2(?![\d.])", "²", text).replace("*", "·").replace("pi", "π")


def has_local_terms(expression: Expression, domain: Domain) -> bool:
    """Does it run over positions, with terms that read nothing but x[i] and its neighbours?"""
    terms = [part.arguments[0] for part in expression.parts if part.name in REDUCTIONS]
    is_local = not any(each.name in (*REDUCTIONS, INPUT) for t in terms for each in t.parts)
    is_cube = not (np.ptp(domain.low) or np.ptp(domain.high) or domain.ball)
    return bool(terms and is_local and is_cube and domain.dim > 1)
