"""First weights: torch's default ones, and ones with which a deep, narrow network is alive."""

import numpy as np

from mdcnn import engine
from mdcnn.arrays import Array, Indices
from mdcnn.design import Design
from mdcnn.network import Layer, Network
from mdcnn.training.data import Data


def stock(design: Design, data: Data, rng: np.random.Generator) -> Network:
    """As torch's Conv1d and Linear start: evenly within 1/sqrt(fan-in), one bias a channel."""
    layers = []
    for size, keep in _sizes(design, data):
        bound = (size[1] * size[2]) ** -0.5
        filters, bias = rng.uniform(-bound, bound, size), rng.uniform(-bound, bound, (size[0], 1))
        layers.append(Layer(filters, keep, bias.repeat(len(keep), axis=1)))
    bound = layers[-1].bias.size ** -0.5
    readout = rng.uniform(-bound, bound, layers[-1].bias.shape)
    return _network(data, layers, readout, rng.uniform(-bound, bound))


def calibrated(design: Design, data: Data, rng: np.random.Generator) -> Network:
    """Filters near the identity, then on a batch: unit spread, and most cells on."""
    state = ((data.training.thinned(256).x - data.domain.centre) / _radius(data)).T[None].copy()
    # An MDCNN holds each input several times over, so it can afford to mix and clip more.
    mixing, margin = (
        (0.7, 0.8) if design.layers[0].taps and design.layers[0].channels > 1 else (0.3, 1.5)
    )
    # What mixing and clipping lose adds up over the layers.
    mixing *= min(np.sqrt(6 / len(design.layers)), 1.0)
    margin = max(
        margin, np.log10(len(design.layers)) - 0.6
    )  # from mean to kink, in standard deviations
    layers: list[Layer] = []
    for (channels, inputs, taps), keep in _sizes(design, data):
        filters = rng.normal(size=(channels, inputs, taps)) / np.sqrt(inputs * taps)
        if layers:
            filters *= mixing
            filters[:, :, min(keep[0], taps - 1)] += np.eye(channels, inputs)
        state = engine.convolve(filters, keep, state)
        spread = np.sqrt(state.var(axis=2).mean(axis=1))[:, None, None]
        spread[spread < 1e-12] = 1.0
        state /= spread
        bias = margin * state.std(axis=2) - state.mean(axis=2)
        state = np.maximum(state + bias[:, :, None], 0.0)
        layers.append(Layer(filters / spread, keep, bias))
    readout = 0.1 * rng.normal(size=bias.shape) / np.sqrt(bias.size)
    return _network(data, layers, readout, -float(np.sum(readout * state.mean(axis=2))))


def _radius(data: Data) -> Array:
    return np.where(data.domain.radius > 0, data.domain.radius, 1.0)  # a column may be constant


def _network(data: Data, layers: list[Layer], readout: Array, constant: float) -> Network:
    """`readout` and `constant` give the standardised outcome."""
    constant = float(constant * data.spread + data.training.y.mean())
    parts = (data.domain.centre, _radius(data), tuple(layers), readout * data.spread, constant)
    return Network(*parts, data.domain, data.inputs, data.outcome)


def _sizes(design: Design, data: Data) -> list[tuple[tuple[int, ...], Indices]]:
    return [((e.channels, e.inputs, *e.taps), e.keep) for e in data.blueprint(design).layers]
