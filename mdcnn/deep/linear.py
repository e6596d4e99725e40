"""A weighted sum that knows how far it may be from the number that it stands for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from mdcnn.ridge_sum import EPSILON

Span = tuple[float, float]


@dataclass(eq=False, slots=True)
class Linear:
    """constant + the sum of weight * atom. An atom is anything that has a `span`.

    It is never changed. Compiling makes so many that freezing them would slow it markedly.
    """

    terms: dict[Any, float] = field(default_factory=dict)
    constant: float = 0.0
    error: float = 0.0  # the most by which it misses the number that it stands for
    meant: Span | None = None  # holds that number, where more is known than the atoms tell
    _span: Span | None = field(default=None, init=False, repr=False)
    _magnitude: float | None = field(default=None, init=False, repr=False)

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
        scaled = Linear.sum([(weight, self)], constant)
        if self.meant:
            a, b = weight * self.meant[0] + constant, weight * self.meant[1] + constant
            scaled.meant = (b, a) if b < a else (a, b)
        return scaled

    def within(self, meant: Span | None) -> "Linear":
        return Linear(self.terms, self.constant, self.error, meant)

    def off_by(self, error: float) -> "Linear":
        """The same sum, standing for a number that is this much further away."""
        return Linear(self.terms, self.constant, self.error + error, self.meant)

    def exact(self) -> "Linear":
        """The same sum, standing for its own value."""
        return Linear(self.terms, self.constant, 0.0, self.span)

    @property
    def span(self) -> Span:
        """Holds its own value."""
        self._span = self._span or self._enclosed()
        return self._span

    def _enclosed(self) -> Span:
        low = high = self.constant
        for atom, weight in self.terms.items():
            a, b = atom.span
            low, high = low + min(weight * a, weight * b), high + max(weight * a, weight * b)
        if self.meant is None:
            return low, high
        least, most = self.meant[0] - self.error, self.meant[1] + self.error
        return min(max(low, least), most), max(min(high, most), least)

    @property
    def magnitude(self) -> float:
        """The most that its terms add up to without their signs. Round-off grows with it."""
        if self._magnitude is None:
            total = 0.0
            for atom, weight in self.terms.items():
                low, high = atom.span
                total += abs(weight) * (high if high > -low else -low)
            self._magnitude = abs(self.constant) + total
        return self._magnitude


def size(span: Span) -> float:
    return max(-span[0], span[1])
