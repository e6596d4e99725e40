"""A list of steps as a `Network` with the same outputs for every input."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.geometry import Grid
from mdcnn.importing import pooling
from mdcnn.importing.sliding import Shape, check_size
from mdcnn.importing.stack import Stack
from mdcnn.importing.steps import Convolution, MaxPool, MeanPool, Pool, Relu, Scale, Step, Sum
from mdcnn.network import Layer, Network

_LOOK_AHEAD = 4  # steps; it only saves channels, and changes no output


def input_grid(shape: Shape) -> Grid:
    """The grid of one input to a model, whose shape may have an axis for its one channel."""
    if len(shape) > 1 and shape[0] == 1:
        shape = shape[1:]
    elif len(shape) == 3 and shape[-1] == 1:
        shape = shape[:-1]
    if not 1 <= len(shape) <= 2:
        raise InputError(
            f"The model's input has the shape {shape}; use a model that takes one signal or one "
            "image, with one channel."
        )
    for size in (*shape, prod(shape)):
        limits.GRID.check(size)
    return shape


def assemble(steps: Sequence[Step], grid: Grid) -> Network:
    """`grid` is that of the inputs, unless the model lays them out in another to convolve them."""
    dim, picture = prod(grid), _first_picture(steps)
    shift, scale, steps = _input_scaling(steps, dim)
    stack = Stack(picture or (1, 1, *grid)[-3:])
    rows, columns = stack.cells[1:]
    last_relu = max((i for i, step in enumerate(steps) if isinstance(step, Relu)), default=0)
    for index, step in enumerate(steps):
        if index < last_relu and isinstance(step, Sum) and _is_over_positions(stack, step):
            stack.arrange(stack.shape)  # a later one is part of the readout, and needs no layer
            pooling.take_sums(stack, step)
        else:
            _take(stack, step, steps[index + 1 : index + 1 + _LOOK_AHEAD])
        stack.name = step.name
    if not stack.layers:  # a linear model
        stack.make_dense()
        stack.carry()
    has_mean = any(isinstance(step, Sum) for step in stack.waiting)
    weights, constants = stack.weights()
    readout = np.array(weights).reshape(len(weights), stack.cells[0], -1)
    layers, grid = stack.layers, (rows, columns)
    if rows == 1 and all(layer.filters.shape[2] == len(layer.keep) == 1 for layer in layers):
        layers, grid = list(map(_on_one_axis, layers)), (columns,)
    network = Network(
        shift,
        scale,
        tuple(layers),
        readout if len(readout) > 1 else readout[0],
        np.array(constants) if len(readout) > 1 else constants.item(),
        grid=grid if picture or len(grid) == 2 or dim > limits.DIMENSION.most else None,
        shared_readout=has_mean and bool((readout == readout[..., :1]).all()),
    )
    pairs = zip(network.geometry, layers, strict=True)
    check_size(limits.CONNECTIONS, sum(at.multiplications(layer.filters) for at, layer in pairs))
    return network


def _take(stack: Stack, step: Step, following: Sequence[Step]) -> None:
    if isinstance(step, Relu):
        reader = following[0] if following else None
        stack.relu(reader.before if isinstance(reader, Convolution | Pool) else None)
    elif isinstance(step, MaxPool):
        later = (each for each in following if not isinstance(each, MaxPool))
        if isinstance(next(later, None), Relu):  # the two commute, and this order needs no signs
            stack.relu(step.before)
        stack.arrange(step.before)
        pooling.take_largest(stack, step)
    elif isinstance(step, MeanPool):
        stack.arrange(step.before)
        pooling.take_means(stack, step)
    # After a mean over positions, a convolution of the one cell left is a linear layer.
    elif isinstance(step, Convolution) and not (stack.waiting and step.before[1:] == (1, 1)):
        stack.arrange(step.before)
        stack.slide(step.sliding)
    else:
        stack.wait(step)


def _is_over_positions(stack: Stack, total: Sum) -> bool:
    is_in_place = all(isinstance(step, Scale) for step in stack.waiting)
    is_many = total.before != total.after
    return is_in_place and is_many and total.after[:1] == stack.shape[:1] == (prod(total.after),)


def _first_picture(steps: Sequence[Step]) -> Shape | None:
    """(1, rows, columns), if the first step that combines inputs slides over them."""
    first = next((step for step in steps if not isinstance(step, Scale | Relu)), None)
    if not isinstance(first, Convolution | Pool):
        return None
    if first.before[0] > 1:
        raise InputError(
            f"The model's {first.name} reads {first.before[0]} channels; "
            "use a model whose input has one channel."
        )
    return first.before


def _input_scaling(steps: Sequence[Step], dim: int) -> tuple[Array, Array, Sequence[Step]]:
    """The network's own shift and scale, which stand for the first steps, and the steps left."""
    shift, scale, used = np.zeros(dim), np.ones(dim), 0
    for step in steps:
        if not isinstance(step, Scale) or np.abs(step.factor).min() < 1e-100:
            break
        factor, added = step.spread((dim,))
        scale = scale / factor
        shift, used = shift - added * scale, used + 1
    return shift, scale, steps[used:]


def _on_one_axis(layer: Layer) -> Layer:
    return replace(layer, filters=layer.filters[:, :, 0], keep=layer.keep[0])
