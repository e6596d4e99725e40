"""Any design or network as a chain of stages, with its weights as one vector."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mdcnn.arrays import Array
from mdcnn.design import Blueprint
from mdcnn.geometry import Grid
from mdcnn.network import Layer, Network
from mdcnn.training.stage import Stage

Vector = TypeVar("Vector", Tensor, Array)
_EPSILON = 1e-5  # added to a variance before dividing by its root


@dataclass(frozen=True, eq=False)
class Stack:
    """Its *parts* are each stage's filters and bias in turn, then the readout and its constant."""

    stages: tuple[Stage, ...]
    outputs: int
    shared_readout: bool  # it reads each channel's mean
    is_linear: bool = False

    @classmethod
    def of_design(cls, blueprint: Blueprint) -> "Stack":
        stages = tuple(
            Stage(geometry, each.inputs, each.channels, each.shared_bias, each.is_local)
            for each, geometry in zip(blueprint.layers, blueprint.geometry, strict=True)
        )
        is_linear = blueprint.design.lacking == "relu"
        return cls(stages, blueprint.outputs, blueprint.shared_readout, is_linear)

    @classmethod
    def of_network(cls, network: Network) -> tuple["Stack", Array]:
        """The stack, and the weights with which it gives the network's outputs."""
        stages = tuple(
            Stage(geometry, layer.filters.shape[1], len(layer.filters), layer.shared_bias)
            for layer, geometry in zip(network.layers, network.geometry, strict=True)
        )
        parts = [part for layer in network.layers for part in Stage.weights_of(layer)]
        cells = stages[-1].cells if network.shared_readout else 1
        parts += [cells * network.stored_readout.swapaxes(-1, -2), np.array(network.constant)]
        stack = cls(stages, np.size(network.constant), network.shared_readout)
        return stack, np.concatenate(parts, axis=None)

    @property
    def size(self) -> int:
        return self._places[-1][0].stop

    def parts(self, weights: Vector) -> list[Vector]:
        """Views of the vector."""
        return [weights[place].reshape(shape) for place, shape in self._places]

    def states(
        self, parts: Sequence[Tensor], z: Tensor, normalise: bool = False
    ) -> Iterator[Tensor]:
        """Each layer's cells in turn, for (n, d) scaled inputs.

        Batch normalisation comes before the bias. It has no gain: the next filters supply one.
        """
        state = self._first_state(z)
        for stage, filters, bias in zip(self.stages, parts[::2], parts[1::2], strict=False):
            state = stage.convolve(state, filters)
            is_fused = normalise and len(bias) == 1
            if normalise:
                state = _normalised(state, bias.view(-1) if is_fused else None)[0]
            state = self._activated(state if is_fused else state + stage.spread(bias))
            yield state

    def run(self, parts: Sequence[Tensor], z: Tensor, normalise: bool = False) -> Tensor:
        """The (n, outputs)."""
        (last,) = deque(self.states(parts, z, normalise), maxlen=1)
        read = self._read(last)
        if normalise and self._has_means:
            read = _normalised(read)[0]
        return functional.linear(read, *parts[-2:])

    def fold(self, weights: Tensor, z: Tensor) -> None:
        """Take into the weights, in place, what normalising does to the batch `z`."""
        parts, state = self.parts(weights), self._first_state(z)
        for stage, filters, bias in zip(self.stages, parts[::2], parts[1::2], strict=False):
            state, mean, gain = _normalised(stage.convolve(state, filters))
            state = self._activated(state.add_(stage.spread(bias)))
            filters *= gain[:, None]
            bias -= gain * mean
        if self._has_means:
            _, mean, gain = _normalised(self._read(state))
            parts[-2] *= gain
            parts[-1] -= parts[-2] @ mean

    def unpacked(self, weights: Array) -> tuple[tuple[Layer, ...], Array, Array]:
        """The layers, the (outputs, channels, width) readout and the constants of a Network."""
        *hidden, readout, constant = self.parts(weights)
        layers = tuple(map(Stage.layer, self.stages, hidden[::2], hidden[1::2]))
        channels, cells = layers[-1].bias.shape
        readout = readout.reshape(self.outputs, -1, channels).transpose(0, 2, 1)
        if self.shared_readout:
            readout = readout.repeat(cells, axis=2) / cells
        return layers, readout.copy(), constant.copy()

    @cached_property
    def _places(self) -> list[tuple[slice, Grid]]:
        last = self.stages[-1]
        fan = last.channels * (1 if self.shared_readout else last.cells)
        shapes = [shape for stage in self.stages for shape in stage.shapes]
        shapes += [(self.outputs, fan), (self.outputs,)]
        ends = pairwise(accumulate(map(prod, shapes), initial=0))
        return [(slice(*pair), shape) for pair, shape in zip(ends, shapes, strict=True)]

    @property
    def _has_means(self) -> bool:
        """Means over many cells vary little between examples, so they are normalised again."""
        return self.shared_readout and self.stages[-1].cells > 1

    def _read(self, last: Tensor) -> Tensor:
        """The (n, fan) numbers that the readout weighs."""
        cells = last.permute(0, 2, 3, 1).flatten(1, 2)
        return cells.sum(1) / cells.shape[1] if self.shared_readout else cells.flatten(1)

    def _first_state(self, z: Tensor) -> Tensor:
        return z.view(len(z), 1, *self.stages[0].geometry.sizes[:2])

    def _activated(self, state: Tensor) -> Tensor:
        return state if self.is_linear else state.relu_()


def _normalised(state: Tensor, shift: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
    """Each channel standardised over the batch and then shifted, with its mean and its gain."""
    return torch.native_batch_norm(state, None, shift, None, None, True, 0.0, _EPSILON)
