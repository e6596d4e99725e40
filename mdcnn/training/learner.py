"""What a run asks of a way to train, and the Gauss-Newton trainer in those terms."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mdcnn.arrays import Array
from mdcnn.design import Design
from mdcnn.network import Network
from mdcnn.training import health, initialisation
from mdcnn.training.data import Data, Examples
from mdcnn.training.trainers import GaussNewtonTrainer
from mdcnn.training.weight_vector import Model


class Candidate(Protocol):
    """Weights that no longer change, so any thread may use them. All is in the user's units."""

    def outputs(self, x: Array) -> Array:
        """(n,) values, or (n, classes) scores."""

    def network(self) -> Network: ...

    def diagnose(self, examples: Examples) -> tuple[str, ...]:
        """A sentence for each fault, such as dead channels."""


class Learner(Protocol):
    """`error` is the best candidate's on unseen examples: the best guess at the noise."""

    label: str  # the optimiser's name
    watched: int  # examples of each kind that there is time to measure at every step

    @property
    def first(self) -> Candidate: ...

    def step(self, error: float) -> Candidate:
        """Make many updates. The same seed gives the same ones."""

    def finished(self, candidate: Candidate) -> Candidate:
        """One of its own, with the care that there is no time for at every step."""


@dataclass(frozen=True, eq=False)
class NewtonCandidate:
    model: Model

    def outputs(self, x: Array) -> Array:
        blank = self.model.scaled(Examples(x, np.zeros(len(x))))
        return self.model.residuals(blank) * self.model.unit

    def network(self) -> Network:
        return self.model.network()

    def diagnose(self, examples: Examples) -> tuple[str, ...]:
        return health.diagnose(self.model, self.model.scaled(examples))


class NewtonLearner:
    label = GaussNewtonTrainer.label

    def __init__(self, start: Design | Network, data: Data, rng: np.random.Generator) -> None:
        if isinstance(start, Network):
            model = Model.of(start, data.spread)
        else:
            model = initialisation.first_model(start, data, rng)
        self.first, self._unit = NewtonCandidate(model), model.unit
        self.watched = int(np.clip(4e7 / model.connections, 256, 8192))
        # Taps decay towards a given network's, or else to 0.
        anchor = model.weights * isinstance(start, Network)
        self._trainer = GaussNewtonTrainer(model, model.scaled(data.training), rng, anchor=anchor)

    def step(self, error: float) -> NewtonCandidate:
        return NewtonCandidate(self._trainer.step(error / self._unit))

    def finished(self, candidate: Candidate) -> Candidate:
        return candidate
