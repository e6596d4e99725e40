"""The ONNX operators that exporters use to work out shapes and weights, on NumPy arrays.

Each takes the node's inputs and then its attributes, under ONNX's names. Older opsets give as
attributes what newer ones give as inputs, so one signature serves both.
"""

import operator
from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mdcnn import limits
from mdcnn.errors import InputError
from mdcnn.importing.sliding import check_size

Tensor = np.ndarray


def to_array(tensor: TensorProto) -> Tensor:
    """Fractions come as float64."""
    if tensor.data_location == TensorProto.EXTERNAL or tensor.external_data:
        raise InputError(
            "The ONNX model keeps its weights in another file, which is never opened; export it "
            "with external_data=False, or join the two with onnx.save(onnx.load(path), new_path)."
        )
    check_size(limits.STORED, prod(tensor.dims))
    return _widened(numpy_helper.to_array(tensor))


def _widened(array: Tensor) -> Tensor:
    is_whole = array.dtype.kind in "iub"
    return array.astype(np.int64 if is_whole else np.float64, casting="same_kind", copy=False)


def _constant(**attributes: Any) -> Tensor:
    (value,) = attributes.values()
    return _widened(np.asarray(value))


def _cast(data: Tensor, to: int, saturate: int = 1) -> Tensor:
    return _widened(data.astype(helper.tensor_dtype_to_np_dtype(to)))


def _reshape(data: Tensor, shape: Tensor, allowzero: int = 0) -> Tensor:
    sides = [side if side or allowzero else data.shape[axis] for axis, side in enumerate(shape)]
    return data.reshape(sides)


def _squeeze(data: Tensor, axes: Any = None) -> Tensor:
    return data.squeeze(None if axes is None else tuple(np.ravel(axes)))


def _slice(data: Tensor, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Tensor:
    index = [slice(None)] * data.ndim
    for i, axis in enumerate(range(len(starts)) if axes is None else axes):
        index[axis] = slice(starts[i], ends[i], None if steps is None else steps[i])
    return data[tuple(index)]


def _gather(data: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    check_size(limits.STORED, data.size // data.shape[axis] * indices.size)
    return np.take(data, indices, axis)


def _concat(*parts: Tensor, axis: int) -> Tensor:
    check_size(limits.STORED, sum(part.size for part in parts))
    return np.concatenate(parts, axis)


def _expand(data: Tensor, shape: Tensor) -> Tensor:
    return np.broadcast_to(data, np.broadcast_shapes(data.shape, tuple(shape)))


def _divide(a: Tensor, b: Tensor) -> Tensor:
    return (a / b).astype(a.dtype)


def _arithmetic(function: Callable[[Tensor, Tensor], Tensor], a: Tensor, b: Tensor) -> Tensor:
    check_size(limits.STORED, prod(np.broadcast_shapes(a.shape, b.shape)))
    return function(a, b)


# These move no value, so they also serve to find the new shape of a model's data.
RESHAPES: dict[str, Callable[..., Tensor]] = {
    "Identity": lambda data: data,
    "Reshape": _reshape,
    "Flatten": lambda data, axis=1: data.reshape(prod(data.shape[:axis]), -1),
    "Squeeze": _squeeze,
    "Unsqueeze": lambda data, axes: np.expand_dims(data, tuple(np.ravel(axes))),
}
CONSTANTS: dict[str, Callable[..., Tensor]] = RESHAPES | {
    "Constant": _constant,
    "ConstantOfShape": lambda shape, value=0.0: np.broadcast_to(np.ravel(value)[0], tuple(shape)),
    "Shape": lambda data, start=0, end=None: np.array(data.shape[start:end], np.int64),
    "Cast": _cast,
    "CastLike": lambda data, like, saturate=1: data.astype(like.dtype),
    "Transpose": lambda data, perm=None: data.transpose(perm),
    "Slice": _slice,
    "Gather": _gather,
    "Concat": _concat,
    "Expand": _expand,
    "Sqrt": lambda data: np.sqrt(data),
    "Add": partial(_arithmetic, operator.add),
    "Sub": partial(_arithmetic, operator.sub),
    "Mul": partial(_arithmetic, operator.mul),
    "Div": partial(_arithmetic, _divide),
    "Mod": lambda a, b, fmod=0: _arithmetic(np.fmod if fmod else np.mod, a, b),
}
