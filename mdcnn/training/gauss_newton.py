"""Levenberg-Marquardt on fresh batches."""

import numpy as np

from mdcnn.training.data import Examples
from mdcnn.training.model import Model


class GaussNewton:
    label = "Gauss-Newton"

    def __init__(self, model: Model, examples: Examples, rng: np.random.Generator) -> None:
        self.model, self._examples, self._rng = model, examples, rng
        self._damping = 0.1

    def step(self) -> Model:
        batch = self._examples.drawn(2048, self._rng)
        self.model = model = self.model.centred_on(batch.thinned(256))
        residuals, jacobian = model.jacobian(batch)
        curvature, gradient = jacobian @ jacobian.T, jacobian @ residuals
        for _ in range(4):
            damped = curvature + self._damping * len(residuals) * np.eye(len(gradient))
            trial = model.at(model.weights - np.linalg.solve(damped, gradient))
            if np.sum(trial.residuals(batch) ** 2) < residuals @ residuals:
                self.model, self._damping = trial, max(self._damping / 3, 1e-9)
                break
            self._damping *= 4
        return self.model
