"""numba's `njit`, with a cache that is never stale and never required."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


def njit(cache: bool, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """As `numba.njit`. Where no folder is writable, each process compiles for itself."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel: Any = numba.njit(**options)(function)
        if cache:
            with suppress(RuntimeError):  # numba found no folder
                kernel._cache = _Cache(function)
        return kernel

    return decorate


class _Cache(FunctionCache):
    """numba watches only a kernel's own file, though it compiles in the kernels that it calls."""

    def _index_key(self, *arguments: Any) -> tuple[Any, ...]:
        return *super()._index_key(*arguments), _digest(self._py_func.__module__)


def _digest(name: str) -> bytes:
    """A hash of a module's source, and of each of ours from which it imports a kernel."""
    module = sys.modules[name]
    homes = {value.__module__ for value in vars(module).values() if hasattr(value, "__wrapped__")}
    imported = sorted(home for home in homes - {name} if home.startswith("mdcnn."))
    parts = [inspect.getsource(module).encode(), *map(_digest, imported)]
    return hashlib.sha256(b"".join(parts)).digest()
