"""Definitions 1, 2 and 4: the one network type, as plain data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import engine, frames, limits
from mdcnn.arrays import Array, Indices
from mdcnn.checks import check_type
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.outline import Outline, Stretch


class Readout(NamedTuple):
    weights: Array  # (channels, width)
    constant: float


@dataclass(frozen=True, eq=False, slots=True)
class Layer:
    """out[o] = relu((sum_i filters[o, i] * in[i])[keep] + bias[o]), with * the full convolution."""

    filters: Array  # (out, in, taps); the paper's s is the number of taps
    keep: Indices  # (width,), the downsampling set
    bias: Array  # (out, width)
    # What a construction knows about the layer. None of it affects the output.
    names: tuple[str, ...] | None = None  # each channel's role
    offsets: Array | None = None  # (out, width); a cell holds its signal plus this
    stage: str | None = None
    caption: str | None = None
    running: Readout | None = None  # reads the approximation so far from this layer


@dataclass(frozen=True)
class Input:
    """Where one input of the network comes from in a table."""

    column: str
    low: float  # the range that was fitted
    high: float
    category: str | None = None  # the input is 1 where the column holds this text, else 0
    unit: str = ""  # of its numbers, such as "kg"; dates are in "days since 1970"

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column} = {self.category}"


@dataclass(frozen=True)
class Measured:
    """What was found before a network was saved. A table's rows are not there to measure again."""

    verdict: str
    figures: dict[str, int | float]  # named as in a summary


class Parameters(NamedTuple):
    stored: int
    nonzero: int
    free: int  # as nonzero, but equal biases within one channel of one layer count once


@dataclass(frozen=True, eq=False)
class Network:
    """The first layer reads the single channel (x - input_shift) / input_scale."""

    input_shift: Array  # (d,)
    input_scale: Array  # (d,)
    layers: tuple[Layer, ...]
    readout: Array  # (channels, width) of the last layer
    constant: float
    domain: Domain | None = None  # where the offsets are safe
    inputs: tuple[Input, ...] | None = None
    outcome: str | None = None
    settings: Mapping[str, Any] | None = None  # what reproduces it
    outcome_range: tuple[float, float] | None = None  # in the table that was fitted
    measured: Measured | None = None
    input_names: tuple[str, ...] | None = None  # of a function that names its inputs
    notation: int = 2  # of a formula in `settings`; in 1, one with two readings had the first
    sources: tuple[Path, ...] = ()  # the files that it came from, which saving must not replace

    def __post_init__(self) -> None:
        _check_shapes(self)
        self.outline.check_limits()

    def __repr__(self) -> str:
        shape = self.outline
        return f"Network(dim={self.dim}, depth={shape.depth}, channels={shape.channels})"

    def __call__(self, x: ArrayLike) -> Array:
        """Map (n, d) inputs in the user's units to n outputs. A frame's columns go by name."""
        y = engine.run(self._program, self._points(x), self.input_shift, self.input_scale)
        if not np.isfinite(y).all():
            raise InputError("The network overflows on these inputs; use smaller values.")
        return y

    def activations(self, x: ArrayLike) -> Iterator[Array]:
        """Each layer's cells in turn, as (channels, width, n), with their offsets still in."""
        state = np.ascontiguousarray(((self._points(x) - self.input_shift) / self.input_scale).T)
        state = state[None]
        for layer in self.layers:
            state = engine.convolve(layer.filters, layer.keep, state)
            state += layer.bias[:, :, None]
            yield np.maximum(state, 0.0, out=state)

    @property
    def dim(self) -> int:
        return len(self.input_shift)

    @property
    def names(self) -> tuple[str, ...]:
        """What each input holds."""
        named = tuple(source.name for source in self.inputs or ()) or self.input_names
        return named or tuple(f"x{i + 1}" for i in range(self.dim))

    @property
    def input_domain(self) -> Domain:
        """The stated domain, or else the box that the input scaling maps to [-1, 1]^d."""
        half = np.abs(self.input_scale)
        return self.domain or Domain(self.input_shift - half, self.input_shift + half)

    @property
    def nbytes(self) -> int:
        """Roughly its memory, with a construction's notes and the engine's program."""
        return 1200 * len(self.layers) + 8 * self.outline.stored + 48 * self.outline.units

    @cached_property
    def outline(self) -> Outline:
        shapes = groupby((*layer.bias.shape, layer.filters.shape[2]) for layer in self.layers)
        return Outline.of(Stretch(len(list(run)), *shape) for shape, run in shapes)

    @cached_property
    def parameters(self) -> Parameters:
        stored, weights = self.readout.size + 1, np.count_nonzero(self.readout)
        weights += self.constant != 0
        biases = distinct = 0
        for _, run in groupby(self.layers, lambda layer: layer.bias.shape):
            alike = list(run)
            taps = np.concatenate([layer.filters for layer in alike], axis=None)
            bias = np.sort(np.concatenate([layer.bias for layer in alike]), axis=1)
            stored += taps.size + bias.size
            weights += np.count_nonzero(taps)
            biases += int(np.count_nonzero(bias))
            distinct += int(np.sum((np.diff(bias, axis=1, prepend=np.nan) != 0) & (bias != 0)))
        return Parameters(stored, int(weights) + biases, int(weights) + distinct)

    @cached_property
    def _program(self) -> engine.Program:
        connections, width = 0, self.dim
        for layer in self.layers:
            in_reach = layer.filters.size // layer.filters.shape[2] * width
            width = len(layer.keep)
            connections += min(int(np.count_nonzero(layer.filters)), in_reach) * width
        limits.CONNECTIONS.refuse_above(connections, "The network", "choose a smaller one")
        layers = [(layer.filters, layer.keep, layer.bias) for layer in self.layers]
        return engine.lower(self.dim, layers, self.readout, float(self.constant))

    def _points(self, x: ArrayLike) -> Array:
        way_out = f"give an (n, {self.dim}) array of finite numbers"
        if frames.has_names(x):
            wanted = [(source.column, source.category) for source in self.inputs or ()]
            x = frames.by_name(x, wanted) if wanted else frames.for_function(x, self.names)
        try:
            if np.asarray(x).dtype.kind in "cmM":  # NumPy would turn these into floats
                raise TypeError
            points = np.ascontiguousarray(x, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"The inputs are not an array of numbers; {way_out}.") from None
        if points.ndim != 2 or points.shape[1] != self.dim:
            raise InputError(f"The inputs have shape {points.shape}; {way_out}.")
        if not np.isfinite(points).all():
            raise InputError(f"An input is missing or infinite; {way_out}.")
        return points


