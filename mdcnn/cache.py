"""Results kept for reuse, up to a size in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from mdcnn import limits, turns

T = TypeVar("T")
_MISSING = object()


class Cache:
    """Visitors who ask for the same thing at once share one computation."""

    def __init__(self, megabytes: int = limits.OWN_CACHE.most) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(megabytes * 1_000_000, _size)
        self._busy: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            computing = self._busy.setdefault(key, threading.RLock())
        if not computing.acquire(blocking=False):
            turns.step_aside()
            computing.acquire()
        try:
            with self._lock:
                value: Any = self._values.get(key, _MISSING)
            if value is _MISSING:
                value = compute()
                self.put(key, value)
            return value
        finally:
            computing.release()

    def put(self, key: Hashable, value: object) -> None:
        """Also the way to have a value measured again after it has grown."""
        with self._lock:
            self._values.pop(key, None)
            if _size(value) <= self._values.maxsize:
                self._values[key] = value

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._values


def _size(value: Any) -> int:
    """Roughly the bytes that an entry keeps alive, with an allowance for its key."""
    return 1000 + _contents(value)


def _contents(value: Any) -> int:
    if hasattr(value, "memory_usage"):  # a DataFrame
        return 4000 + 16 * value.size
    if hasattr(value, "nbytes"):
        return 100 + int(value.nbytes)
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    inside = sum(map(_contents, value)) if isinstance(value, list | tuple) else 0
    return sys.getsizeof(value) + inside


# Only for what settings alone determine: never anything of a visitor's own.
SHARED = Cache(limits.SHARED_CACHE.most)
