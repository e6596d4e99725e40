"""Run a torch model, and add to a chain each function that it calls on its data.

Watching the calls, and not the modules, reads a subclass or a hook for what it really does.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakIdKeyDictionary

from mdcnn.errors import InputError, quote
from mdcnn.importing.chain import Chain
from mdcnn.training.torch_calls import CALLS, CASTS, COPIES, QUERIES, RESHAPES, SWAPPED


class Tracer(TorchFunctionMode):
    """For one run of a float64 model, on inputs `x` with the batch first."""

    def __init__(self, x: Tensor) -> None:
        super().__init__()
        self.x, self.chain = x, Chain(tuple(x.shape[1:]))
        self.stages = WeakIdKeyDictionary({x: 0})  # of the data: the steps that led to each tensor
        self.inside = ["input"]  # the modules being run, outermost first

    def run(self, model: nn.Module) -> Tensor:
        with ExitStack() as stack, torch.no_grad(), np.errstate(all="ignore"):
            for path, module in model.named_modules():
                name = f"layer {quote(path, 80)}" if path else "forward"
                for handle in self._watch(module, f"{name} ({type(module).__name__})"):
                    stack.callback(handle.remove)
            with self:
                y = model(self.x)
        self.chain.name = "output"
        if not isinstance(y, Tensor) or y not in self.stages:
            self.chain.refuse("is not one tensor made from its input", "return only the scores")
        if self.stages[y] != len(self.chain.steps):
            self.chain.refuse_branch()
        return y

    def _watch(self, module: nn.Module, name: str) -> tuple[Any, ...]:
        def enter(*_: Any) -> None:
            self.inside.append(name)

        def leave(*_: Any) -> None:
            self.inside.pop()

        return module.register_forward_pre_hook(enter, prepend=True), module.register_forward_hook(
            leave
        )

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs, name = kwargs or {}, _name(func)
        data = [value for value in _tensors([args, list(kwargs.values())]) if value in self.stages]
        if not data or name in QUERIES:
            return func(*args, **kwargs)
        chain, layer = self.chain, self.inside[-1]
        is_own_layer = name.replace("_", "") in layer.lower().rpartition("(")[2]
        chain.name = layer if is_own_layer else f"{name} in {layer}"
        if len(data) > 1 or self.stages[data[0]] != len(chain.steps):
            chain.refuse_branch()
        chain.shape = tuple(data[0].shape[1:])
        if name in CASTS and func(*args, **kwargs).dtype in (torch.float32, torch.float64):
            return data[0]  # stay in float64
        if name not in RESHAPES | COPIES and not (name == "getitem" and _keeps_all(*args)):
            self._describe(name, data[0], args, kwargs)
        result = func(*map(_in_float64, args), **kwargs)
        values = result[0] if isinstance(result, tuple) else result  # max also gives indices
        chain.reshape(values.shape, len(self.x))
        self.stages[values] = len(chain.steps)
        if name == "max":
            self.stages[result[1]] = -1
        return result

    def _describe(self, name: str, data: Tensor, args: Any, kwargs: dict[str, Any]) -> None:
        if name not in CALLS:
            self.chain.refuse_unknown(name)
        if args and args[0] is not data:
            name = SWAPPED.get(name, "")
        constants = [_plain(value) for value in args if value is not data]
        options = {key: _plain(value) for key, value in kwargs.items() if value is not data}
        try:
            CALLS[name](self.chain, *constants, **options)
        except InputError:
            raise
        except (TypeError, KeyError):
            self.chain.refuse("has arguments that cannot be imported", "call it in the plain way")


def _name(func: Any) -> str:
    """One for relu, relu_ and Tensor.relu alike. A property is named for itself."""
    name = getattr(func, "__name__", "a call")
    return (func.__self__.__name__ if name == "__get__" else name).strip("_")


def _keeps_all(x: Tensor, index: Any) -> bool:
    """Whether x[index] only adds or drops axes of length 1."""
    parts = index if isinstance(index, tuple) else (index,)
    is_basic = all(isinstance(part, int | slice | None) or part is ... for part in parts)
    return is_basic and x[index].numel() == x.numel()


def _tensors(values: Any) -> list[Tensor]:
    if isinstance(values, list | tuple):
        return [tensor for value in values for tensor in _tensors(value)]
    return [values] if isinstance(values, Tensor) else []


def _in_float64(value: Any) -> Any:
    return value.double() if isinstance(value, Tensor) and value.is_floating_point() else value


def _plain(value: Any) -> Any:
    return value.detach().double().numpy().copy() if isinstance(value, Tensor) else value
