"""Adam on small batches: the stock method, and ours for a network too large for Gauss-Newton."""

import numpy as np

from mdcnn.training.data import Examples
from mdcnn.training.weight_vector import Model

_BATCH = 128
_WORK = 2e8  # connections times points in one step


class Adam:
    label = "Adam"

    def __init__(
        self, model: Model, examples: Examples, rng: np.random.Generator, rate: float = 1e-2
    ) -> None:
        self._rate = rate
        self._model, self._examples, self._rng = model, examples, rng
        self._mean, self._square = np.zeros((2, len(model.weights)))
        self._updates = 0

    def step(self, error: float) -> Model:
        for _ in range(int(np.clip(_WORK / (_BATCH * self._model.connections), 1, 200))):
            gradient = self._model.gradient(self._examples.drawn(_BATCH, self._rng))
            self._updates += 1
            self._mean += 0.1 * (gradient - self._mean)
            self._square += 0.001 * (gradient**2 - self._square)
            size = np.sqrt(self._square / (1 - 0.999**self._updates)) + 1e-8
            rate = self._rate / np.sqrt(1 + self._updates / 2000) / (1 - 0.9**self._updates)
            self._model = self._model.at(self._model.weights - rate * self._mean / size)
        return self._model
