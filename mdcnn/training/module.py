"""A network as a torch module, and back. Nothing else in training needs torch."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from mdcnn.arrays import Array
from mdcnn.checks import check_type
from mdcnn.errors import InputError
from mdcnn.network import Layer, Network


class LayerModule(nn.Module):
    """(n, in, width) to (n, out, len(keep)), computing only the kept positions."""

    reads: Tensor

    def __init__(self, layer: Layer, width: int) -> None:
        super().__init__()
        self.filters, self.bias = _parameter(layer.filters), _parameter(layer.bias)
        position = layer.keep - np.arange(layer.filters.shape[2])[:, None]  # (taps, len(keep))
        inside = (position >= 0) & (position < width)
        self.register_buffer("reads", torch.tensor(np.where(inside, position, width)), False)

    def forward(self, state: Tensor) -> Tensor:
        windows = nn.functional.pad(state, (0, 1))[:, :, self.reads]  # position `width` holds 0
        return torch.relu(self.filters.flatten(1) @ windows.flatten(1, 2) + self.bias)


class NetworkModule(nn.Module):
    """(n, d) inputs in the user's units to n outputs."""

    input_shift: Tensor
    input_scale: Tensor

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.origin = network
        self.register_buffer("input_shift", torch.tensor(network.input_shift, dtype=torch.float64))
        self.register_buffer("input_scale", torch.tensor(network.input_scale, dtype=torch.float64))
        widths = [network.dim, *(len(layer.keep) for layer in network.layers)]
        self.layers = nn.Sequential(*map(LayerModule, network.layers, widths))
        self.readout, self.constant = _parameter(network.readout), _parameter(network.constant)

    def forward(self, x: Tensor) -> Tensor:
        state = self.layers(((x - self.input_shift) / self.input_scale)[:, None])
        return state.flatten(1) @ self.readout.flatten() + self.constant


def to_module(network: Network) -> nn.Module:
    """A float64 module with its own copy of the weights."""
    check_type("network", network, Network, "a Network, such as result.network")
    return NetworkModule(network)


def from_module(module: nn.Module) -> Network:
    """The module's present weights. Once any has changed, the proof's names no longer hold."""
    if not isinstance(module, NetworkModule):
        raise InputError("This module is not one of ours; make it with to_module.")
    origin = module.origin
    layers = tuple(
        Layer(_array(new.filters), old.keep, _array(new.bias))
        for old, new in zip(origin.layers, module.layers, strict=True)
        if isinstance(new, LayerModule)
    )
    network = replace(
        origin,
        input_shift=_array(module.input_shift),
        input_scale=_array(module.input_scale),
        layers=layers,
        readout=_array(module.readout),
        constant=module.constant.item(),
        settings=None,
        measured=None,
    )
    return origin if np.array_equal(_numbers(network), _numbers(origin)) else network


def _parameter(values: Array | float) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(np.array(values, np.float64, order="C")))


def _array(tensor: Tensor) -> Array:
    return tensor.detach().cpu().double().numpy().copy()


def _numbers(network: Network) -> Array:
    parts = [network.input_shift, network.input_scale, network.readout, np.array(network.constant)]
    parts += [part for layer in network.layers for part in (layer.filters, layer.bias)]
    return np.concatenate(parts, axis=None)
