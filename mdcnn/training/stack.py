"""Any design or network as torch's kernels run it fastest, with its weights as one vector.

A state is (n, channels, rows, columns), stored with the channels last. One axis is a single row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mdcnn.arrays import Array
from mdcnn.design import Blueprint
from mdcnn.geometry import Geometry, Grid
from mdcnn.network import Layer, Network

EPSILON = 1e-5  # added to a variance before dividing by its root


@dataclass(frozen=True, eq=False)
class Stage:
    """One layer without its weights. Its taps are in torch's order: the reverse of a Layer's."""

    geometry: Geometry
    inputs: int
    channels: int
    shared_bias: bool
    is_local: bool = False  # each cell has filters of its own

    @property
    def shapes(self) -> tuple[Grid, Grid]:
        """Of its filters and its bias. The channels come first in one, and last in the other."""
        cells, fan = self.geometry.keep.size, prod(self.geometry.taps) * self.inputs
        filters = (cells,) * self.is_local + (self.channels, fan)
        return filters, (1 if self.shared_bias else cells, self.channels)

    def convolve(self, state: Tensor, filters: Tensor) -> Tensor:
        """(n, cells before, inputs) to (n, cells, channels)."""
        geometry, count = self.geometry, len(state)
        if self._is_dense and not self.is_local:
            return functional.linear(state.reshape(count, 1, -1), filters)
        if geometry.slide and not self.is_local:
            rows, columns, *taps = geometry.sizes
            image = state.view(count, rows, columns, -1).permute(0, 3, 1, 2)
            kernel = filters.view(self.channels, *taps, -1).permute(0, 3, 1, 2)
            stride, padding = (1, *geometry.slide.stride)[-2:], (0, *geometry.slide.padding)[-2:]
            image = torch.conv2d(image, kernel, None, stride, padding)
            return image.permute(0, 2, 3, 1).reshape(count, -1, self.channels)
        windows = functional.pad(state, (0, 0, 0, 1)).index_select(1, self._reads)
        windows = windows.view(count, geometry.keep.size, -1)
        if self.is_local:
            return (windows.transpose(0, 1) @ filters.mT).transpose(0, 1).contiguous()
        return functional.linear(windows, filters)

    def layer(self, filters: Array, bias: Array) -> Layer:
        keep, shape = self.geometry.keep, (self.channels, self.inputs, *self.geometry.taps)
        taps = filters.reshape(self.channels, -1, self.inputs)[:, ::-1].transpose(0, 2, 1)
        bias = np.broadcast_to(bias.T, (self.channels, keep.size))
        return Layer(taps.copy().reshape(shape), keep, bias.copy(), shared_bias=self.shared_bias)

    @cached_property
    def _reads(self) -> Tensor:
        """Each cell's window in turn. The padding reads one more cell, which holds 0."""
        table = self.geometry.table()[:, ::-1] % (prod(self.geometry.before) + 1)
        return torch.from_numpy(table.flatten())

    @cached_property
    def _is_dense(self) -> bool:
        geometry = self.geometry
        return geometry.keep.size == 1 and np.array_equal(self._reads, range(prod(geometry.before)))


@dataclass(frozen=True, eq=False)
class Stack:
    """`parts` are each stage's filters and bias in turn, and last the readout and its constant."""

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
        stages, parts = [], []
        for layer, geometry in zip(network.layers, network.geometry, strict=True):
            channels, inputs = layer.filters.shape[:2]
            stages.append(Stage(geometry, inputs, channels, layer.shared_bias))
            taps = layer.filters.reshape(channels, inputs, -1)[:, :, ::-1]
            parts += [taps.transpose(0, 2, 1), layer.stored_bias.T]
        cells = network.readout.shape[-1] if network.shared_readout else 1
        parts += [cells * network.stored_readout.swapaxes(-1, -2), np.array(network.constant)]
        stack = cls(tuple(stages), np.size(network.constant), network.shared_readout)
        return stack, np.concatenate(parts, axis=None)

    @cached_property
    def shapes(self) -> list[Grid]:
        last = self.stages[-1]
        fan = last.channels * (1 if self.shared_readout else last.geometry.keep.size)
        hidden = [shape for stage in self.stages for shape in stage.shapes]
        return [*hidden, (self.outputs, fan), (self.outputs,)]

    def parts(self, weights: Tensor) -> list[Tensor]:
        """Views of the vector."""
        pieces = weights.split([prod(shape) for shape in self.shapes])
        return [piece.view(shape) for piece, shape in zip(pieces, self.shapes, strict=True)]

    def states(self, parts: Sequence[Tensor], z: Tensor, normalise: bool) -> Iterator[Tensor]:
        """Each layer's cells in turn, for (n, d) scaled inputs."""
        state = z[:, :, None]
        for stage, filters, bias in zip(self.stages, parts[::2], parts[1::2], strict=False):
            state = stage.convolve(state, filters)
            if normalise:
                state = _normalised(state, bias)
            else:
                state += bias
            yield (state := state if self.is_linear else state.relu_())

    def run(self, parts: Sequence[Tensor], z: Tensor, normalise: bool = False) -> Tensor:
        """The (n, outputs). With `normalise`, each channel is standardised before its bias."""
        for state in self.states(parts, z, normalise):  # noqa: B007
            pass
        return functional.linear(
            state.mean(1) if self.shared_readout else state.flatten(1), *parts[-2:]
        )

    def folded(self, weights: Tensor, z: Tensor) -> Tensor:
        """Weights that need no normalising, to give what these give with it on the batch `z`."""
        parts, state = self.parts(weights := weights.clone()), z[:, :, None]
        for stage, filters, bias in zip(self.stages, parts[::2], parts[1::2], strict=False):
            state = stage.convolve(state, filters)
            mean, variance = torch.batch_norm_update_stats(state.flatten(0, 1), None, None, 0.0)
            gain = (variance + EPSILON).rsqrt()
            filters *= gain[:, None]
            bias -= gain * mean
            state = torch.addcmul(bias, state, gain)
            state = state if self.is_linear else state.relu_()
        return weights

    def unpacked(self, weights: Tensor) -> tuple[tuple[Layer, ...], Array, Array]:
        """The layers, the (outputs, channels, width) readout and the constants of a Network."""
        *hidden, readout, constant = (part.numpy() for part in self.parts(weights.double()))
        layers = tuple(map(Stage.layer, self.stages, hidden[::2], hidden[1::2]))
        channels, cells = layers[-1].bias.shape
        readout = readout.reshape(self.outputs, -1, channels).transpose(0, 2, 1)
        if self.shared_readout:
            readout = readout.repeat(cells, axis=2) / cells
        return layers, readout.copy(), constant.copy()


def _normalised(state: Tensor, bias: Tensor) -> Tensor:
    """Batch normalisation. It needs no gain of its own, since the next filters can supply one."""
    is_shared = len(bias) == 1
    shift = bias[0] if is_shared else None
    cells = torch.batch_norm(state.flatten(0, 1), None, shift, None, None, True, 0, EPSILON, False)
    return cells.view_as(state) if is_shared else cells.view_as(state) + bias
