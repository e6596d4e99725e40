"""The ONNX operators that a model's data may pass through.

Each takes the chain in place of the data, and is otherwise as in `onnx_constants`. An attribute
that is not named here fails the call, so none is silently ignored.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from onnx import TensorProto

from mdcnn.importing.chain import Chain, Stride
from mdcnn.importing.onnx_constants import Tensor

_EVALUATION = "call model.eval() before exporting it"


def _strides(
    chain: Chain,
    kernel_shape: Sequence[int],
    strides: Sequence[int] = (),
    pads: Sequence[int] = (),
    dilations: Sequence[int] = (),
    auto_pad: bytes = b"NOTSET",
) -> list[Stride]:
    axes, found = len(kernel_shape), []
    ones, pads = [1] * axes, pads or [0] * 2 * axes
    given = kernel_shape, strides or ones, pads[:axes], pads[axes:], dilations or ones
    for side, taps, stride, left, right, dilation in zip(chain.shape[1:], *given, strict=True):
        along = Stride(taps, stride, (left, right), dilation)
        if auto_pad.startswith(b"SAME"):
            total = max(0, (side - 1) // stride * stride + along.span - side)
            left = (total + (auto_pad == b"SAME_LOWER")) // 2
            along = along._replace(padding=(left, total - left))
        found.append(along)
    return found


def _conv(chain: Chain, w: Tensor, b: Tensor | None = None, group: int = 1, **moves: Any) -> None:
    moves["kernel_shape"] = w.shape[2:]
    chain.convolve(w, b, _strides(chain, **moves), group)


def _max_pool(chain: Chain, ceil_mode: int = 0, storage_order: int = 0, **moves: Any) -> None:
    chain.pool(True, _strides(chain, **moves), bool(ceil_mode))


def _mean_pool(chain: Chain, ceil_mode: int = 0, count_include_pad: int = 0, **moves: Any) -> None:
    chain.pool(False, _strides(chain, **moves), bool(ceil_mode), bool(count_include_pad))


def _global_pool(kind: str, chain: Chain) -> None:
    chain.reduce(kind, range(2, len(chain.shape) + 1), True)


def _reduce(
    kind: str, chain: Chain, axes: Any = (), keepdims: int = 1, noop_with_empty_axes: int = 0
) -> None:
    axes = [] if axes is None else np.ravel(axes).tolist()
    if axes or not noop_with_empty_axes:
        chain.reduce(kind, axes, bool(keepdims))


def _batch_normalization(
    chain: Chain,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    training_mode: int = 0,
    spatial: int = 1,
) -> None:
    if training_mode:
        chain.refuse("uses each batch's own statistics", _EVALUATION)
    chain.normalise(mean, variance, epsilon, scale, bias)


def _dropout(chain: Chain, ratio: Any = 0.5, training_mode: Any = False, seed: int = 0) -> None:
    if training_mode:
        chain.refuse("drops values at random", _EVALUATION)


def _gemm(
    chain: Chain,
    b: Tensor,
    c: Tensor | None = None,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> None:
    if transA:
        chain.transpose([1, 0])
    chain.linear(alpha * (b if transB else b.T))
    if c is not None:
        chain.scale(shift=beta * c)


def _pad(
    chain: Chain, pads: Any, value: Any = None, axes: Any = None, mode: bytes = b"constant"
) -> None:
    padding, amounts = [(0, 0)] * (len(chain.shape) + 1), np.reshape(pads, (2, -1)).T.tolist()
    for axis, (left, right) in zip(
        range(len(padding)) if axes is None else axes, amounts, strict=True
    ):
        padding[axis] = left, right
    chain.pad(padding, mode.decode(), 0.0 if value is None else np.asarray(value).item())


def _cast(chain: Chain, to: int, saturate: int = 1) -> None:
    if to not in (TensorProto.FLOAT, TensorProto.DOUBLE):
        chain.refuse("rounds its values", "export the model in float32 or float64")


def _transpose(chain: Chain, perm: Sequence[int] = ()) -> None:
    chain.transpose(perm or range(len(chain.shape), -1, -1))


LAYERS: dict[str, Callable[..., None]] = {
    "Conv": _conv,
    "Relu": Chain.relu,
    "Clip": lambda chain, min=None, max=None: chain.clip(min, max),
    "BatchNormalization": _batch_normalization,
    "MaxPool": _max_pool,
    "AveragePool": _mean_pool,
    "GlobalMaxPool": partial(_global_pool, "max"),
    "GlobalAveragePool": partial(_global_pool, "mean"),
    "ReduceMax": partial(_reduce, "max"),
    "ReduceMean": partial(_reduce, "mean"),
    "ReduceSum": partial(_reduce, "sum"),
    "Dropout": _dropout,
    "Gemm": _gemm,
    "MatMul": Chain.product,
    "Pad": _pad,
    "Cast": _cast,
    "Transpose": _transpose,
    "Neg": lambda chain: chain.scale(-1.0),
    "Add": lambda chain, b: chain.scale(shift=b),
    "Sub": lambda chain, b: chain.scale(shift=-b),
    "Mul": lambda chain, b: chain.scale(b),
    "Div": lambda chain, b: chain.scale(1 / b),
}
# For a constant on the left and the data on the right.
SWAPPED = {
    "Add": LAYERS["Add"],
    "Mul": LAYERS["Mul"],
    "Sub": lambda chain, a: chain.scale(-1.0, a),
}
