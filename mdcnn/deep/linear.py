"""A weighted sum that knows how far it may be from the number that it stands for."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mdcnn.ridge_sum import EPSILON

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Linear:
    """constant + the sum of weight * atom. An atom is anything that has a `span`."""

    terms: dict[Any, float] = field(default_factory=dict)
    constant: float = 0.0
    error: float = 0.0  # the most by which it misses the number that it stands for
    meant: Span | None = None  # holds that number, where more is known than the atoms tell

    @classmethod
    def sum(cls, parts: Iterable[tuple[float, "Linear"]], constant: float = 0.0) -> "Linear":
        """Of weighted parts. Its error includes the rounding of the new weights."""
        terms: dict[Any, float] = {}
        error = 0.0
        for weight, part in parts:
            constant += weight * part.constant
            error += abs(weight) * (part.error + EPSILON * part.magnitude) + EPSILON * abs(constant)
            for atom, own in part.terms.items():
                terms[atom] = terms.get(atom, 0.0) + weight * own
        return cls({atom: weight for atom, weight in terms.items() if weight}, constant, error)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear.sum([(1.0, self), (1.0, other)])

    def __sub__(self, other: "Linear") -> "Linear":
        return Linear.sum([(1.0, self), (-1.0, other)])

    def scaled(self, weight: float, constant: float = 0.0) -> "Linear":
        """weight * self + constant."""
        ends = sorted(weight * end + constant for end in self.meant or ())
        return Linear.sum([(weight, self)], constant).within((ends[0], ends[1]) if ends else None)

    def within(self, meant: Span | None) -> "Linear":
        return replace(self, meant=meant)

    def off_by(self, error: float) -> "Linear":
        """The same sum, standing for a number that is this much further away."""
        return replace(self, error=self.error + error)

    def exact(self) -> "Linear":
        """The same sum, standing for its own value."""
        return Linear(self.terms, self.constant, 0.0, self.span)

    @cached_property
    def span(self) -> Span:
        """Holds its own value."""
        low = high = self.constant
        for atom, weight in self.terms.items():
            a, b = atom.span
            low, high = low + min(weight * a, weight * b), high + max(weight * a, weight * b)
        if self.meant is None:
            return low, high
        least, most = self.meant[0] - self.error, self.meant[1] + self.error
        return min(max(low, least), most), max(min(high, most), least)

    @cached_property
    def magnitude(self) -> float:
        """The most that its terms add up to without their signs. Round-off grows with it."""
        return abs(self.constant) + sum(abs(w) * size(atom.span) for atom, w in self.terms.items())


def size(span: Span) -> float:
    return max(-span[0], span[1])
