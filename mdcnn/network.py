"""Definitions 1, 2 and 4: the one network type, as plain data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import prod
from numbers import Real
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import engine, frames, limits
from mdcnn.arrays import Array, Indices
from mdcnn.checks import check_type
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.geometry import Geometry, Grid, Slide, chain, field_sizes
from mdcnn.outline import Outline, Stretch


class Readout(NamedTuple):
    weights: Array  # (channels, width)
    constant: float


@dataclass(frozen=True, eq=False, slots=True)
class Layer:
    """out[o] = relu((sum_i filters[o, i] * in[i])[keep] + bias[o]), with * the full convolution."""

    filters: Array  # (out, in, *taps); the paper's s is the number of taps
    keep: Indices  # the downsampling set, in the shape of the layer's grid: see `Geometry`
    bias: Array  # (out, width); on two axes the width is rows times columns
    # What a construction knows about the layer. None of it affects the output.
    names: tuple[str, ...] | None = None  # each channel's role
    offsets: Array | None = None  # (out, width); a cell holds its signal plus this
    stage: str | None = None
    caption: str | None = None
    running: Readout | None = None  # reads the approximation so far from this layer
    shared_bias: bool = False  # the bias is equal along the width, and counts once to a channel

    @classmethod
    def centred(cls, filters: Array, bias: Array, before: Grid, stride: int = 1) -> "Layer":
        """torch's Conv with padding taps // 2 and an (out,) bias, but with the taps reversed."""
        taps = filters.shape[2:]
        if len(taps) != len(before) or bias.shape != filters.shape[:1] or stride < 1:
            raise InputError(
                f"Filters {filters.shape}, a bias {bias.shape} and stride {stride} make no layer "
                f"on the grid {before}; give (out, in, *taps), (out,) and a stride of 1 or more."
            )
        keep = Slide((stride,) * len(taps), tuple(size // 2 for size in taps)).keep(before, taps)
        return cls(filters, keep, bias[:, None].repeat(keep.size, axis=1), shared_bias=True)

    @property
    def stored_bias(self) -> Array:
        """(out, 1) if it is shared, else (out, width)."""
        return self.bias[:, :1] if self.shared_bias else self.bias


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
    readout: Array  # (channels, width) of the last layer; for k outputs, (k, channels, width)
    constant: float | Array  # for k outputs, (k,)
    domain: Domain | None = None  # where the offsets are safe
    inputs: tuple[Input, ...] | None = None
    outcome: str | None = None
    settings: Mapping[str, Any] | None = None  # what reproduces it
    outcome_range: tuple[float, float] | None = None  # in the table that was fitted
    measured: Measured | None = None
    input_names: tuple[str, ...] | None = None  # of a function that names its inputs
    notation: int = 2  # of a formula in `settings`; in 1, one with two readings had the first
    sources: tuple[Path, ...] = ()  # the files that it came from, which saving must not replace
    grid: Grid | None = None  # the inputs are one signal, or one image row by row
    shared_readout: bool = False  # as a layer's shared bias: a mean over positions, then linear
    classes: tuple[str, ...] | None = None  # sorted, if the outputs are their scores

    def __post_init__(self) -> None:
        _check_shapes(self)
        self.outline.check_limits()

    def __repr__(self) -> str:
        shape = self.outline
        return f"Network(dim={self.dim}, depth={shape.depth}, channels={shape.channels})"

    def __call__(self, x: ArrayLike) -> Array:
        """Map (n, d) inputs in the user's units to (n,) values, or to (n, k) for k outputs.

        A frame's columns go by name.
        """
        y = engine.run(self._program, self._points(x), self.input_shift, self.input_scale)
        if not np.isfinite(y).all():
            raise InputError("The network overflows on these inputs; use smaller values.")
        return y if self.readout.ndim == 3 else y[:, 0]

    def with_slopes(self, x: ArrayLike) -> tuple[Array, Array]:
        """The values at (n, d) inputs, and their (n, d) or (n, k, d) gradients in those inputs."""
        y, slopes = engine.run_with_slopes(self._program, self._scaled(x))
        slopes /= self.input_scale
        return (y, slopes) if self.readout.ndim == 3 else (y[:, 0], slopes[:, 0])

    def activations(self, x: ArrayLike) -> Iterator[Array]:
        """Each layer's cells in turn, as (channels, width, n), with their offsets still in."""
        state = np.ascontiguousarray(self._scaled(x).T)[None]
        for layer, geometry in zip(self.layers, self.geometry, strict=True):
            if len(geometry.before) == 2:
                state = state.reshape(len(state), *geometry.before, state.shape[-1])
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

    @property
    def stored_readout(self) -> Array:
        """With a width of 1 if it is shared."""
        return self.readout[..., :1] if self.shared_readout else self.readout

    @property
    def is_plain(self) -> bool:
        """Whether it has one output, and one axis of no more inputs than a function may have."""
        axes = self.layers[0].keep.ndim
        return (axes, self.readout.ndim) == (1, 2) and self.dim <= limits.DIMENSION.most

    @cached_property
    def geometry(self) -> tuple[Geometry, ...]:
        """Each layer's. Layers alike share one."""
        layers = ((layer.filters.shape[2:], layer.keep) for layer in self.layers)
        return tuple(chain(self.grid or (self.dim,), layers))

    @cached_property
    def receptive_field(self) -> int:
        """The most inputs that one cell of the last layer sees."""
        return list(field_sizes(self.geometry))[-1]

    @cached_property
    def outline(self) -> Outline:
        runs = groupby(
            (layer.bias.shape, layer.filters.shape[2:], layer.shared_bias) for layer in self.layers
        )
        stretches = (
            Stretch(len(list(run)), channels, width, prod(taps), 0, shared)
            for ((channels, width), taps, shared), run in runs
        )
        return Outline.of(stretches, np.size(self.constant), self.shared_readout)

    @cached_property
    def parameters(self) -> Parameters:
        parts = [self.stored_readout, self.constant, *(layer.filters for layer in self.layers)]
        weights = int(np.count_nonzero(np.concatenate(parts, axis=None)))
        biases = distinct = 0
        for _, run in groupby((layer.stored_bias for layer in self.layers), attrgetter("shape")):
            bias = np.sort(np.concatenate(list(run)), axis=1)
            biases += int(np.count_nonzero(bias))
            distinct += int(np.sum((np.diff(bias, axis=1, prepend=np.nan) != 0) & (bias != 0)))
        return Parameters(self.outline.stored, weights + biases, weights + distinct)

    @cached_property
    def _program(self) -> engine.Program:
        pairs = zip(self.geometry, self.layers, strict=True)
        layers = [(geometry, layer.filters, layer.bias) for geometry, layer in pairs]
        if self.outline.multiplications > limits.CONNECTIONS.high:  # else no need to look closer
            connections = sum(geometry.multiplications(filters) for geometry, filters, _ in layers)
            limits.CONNECTIONS.refuse_above(connections, "The network", "choose a smaller one")
        return engine.lower(layers, self.readout, np.asarray(self.constant, float))

    def _scaled(self, x: ArrayLike) -> Array:
        return (self._points(x) - self.input_shift) / self.input_scale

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

    for name in ("input_shift", "input_scale", "readout"):
        check_type(f"network's {name}", getattr(network, name), np.ndarray, "an array")
    check_type("network's constant", network.constant, Real | np.ndarray, "a number or an array")
    check_type("network's layers", network.layers, tuple | list, "a tuple of layers")
    check_type("network's grid", network.grid, tuple | None, "(width,) or (rows, columns)")
    for side in network.grid or ():
        limits.GRID.check(side)
    (limits.GRID if network.grid else limits.DIMENSION).check(network.input_shift.size)
    if fault := next(_faults(network), None):
        raise InputError(f"The network is damaged: {fault}; build or save it again.")


def _faults(network: Network) -> Iterator[str]:
    """What is wrong, in words. Each check relies on those before it, so take only the first."""
    channels, width = 1, network.dim
    scale, grid = network.input_scale, network.grid or (width,)
    if not scale.shape == network.input_shift.shape == (width,):
        yield "shift and scale differ in shape"
    if not scale.all():
        yield "an input's scale is 0"
    if len(grid) > 2 or prod(grid) != width:
        yield f"its {width} inputs do not fill its grid"
    if not network.layers:
        yield "it has no layers"
    if len(network.names) != width:
        yield "its inputs are miscounted"
    if network.input_domain.dim != width:
        yield "its domain has another dimension"
    for number, layer in enumerate(network.layers, 1):
        if not isinstance(layer, Layer):
            yield f"layer {number} is not a Layer"
        filters, shape = layer.filters, layer.bias.shape
        if filters.ndim != 2 + len(grid) or not filters.size or filters.shape[1] != channels:
            yield f"layer {number}'s filters do not match the channels and axes before it"
        channels, width = len(filters), layer.keep.size
        if shape != (channels, width):
            yield f"layer {number}'s bias is not {channels} by {width}"
        if layer.shared_bias and (layer.bias != layer.stored_bias).any():
            yield f"layer {number}'s shared bias varies"
        if not (
            (layer.names is None or len(layer.names) == channels)
            and (layer.offsets is None or layer.offsets.shape == shape)
            and (layer.running is None or layer.running.weights.shape == shape)
        ):
            yield f"layer {number}'s names, offsets or running readout do not fit it"
    for geometry in dict.fromkeys(network.geometry):  # thousands of layers may share one
        keep, length = geometry.keep, prod(geometry.full)
        if keep.ndim != len(grid) or not keep.size or keep.min() < 0 or keep.max() >= length:
            number = network.geometry.index(geometry) + 1
            yield f"layer {number} must keep positions from 0 to {length - 1}"
    readout, outputs = network.readout, np.shape(network.constant)
    if len(outputs) > 1 or not readout.size or readout.shape != (*outputs, channels, width):
        yield f"its readout is not {channels} by {width} for each constant"
    if network.classes is not None and outputs != (len(set(network.classes)),):
        yield "it has not one output for each class"
    limits.CONNECTIONS.refuse_above(readout.size, "The network", "choose a smaller one")
    numbers = [network.input_shift, scale, network.stored_readout, network.constant]
    numbers += [part for layer in network.layers for part in (layer.filters, layer.bias)]
    if not np.isfinite(np.concatenate(numbers, axis=None)).all():
        yield "a weight is not finite"
    if (readout != network.stored_readout).any():
        yield "its shared readout varies"
