"""Which examples to learn from next."""

import numpy as np

from mdcnn.arrays import Array, Indices

_EVEN = 0.5  # every example counts as wrong by this share of the mean, so none is forgotten


class Sampler:
    """Draws examples more often the worse they are fitted, and weighs them less in return.

    A weighted mean over a draw is unbiased. It varies far less than a plain one where a few
    examples hold most of the error, as at a narrow peak, whose rare large gradients would
    otherwise switch whole layers off.
    """

    def __init__(self, y: Array, rng: np.random.Generator) -> None:
        self._y, self._rng = y, rng
        self.forget()

    def forget(self) -> None:
        """Go by a constant's residuals, until training has seen each example again."""
        self.misses = np.abs(self._y - self._y.mean())  # each one's recent residuals, in size

    def draw(self, count: int) -> tuple[Indices, Array]:
        """`count` rows in a random order, and the weight of each."""
        chances = self.misses / (self.misses.mean() or 1.0) + _EVEN
        # Evenly spaced marks, so that each row comes as nearly its share of times as can be.
        ends = np.cumsum(chances)
        marks = np.floor(ends / ends[-1] * count + self._rng.random()).astype(np.int64)
        rows = self._rng.permutation(np.arange(len(ends)).repeat(np.diff(marks, prepend=0)))
        return rows, chances.mean() / chances[rows]
