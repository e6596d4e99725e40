"""First weights, with which even a deep, narrow network is alive."""

from math import prod

import numpy as np

from mdcnn.arrays import Array
from mdcnn.design import Blueprint, Design, PlacedLayer
from mdcnn.geometry import Geometry
from mdcnn.network import Layer, Network
from mdcnn.training.data import Data, Examples
from mdcnn.training.weight_vector import Model
from mdcnn.training.wiring import Span, Wiring

_GATHERED = 8_000_000  # numbers that one layer reads while it is calibrated
_SPREAD = 0.45  # of each channel's sums


def first_model(design: Design, data: Data, rng: np.random.Generator) -> Model:
    """Filters near the identity, then on a batch: an even spread, and most cells on."""
    blueprint = data.blueprint(design)
    lacking = "" if design.lacking == "locality" else design.lacking  # the data are shuffled
    model = Model.of(_blank(blueprint, data), data.spread, lacking)
    spans = model.wiring.spans()
    count = np.clip(_GATHERED // max(span.width * span.fan for span in spans), 2, 256)
    state = model.scaled(data.training.thinned(count)).x.T[None]  # (channels, width, n)
    # An MDCNN holds each input several times over, so it can afford to mix and clip more.
    first, depth = design.layers[0], len(design.layers)
    mixing, margin = (0.56, 0.72) if first.taps and first.channels > 1 else (0.24, 1.35)
    # What mixing and clipping lose adds up over the layers.
    mixing *= min(np.sqrt(6 / depth), 1.0)
    margin = max(margin, 0.9 * np.log10(depth) - 0.54)  # from mean to kink, in standard deviations
    *hidden, (readout, constant) = model.layers()
    for number, (filters, bias) in enumerate(hidden):
        filters[:] = rng.normal(size=filters.shape) / np.sqrt(filters.shape[2])
        if number:
            filters *= mixing
            filters += _identity(blueprint.layers[number], blueprint.geometry[number])
        sums = _sums(model.wiring, spans[number], filters, state)
        by_bias = sums.reshape(*bias.shape, -1)
        mean, deviation = by_bias.mean(axis=2), by_bias.std(axis=2)
        spread = np.sqrt(np.mean(deviation**2, axis=1, keepdims=True)) / _SPREAD
        spread[spread < 1e-12] = 1.0
        filters /= spread
        bias[:] = (margin * deviation - mean) / spread
        state = sums / spread[:, :, None] + bias[:, :, None]
        if lacking != "relu":
            state = np.maximum(state, 0.0)
    readout[:] = 0.1 * rng.normal(size=readout.shape) / (_SPREAD * np.sqrt(readout.size))
    constant[:] = data.training.y.mean() / data.spread
    constant -= _sums(model.wiring, spans[-1], readout, state).mean()
    return model


def fresh_channels(model: Model, examples: Examples, rng: np.random.Generator) -> Array:
    """New weights for the dead channels of a centred model, and NaN for all others.

    Nothing reads a new channel at first, so the function stays as it is. Its inputs are centred,
    so with no bias it is on about half the time.
    """
    new = model.at(np.full(len(model.weights), np.nan))
    layers, dead = list(new.layers()), [~each for each in model.alive(examples)]
    for (filters, _), unread in zip(layers[1:], dead, strict=True):
        filters.reshape(*filters.shape[:2], len(unread), -1)[:, :, unread] = 0.0
    for (filters, bias), own in zip(layers, dead, strict=False):
        filters[:, own] = rng.normal(size=filters[:, own].shape) / np.sqrt(filters.shape[2])
        bias[own] = 0.0
    return new.weights


def _identity(layer: PlacedLayer, geometry: Geometry) -> Array:
    """(out, fan) filters that pass on what they read."""
    filters = np.zeros((layer.channels, layer.inputs, prod(layer.taps)))
    taps, sources = geometry.reads(0)
    filters[:, :, taps[sources.argmin()]] = np.eye(layer.channels, layer.inputs)
    return filters.reshape(layer.channels, -1)


def _sums(wiring: Wiring, span: Span, filters: Array, state: Array) -> Array:
    """A layer's (channels, width, n) sums without its biases, from the cells before it."""
    cells = np.vstack([*state, np.zeros_like(state[:, 0])])  # with each channel's padding
    reads = wiring.sources[span.table :][: span.width * span.fan].reshape(span.width, -1)
    return (filters @ cells[reads]).swapaxes(0, 1).copy()


def _blank(blueprint: Blueprint, data: Data) -> Network:
    """The design's network on these data, with every weight 0."""
    layers = tuple(
        Layer(
            np.zeros((each.channels, each.inputs, *each.taps)),
            geometry.keep,
            np.zeros((each.channels, geometry.keep.size)),
            shared_bias=each.shared_bias,
        )
        for each, geometry in zip(blueprint.layers, blueprint.geometry, strict=True)
    )
    shift, scale = data.domain.centre, np.where(data.domain.radius > 0, data.domain.radius, 1.0)
    if data.grid:  # scaling each cell apart would undo what a shared filter relies on
        x = data.training.thinned(256).x
        shift, scale = np.full(data.dim, x.mean()), np.full(data.dim, x.std() or 1.0)
    parts = shift, scale, layers, np.zeros_like(layers[-1].bias), 0.0, data.domain, data.inputs
    return Network(*parts, data.outcome, grid=data.grid, shared_readout=blueprint.shared_readout)
