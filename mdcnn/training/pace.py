"""How much the torch trainer does in one step. It follows from counts, never from the clock."""

from dataclasses import dataclass

from mdcnn.design import Blueprint
from mdcnn.outline import Outline

_STEP = 0.06  # seconds of updates in a step, on the processor that the costs below were fitted on
_EPOCHS = 4  # in one step, or a small table would be overfitted between two measurements
_USUAL = 2.5  # seconds


@dataclass(frozen=True)
class Pace:
    outline: Outline
    stored: int
    rows: int  # to train on

    @property
    def batch(self) -> int:
        return min(self.rows, 100)

    @property
    def example_seconds(self) -> float:
        """To take one example forwards and backwards."""
        return 1.2e-10 * self.outline.multiplications + 8e-9 * self.outline.units

    @property
    def update_seconds(self) -> float:
        fixed = 2e-4 * (1 + self.outline.depth) + 1e-8 * self.stored
        return fixed + self.batch * self.example_seconds

    @property
    def updates(self) -> int:
        """In a step."""
        most = max(_EPOCHS * self.rows // self.batch, 10)
        return max(min(round(_STEP / self.update_seconds), most), 1)

    @property
    def watched(self) -> int:
        """Examples of each kind that are measured after a step."""
        return int(min(max(0.2 * _STEP / self.example_seconds, 64), 2048))


def usual_steps(blueprint: Blueprint, rows: int) -> int:
    """The steps that take 2 to 3 s of default training on `rows` examples, or less on few."""
    pace = Pace(blueprint.outline, blueprint.stored, rows)
    return max(round(_USUAL / (1.3 * max(pace.updates * pace.update_seconds, _STEP))), 1)
