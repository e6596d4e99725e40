"""How the torch trainer moves its weights: Adam, and Muon (Jordan and others) for inner filters."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.optimisers.adam import Adam
from mdcnn.training.stack import Stack

P = dict(rate=0.02, half=100, power=1.0, mem=4, warm=10)


class Updates:
    def __init__(self, stack: Stack, weights: Array, rate: float | Array) -> None:
        self.weights, self._rate, self._adam = weights, rate, Adam(len(weights))

    def apply(self, gradient: Array) -> None:
        rate = self._rate / np.sqrt(1 + (self._adam.updates + 1) / 2000)
        self.weights = self._adam.update(self.weights, gradient, rate)
