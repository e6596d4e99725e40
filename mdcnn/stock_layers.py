"""A network in the terms that torch and ONNX share: strides, padding and dense layers."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.geometry import Geometry, Grid, positions
from mdcnn.network import Layer, Network


class Padded(NamedTuple):
    """As a `Slide`, but the two sides may differ."""

    stride: Grid
    left: Grid
    right: Grid


class Stock(NamedTuple):
    """One module of torch.nn."""

    kind: str
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = {}  # noqa: RUF012
    weights: dict[str, Array] = {}  # noqa: RUF012

    def __str__(self) -> str:
        options = (f"{name}={value}" for name, value in self.options.items())
        return f"nn.{self.kind}({', '.join([*map(str, self.arguments), *options])})"


def flipped(layer: Layer) -> Array:
    """The filters with their taps in torch's order."""
    return np.flip(layer.filters, tuple(range(2, layer.filters.ndim)))


def is_dense(layer: Layer, geometry: Geometry) -> bool:
    """Whether its one position reads every cell, and it was not drawn as a convolution."""
    is_whole = geometry.taps == geometry.before and layer.keep.size == 1
    return is_whole and not layer.shared_bias and 2 * layer.keep.item() + 1 == prod(geometry.full)


def padded(geometry: Geometry) -> Padded | None:
    """The stride and padding that keep the same positions, if there are any."""
    if slide := geometry.slide:
        return Padded(slide.stride, slide.padding, slide.padding)
    kept, found = [], []
    places = map(np.unique, np.unravel_index(geometry.keep, geometry.full))
    for at, side, taps in zip(places, geometry.before, geometry.taps, strict=True):
        first, last = int(at[0]), int(at[-1])
        stride, right = int(at[1]) - first if len(at) > 1 else side, max(0, last + 1 - side)
        kept.append(range(first, side + right, stride))
        found.append((stride, taps - 1 - first, right))
    if any(left < 0 for _, left, _ in found):
        return None
    is_same = np.array_equal(positions(kept, geometry.before, geometry.taps), geometry.keep)
    return Padded(*zip(*found, strict=True)) if is_same else None


def readout_matrix(network: Network) -> Array:
    """(outputs, features), on every cell, or on each channel's mean if the readout is shared."""
    width = network.readout.shape[-1] if network.shared_readout else 1
    return width * network.stored_readout.reshape(np.size(network.constant), -1)


def is_drawn(network: Network) -> bool:
    """Whether it is a design or an imported model. Any other may need every digit of float64."""
    if network.shared_readout or (network.settings or {}).get("design"):
        return True
    if any(layer.shared_bias or layer.keep.ndim == 2 for layer in network.layers):
        return True
    pairs = zip(network.layers, network.geometry, strict=True)
    return all(is_dense(layer, geometry) and not layer.names for layer, geometry in pairs)


def sequence(network: Network) -> list[Stock] | None:
    """Modules from the scaled (n, d) inputs to the outputs, with the same count of parameters.

    There are none if a convolution has a bias for each cell, or keeps positions by no stride.
    """
    if not is_drawn(network):
        return None
    found, is_flat, axes = [], True, network.layers[0].keep.ndim
    for layer, geometry in zip(network.layers, network.geometry, strict=True):
        if is_dense(layer, geometry):
            found += [Stock("Flatten")] * (not is_flat)
            found.append(_linear(flipped(layer).reshape(len(layer.bias), -1), layer.bias[:, 0]))
        elif (layer.shared_bias or layer.keep.size == 1) and (moves := padded(geometry)):
            shape = (layer.filters.shape[1], *map(int, geometry.before))
            found += [Stock("Unflatten", (1, shape))] * is_flat + _convolution(layer, moves)
        else:
            return None
        is_flat = found[-1].kind == "Linear"
        found.append(Stock("ReLU"))
    if not is_flat:
        found += [Stock(f"AdaptiveAvgPool{axes}d", (1,))] * network.shared_readout
        found.append(Stock("Flatten"))
    found.append(_linear(readout_matrix(network), np.ravel(network.constant).astype(float)))
    return found + [Stock("Flatten", (0,))] * (network.readout.ndim == 2)


def _linear(weights: Array, bias: Array) -> Stock:
    return Stock("Linear", weights.shape[::-1], weights={"weight": weights, "bias": bias})


def _convolution(layer: Layer, moves: Padded) -> list[Stock]:
    (out, inputs, *taps), (stride, left, right) = layer.filters.shape, moves
    options = {"stride": _brief(stride), "padding": _brief(left) if left == right else 0}
    weights = {"weight": flipped(layer), "bias": layer.bias[:, 0]}
    conv = Stock(f"Conv{len(taps)}d", (inputs, out, _brief(tuple(taps))), options, weights)
    amounts = tuple(n for pair in zip(left[::-1], right[::-1], strict=True) for n in pair)
    return [conv] if left == right else [Stock(f"ZeroPad{len(taps)}d", (amounts,)), conv]


def _brief(sides: Grid) -> int | Grid:
    return int(sides[0]) if len(set(sides)) == 1 else tuple(map(int, sides))
