"""Measuring a run's candidates, and choosing among them. Nothing is chosen on test examples."""

from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.training.data import Data, Examples
from mdcnn.training.learner import Candidate
from mdcnn.training.snapshot import Record


class Measurement(NamedTuple):
    record: Record
    losses: Array  # of each validation example
    training_loss: float

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


class Judge:
    """It watches at most `count` examples of each kind, to keep steps short."""

    def __init__(self, data: Data, count: int, first: Candidate, is_given: bool) -> None:
        self._classes, self._is_given = data.classes, is_given
        self._spread = data.spread
        parts = data.training.thinned(min(count, 2048)), data.validation, data.test
        self.watched = [part.thinned(count) for part in parts]
        self.first = self._lowest = self.measure(first, 0)

    def measure(self, candidate: Candidate, step: int) -> Measurement:
        errors, losses = zip(*(self.score(candidate, part) for part in self.watched), strict=True)
        return Measurement(Record(step, 0.0, *errors), losses[1], float(losses[0].mean()))

    def score(self, candidate: Candidate, examples: Examples) -> tuple[float, Array]:
        """The RMS error and each squared residual, or the share wrong and each cross-entropy."""
        outputs = candidate.outputs(examples.x)
        if not self._classes:
            squares = (outputs - examples.y) ** 2
            return float(np.sqrt(squares.mean())), squares
        right = examples.y.astype(np.int64)
        losses = np.logaddexp.reduce(outputs, axis=1) - outputs[np.arange(len(right)), right]
        return float(np.mean(outputs.argmax(axis=1) != right)), losses

    def has_diverged(self, new: Measurement) -> bool:
        ceiling = 1e12 * max(self.first.training_loss, self._guessing)
        return not (np.isfinite([*new.record, new.loss]).all() and new.training_loss < ceiling)

    def is_unstable(self, new: Measurement) -> bool:
        return new.training_loss > max(100 * self._lowest.training_loss, 4 * self._guessing)

    def accepts(self, new: Measurement) -> bool:
        """Whether this candidate replaces the best so far."""
        if self._is_given and not self._beats_the_first(new):
            return False
        if new.loss < self._lowest.loss:
            self._lowest = new
            return True
        # Few examples rank classifiers poorly, and longer training usually helps: ties go to it.
        return bool(self._classes) and not _is_surely_less(self._lowest.losses, new.losses, 1.0)

    @property
    def _guessing(self) -> float:
        """The loss of a network that ignores its inputs."""
        return float(np.log(len(self._classes))) if self._classes else self._spread**2

    def _beats_the_first(self, new: Measurement) -> bool:
        """A given network yields only to a gain that the luck of the examples does not explain."""
        first = self.first.record
        is_no_worse = new.record.training <= first.training
        is_no_worse &= new.record.validation <= first.validation
        return is_no_worse and _is_surely_less(new.losses, self.first.losses, 2.0)


def _is_surely_less(losses: Array, others: Array, standard_errors: float) -> bool:
    gains = others - losses
    return bool(gains.mean() > standard_errors * gains.std() / np.sqrt(len(gains)))
