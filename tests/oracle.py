"""Definition 4 written out with Toeplitz matrices, sharing no code with the engine."""

import numpy as np

from mdcnn.architectures import ARCHITECTURES
from mdcnn.network import Layer, Network

OF_SUMS = {name: each for name, each in ARCHITECTURES.items() if not each.from_formula}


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


def random_design(rng):
    """Centred, strided layers with shared biases, as (network, torch's model with its weights)."""
    import torch
    from torch import nn

    torch.manual_seed(int(rng.integers(2**32)))
    axes = int(rng.integers(1, 3))
    grid = before = tuple(rng.integers(1, 10, axes).tolist())
    modules, layers, channels = [nn.Unflatten(1, (1, *grid))], [], 1
    for _ in range(rng.integers(1, 4)):
        out, stride = rng.integers(1, 5, 2).tolist()
        taps = rng.integers(1, 6, axes).tolist()
        kind = nn.Conv1d if axes == 1 else nn.Conv2d
        conv = kind(channels, out, taps, stride, [size // 2 for size in taps]).double()
        conv.requires_grad_(False).bias.abs_()  # so that few networks are dead
        filters = np.flip(conv.weight.numpy(), tuple(range(2, 2 + axes)))
        layers.append(Layer.centred(filters, conv.bias.numpy(), before, stride))
        modules += [conv, nn.ReLU()]
        channels, before = out, layers[-1].keep.shape
    width, mean, outputs = layers[-1].keep.size, rng.random() < 0.5, int(rng.integers(4))
    linear = nn.Linear(channels * (1 if mean else width), outputs or 1).double()
    linear.requires_grad_(False)
    modules += [nn.Flatten(2), *[nn.AdaptiveAvgPool1d(1)] * mean, nn.Flatten(), linear]
    readout, constant = (
        linear.weight.numpy().reshape(outputs or 1, channels, -1),
        linear.bias.numpy(),
    )
    if mean:
        readout = readout.repeat(width, axis=2) / width
    if not outputs:  # one output, without an axis for it
        modules.append(nn.Flatten(0))
        readout, constant = readout[0], constant.item()
    scaling = np.zeros(np.prod(grid)), np.ones(np.prod(grid))
    network = Network(*scaling, tuple(layers), readout, constant, grid=grid, shared_readout=mean)
    return network, nn.Sequential(*modules)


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
