"""One layer as torch's kernels run it fastest.

A state is (n, channels, rows, columns), stored with the channels last. One axis is a single row.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mdcnn.arrays import Array
from mdcnn.geometry import Geometry, Grid
from mdcnn.network import Layer


@dataclass(frozen=True, eq=False)
class Stage:
    """A layer without its weights. A filter is (taps, inputs), with a Layer's taps reversed."""

    geometry: Geometry
    inputs: int
    channels: int
    shared_bias: bool
    is_local: bool = False  # each cell has filters of its own, side by side in a channel's row

    @property
    def cells(self) -> int:
        return self.geometry.keep.size

    @property
    def fan(self) -> int:
        return prod(self.geometry.taps) * self.inputs

    @property
    def shapes(self) -> tuple[Grid, Grid]:
        """Of its filters and its bias."""
        filters = self.channels, self.fan * (self.cells if self.is_local else 1)
        return filters, (1 if self.shared_bias else self.cells, self.channels)

    @property
    def room(self) -> int:
        """The most numbers that it holds at once for one example."""
        return self.cells * max(self.channels, 0 if self._window else self.fan)

    def convolve(self, state: Tensor, filters: Tensor) -> Tensor:
        """Its sums, without the bias."""
        if self._window and state.dtype == torch.float32:  # torch's float64 one is slow
            kernel = filters.view(self.channels, *self.geometry.sizes[2:], -1).permute(0, 3, 1, 2)
            sums = torch.conv2d(state, kernel, None, *self._window)
            return sums.contiguous(memory_format=torch.channels_last)
        cells = state.permute(0, 2, 3, 1).flatten(1, 2)
        if not self._is_dense:
            cells = functional.pad(cells, (0, 0, 0, 1)).index_select(1, self._reads)
        windows = cells.reshape(len(state), self.cells, self.fan)
        if self.is_local:
            own = filters.view(self.channels, self.cells, self.fan)
            return self.on_grid(torch.einsum("ncf,ocf->nco", windows, own).contiguous())
        return self.on_grid(functional.linear(windows, filters))

    def on_grid(self, cells: Tensor) -> Tensor:
        """(n, cells, channels) as a state."""
        return cells.unflatten(1, (1, *self.geometry.keep.shape)[-2:]).permute(0, 3, 1, 2)

    def spread(self, bias: Tensor) -> Tensor:
        """Its bias, to add to a state."""
        return bias[:, :, None, None] if len(bias) == 1 else self.on_grid(bias[None])

    def identity(self) -> Array:
        """Filters that pass on what they read."""
        filters = np.zeros((self.channels, prod(self.geometry.taps), self.inputs))
        taps, sources = self.geometry.reads(0)
        filters[:, -1 - taps[sources.argmin()]] = np.eye(self.channels, self.inputs)
        return np.tile(filters.reshape(self.channels, -1), self.cells if self.is_local else 1)

    def layer(self, filters: Array, bias: Array) -> Layer:
        taps = filters.reshape(self.channels, -1, self.inputs)[:, ::-1].transpose(0, 2, 1)
        return Layer(
            taps.copy().reshape(self.channels, self.inputs, *self.geometry.taps),
            self.geometry.keep,
            np.broadcast_to(bias.T, (self.channels, self.cells)).copy(),
            shared_bias=self.shared_bias,
        )

    @staticmethod
    def weights_of(layer: Layer) -> tuple[Array, Array]:
        """The reverse of `layer`."""
        taps = layer.filters.reshape(*layer.filters.shape[:2], -1)
        return taps[:, :, ::-1].transpose(0, 2, 1), layer.stored_bias.T

    @cached_property
    def _window(self) -> tuple[Grid, Grid] | None:
        """The stride and padding, if torch's convolution serves."""
        slide = self.geometry.slide
        if not slide or self.is_local or self.cells == 1:
            return None
        return (1, *slide.stride)[-2:], (0, *slide.padding)[-2:]

    @cached_property
    def _reads(self) -> Tensor:
        """Each cell's window in turn. The padding reads one more cell, which holds 0."""
        table = self.geometry.table()[:, ::-1] % (prod(self.geometry.before) + 1)
        return torch.from_numpy(table.flatten())

    @cached_property
    def _is_dense(self) -> bool:
        every_cell = np.arange(prod(self.geometry.before))
        return self.cells == 1 and np.array_equal(self._reads.numpy(), every_cell)
