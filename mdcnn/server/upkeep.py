"""Keep a server that runs for days as quick and as small as it began."""

import asyncio
import ctypes
import functools
import gc
import os
import platform
import sys
import time
from contextlib import nullcontext
from typing import Any

TIDY_SECONDS = 20
_BUSY_SECONDS = 30  # of processor time, between collections
_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare() -> None:
    """Before any visitor's thread starts."""
    # Each page is drawn by a new thread, and these allocators would keep a heap for each.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 2)
    if sys.version_info < (3, 12):
        # There all instances share a cached property's lock, so one visitor's fit stops the rest.
        no_lock = property(lambda _: nullcontext(), lambda _, lock: None)
        functools.cached_property.lock = no_lock  # type: ignore[attr-defined]


async def keep_tidy() -> None:
    """Give back the memory of visitors who have gone, and of pages drawn long ago."""
    from streamlit import runtime

    sessions, due = set[str](), time.process_time() + _BUSY_SECONDS
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        manager: Any = runtime.get_instance()._session_mgr
        before, sessions = sessions, {each.session.id for each in manager.list_sessions()}
        manager._session_storage._cache.expire()  # or they would stay until the next one leaves
        if before - sessions:
            gc.unfreeze()  # the first visitor may have come before the warm-up froze all there was
        if before - sessions or time.process_time() > due:
            gc.collect()
            if _glibc:
                _glibc.malloc_trim(0)
            due = time.process_time() + _BUSY_SECONDS
