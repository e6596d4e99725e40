"""An ONNX file as a network: follow its one input from node to node."""

from math import prod
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto, helper

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.importing.assembly import assemble, input_grid
from mdcnn.importing.chain import Chain
from mdcnn.importing.onnx_constants import CONSTANTS, RESHAPES, Tensor, to_array
from mdcnn.importing.onnx_layers import LAYERS, SWAPPED
from mdcnn.importing.onnx_record import recorded
from mdcnn.importing.sliding import check_size
from mdcnn.network import Network

_ANY_BATCH = 1_000_003  # stands for a batch of any size; a prime that no axis has by chance
_DAMAGE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError)


def from_onnx(data: bytes) -> Network:
    try:
        model = ModelProto.FromString(data)
        if not (model.graph.output and model.opset_import):
            raise DecodeError
        nodes = max(len(model.graph.node), len(model.graph.initializer))
        limits.ONNX_NODES.refuse_above(nodes, "The ONNX model", "use a smaller one")
        with np.errstate(all="ignore"):  # weights that are not finite are refused by name
            return recorded(model) or _read(model)
    except InputError:
        raise
    except (DecodeError, *_DAMAGE):
        raise InputError("The file is not a complete ONNX model; export it again.") from None


def _read(model: ModelProto) -> Network:
    graph = model.graph
    weights = {tensor.name for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in weights]
    if (len(inputs), len(graph.output)) != (1, 1):
        raise InputError(
            f"The ONNX model's inputs and outputs number {len(inputs)} and {len(graph.output)}; "
            "export it with one of each."
        )
    walk = _Walk(graph, inputs[0])
    grid = input_grid(walk.chain.shape)
    try:
        for node in _needed(graph):
            walk.visit(node)
        if walk.stages.get(graph.output[0].name) != len(walk.chain.steps):
            walk.chain.refuse("does not lead from the input to the output")
    except InputError:
        if model.producer_name != "mdcnn":
            raise
        raise InputError(
            f"This export was edited or made by an older mdcnn, and its {walk.chain.name} cannot "
            "be imported; open the network's .json file, or export it again."
        ) from None
    return assemble(walk.chain.steps, grid)


def _needed(graph: GraphProto) -> list[NodeProto]:
    """The nodes that the output depends on, in order."""
    wanted, found = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if wanted.intersection(node.output):
            wanted.update(filter(None, node.input))
            found.append(node)
    return found[::-1]


class _Walk:
    def __init__(self, graph: GraphProto, source: ValueInfoProto) -> None:
        batch, *sides = [side.dim_value for side in source.type.tensor_type.shape.dim] or [0]
        if min(sides, default=0) < 1:
            raise InputError(
                f"The ONNX model's input {quote(source.name)} has no fixed size after its batch "
                "axis; export it with a batch, and with no other axis dynamic."
            )
        check_size(limits.STORED, sum(prod(tensor.dims) for tensor in graph.initializer))
        self.chain, self.batch = Chain(tuple(sides)), batch if batch > 0 else _ANY_BATCH
        self.constants = {tensor.name: to_array(tensor) for tensor in graph.initializer}
        # For each value that depends on the input: its shape, and the steps that led to it.
        self.shapes = {source.name: (self.batch, *sides)}
        self.stages = {source.name: 0}
        self.computed = 0

    def visit(self, node: NodeProto) -> None:
        kind, chain = node.op_type, self.chain
        label = kind if kind.isalnum() and len(kind) < 40 else quote(kind)
        chain.name = f"node {quote(node.name or node.output[0], 80)} ({label})"
        data = [name for name in node.input if name in self.shapes]
        is_constant = (
            not data or kind == "Shape" or (kind == "CastLike" and node.input[0] != data[0])
        )
        known = CONSTANTS if is_constant else LAYERS | RESHAPES
        if node.domain not in ("", "ai.onnx") or kind not in known:
            chain.refuse_unknown(kind)
        try:
            inputs = [self._value(name) for name in node.input]
            attributes = {each.name: _attribute(each) for each in node.attribute}
            if is_constant:
                self._keep(node.output[0], np.asarray(CONSTANTS[kind](*inputs, **attributes)))
            else:
                self._follow(node, data, inputs, attributes)
        except InputError:
            raise
        except _DAMAGE:
            chain.refuse("has inputs or attributes that do not fit it", "export the model again")

    def _value(self, name: str) -> Tensor | None:
        """A constant, or for data an array of its shape that takes no memory."""
        if name in self.shapes:
            return np.broadcast_to(0.0, self.shapes[name])
        return self.constants[name] if name else None

    def _keep(self, name: str, value: Tensor) -> None:
        self.computed += value.size
        check_size(limits.STORED, max(value.size, self.computed // 3))  # a few copies of each
        self.constants[name] = value

    def _follow(
        self, node: NodeProto, data: list[str], inputs: list[Any], attributes: dict[str, Any]
    ) -> None:
        kind, chain, shape = node.op_type, self.chain, self.shapes[data[0]]
        if len(data) > 1 or self.stages[data[0]] != len(chain.steps):
            chain.refuse_branch()
        # A batch of one may be squeezed away before the last linear layers.
        is_bare = shape[:1] != (self.batch,)
        chain.shape = shape if is_bare else shape[1:]
        if node.input[0] != data[0]:
            if kind not in SWAPPED:
                chain.refuse("does not take the data as its first input")
            SWAPPED[kind](chain, inputs[0], **attributes)
        elif kind in RESHAPES:
            shape = RESHAPES[kind](*inputs, **attributes).shape
            is_bare = self.batch == 1 and len(shape) < 2 and shape != (1,)
            chain.reshape((1, *shape) if is_bare else shape, self.batch)
        elif is_bare and kind not in ("MatMul", "Relu", "Add"):
            chain.reshape((), self.batch)
        else:
            LAYERS[kind](chain, *inputs[1:], **attributes)
        self.shapes[node.output[0]] = chain.shape if is_bare else (self.batch, *chain.shape)
        self.stages[node.output[0]] = len(chain.steps)


def _attribute(attribute: Any) -> Any:
    value = helper.get_attribute_value(attribute)
    return to_array(value) if isinstance(value, TensorProto) else value
