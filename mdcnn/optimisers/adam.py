"""Adam (Kingma and Ba). The caller draws the batches and sets each update's rate."""

import numpy as np

from mdcnn.arrays import Array


class Adam:
    """For `size` weights. `forgetting` is 1 - beta_2: the newest squared gradient's share."""

    def __init__(self, size: int, forgetting: float = 0.001) -> None:
        self._mean, self._square = np.zeros((2, size))
        self._forgetting, self.updates = forgetting, 0

    def update(self, weights: Array, gradient: Array, rate: float) -> Array:
        """The weights after one update with this gradient."""
        self.updates += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += self._forgetting * (gradient**2 - self._square)
        size = np.sqrt(self._square / (1 - (1 - self._forgetting) ** self.updates)) + 1e-8
        return weights - rate / (1 - 0.9**self.updates) * self._mean / size
