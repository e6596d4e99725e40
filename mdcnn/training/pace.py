"""How much the torch trainer does in one step. It follows from counts, never from the clock."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

from mdcnn.design import Blueprint
from mdcnn.outline import Outline

# Seconds, as fitted on one core that multiplies matrices at 15 GFLOPS. A faster one draws more
# frames a second and learns the same from each.
_MULTIPLICATION, _CELL, _GATHER = 3.3e-10, 1.8e-8, 8e-9  # for each example, forwards and backwards
_LAYER, _WEIGHT = 6e-4, 5e-8  # for each update, whatever the batch
_STEP = 0.07  # of updates; measuring adds a fifth
_USUAL = 2.5

_EPOCHS = 3  # in one step, or a small table would be overfitted between two measurements


@dataclass(frozen=True)
class Pace:
    outline: Outline
    stored: int
    inputs: int
    rows: int  # to train on

    @classmethod
    def of(cls, blueprint: Blueprint, rows: int) -> "Pace":
        return cls(blueprint.outline, blueprint.stored, prod(blueprint.grid), rows)

    @property
    def batch(self) -> int:
        """Small batches learn more from each example, until an update's fixed cost outweighs it."""
        balanced = min(max(self._fixed / self._example, 40), 128)
        return min(max(int(min(balanced, 2 * _STEP / self._example)), 8), max(self.rows, 2))

    @property
    def updates(self) -> int:
        """In a step."""
        return max(min(round(_STEP / self._update), _EPOCHS * self.rows // self.batch), 1)

    @property
    def watched(self) -> int:
        """Examples of each kind that are measured after a step."""
        return int(min(max(0.16 * _STEP / self._example, 16), 1024))

    @property
    def usual_steps(self) -> int:
        return max(round(_USUAL / (1.2 * max(self.updates * self._update, _STEP))), 1)

    @cached_property
    def _example(self) -> float:
        seconds = _MULTIPLICATION * self.outline.multiplications + _CELL * self.inputs / 2
        for each in self.outline.stretches:
            is_dense = each.last_width == 1
            # Kernels take eight channels at a time, and the paper's layers gather their windows.
            lanes = 1.0 if is_dense else max(8 / each.channels, 1.0)
            gathered = 0 if is_dense or each.shared_bias or each.growth else each.taps
            seconds += each.units * (_CELL * lanes + _GATHER * gathered)
        return seconds

    @property
    def _fixed(self) -> float:
        return _LAYER * (1 + self.outline.depth) + _WEIGHT * self.stored

    @property
    def _update(self) -> float:
        return self._fixed + self.batch * self._example


def usual_steps(blueprint: Blueprint, rows: int) -> int:
    """The steps that take 2 to 3 s of default training on `rows` examples, or less on few."""
    return Pace.of(blueprint, rows).usual_steps
