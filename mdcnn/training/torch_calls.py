"""The torch functions that a model's data may pass through, by name.

Each takes the chain in place of the data, and then torch's own arguments. Modules need no entry,
since they call these. An argument that is not named here fails the call, so none is ignored.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mdcnn.importing.chain import Chain, Stride

# These leave the values in their order, and only their result's shape matters.
RESHAPES = {"view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze"}
COPIES = {"contiguous", "clone", "detach", "as_tensor"}
CASTS = {"to", "type", "float", "double", "cpu"}
# These tell nothing of the values.
QUERIES = {"size", "shape", "dim", "ndim", "len", "numel", "dtype", "device", "is_floating_point"}
QUERIES |= {"requires_grad", "is_cuda", "is_contiguous", "hash"}


def _strides(axes: int, taps: Any, stride: Any, padding: Any, dilation: Any) -> list[Stride]:
    """Each argument is one number, or one for each axis."""
    is_same = padding == "same"
    given = taps, stride or taps, 0 if isinstance(padding, str) else padding, dilation
    found = []
    for size, step, pad, gap in zip(
        *(np.broadcast_to(n, axes).tolist() for n in given), strict=True
    ):
        total = gap * (size - 1) if is_same else 2 * pad
        found.append(Stride(size, step, (total // 2, total - total // 2), gap))
    return found


def _conv(
    chain: Chain,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> None:
    taps = weight.shape[2:]
    chain.convolve(weight, bias, _strides(len(taps), taps, stride, padding, dilation), groups)


def _max_pool(
    axes: int,
    chain: Chain,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> None:
    chain.pool(True, _strides(axes, kernel_size, stride, padding, dilation), ceil_mode)


def _avg_pool(
    axes: int,
    chain: Chain,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> None:
    strides = _strides(axes, kernel_size, stride, padding, 1)
    chain.pool(False, strides, ceil_mode, count_include_pad, divisor_override)


def _adaptive_pool(
    axes: int, is_max: bool, chain: Chain, output_size: Any, return_indices: bool = False
) -> None:
    chain.pool_to(is_max, np.broadcast_to(output_size, axes).tolist())


def _reduce(
    kind: str, chain: Chain, dim: Any = (), keepdim: bool = False, axis: Any = None
) -> None:
    chain.reduce(kind, np.ravel(dim if axis is None else axis).tolist(), keepdim)


def _max(chain: Chain, dim: Any = (), keepdim: bool = False) -> None:
    if isinstance(dim, np.ndarray):  # torch.max(x, other)
        chain.refuse_unknown("max")
    _reduce("max", chain, dim, keepdim)


def _batch_norm(
    chain: Chain,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> None:
    if training:
        chain.refuse("uses each batch's own statistics", "train it with track_running_stats=True")
    chain.normalise(running_mean, running_var, eps, weight, bias)


def _dropout(chain: Chain, p: float = 0.5, training: bool = True, inplace: bool = False) -> None:
    if training and p:
        chain.refuse("drops values in evaluation mode too", "give it training=self.training")


def _pad(chain: Chain, pad: Sequence[int], mode: str = "constant", value: float = 0.0) -> None:
    chain.pad(list(zip(pad[::2], pad[1::2], strict=True))[::-1], mode, value)


def _clamp(chain: Chain, min: Any = None, max: Any = None) -> None:
    chain.clip(min, max)


def _permute(chain: Chain, *order: Any, dims: Any = None) -> None:
    chain.transpose(np.ravel(dims or order).tolist())


def _transpose(chain: Chain, dim0: int, dim1: int) -> None:
    order = list(range(len(chain.shape) + 1))
    order[dim0], order[dim1] = order[dim1], order[dim0]
    chain.transpose(order)


CALLS: dict[str, Callable[..., None]] = {
    "conv1d": _conv,
    "conv2d": _conv,
    "linear": lambda chain, weight, bias=None: chain.linear(weight, bias),
    "matmul": Chain.product,
    "relu": lambda chain, inplace=False: chain.relu(),
    "clamp": _clamp,
    "clamp_min": _clamp,
    "batch_norm": _batch_norm,
    "pad": _pad,
    "mean": partial(_reduce, "mean"),
    "sum": partial(_reduce, "sum"),
    "amax": partial(_reduce, "max"),
    "max": _max,
    "permute": _permute,
    "transpose": _transpose,
    "neg": lambda chain: chain.scale(-1.0),
    "add": lambda chain, other: chain.scale(shift=other),
    "sub": lambda chain, other: chain.scale(shift=-other),
    "rsub": lambda chain, other: chain.scale(-1.0, other),
    "mul": lambda chain, other: chain.scale(other),
    "div": lambda chain, other: chain.scale(np.divide(1.0, other)),
    **dict.fromkeys(("dropout", "dropout1d", "dropout2d", "alpha_dropout"), _dropout),
    **{f"max_pool{n}d": partial(_max_pool, n) for n in (1, 2)},
    **{f"avg_pool{n}d": partial(_avg_pool, n) for n in (1, 2)},
    **{f"adaptive_max_pool{n}d": partial(_adaptive_pool, n, True) for n in (1, 2)},
    **{f"adaptive_avg_pool{n}d": partial(_adaptive_pool, n, False) for n in (1, 2)},
}
# For a constant on the left and the data on the right.
SWAPPED = {"add": "add", "mul": "mul", "sub": "rsub"}
