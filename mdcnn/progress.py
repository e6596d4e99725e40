"""Long work reports how far it is; whoever started it may listen.

A listener may raise to cancel the work, so reporting code must leave shared state whole.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction, text: None)


def report(fraction: float, text: str) -> None:
    _listener.get()(min(max(fraction, 0.0), 1.0), text)


@contextmanager
def listen(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def also(listener: Listener) -> AbstractContextManager[None]:
    """Listen without displacing whoever listens already."""
    outer = _listener.get()

    def both(fraction: float, text: str) -> None:
        listener(fraction, text)
        outer(fraction, text)

    return listen(both)


@contextmanager
def part(index: int, count: int, text: str) -> Iterator[None]:
    """Treat what is reported inside as step `index` of `count`."""
    outer = _listener.get()
    outer(index / count, text)
    with listen(lambda fraction, _: outer((index + fraction) / count, text)):
        yield
