"""A stack's weights at one moment, in the user's units."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from mdcnn.arrays import Array
from mdcnn.network import Network
from mdcnn.training.data import Examples
from mdcnn.training.health import faults, has_faded
from mdcnn.training.stack import Stack

_CHUNK = 200_000  # numbers in one layer at a time, which stay in the processor's cache


@contextmanager
def one_thread() -> Iterator[None]:
    """Torch on one thread, with gradients on. Both belong to the calling thread alone."""
    before = torch.get_num_threads()
    if before > 1:
        torch.set_num_threads(1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    finally:
        if before > 1:
            torch.set_num_threads(before)


@dataclass(frozen=True, eq=False)
class TorchCandidate:
    stack: Stack
    weights: Array
    precision: torch.dtype  # of its arithmetic
    shift: Array  # (d,), as a Network's
    scale: Array
    labelled: Callable[..., Network]  # makes a Network of layers, a readout and a constant
    offset: float  # a number is this plus `unit` times the stack's output
    unit: float
    unfolded: Array | None = None  # the weights before normalisation was folded into them

    @cached_property
    def parts(self) -> list[Tensor]:
        return self.stack.parts(self.tensor(self.weights))

    def tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(self.precision).contiguous()

    def scaled(self, x: Array) -> Tensor:
        return self.tensor((x - self.shift) / self.scale)

    def outputs(self, x: Array) -> Array:
        with one_thread():
            y = torch.cat([self.stack.run(self.parts, z) for z in self._chunks(x)]).double().numpy()
        return y if self.stack.outputs > 1 else self.offset + self.unit * y[:, 0]

    def network(self) -> Network:
        layers, readout, constant = self.stack.unpacked(self.weights)
        if self.stack.outputs > 1:
            return self.labelled(layers=layers, readout=readout, constant=constant)
        number = self.offset + self.unit * constant.item()
        return self.labelled(layers=layers, readout=self.unit * readout[0], constant=number)

    def diagnose(self, examples: Examples) -> tuple[str, ...]:
        alive = [np.zeros(stage.channels, bool) for stage in self.stack.stages]
        few = examples.thinned(16)  # which usually show that all is well
        with one_thread():
            for z in self._chunks(np.vstack([few.x, examples.x]), len(few.y)):
                for is_on, state in zip(alive, self.stack.states(self.parts, z), strict=True):
                    is_on |= state.sum((0, 2, 3)).numpy() != 0
                if all(map(np.all, alive)):
                    break
        # A classifier starts with a readout of 0, which is no fault.
        is_faint = self.parts[-2].any() and has_faded(self.outputs(few.x), few.y)
        return faults(alive, bool(is_faint))

    def _chunks(self, x: Array, most: int = _CHUNK) -> Iterator[Tensor]:
        room = max(x.shape[1], *(stage.room for stage in self.stack.stages))
        size = min(max(_CHUNK // room, 1), most)
        return (self.scaled(x[first : first + size]) for first in range(0, len(x), size))
