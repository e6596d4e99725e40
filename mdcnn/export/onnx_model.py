"""A network as an ONNX model, with inputs and outputs in float64.

ONNX Runtime has no float64 Conv. A network with two axes or a shared bias gets Conv nodes all the
same, in float32. Any other may be a construction, which needs every digit: its convolutions are
products with matrices of channels, on cells held as (n, width, channels).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from math import prod
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.export.formats import json_text
from mdcnn.geometry import Geometry, Slide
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
    graph, outputs = _Graph(), np.shape(network.constant)
    unit = graph("Div", graph("Sub", "x", network.input_shift), network.input_scale)
    as_conv = any(layer.shared_bias or layer.keep.ndim == 2 for layer in network.layers)
    cells, readout = (_conv_layers if as_conv else _matrix_layers)(graph, unit, network)
    total = graph("MatMul", graph("Flatten", cells), readout.reshape(prod(outputs), -1).T)
    total = total if outputs else graph("Squeeze", total, [1])
    constant = graph.constant(np.asarray(network.constant, float))
    graph.nodes.append(helper.make_node("Add", [total, constant], ["y"]))
    ends = [_doubles("x", ["n", network.dim])], [_doubles("y", ["n", *outputs])]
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


def _conv_layers(graph: _Graph, unit: str, network: Network) -> tuple[str, Array]:
    """The last layer's cells as (n, channels, *grid), or their means, and the readout for them."""
    cells = graph("Cast", unit, to=TensorProto.FLOAT)
    cells = graph("Reshape", cells, [-1, 1, *network.geometry[0].before])
    for layer, geometry in zip(network.layers, network.geometry, strict=True):
        axes, taps = layer.keep.ndim, geometry.taps
        stride, padding = geometry.slide or Slide((1,) * axes, tuple(size - 1 for size in taps))
        flipped = np.flip(layer.filters, tuple(range(2, 2 + axes))).astype(np.float32)
        bias = layer.bias.astype(np.float32)
        shared = [bias[:, 0]] if layer.shared_bias else []
        cells = graph(
            "Conv", cells, flipped, *shared, kernel_shape=taps, strides=stride, pads=2 * padding
        )
        if not geometry.slide:  # that was the full convolution
            cells = graph(
                "Gather",
                graph("Reshape", cells, [-1, len(bias), prod(geometry.full)]),
                layer.keep,
                axis=2,
            )
        if not shared:
            cells = graph("Add", cells, bias.reshape(-1, *layer.keep.shape))
        cells = graph("Relu", cells)
    readout = network.readout
    if network.shared_readout:
        cells, readout = graph("GlobalAveragePool", cells), readout.sum(axis=-1)
    return graph("Cast", cells, to=TensorProto.DOUBLE), readout


def _matrix_layers(graph: _Graph, unit: str, network: Network) -> tuple[str, Array]:
    """The last layer's cells as (n, width, channels), and the readout for them."""
    cells, pairs = graph("Unsqueeze", unit, [2]), zip(network.geometry, network.layers, strict=True)
    for (geometry, _), run in groupby(pairs, lambda pair: (pair[0], pair[1].filters.shape)):
        cells = _alike_layers(graph, geometry, cells, [layer for _, layer in run])
    return cells, network.readout.swapaxes(-1, -2)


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
