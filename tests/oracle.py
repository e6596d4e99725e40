"""Definition 4 written out with Toeplitz matrices, sharing no code with the engine."""

import numpy as np

from mdcnn.network import Layer, Network


def toeplitz(taps, width):
    matrix = np.zeros((width + len(taps) - 1, width))
    for column in range(width):
        matrix[column : column + len(taps), column] = taps
    return matrix


def layer_states(network, x):
    """Each layer's (channels, width, n) cells."""
    state = [((x - network.input_shift) / network.input_scale).T]
    for layer in network.layers:
        sums = [
            sum(toeplitz(w, len(h))[layer.keep] @ h for w, h in zip(row, state, strict=True))
            for row in layer.filters
        ]
        state = np.maximum(np.array(sums) + layer.bias[:, :, None], 0)
        yield state


def evaluate(network, x):
    *_, last = layer_states(network, x)
    return np.einsum("cw,cwn->n", network.readout, last) + network.constant


def random_network(rng, dim=None, depth=None):
    """Any shapes and downsampling sets, with zeros and plain copies among the weights."""
    dim = dim or int(rng.integers(1, 7))
    channels, width, layers = 1, dim, []
    for _ in range(depth or rng.integers(1, 6)):
        outputs, taps = rng.integers(1, 5, 2)
        keep = rng.integers(0, width + taps - 1, rng.integers(1, 7))
        filters = rng.normal(size=(outputs, channels, taps))
        filters *= rng.random(filters.shape) < 0.7
        bias = rng.normal(0.3, 1, (outputs, len(keep)))
        if rng.random() < 0.5:
            filters[0], bias[0] = 0, 0
            filters[0, rng.integers(channels), rng.integers(taps)] = 1
        layers.append(Layer(filters, keep, bias))
        channels, width = outputs, len(keep)
    readout = rng.normal(size=(channels, width)) * (rng.random((channels, width)) < 0.7)
    shift, scale = rng.normal(size=dim), rng.uniform(0.5, 2, dim)
    return Network(shift, scale, tuple(layers), readout, float(rng.normal()))
