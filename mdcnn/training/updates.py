"""How the torch trainer starts and moves a stack's weights, which are one NumPy vector.

Rates fall with the number of updates and never with the clock, so training has no set end.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from mdcnn.arrays import Array, rms
from mdcnn.optimisers.adam import Adam
from mdcnn.training.stack import Stack

P = dict(mu=0.13, ad=0.03, hd=0.1, half=50, mem=5, dirac=1.0, b0=0.0, fine=0.02, st=6, mom=0.88)
_ROWS = 32  # filters that are made orthogonal together; the cost grows with it


class Rule(Protocol):
    label: str
    memory: float  # the running mean of the weights covers about this share of the updates

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        """The weights after update number `count`, from 1."""


class AdamRule:
    """`rate` may differ from weight to weight."""

    label = "Adam"

    def __init__(self, size: int, rate: Array | float, half_life: float, memory: float) -> None:
        self._adam, self._rate, self._half_life = Adam(size), rate, half_life
        self.memory = memory

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        fall = (1 + 3 * count / self._half_life) ** -0.5
        return weights + self._rate * self._adam.update(np.zeros(1), gradient, fall)


class MuonRule:
    """Muon (Jordan and others) for the filters, and Adam for the biases and the readout.

    Muon makes each layer's step orthogonal, so that faint directions are learnt as fast as strong
    ones. Normalising undoes a filter's length, so that is held at 1 and the rate is an angle.
    """

    label = "Muon"

    def __init__(self, stack: Stack) -> None:
        self.memory = 1 / P["mem"]
        self._stack, self._momentum = stack, np.zeros(stack.size, np.float32)
        self._calm = min(np.sqrt(5 / len(stack.stages)), 1.0)  # the layers' moves add up
        rates = np.zeros(stack.size)
        *hidden, readout, constant = stack.parts(rates)
        for bias in *hidden[1::2], constant:
            bias[:] = P["ad"] * self._calm
        readout[:] = P["hd"] * min(np.sqrt(32 / readout.shape[1]), 1.0)
        readout *= (
            1.0 if stack.outputs > 1 else 0.1
        )  # scores must grow, while a number's spread is 1
        self._rest = np.flatnonzero(rates)
        self._rates, self._adam = rates[self._rest], Adam(len(self._rest), 0.02)

    def update(self, weights: Array, gradient: Array, count: int) -> Array:
        fall, weights = min(count / 5, 1.0) / (1 + count / P["half"]), weights.copy()
        weights[self._rest] += self._rates * self._adam.update(
            np.zeros(1), gradient[self._rest], fall
        )
        self._momentum += (1 - P["mom"]) * (gradient - self._momentum)
        ahead = (1 - P["mom"]) * gradient + P["mom"] * self._momentum  # Nesterov's
        for filters, slope in zip(self._blocks(weights), self._blocks(ahead), strict=True):
            filters -= float(P["mu"] * self._calm * fall) * _orthogonal(slope)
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
    return AdamRule(stack.size, 0.01, half_life=6000, memory=0.0)


def normalised_start(stack: Stack, constant: Array, rng: np.random.Generator) -> tuple[Array, Rule]:
    """For a stack that is normalised as it trains. It starts by always giving `constant`."""
    weights, depth = np.zeros(stack.size), len(stack.stages)
    parts = stack.parts(weights)
    for stage, filters, bias in zip(stack.stages, parts[::2], parts[1::2], strict=False):
        filters[:] = rng.normal(size=filters.shape) / np.sqrt(stage.fan)
        if stage is not stack.stages[0]:  # the deeper, the more must each layer pass on unchanged
            filters += P["dirac"] * np.sqrt(depth / 5) * stage.identity()
        filters /= np.linalg.norm(filters, axis=1, keepdims=True)
        bias[:] = P["b0"] + min(
            max(np.log2(depth / 4), 0) / 2 + 1 / stage.channels, 2.0
        )  # and the less may it clip
    parts[-1][:] = constant
    return weights, MuonRule(stack)


def tuning_rule(stack: Stack, weights: Array, error: float) -> Rule:
    """For given weights, of any scale. `error` is from 0 for a perfect start to 1 for a guess."""
    rates = np.zeros(stack.size)
    for rate, part in zip(stack.parts(rates), stack.parts(weights), strict=True):
        rate[:] = rms(part) or 0.1
    # Adam moves every weight by its rate, whatever the error, and the layers' moves add up.
    rates *= P["fine"] * 5 * error / len(stack.stages)
    return AdamRule(stack.size, rates, half_life=300, memory=0.2)


def _orthogonal(matrix: Array) -> Array:
    """The same singular vectors with singular values near 1, by Newton-Schulz iteration."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-20)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
