"""Long work reports how far it is; whoever started it may listen.

A listener may raise to cancel the work, so reporting code must leave shared state whole.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction, text: None)


def report(fraction: float, text: str) -> None:
    """Tell the listener what share of the work is done, and what the work is."""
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


def span(start: float, end: float, text: str = "") -> AbstractContextManager[None]:
    """What is reported inside runs from `start` to `end` of the whole, and never backwards."""
    outer, reached = _listener.get(), start

    def relay(fraction: float, _: str) -> None:
        nonlocal reached
        if (now := start + (end - start) * fraction) > reached:
            reached = min(now, end)  # round-off must not carry it past the next span's start
        outer(reached, text)

    return listen(relay)


def part(index: int, count: int, text: str) -> AbstractContextManager[None]:
    """Announce step `index` of `count`, and give its span."""
    report(index / count, text)
    return span(index / count, (index + 1) / count, text)


def pulse() -> None:
    """Within a span, give the listener its chance to cancel."""
    report(0.0, "")
