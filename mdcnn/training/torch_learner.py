"""Training with torch's kernels: for classes, and for what Gauss-Newton does not suit.

A design is batch-normalised as it trains. Each step offers a running mean of the weights, with the
normalisation folded in, so a run is worth keeping whenever it is stopped.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from mdcnn.arrays import Array, Indices, rms
from mdcnn.design import Design
from mdcnn.network import Network
from mdcnn.training import updates
from mdcnn.training.data import Data, Examples
from mdcnn.training.learner import Candidate
from mdcnn.training.pace import Pace
from mdcnn.training.stack import Stack
from mdcnn.training.torch_candidate import TorchCandidate, one_thread

_SMOOTHING = 0.05  # the share of each label that is spread over all classes


class TorchLearner:
    """`plain` is the stock recipe, with no normalising, running mean or care at the start."""

    def __init__(
        self, start: Design | Network, data: Data, rng: np.random.Generator, plain: bool
    ) -> None:
        self._examples, rows = data.training, len(data.training.y)
        self._normalise = isinstance(start, Design) and not plain
        with one_thread():
            if isinstance(start, Design):
                self._pace = Pace.of(data.blueprint(start), rows)
                self._now, self._rule = _from_scratch(start, data, rng, plain)
            else:
                self._pace = Pace(start.outline, start.outline.stored, data.dim, rows)
                self._now, self._rule = _from_network(start, data, plain)
            self.label = self._rule.label
            self.watched = self._pace.watched if data.classes else max(self._pace.watched, 128)
            self._batches = _batches(rows, self._pace.batch, rng)
            self._mean, self._updates, self._steps = self._now.weights, 0, 0
            self._sample = next(_batches(rows, max(min(rows, 1024), 2), rng))
            self.first = self._folded(self._mean, self.watched)
            self._gradient(self._examples.take(next(self._batches)))  # torch prepares its kernels

    def step(self, error: float) -> TorchCandidate:
        self._steps += 1
        with one_thread():
            # The first steps are short: most changes then, and a brief run must end on time too.
            for _ in range(-(-self._pace.updates * min(self._steps, 4) // 4)):
                gradient = self._gradient(self._examples.take(next(self._batches)))
                self._updates += 1
                weights = self._rule.update(self._now.weights, gradient, self._updates)
                self._now = replace(self._now, weights=weights)
                share = 1 / max(self._rule.memory * self._updates, 1)
                self._mean = self._mean + share * (weights - self._mean)
            return self._folded(self._mean, self.watched)

    def finished(self, candidate: Candidate) -> Candidate:
        if not isinstance(candidate, TorchCandidate) or candidate.unfolded is None:
            return candidate
        with one_thread():
            return self._folded(candidate.unfolded, 8 * self.watched)

    def _gradient(self, batch: Examples) -> Array:
        now = self._now
        parts = [part.detach().requires_grad_() for part in now.parts]
        outputs = now.stack.run(parts, now.scaled(batch.x), self._normalise)
        if now.stack.outputs > 1:
            labels = torch.from_numpy(batch.y).long()
            loss = functional.cross_entropy(outputs, labels, label_smoothing=_SMOOTHING)
        else:
            offset, unit = self._units(batch.y)
            loss = functional.mse_loss(outputs[:, 0], now.tensor((batch.y - offset) / unit))
        slopes = torch.autograd.grad(loss, parts)
        return np.concatenate([slope.numpy() for slope in slopes], axis=None)

    def _folded(self, weights: Array, count: int) -> TorchCandidate:
        """With the normalisation of `count` examples taken in, and always the same ones."""
        if not self._normalise:
            return replace(self._now, weights=weights)
        now, (x, y) = self._now, self._examples.take(self._sample[:count])
        folded, (offset, unit) = now.tensor(weights), self._units(y)
        now.stack.fold(folded, now.scaled(x))
        return replace(
            now, weights=folded.double().numpy(), offset=offset, unit=unit, unfolded=weights
        )

    def _units(self, y: Array) -> tuple[float, float]:
        """Normalising hides a batch's mean and spread, so its outcomes must lose theirs too."""
        now = self._now
        if not self._normalise:
            return now.offset, now.unit
        return float(y.mean()), float(np.hypot(y.std(), 0.3 * now.unit))  # never 0


def _from_scratch(
    design: Design, data: Data, rng: np.random.Generator, plain: bool
) -> tuple[TorchCandidate, updates.Rule]:
    stack = Stack.of_design(data.blueprint(design))
    if plain:
        weights, rule = updates.plain_start(stack, rng)
    else:
        weights, rule = updates.normalised_start(stack, _best_guess(data), rng)
    shift, scale = _standardising(data)
    labelled = partial(
        Network,
        shift,
        scale,
        domain=data.domain,
        inputs=data.inputs,
        outcome=data.outcome,
        grid=data.grid,
        shared_readout=stack.shared_readout,
        classes=data.classes,
    )
    units = float(data.training.y.mean()), data.spread
    return TorchCandidate(stack, weights, torch.float32, shift, scale, labelled, *units), rule


def _from_network(network: Network, data: Data, plain: bool) -> tuple[TorchCandidate, updates.Rule]:
    stack, weights = Stack.of_network(network)
    if not data.classes:
        for part in stack.parts(weights)[-2:]:
            part /= data.spread
    # A construction carries small signals on large offsets, which float32 would lose.
    is_delicate = not (data.classes or any(layer.shared_bias for layer in network.layers))
    precision = torch.float64 if is_delicate else torch.float32
    labelled = partial(replace, network, settings=None, measured=None, classes=data.classes)
    scaling = network.input_shift, network.input_scale
    first = TorchCandidate(stack, weights, precision, *scaling, labelled, 0.0, data.spread)
    if plain:
        return first, updates.plain_rule(stack)
    x, y = data.training.thinned(128)
    outputs = first.outputs(x)
    error = (
        np.mean(outputs.argmax(axis=1) != y) + 0.1
        if data.classes
        else rms(outputs - y) / data.spread
    )
    return first, updates.tuning_rule(stack, weights, min(float(error), 1.0))


def _standardising(data: Data) -> tuple[Array, Array]:
    """Each input's shift and scale. The cells of a grid share them, as they share the filters."""
    x = data.training.thinned(512).x.astype(np.float64) if data.grid else data.training.x
    axis = None if data.grid else 0
    scale = np.where(np.ptp(x, axis) > 0, x.std(axis), 0.0)
    return np.full(data.dim, x.mean(axis)), np.full(data.dim, np.where(scale > 0, scale, 1.0))


def _best_guess(data: Data) -> Array:
    """The stack's outputs that do best without looking at the inputs."""
    if not data.classes:
        return np.zeros(1)
    counts = np.bincount(data.training.y.astype(np.int64), minlength=len(data.classes)) + 0.5
    return np.log(counts / counts.max())


def _batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Rows in a new order on each pass, so that all are seen equally often."""
    waiting = np.empty(0, np.int64)
    while True:
        while len(waiting) < size:
            waiting = np.concatenate([waiting, rng.permutation(rows)])
        yield waiting[:size]
        waiting = waiting[size:]
