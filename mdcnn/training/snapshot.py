"""What a run has reached. It never changes, so any thread may read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mdcnn.network import Network

Ending = Literal["converged", "diverged", "time", "steps", "stopped"]
ENDINGS: dict[Ending, str] = {
    "converged": "It stopped improving.",
    "diverged": "It diverged.",
    "time": "Its time is up.",
    "steps": "It has taken all its steps.",
    "stopped": "It was stopped.",
}


class Record(NamedTuple):
    """Errors after a step, all finite: RMS in the outcome's units, or the share wrong."""

    step: int
    seconds: float
    training: float
    validation: float
    test: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    method: str  # the optimiser's name
    steps: int
    seconds: float  # of this run's own processor time
    history: tuple[Record, ...]  # from step 0; a long one is thinned
    best: Record  # chosen on the validation examples
    ended: Ending | None
    notes: tuple[str, ...]  # a plain sentence each
    build: Callable[[], Network] = field(repr=False)

    def share_used(self, seconds: float, steps: int | None) -> float:
        """The larger of the shares of these seconds and of these steps that the run has taken."""
        return max(self.seconds / seconds, self.steps / steps if steps else 0.0)

    @property
    def network(self) -> Network:
        """The network that `best` describes: the same object until a better one is found."""
        return self.build()
