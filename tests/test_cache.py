import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mdcnn.cache import Cache


def test_least_recently_used_values_leave_when_the_size_is_passed():
    cache = Cache(megabytes=1)
    for key in "abacd":
        cache.get(key, lambda: {"nested": [np.zeros(35_000)]})
    cache.get("too large", lambda: np.zeros(200_000))
    assert [key for key in (*"abcd", "too large") if key in cache] == ["a", "c", "d"]


def test_visitors_who_ask_at_once_share_one_computation():
    cache, calls, together = Cache(1), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: calls.append(threading.Event().wait(0.05)) or 7)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [7] * 4
    assert len(calls) == 1


def test_cancelled_computation_leaves_nothing_behind():
    cache = Cache(1)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2


def test_bulky_values_do_not_push_out_small_ones():
    cache = Cache(megabytes=1)
    cache.put("error", 0.25)
    for number in range(10):
        cache.put(number, np.zeros(30_000))
    assert "error" in cache and 9 in cache and 0 not in cache
