"""Whatever a construction turns into a network. A ReLU sum is one kind."""

from typing import Protocol

from mdcnn.domain import Domain


class Approximant(Protocol):
    @property
    def domain(self) -> Domain:
        """Where the network must equal it."""

    @property
    def constant(self) -> float:
        """What the readout adds to the signals that it weighs."""
