"""A formula without positions as a list of nodes. All that is linear lies between them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from mdcnn.deep.curve import Curve
from mdcnn.deep.linear import Linear, Span, size
from mdcnn.deep.rewriting import JUMPS, LOW_DEGREE, MAXIMA, rewritten, shape, substituted
from mdcnn.deep.spans import spans_of
from mdcnn.domain import Domain
from mdcnn.ridge_sum import EPSILON
from mdcnn.targets.expression import INPUT, WEIGHTED, Expression, at, leaf
from mdcnn.targets.intervals import Interval
from mdcnn.targets.operations import OPERATIONS

_LONG = 3  # terms; a longer sum that is read twice is added up once
_curve = lru_cache(64)(Curve)  # one serves every position of a sum that is written out


@dataclass(frozen=True, eq=False)
class Node:
    kind: str  # input, sum, square, product, max, jump or curve
    part: Expression  # what it computes
    span: Span
    arguments: tuple[Linear, ...] = ()  # over earlier nodes
    curve: Curve | None = None


@dataclass
class Graph:
    inputs: list[Node]
    nodes: list[Node] = field(default_factory=list)  # each after those that it reads
    outputs: list[Linear] = field(default_factory=list)
    is_bounded: bool = True  # every span is proved

    @classmethod
    def of(cls, roots: list[Expression], box: Domain) -> "Graph":
        roots = [rewritten(root, box) for root in roots]
        spans, is_bounded = spans_of(roots, box)
        ends = enumerate(zip(box.low.tolist(), box.high.tolist(), strict=True))
        graph = cls(
            [Node("input", leaf(INPUT, i), span) for i, span in ends], is_bounded=is_bounded
        )
        lowering, reads = _Lowering(graph, spans), Counter(roots)
        for part in spans:
            shape(part)
        for part in reversed(spans):  # the inside of a curve needs no nodes
            reads.update(_read_by(part, spans) if reads[part] else ())
        for part in (part for part in spans if reads[part]):
            lowering.add(part, is_shared=reads[part] > 1)
        graph.outputs = [lowering.forms[root] for root in roots]
        return graph


def _is_constant(part: Expression, spans: dict[Expression, Span]) -> bool:
    low, high = spans[part]
    return high - low <= 16 * EPSILON * size(spans[part]) or high - low < 1e-150


def _read_by(part: Expression, spans: dict[Expression, Span]) -> tuple[Expression, ...]:
    base, degree = shape(part)
    if base is None or _is_constant(part, spans):
        return ()
    return (base,) if degree > LOW_DEGREE else part.arguments


class _Lowering:
    """Gives each part its form: a weighted sum of nodes."""

    def __init__(self, graph: Graph, spans: dict[Expression, Span]) -> None:
        self.graph, self.spans = graph, spans
        self.forms: dict[Expression, Linear] = {}
        self._squares: dict[frozenset[tuple[Node, float]], Node] = {}

    def add(self, part: Expression, is_shared: bool) -> None:
        form = self._form(part, [self.forms[each] for each in _read_by(part, self.spans)])
        form = form.within(self.spans[part])
        if len(form.terms) > _LONG and is_shared:
            form = self._node("sum", part, form).within(self.spans[part])
        self.forms[part] = form

    def _node(
        self, kind: str, part: Expression, *read: Linear, curve: Curve | None = None
    ) -> Linear:
        self.graph.nodes.append(node := Node(kind, part, self.spans[part], read, curve))
        return Linear({node: 1.0})

    def _form(self, part: Expression, read: list[Linear]) -> Linear:
        name, (low, high), (base, degree) = part.name, self.spans[part], shape(part)
        if base is None or _is_constant(part, self.spans):
            return Linear({}, (low + high) / 2, high - low)
        if name == INPUT:
            return Linear({self.graph.inputs[part.value]: 1.0})
        if name == WEIGHTED:
            return Linear({x: w for x, w in zip(self.graph.inputs, part.value, strict=True) if w})
        alone = substituted(part, {base: leaf(INPUT, 0)}) if degree > LOW_DEGREE else None
        if not any(form.terms for form in read):  # as in cos(x - x)
            ends = [Interval(f.constant - f.error, f.constant + f.error) for f in read]
            found = alone.fold(at(ends[0][None])) if alone else OPERATIONS[name].compute(*ends)
            low, high = max(float(found.low), low), min(float(found.high), high)
            return Linear({}, (low + high) / 2, high - low)
        if alone:
            return self._node(
                "curve", part, *read, curve=_curve(alone, self.spans[base], (low, high))
            )
        a, b = read[0], read[-1]
        if name in MAXIMA:
            return self._maximum(part, a, b)
        if name in JUMPS:
            return self._node("jump", part, a)
        if name in ("+", "-", "negative"):
            return a.scaled(-1.0) if name == "negative" else a + b if name == "+" else a - b
        if name == "^":
            return self._square(part, a)
        if name == "*" and a.terms and b.terms:
            return self._node("product", part, a, b)
        varying, fixed = (b, a) if name == "*" and not a.terms else (a, b)
        weight = fixed.constant if name == "*" else 1 / fixed.constant
        slip = fixed.error * (1.0 if name == "*" else 2 * weight**2)
        return varying.scaled(weight).off_by(slip * size(varying.span))

    def _maximum(self, part: Expression, a: Linear, b: Linear) -> Linear:
        """|a| = max(a, -a), relu(a) = max(a, 0), and min(a, b) = -max(-a, -b)."""
        b = {"abs": a.scaled(-1.0), "relu": Linear()}.get(part.name, b)
        sign = -1.0 if part.name == "min" else 1.0
        a, b = a.scaled(sign), b.scaled(sign)
        for larger, smaller in ((a, b), (b, a)):
            if larger.span[0] >= smaller.span[1]:
                return larger.scaled(sign).off_by(smaller.error)
        return self._node("max", part, a, b)

    def _square(self, part: Expression, a: Linear) -> Linear:
        """(k u + c)^2 = k^2 u^2 + 2kc u + c^2, so one square serves for all such."""
        first = min(a.terms, key=id)
        key = frozenset((node, weight / a.terms[first]) for node, weight in a.terms.items())
        if known := self._squares.get(key):
            (u,) = known.arguments
            k = a.terms[first] / u.terms[first]
            c = a.constant - k * u.constant
            form = Linear.sum([(k * k, Linear({known: 1.0})), (2 * k * c, u)], c * c)
            slip = a.error + abs(k) * u.error + 4 * EPSILON * (a.magnitude + abs(k) * u.magnitude)
            if form.magnitude < 16 * self.spans[part][1]:  # else its terms would mostly cancel
                return form.off_by(slip * (2 * size(a.span) + slip))
        form = self._node("square", part, a)
        self._squares.setdefault(key, self.graph.nodes[-1])
        return form


def slopes(node: Node, steepness: float) -> list[float]:
    """How much an error in each argument counts. `steepness` is that of a curve or a jump."""
    sizes = [size(argument.span) for argument in node.arguments]
    if node.kind in ("square", "product"):
        return [2 * sizes[0]] if node.kind == "square" else sizes[::-1]
    return [steepness] if node.kind in ("curve", "jump") else np.ones(len(sizes)).tolist()
