"""Any torch model that is a chain of linear steps and ReLU, as a network with its outputs."""

from collections.abc import Sequence
from copy import deepcopy
from math import prod
from numbers import Integral

import numpy as np
import torch
from torch import Tensor, nn

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.errors import InputError, quote
from mdcnn.importing.assembly import assemble, input_grid
from mdcnn.importing.sliding import Shape, check_size
from mdcnn.network import Network
from mdcnn.training.tracer import Tracer

_TRACED_ROWS = 3
_TRIAL_SIZES = (0.1, 1.0, 1.0, 10.0, 1000.0)  # of the rows that the network is checked on
_TOLERANCE = 1e-8  # of the largest output: round-off stays far below it, and a slip far above


def read_model(model: nn.Module, shape: int | Sequence[int]) -> Network:
    """`shape` is one input's. The model itself is never run or changed."""
    grid, rng = input_grid(_as_shape(shape)), np.random.default_rng(0)
    copy = _evaluation_copy(getattr(model, "_orig_mod", model))  # from inside torch.compile
    tracer = _trace(copy, rng.normal(size=(_TRACED_ROWS, *grid)))
    network = assemble(tracer.chain.steps, grid)
    x = rng.normal(size=(len(_TRIAL_SIZES), network.dim)) * np.array(_TRIAL_SIZES)[:, None]
    if not _agrees(network, copy, x, tuple(tracer.x.shape[1:])):
        raise InputError(
            "The model gave other outputs when it was run again; make its forward do the same "
            "at every call, and for a batch of any size."
        )
    return network


def _as_shape(shape: int | Sequence[int]) -> Shape:
    sides = shape if isinstance(shape, tuple | list) else (shape,)
    if not all(isinstance(side, Integral) for side in sides):
        raise InputError(f"The shape cannot be {quote(shape)}; give one such as (40,) or (28, 28).")
    return tuple(map(int, sides))  # type: ignore[arg-type]


def _evaluation_copy(model: nn.Module) -> nn.Module:
    if any(isinstance(module, torch.jit.ScriptModule) for module in model.modules()):
        raise InputError("The model is TorchScript; give the module that it was made from.")
    try:
        check_size(limits.STORED, sum(weights.numel() for weights in model.parameters()))
        # Pruning and weight_norm leave computed tensors on a module, which deepcopy refuses.
        held = [value for module in model.modules() for value in vars(module).values()]
        known = {id(value): value.detach().clone() for value in held if isinstance(value, Tensor)}
        return deepcopy(model, known).to("cpu", torch.float64).eval()
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The model cannot be copied ({quote(error, 120)}); "
            "give one that holds only layers, with their weights made."
        ) from error


def _trace(model: nn.Module, x: Array) -> Tracer:
    """Offer the inputs with an axis for their channel, without one, and flat."""
    grid, failures = x.shape[1:], []
    for shape in dict.fromkeys([(1, *grid), grid, (prod(grid),)]):
        tracer = Tracer(torch.tensor(x).reshape(len(x), *shape))
        try:
            tracer.run(model)
            return tracer
        except Exception as error:  # the user's forward may raise anything
            failures.append((tracer, error))
    # The way that got furthest is the one that was meant.
    tracer, failure = max(failures, key=lambda each: len(each[0].chain.steps))
    if isinstance(failure, InputError):
        raise failure
    raise InputError(
        f"The model's {tracer.inside[-1]} fails on inputs of shape {grid} "
        f"({quote(failure, 120)}); give the shape of one input, without batch or channel."
    ) from failure


def _agrees(network: Network, model: nn.Module, x: Array, shape: Shape) -> bool:
    try:
        y = Tracer(torch.tensor(x).reshape(len(x), *shape)).run(model).detach().numpy()
    except Exception:
        return False
    ours, theirs = network(x).reshape(len(x), -1), y.reshape(len(x), -1)
    room = _TOLERANCE * np.abs(theirs).max() + 1e-12
    return ours.shape == theirs.shape and bool(np.abs(ours - theirs).max() <= room)
