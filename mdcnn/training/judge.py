"""Measuring a run's candidates, and choosing among them. Nothing is chosen on test examples."""

from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.training.data import Data, Examples
from mdcnn.training.learner import Candidate
from mdcnn.training.snapshot import Record

_MOST = 2048  # examples of each kind that a classifier is measured on
_TURNS = 16  # steps that it may take to get through them


class Measurement(NamedTuple):
    record: Record
    losses: Array  # of each validation example
    size: float  # the mean squared residual or cross-entropy on training examples

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


class Watch:
    """Examples of one kind with their latest marks. A step marks one of `turns` shares anew."""

    def __init__(self, examples: Examples, turns: int) -> None:
        self.examples, self._turns = examples, turns
        self._turn = np.arange(len(examples.y)) % turns
        self.marks = np.empty((3, len(examples.y)))

    def mark(self, candidate: Candidate, step: int) -> Array:
        """The marks that are recent enough to stand for this candidate. Step 0 marks all."""
        ages = (step - self._turn) % self._turns if step else 0 * self._turn
        self.marks[:, ages == 0] = marks_of(
            candidate, self.examples.take(np.flatnonzero(ages == 0))
        )
        return self.marks[:, ages <= step // 4]


class Judge:
    """It measures at most `count` examples of each kind at a step, to keep steps short.

    So few would give a share wrong too coarsely. A large classifier's are pooled over its latest
    steps, which makes its errors running estimates until they are `settled`.
    """

    def __init__(self, data: Data, count: int, first: Candidate, is_given: bool) -> None:
        self._classes, self._is_given = data.classes, is_given
        # The size of the residuals of a network that ignores its inputs
        self._guessing = float(np.log(len(data.classes))) if data.classes else data.spread**2
        kinds = data.training, data.validation, data.test
        if data.classes:
            self._watches = list(map(_pooled, kinds, (count // 2, count, count)))
        else:
            counts = min(count, 2048 if is_given else 512), count, count  # else only for show
            self._watches = [
                Watch(kind.thinned(n), 1) for kind, n in zip(kinds, counts, strict=True)
            ]
        self.first = self._lowest = self.measure(first, 0)

    @property
    def training(self) -> Examples:
        """Those that it watches."""
        return self._watches[0].examples

    def measure(self, candidate: Candidate, step: int) -> Measurement:
        marks = [watch.mark(candidate, step) for watch in self._watches]
        record = Record(step, 0.0, *map(self._error, marks))
        return Measurement(record, self._watches[1].marks[1].copy(), float(marks[0][2].mean()))

    def settled(self, candidate: Candidate, record: Record) -> Record:
        """The record, with the candidate's own errors on all the watched examples."""
        marks = (marks_of(candidate, watch.examples) for watch in self._watches)
        return Record(record.step, record.seconds, *map(self._error, marks))

    def has_diverged(self, new: Measurement) -> bool:
        ceiling = 1e12 * max(self.first.size, self._guessing)
        return not (np.isfinite([*new.record, new.loss]).all() and new.size < ceiling)

    def is_unstable(self, new: Measurement) -> bool:
        return new.size > max(100 * self._lowest.size, 4 * self._guessing)

    def accepts(self, new: Measurement) -> bool:
        """Whether this candidate replaces the best so far."""
        if self._is_given and not self._beats_the_first(new):
            return False
        if new.loss < self._lowest.loss:
            self._lowest = new
            return True
        # Few examples rank classifiers poorly, and longer training usually helps: ties go to it.
        return bool(self._classes) and not _is_surely_less(self._lowest.losses, new.losses)

    def _error(self, marks: Array) -> float:
        return float(marks[0].mean() if self._classes else np.sqrt(marks[0].mean()))

    def _beats_the_first(self, new: Measurement) -> bool:
        """A given network yields only to a gain that the luck of the examples does not explain."""
        first = self.first.record
        is_worse = new.record.training > first.training or new.record.validation > first.validation
        return not is_worse and _is_surely_less(new.losses, self.first.losses)


def marks_of(candidate: Candidate, examples: Examples) -> Array:
    """(3, n): each example's fault, the loss that candidates are ranked by, and its size.

    For a number all three are the squared residual. For a class they are 1 if it is wrong, Brier's
    score, which no one confident mistake can dominate, and the cross-entropy.
    """
    outputs = candidate.outputs(examples.x)
    if outputs.ndim == 1:
        return np.tile((outputs - examples.y) ** 2, (3, 1))
    logs = outputs - np.logaddexp.reduce(outputs, axis=1, keepdims=True)
    is_right = examples.y[:, None] == np.arange(outputs.shape[1])
    brier = np.sum((np.exp(logs) - is_right) ** 2, axis=1)
    return np.array([outputs.argmax(axis=1) != examples.y, brier, -logs[is_right]])


def _pooled(examples: Examples, count: int) -> Watch:
    """At random, since a table's classes may come in turn."""
    rows = np.random.default_rng(0).permutation(len(examples.y))[: min(_TURNS * count, _MOST)]
    return Watch(examples.take(rows), -(-len(rows) // count))


def _is_surely_less(losses: Array, others: Array) -> bool:
    gains = others - losses
    return bool(gains.mean() > 2 * gains.std() / np.sqrt(len(gains)))