def _check_shapes(network: Network) -> None:
    """The engine checks no index, so nothing may reach it that fails here."""

    def require(holds: object, fault: str) -> None:
        if not holds:
            raise InputError(f"The network is damaged: {fault}; build or save it again.")

    for name in ("input_shift", "input_scale", "readout"):
        check_type(f"network's {name}", getattr(network, name), np.ndarray, "an array")
    check_type("network's constant", network.constant, Real, "a number")
    check_type("network's layers", network.layers, tuple | list, "a tuple of layers")
    limits.DIMENSION.check(network.input_shift.size)
    channels, width = 1, network.dim
    scale = network.input_scale
    require(scale.shape == network.input_shift.shape == (width,), "shift and scale differ in shape")
    require(scale.all(), "an input's scale is 0")
    require(network.layers, "it has no layers")
    require(len(network.names) == width, "its inputs are miscounted")
    require(network.input_domain.dim == width, "its domain has another dimension")
    seen = None
    for number, layer in enumerate(network.layers, 1):
        check_type("network's layer", layer, Layer, "a Layer")
        filters, keep, shape = layer.filters, layer.keep, layer.bias.shape
        fits = filters.ndim == 3 and filters.size and filters.shape[1] == channels
        require(fits, f"layer {number}'s filters do not match the channels before it")
        length = width + filters.shape[2] - 1
        if seen != (id(keep), length):  # constructions share one set among thousands of layers
            inside = keep.ndim == 1 and keep.size and keep.min() >= 0 and keep.max() < length
            require(inside, f"layer {number} must keep positions from 0 to {length - 1}")
            seen = (id(keep), length)
        channels, width = len(filters), len(keep)
        require(shape == (channels, width), f"layer {number}'s bias is not {channels} by {width}")
        notes_fit = (
            (layer.names is None or len(layer.names) == channels)
            and (layer.offsets is None or layer.offsets.shape == shape)
            and (layer.running is None or layer.running.weights.shape == shape)
        )
        require(notes_fit, f"layer {number}'s names, offsets or running readout do not fit it")
    require(network.readout.shape == (channels, width), f"its readout is not {channels} by {width}")
    numbers = [network.input_shift, scale, network.readout, np.array(network.constant)]
    numbers += [part for layer in network.layers for part in (layer.filters, layer.bias)]
    require(np.isfinite(np.concatenate(numbers, axis=None)).all(), "a weight is not finite")
