"""A network as a Python script that needs only torch."""

from string import Template

import msgspec

from mdcnn.export.formats import json_text
from mdcnn.network import Network

# Data enters only as string literals of JSON, so no text of the user's can become code.
_SCRIPT = Template('''\
"""A network exported by mdcnn. It needs only torch.

In Python, `model(x)` maps (n, $dim) inputs, in their own units, to n outputs in float64.
As a program, it reads rows of comma-separated inputs and prints one output for each.
"""

import json
import sys

import torch
from torch import nn
from torch.nn.functional import conv1d, conv_transpose1d


def tensor(numbers):
    return torch.as_tensor(numbers, dtype=torch.float64)


class Layer(nn.Module):
    """out[o] = relu((sum_i filters[o, i] * h[i])[keep] + bias[o]), with * the full convolution."""

    def __init__(self, filters, keep, bias):
        super().__init__()
        self.filters = nn.Parameter(tensor(filters))  # (out, in, taps)
        self.bias = nn.Parameter(tensor(bias))  # (out, width)
        self.keep = keep

    def forward(self, h):
        taps = self.filters.shape[2]
        if h.shape[2] == taps and self.keep == [taps - 1]:  # a dense layer needs one position
            return torch.relu(conv1d(h, self.filters.flip(2)) + self.bias)
        full = conv_transpose1d(h, self.filters.transpose(0, 1))
        return torch.relu(full[:, :, self.keep] + self.bias)


class Network(nn.Module):
    def __init__(self, input_shift, input_scale, layers, readout, constant):
        super().__init__()
        self.register_buffer("shift", tensor(input_shift))
        self.register_buffer("scale", tensor(input_scale))
        self.layers = nn.Sequential(*(Layer(**layer) for layer in layers))
        self.readout = nn.Parameter(tensor(readout))  # (channels, width)
        self.constant = nn.Parameter(tensor(constant))

    def forward(self, x):
        h = self.layers(((tensor(x) - self.shift) / self.scale)[:, None, :])
        return h.flatten(1) @ self.readout.flatten() + self.constant


SETTINGS = json.loads($settings)
INPUTS = json.loads($inputs)
WEIGHTS = json.loads($weights)

model = Network(**WEIGHTS).requires_grad_(False)

if __name__ == "__main__":
    rows = [[float(cell) for cell in line.split(",")] for line in sys.stdin if line.strip()]
    for output in model(rows).tolist() if rows else []:
        print(output)
''')


def to_script(network: Network) -> bytes:
    weights = {
        "input_shift": network.input_shift,
        "input_scale": network.input_scale,
        "layers": [
            {"filters": layer.filters, "keep": layer.keep, "bias": layer.bias}
            for layer in network.layers
        ],
        "readout": network.readout,
        "constant": float(network.constant),
    }
    numbers = msgspec.json.encode(weights, enc_hook=lambda array: array.tolist())
    return _SCRIPT.substitute(
        dim=network.dim,
        settings=repr(json_text(network.settings or {})),
        inputs=repr(json_text(network.names)),
        weights=repr(numbers.decode()),
    ).encode()
