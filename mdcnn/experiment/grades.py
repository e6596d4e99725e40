"""How often a network names the right class, on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.text import listing

_Z = 1.96  # standard errors, for 95%
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Grades:
    """Classes are places among the sorted ones, from 0."""

    actual: Indices  # (rows,)
    scores: Array  # (rows, classes)

    @property
    def predicted(self) -> Indices:
        return self.scores.argmax(axis=1)

    @property
    def is_right(self) -> np.ndarray:
        return self.predicted == self.actual

    @property
    def correct(self) -> float:
        """The share of the rows."""
        return float(self.is_right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for that share on further rows like these."""
        rows, share = len(self.actual), self.correct
        half = _Z * np.sqrt(rows * share * (1 - share) + _Z**2 / 4)
        low, high = (rows * share + _Z**2 / 2 + np.array([-half, half])) / (rows + _Z**2)
        return round(float(low), 12) + 0.0, round(float(high), 12)  # so that the ends are exact

    @property
    def confusion(self) -> Indices:
        """(actual, predicted): how many rows."""
        count = self.scores.shape[1]
        pairs = self.actual * count + self.predicted
        return np.bincount(pairs, minlength=count**2).reshape(count, count)

    @property
    def worst(self) -> Indices:
        """The rows that are wrong, from the one whose true class was furthest behind."""
        behind = self.scores.max(axis=1) - self.scores[np.arange(len(self.actual)), self.actual]
        order = np.argsort(-behind, kind="stable")
        return order[~self.is_right[order]]

    @property
    def by_class(self) -> list[tuple[int, int]]:
        """Each class's rows, and how many of those are right."""
        counts = self.confusion
        return list(zip(counts.sum(axis=1).tolist(), counts.diagonal().tolist(), strict=True))

    def on_unequal(self, classes: tuple[str, ...]) -> str | None:
        """A note, if the overall share could hide a small class that is mostly missed."""
        sizes = [rows for rows, _ in self.by_class]
        if max(sizes) <= 2 * min(sizes):
            return None
        tested = [
            (name, *each) for name, each in zip(classes, self.by_class, strict=True) if each[0]
        ]
        weakest = sorted(tested, key=lambda each: each[2] / each[1])[:_MOST_NAMED]
        named = listing([f"{right:,} of {rows:,} for “{name}”" for name, rows, right in weakest])
        which = "In the weakest, it" if len(tested) > _MOST_NAMED else "It"
        return f"The classes differ in size. {which} is right on {named}."

    def lead_over(self, other: "Grades") -> int:
        """1 or -1 if it is surely better or worse on the same rows, else 0: McNemar's test."""
        gains = self.is_right.astype(int) - other.is_right
        net, differing = int(gains.sum()), np.count_nonzero(gains)
        return int(np.sign(net)) if abs(net) - 1 > _Z * np.sqrt(differing) else 0
