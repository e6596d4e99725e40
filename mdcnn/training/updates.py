"""How the torch trainer starts and moves a stack's weights, which are one NumPy vector.

Rates fall with the number of updates and never with the clock, so training has no set end.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.optimisers.adam import Adam
from mdcnn.training.stack import Stack

_TURN, _BIAS_RATE, _READOUT_RATE = 0.25, 0.03, 0.04  # the first is the filters' rate
_WARM_UP, _HALF_LIFE = 5, 25  # updates
_MOMENTUM = 0.85
_SHALLOW = 5  # layers; a deeper stack needs more care
_ROWS = 32  # filters that are made orthogonal together; the cost grows with it


class Rule(Protocol):
    label: str
    memory: float  # the running mean of the weights covers about this share of the updates

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        """The weights after update number `count`, from 1."""


class Rates:
    """Adam with a rate for each weight. Those whose rate is 0 cost nothing."""

    def __init__(self, rates: Array, forgetting: float) -> None:
        self._moving = np.flatnonzero(rates)
        self._rates, self._adam = rates[self._moving], Adam(len(self._moving), forgetting)

    def moved(self, weights: Array, gradient: Array, share: float) -> Array:
        """A copy of the weights, after an update at this share of the rates."""
        move = self._adam.update(np.zeros(1), gradient[self._moving], share)
        weights = weights.copy()
        weights[self._moving] += self._rates * move
        return weights


class AdamRule:
    label = "Adam"

    def __init__(self, rates: Array, half_life: float, memory: float) -> None:
        self._rates, self._half_life, self.memory = Rates(rates, 0.001), half_life, memory

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        return self._rates.moved(weights, gradient, (1 + 3 * count / self._half_life) ** -0.5)


class MuonRule:
    """Muon (Jordan and others) for the filters, and Adam for the biases and the readout.

    Muon makes each layer's step orthogonal, so that faint directions are learnt as fast as strong
    ones. Normalising undoes a filter's length, so that is held at 1 and the rate is an angle.
    """

    label, memory = "Muon", 0.25

    def __init__(self, stack: Stack) -> None:
        self._stack, self._momentum = stack, np.zeros(stack.size, np.float32)
        calm = min(_SHALLOW / len(stack.stages), 1.0) ** 0.5  # the layers' moves add up
        rates = np.zeros(stack.size)
        *hidden, readout, constant = stack.parts(rates)
        for bias in *hidden[1::2], constant:
            bias[:] = _BIAS_RATE * calm
        # Scores must grow well apart, while a number's spread is only 1.
        reach = 1.0 if stack.outputs > 1 else 0.25
        readout[:] = _READOUT_RATE * reach * np.sqrt(32 / readout.shape[1])
        self._turn, self._rest = _TURN * calm, Rates(rates, 0.02)

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        share = min(count / _WARM_UP, 1.0) / (1 + count / _HALF_LIFE)
        weights = self._rest.moved(weights, gradient, share)
        self._momentum += (1 - _MOMENTUM) * (gradient - self._momentum)
        ahead = gradient + _MOMENTUM * (self._momentum - gradient)  # Nesterov's
        for filters, slope in zip(self._blocks(weights), self._blocks(ahead), strict=True):
            filters -= self._turn * share * _orthogonal(slope)
            filters /= np.linalg.norm(filters, axis=1, keepdims=True)
        return weights

    def _blocks(self, vector: Array) -> Iterator[Array]:
        for filters in self._stack.parts(vector)[:-2:2]:
            yield from (filters[first : first + _ROWS] for first in range(0, len(filters), _ROWS))


def plain_start(stack: Stack, rng: np.random.Generator) -> tuple[Array, Rule]:
    """The stock recipe: torch's first weights, evenly within 1/sqrt(fan-in), and Adam."""
    weights = rng.uniform(-1, 1, stack.size)
    parts = stack.parts(weights)
    fans = [*(stage.fan for stage in stack.stages), parts[-2].shape[1]]
    for filters, bias, fan in zip(parts[::2], parts[1::2], fans, strict=True):
        filters /= np.sqrt(fan)
        bias[:] = np.atleast_2d(bias)[0] / np.sqrt(fan)  # equal along the width
    return weights, plain_rule(stack)


def plain_rule(stack: Stack) -> Rule:
    return AdamRule(np.full(stack.size, 0.01), half_life=6000, memory=0.0)


def normalised_start(stack: Stack, constant: Array, rng: np.random.Generator) -> tuple[Array, Rule]:
    """For a stack that is normalised as it trains. It starts by always giving `constant`."""
    weights = np.zeros(stack.size)
    parts = stack.parts(weights)
    # The deeper the stack, the more each layer must pass on unchanged, and the less it may clip.
    care = max(np.log2(len(stack.stages) / _SHALLOW), 0.0)
    for stage, filters, bias in zip(stack.stages, parts[::2], parts[1::2], strict=False):
        filters[:] = rng.normal(size=filters.shape) / np.sqrt(stage.fan)
        if stage is not stack.stages[0]:
            filters += care * stage.identity()
        filters /= np.linalg.norm(filters, axis=1, keepdims=True)
        bias[:] = min(care / 2 + 1 / stage.channels, 2.0)
    parts[-1][:] = constant
    return weights, MuonRule(stack)


def tuning_rule(stack: Stack, weights: Array, error: float) -> Rule:
    """For given weights, of any scale. `error` is from 0 for a perfect start to 1 for a guess."""
    rates = np.zeros(stack.size)
    for rate, part in zip(stack.parts(rates), stack.parts(weights), strict=True):
        rate[:] = rms(part) or 0.1
    # Adam moves every weight by its rate, whatever the error, and the layers' moves add up.
    rates *= 0.1 * error / len(stack.stages)
    return AdamRule(rates, half_life=300, memory=0.2)


def _orthogonal(matrix: Array) -> Array:
    """The same singular vectors with singular values near 1, by Newton-Schulz iteration."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-20)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
