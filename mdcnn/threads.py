"""Linear algebra on one core: results then do not depend on the number of cores or visitors."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock = threading.Lock()
_users = 0
_held = ExitStack()


@contextmanager
def one_core() -> Iterator[None]:
    """The BLAS limit belongs to the whole process, so the last thread to leave lifts it."""
    global _users
    import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be limited)

    with _lock:
        if _users == 0:
            _held.enter_context(threadpool_limits(1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _held.close()
