"""A network as a torch module, and a torch model as a network."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np
import torch
from torch import Tensor, nn

from mdcnn import stock_layers
from mdcnn.arrays import Array
from mdcnn.checks import check_type
from mdcnn.errors import InputError
from mdcnn.geometry import Geometry
from mdcnn.network import Layer, Network
from mdcnn.training.own_model import read_model


class LayerModule(nn.Module):
    """(n, in, *grid before) to (n, out, *grid), computing only the kept positions."""

    reads: Tensor

    def __init__(self, layer: Layer, geometry: Geometry) -> None:
        super().__init__()
        self.filters, self.bias = _parameter(layer.filters), _parameter(layer.stored_bias)
        self.grid, self.slide = layer.keep.shape, geometry.slide if layer.shared_bias else None
        if not self.slide:  # (taps, width); padding reads one more cell, which holds 0
            reads = geometry.table().T % (prod(geometry.before) + 1)
            self.register_buffer("reads", torch.tensor(reads.copy()), False)

    def forward(self, state: Tensor) -> Tensor:
        if self.slide:
            convolve = torch.conv1d if len(self.grid) == 1 else torch.conv2d
            flipped = self.filters.flip(list(range(2, state.ndim)))
            return torch.relu(convolve(state, flipped, self.bias[:, 0], *self.slide))
        windows = nn.functional.pad(state.flatten(2), (0, 1))[:, :, self.reads]
        cells = torch.relu(self.filters.flatten(1) @ windows.flatten(1, 2) + self.bias)
        return cells if len(self.grid) == 1 else cells.unflatten(2, self.grid)


class NetworkModule(nn.Module):
    """(n, d) inputs in the user's units to (n,) values, or to (n, k) for k outputs."""

    input_shift: Tensor
    input_scale: Tensor

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.origin = network
        self.register_buffer("input_shift", torch.tensor(network.input_shift, dtype=torch.float64))
        self.register_buffer("input_scale", torch.tensor(network.input_scale, dtype=torch.float64))
        self.layers = nn.Sequential(*map(LayerModule, network.layers, network.geometry))
        self.readout = _parameter(network.stored_readout)
        self.constant = _parameter(network.constant)

    def forward(self, x: Tensor) -> Tensor:
        state = (x - self.input_shift) / self.input_scale
        state = self.layers(state.unflatten(1, (1, *self.origin.geometry[0].before))).flatten(2)
        state = state.sum(2) if self.origin.shared_readout else state.flatten(1)
        return state @ self.readout.flatten(-2).t() + self.constant


class Inputs(nn.Module):
    """From the user's units to the network's. Torch has no such layer without parameters."""

    shift: Tensor
    scale: Tensor

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.origin = network
        self.register_buffer("shift", torch.tensor(network.input_shift, dtype=torch.float64))
        self.register_buffer("scale", torch.tensor(network.input_scale, dtype=torch.float64))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.shift) / self.scale


def to_module(network: Network) -> nn.Module:
    """A float64 module with its own copy of the weights. A design gives an `nn.Sequential`."""
    check_type("network", network, Network, "a Network, such as result.network")
    if stocks := stock_layers.sequence(network):
        return nn.Sequential(Inputs(network), *map(_stock_module, stocks))
    return NetworkModule(network)


def from_module(module: nn.Module, shape: int | Sequence[int] | None = None) -> Network:
    """A network with the outputs of a torch model in evaluation mode.

    `shape` is one single-channel input's, such as (40,) or (28, 28). A module from `to_module`
    needs none, and comes back as its own network until a weight changes.
    """
    check_type("model", module, nn.Module, "a torch.nn.Module")
    if isinstance(module, NetworkModule):
        return _from_network_module(module)
    first = next(iter(module), None) if isinstance(module, nn.Sequential) else None
    if isinstance(first, Inputs):
        return _from_sequential(module, first.origin)
    if shape is None:
        raise InputError(
            "This module did not come from to_module, so its input is unknown; "
            "give a shape, such as shape=(40,) or shape=(28, 28)."
        )
    return read_model(module, shape)


def _stock_module(stock: stock_layers.Stock) -> nn.Module:
    unmade = {"device": "meta"} if stock.weights else {}  # draws on no random numbers
    module = getattr(nn, stock.kind)(*stock.arguments, **stock.options, **unmade)
    for name, values in stock.weights.items():
        setattr(module, name, _parameter(values))
    return module


def _from_sequential(module: nn.Module, origin: Network) -> Network:
    """Its layers may have been changed too, so it is read as any model is."""
    grid = origin.geometry[0].before
    network, before = (read_model(each, grid) for each in (module, to_module(origin)))
    if np.array_equal(_numbers(network), _numbers(before)):
        return origin
    labels = ["domain", "inputs", "input_names", "sources"]
    if np.size(network.constant) == np.size(origin.constant):
        labels += ["outcome", "outcome_range", "classes"]
        if origin.readout.ndim > network.readout.ndim:  # its one output has an axis of its own
            constant = np.array([network.constant])
            network = replace(network, readout=network.readout[None], constant=constant)
    if network.geometry[0].before == grid:
        labels += ["grid"]
    return replace(network, **{name: getattr(origin, name) for name in labels})


def _from_network_module(module: NetworkModule) -> Network:
    """Once any weight has changed, the proof's names no longer hold."""
    origin = module.origin
    layers = tuple(
        Layer(
            _array(new.filters),
            old.keep,
            _array(new.bias.expand(old.bias.shape)),
            shared_bias=old.shared_bias,
        )
        for old, new in zip(origin.layers, module.layers, strict=True)
        if isinstance(new, LayerModule)
    )
    network = replace(
        origin,
        input_shift=_array(module.input_shift),
        input_scale=_array(module.input_scale),
        layers=layers,
        readout=_array(module.readout.expand(origin.readout.shape)),
        constant=_array(module.constant) if module.constant.ndim else module.constant.item(),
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
    parts += [part for layer in network.layers for part in (layer.filters, layer.keep, layer.bias)]
    return np.concatenate(parts, axis=None)
