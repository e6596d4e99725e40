"""A network as a Python script that needs only torch."""

from string import Template
from typing import Any, NamedTuple

import msgspec
import numpy as np

from mdcnn import stock_layers
from mdcnn.export.formats import json_text
from mdcnn.geometry import Geometry
from mdcnn.network import Layer, Network

# Data enters only as string literals of JSON, so no text of the user's can become code.
_SCRIPT = Template('''\
"""A network exported by mdcnn. It needs only torch.

In Python, `model(x)` maps (n, $dim) inputs, in their own units, to $outputs outputs in float64.
As a program, it reads rows of comma-separated inputs and prints the outputs of each.
"""

import json
import sys

import torch
from torch import nn


def tensor(numbers):
    return torch.as_tensor(numbers, dtype=torch.float64)


$definitions

SETTINGS = json.loads($settings)
INPUTS = json.loads($inputs)
CLASSES = json.loads($classes)
WEIGHTS = json.loads($weights)

$model

if __name__ == "__main__":
    rows = [[float(cell) for cell in line.split(",")] for line in sys.stdin if line.strip()]
    for outputs in model(rows).reshape(len(rows), -1).tolist() if rows else []:
        print(*outputs, sep=",")
''')

_INPUTS = '''\
class Inputs(nn.Module):
    """From the inputs' own units to those that the layers were trained in."""

    def __init__(self, count):
        super().__init__()
        self.register_buffer("shift", torch.zeros(count))
        self.register_buffer("scale", torch.ones(count))

    def forward(self, x):
        return (torch.as_tensor(x, dtype=self.shift.dtype) - self.shift) / self.scale
'''

_SEQUENTIAL = Template("""\
model = nn.Sequential(
    Inputs($dim),
    $layers,
).double()
model.load_state_dict({name: tensor(numbers) for name, numbers in WEIGHTS.items()})
model.requires_grad_(False)""")

_ANY_NETWORK = Template('''\
class Layer(nn.Module):
    """out[o] = relu((sum_i filters[o, i] * h[i])[keep] + bias[o]), with * the full convolution."""

    def __init__(self, filters, bias, keep=None, stride=None, padding=None):
        super().__init__()
        self.filters = nn.Parameter(tensor(filters))  # (out, in, *taps)
        self.bias = nn.Parameter(tensor(bias))  # (out, *grid), or one to a channel
        self.keep, self.stride, self.padding = keep, stride, padding

    def forward(self, h):
        if self.stride:  # it stands for `keep`, and only those positions are computed
            kept = torch.conv${axes}d(h, self.filters.flip($last), None, self.stride, self.padding)
            return torch.relu(kept + self.bias)
        full = torch.conv_transpose${axes}d(h, self.filters.transpose(0, 1)).flatten(2)
        return torch.relu(full[:, :, torch.tensor(self.keep)] + self.bias)


class Network(nn.Module):
    def __init__(self, input_shift, input_scale, layers, readout, constant):
        super().__init__()
        self.register_buffer("shift", tensor(input_shift))
        self.register_buffer("scale", tensor(input_scale))
        self.layers = nn.Sequential(*(Layer(**layer) for layer in layers))
        self.readout = nn.Parameter(tensor(readout))  # (channels, width) for each output
        self.constant = nn.Parameter(tensor(constant))

    def forward(self, x):
        h = self.layers(((tensor(x) - self.shift) / self.scale).unflatten(1, $grid))
        return h.$features @ self.readout.flatten(-2).t() + self.constant
''')


class _Parts(NamedTuple):
    definitions: str
    weights: dict[str, Any]
    model: str


def to_script(network: Network) -> bytes:
    """The script's text, with the weights in it. A design's model is an `nn.Sequential`."""
    stocks = stock_layers.sequence(network)
    parts = _sequential(network, stocks) if stocks else _any_network(network)
    numbers = msgspec.json.encode(parts.weights, enc_hook=lambda array: array.tolist())
    return _SCRIPT.substitute(
        dim=network.dim,
        outputs=f"(n, {len(network.readout)})" if network.readout.ndim == 3 else "n",
        definitions=parts.definitions,
        settings=repr(json_text(network.settings or {})),
        inputs=repr(json_text(network.names)),
        classes=repr(json_text(network.classes)),
        weights=repr(numbers.decode()),
        model=parts.model,
    ).encode()


def _sequential(network: Network, stocks: list[stock_layers.Stock]) -> _Parts:
    weights = {"0.shift": network.input_shift, "0.scale": network.input_scale}
    for index, stock in enumerate(stocks, 1):
        weights |= {f"{index}.{name}": values for name, values in stock.weights.items()}
    layers = ",\n    ".join(map(str, stocks))
    return _Parts(_INPUTS, weights, _SEQUENTIAL.substitute(dim=network.dim, layers=layers))


def _any_network(network: Network) -> _Parts:
    weights = {
        "input_shift": network.input_shift,
        "input_scale": network.input_scale,
        "layers": list(map(_layer, network.layers, network.geometry)),
        "readout": network.stored_readout,
        "constant": np.asarray(network.constant, float),
    }
    grid = network.geometry[0].before
    definitions = _ANY_NETWORK.substitute(
        axes=len(grid),
        last="2" if len(grid) == 1 else "2, 3",
        grid=(1, *map(int, grid)),
        features="flatten(2).sum(2)" if network.shared_readout else "flatten(1)",
    )
    return _Parts(definitions, weights, "model = Network(**WEIGHTS).requires_grad_(False)")


def _layer(layer: Layer, geometry: Geometry) -> dict[str, Any]:
    """The arguments of the script's Layer."""
    # Not wherever there is a slide: a construction's long filter would slide mostly over padding.
    slide = geometry.slide if layer.shared_bias or layer.keep.size == 1 else None
    grid = (1,) * layer.keep.ndim if layer.shared_bias else layer.keep.shape
    weights = {"filters": layer.filters, "bias": layer.stored_bias.reshape(-1, *grid)}
    return weights | (slide._asdict() if slide else {"keep": layer.keep})
