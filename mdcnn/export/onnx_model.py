"""A network as an ONNX model in float64.

ONNX Runtime has no float64 Conv, so a convolution is a sum of shifted slices, each times one tap's
matrix of channels. A layer's cells are held as (n, width, channels).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from mdcnn import limits
from mdcnn.export.formats import json_text
from mdcnn.network import Layer, Network

OPSET, IR_VERSION = 17, 9  # runtimes refuse the newest, which onnx would otherwise stamp
_SHORTEST_LOOP = 8  # a runtime loads a loop at once, and ten thousand separate layers slowly


@dataclass
class _Graph:
    """Nodes in order. A loop's body shares its parent's names and constants."""

    numbers: Iterator[int] = field(default_factory=count)
    constants: dict[object, TensorProto] = field(default_factory=dict)
    nodes: list[NodeProto] = field(default_factory=list)

    def name(self, stem: str) -> str:
        return f"{stem}_{next(self.numbers)}"

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(array, self.name("constant"))
        return self.constants[key].name

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and name its output. An input that is not a name is a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = self.name(operator.lower())
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output


def to_onnx(network: Network) -> bytes:
    graph = _Graph()
    unit = graph("Div", graph("Sub", "x", network.input_shift), network.input_scale)
    cells = graph("Unsqueeze", unit, [2])
    widths = [network.dim, *(len(layer.keep) for layer in network.layers)]
    for (width, *_), run in groupby(
        zip(widths, network.layers, strict=False),
        lambda pair: (pair[0], pair[1].filters.shape, pair[1].keep.tobytes()),
    ):
        cells = _alike_layers(graph, cells, width, [layer for _, layer in run])
    total = graph("MatMul", graph("Flatten", cells), network.readout.T.reshape(-1, 1))
    total = graph("Add", graph("Squeeze", total, [1]), float(network.constant))
    graph.nodes.append(helper.make_node("Identity", [total], ["y"]))
    ends = [_doubles("x", ["n", network.dim])], [_doubles("y", ["n"])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "mdcnn", *ends, list(graph.constants.values())),
        producer_name="mdcnn",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    notes = {"settings": network.settings or {}, "inputs": network.names}
    helper.set_model_props(model, {key: json_text(value) for key, value in notes.items()})
    return model.SerializeToString()


def _doubles(name: str, shape: Sequence[int | str]) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape)


def _alike_layers(graph: _Graph, cells: str, width: int, layers: list[Layer]) -> str:
    """Layers that differ only in their weights: one after another, or as one Scan."""
    filters = np.array([layer.filters.T for layer in layers], float)  # (layers, taps, in, out)
    biases = np.array([layer.bias.T for layer in layers], float)  # (layers, width, out)
    if len(layers) < _SHORTEST_LOOP:
        for weights in zip(filters, biases, strict=True):
            cells = _layer(graph, layers[0], width, cells, *map(graph.constant, weights))
        return cells
    body, shape = _Graph(graph.numbers, graph.constants), ("n", *biases.shape[1:])
    shapes = {"cells": shape, "filters": filters.shape[1:], "bias": biases.shape[1:]}
    inputs = [_doubles(body.name(stem), size) for stem, size in shapes.items()]
    output = _layer(body, layers[0], width, *(value.name for value in inputs))
    step = helper.make_graph(body.nodes, body.name("layer"), inputs, [_doubles(output, shape)])
    return graph("Scan", cells, filters, biases, body=step, num_scan_inputs=2)


def _layer(graph: _Graph, like: Layer, width: int, cells: str, filters: str, bias: str) -> str:
    dense = len(like.keep) == 1 or like.filters.shape[2] > limits.FILTER_SIZE.most
    convolve = _position_by_position if dense else _tap_by_tap
    return graph("Relu", graph("Add", convolve(graph, like, width, cells, filters), bias))


def _tap_by_tap(graph: _Graph, like: Layer, width: int, cells: str, filters: str) -> str:
    """(w * h)[i] = sum_k w[k] h[i - k]."""
    margin = like.filters.shape[2] - 1
    padded = graph("Pad", cells, [0, margin, 0] * 2)
    total = None
    for tap in range(margin + 1):
        shifted = graph("Slice", padded, [margin - tap], [2 * margin + width - tap], [1])
        part = graph("MatMul", shifted, graph("Gather", filters, tap))
        total = graph("Add", total, part) if total else part
    return graph("Gather", total, like.keep.astype(np.int32), axis=1)


def _position_by_position(graph: _Graph, like: Layer, width: int, cells: str, filters: str) -> str:
    """(w * h)[i] = sum_j w[i - j] h[j]. The runtime gathers this matrix, so no file holds it."""
    padded = graph("Pad", filters, [width - 1, 0, 0] * 2)
    taps = graph("Add", np.arange(width)[::-1, None], like.keep)  # (width, kept), into `padded`
    blocks = graph("Transpose", graph("Gather", padded, taps), perm=[0, 2, 1, 3])
    flat = graph("MatMul", graph("Flatten", cells), graph("Flatten", blocks, axis=2))
    return graph("Reshape", flat, [-1, *like.bias.T.shape])
