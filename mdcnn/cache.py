"""Results kept for reuse, up to a size in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from mdcnn import limits, turns

T = TypeVar("T")
_SMALL, _SHARE = 32_000, 8  # entries of up to so many bytes have one part in so many of the room


class Cache:
    """Visitors who ask for the same thing at once share one computation.

    Small values, such as a fit and its errors, are often the slowest to find. They are kept apart,
    so that bulky networks, which are quickly built again from them, cannot push them out.
    """

    def __init__(self, megabytes: int = limits.OWN_CACHE.most) -> None:
        room = megabytes * 1_000_000
        # Each entry is (bytes, value).
        self._small: LRUCache[Hashable, Any] = LRUCache(room // _SHARE, itemgetter(0))
        self._large: LRUCache[Hashable, Any] = LRUCache(room - room // _SHARE, itemgetter(0))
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
                entry = self._small.get(key) or self._large.get(key)
            value: T = entry[1] if entry else compute()
            if not entry:
                self.put(key, value)
            return value
        finally:
            computing.release()

    def put(self, key: Hashable, value: object) -> None:
        """Also the way to have a value measured again after it has grown."""
        size = _size(value)  # slow, so not while everybody waits for the lock
        with self._lock:
            self._small.pop(key, None)
            self._large.pop(key, None)
            values = self._small if size <= _SMALL else self._large
            if size <= values.maxsize:
                values[key] = size, value

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._small or key in self._large


def _size(value: Any) -> int:
    """Roughly the bytes that an entry keeps alive, with an allowance for its key."""
    return 1000 + _contents(value)


def _contents(value: Any) -> int:
    if isinstance(value, int | float | str):  # most are
        return sys.getsizeof(value)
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
