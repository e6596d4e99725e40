"""A network as an ONNX model, with inputs and outputs in float64.

ONNX Runtime has no float64 Conv. A design gets Conv nodes all the same, in float32. Any other
network may be a construction, which needs every digit: its convolutions are products with matrices
of channels, on cells held as (n, width, channels).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from math import prod
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from mdcnn import limits, stock_layers
from mdcnn.arrays import Array
from mdcnn.export.formats import json_text
from mdcnn.geometry import Geometry
from mdcnn.importing.onnx_record import record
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
    """The model's file. Its input is named x, and its output y."""
    graph, unit, outputs = _Graph(), "x", np.shape(network.constant)
    if network.input_shift.any():
        unit = graph("Sub", unit, np.asarray(network.input_shift, float))
    if (network.input_scale != 1).any():
        unit = graph("Div", unit, np.asarray(network.input_scale, float))
    write_layers = _drawn_layers if stock_layers.is_drawn(network) else _matrix_layers
    features, readout = write_layers(graph, unit, network)
    total = graph("Gemm", features, readout, np.ravel(network.constant).astype(float), transB=1)
    if not outputs:
        graph("Squeeze", total, [1])
    graph.nodes[-1].output[0] = "y"
    ends = [_doubles("x", ["n", network.dim])], [_doubles("y", ["n", *outputs])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "mdcnn", *ends, list(graph.constants.values())),
        producer_name="mdcnn",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    notes: dict[str, Any] = {"settings": network.settings or {}, "inputs": network.names}
    notes |= {"outcome": network.outcome, "classes": network.classes}
    texts = {key: json_text(value) for key, value in notes.items() if value is not None}
    helper.set_model_props(model, texts | record(model, network))
    return model.SerializeToString()


def _doubles(name: str, shape: Sequence[int | str]) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.DOUBLE, shape)


def _drawn_layers(graph: _Graph, cells: str, network: Network) -> tuple[str, Array]:
    """A Conv or a Gemm for each layer. Returns (n, features) values and the readout for them."""
    is_flat = True  # and in float64; else (n, channels, *grid) in float32
    for layer, geometry in zip(network.layers, network.geometry, strict=True):
        if stock_layers.is_dense(layer, geometry):
            weights = stock_layers.flipped(layer).reshape(len(layer.bias), -1)
            cells = cells if is_flat else _flat(graph, cells)
            cells, is_flat = graph("Gemm", cells, weights, layer.bias[:, 0], transB=1), True
        else:
            if is_flat:
                cells = graph("Cast", cells, to=TensorProto.FLOAT)
                cells = graph("Reshape", cells, [-1, layer.filters.shape[1], *geometry.before])
            cells, is_flat = _conv(graph, cells, layer, geometry), False
        cells = graph("Relu", cells)
    if not is_flat:
        cells = _flat(graph, graph("GlobalAveragePool", cells) if network.shared_readout else cells)
    return cells, stock_layers.readout_matrix(network)


def _flat(graph: _Graph, cells: str) -> str:
    return graph("Cast", graph("Flatten", cells), to=TensorProto.DOUBLE)


def _conv(graph: _Graph, cells: str, layer: Layer, geometry: Geometry) -> str:
    taps, moves = geometry.taps, stock_layers.padded(geometry)
    margin = tuple(size - 1 for size in taps)
    stride, left, right = moves or ((1,) * len(taps), margin, margin)
    filters, bias = (part.astype(np.float32) for part in (stock_layers.flipped(layer), layer.bias))
    shared = [bias[:, 0]] if layer.shared_bias else []
    cells = graph(
        "Conv", cells, filters, *shared, kernel_shape=taps, strides=stride, pads=left + right
    )
    if not moves:  # that was the full convolution
        full = graph("Reshape", cells, [-1, len(bias), prod(geometry.full)])
        cells = graph("Gather", full, layer.keep, axis=2)
    return cells if shared else graph("Add", cells, bias.reshape(-1, *layer.keep.shape))


def _matrix_layers(graph: _Graph, unit: str, network: Network) -> tuple[str, Array]:
    """As `_drawn_layers`, but all in float64."""
    cells, pairs = graph("Unsqueeze", unit, [2]), zip(network.geometry, network.layers, strict=True)
    for (geometry, _), run in groupby(pairs, lambda pair: (pair[0], pair[1].filters.shape)):
        cells = _alike_layers(graph, geometry, cells, [layer for _, layer in run])
    readout = network.readout.swapaxes(-1, -2).reshape(np.size(network.constant), -1)
    return graph("Flatten", cells), readout


def _alike_layers(graph: _Graph, geometry: Geometry, cells: str, layers: list[Layer]) -> str:
    """Layers that differ only in their weights: one after another, or as one Scan."""
    filters = np.array([layer.filters.T for layer in layers], float)  # (layers, taps, in, out)
    biases = np.array([layer.bias.T for layer in layers], float)  # (layers, width, out)
    out = biases.shape[2]
    if len(layers) < _SHORTEST_LOOP:
        for weights in zip(filters, biases, strict=True):
            cells = _layer(graph, geometry, out, cells, *map(graph.constant, weights))
        return cells
    body, shape = _Graph(graph.numbers, graph.constants), ("n", *biases.shape[1:])
    shapes = {"cells": shape, "filters": filters.shape[1:], "bias": biases.shape[1:]}
    inputs = [_doubles(body.name(stem), size) for stem, size in shapes.items()]
    output = _layer(body, geometry, out, *(value.name for value in inputs))
    step = helper.make_graph(body.nodes, body.name("layer"), inputs, [_doubles(output, shape)])
    return graph("Scan", cells, filters, biases, body=step, num_scan_inputs=2)


def _layer(graph: _Graph, geometry: Geometry, out: int, cells: str, filters: str, bias: str) -> str:
    if geometry.keep.size == 1 or geometry.taps[0] > limits.FILTER_SIZE.most:
        flat = _position_by_position(graph, geometry, cells, filters)
        sums = graph("Reshape", flat, [-1, geometry.keep.size, out])
    else:
        sums = _tap_by_tap(graph, geometry, cells, filters)
    return graph("Relu", graph("Add", sums, bias))


def _tap_by_tap(graph: _Graph, geometry: Geometry, cells: str, filters: str) -> str:
    """(w * h)[i] = sum_k w[k] h[i - k]."""
    margin, (length,) = geometry.taps[0] - 1, geometry.full
    padded = graph("Pad", cells, [0, margin, 0] * 2)
    total = None
    for tap in range(margin + 1):
        shifted = graph("Slice", padded, [margin - tap], [margin - tap + length], [1])
        part = graph("MatMul", shifted, graph("Gather", filters, tap))
        total = graph("Add", total, part) if total else part
    return graph("Gather", total, geometry.keep.astype(np.int32), axis=1)


def _position_by_position(graph: _Graph, geometry: Geometry, cells: str, filters: str) -> str:
    """(w * h)[i] = sum_j w[i - j] h[j]. The runtime gathers this matrix, so no file holds it."""
    (width,) = geometry.before
    padded = graph("Pad", filters, [width - 1, 0, 0] * 2)
    taps = graph("Add", np.arange(width)[::-1, None], geometry.keep)  # (width, kept), into `padded`
    blocks = graph("Transpose", graph("Gather", padded, taps), perm=[0, 2, 1, 3])
    return graph("MatMul", graph("Flatten", cells), graph("Flatten", blocks, axis=2))
