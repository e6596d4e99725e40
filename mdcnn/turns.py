"""Visitors take turns, so that a quick answer never waits for somebody's long fit.

Python runs one thread at a time. Thirty that all try at once finish together, and late, so pages
are drawn a few at a time, in order. One that proves slow moves to a lane of its own.
"""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mdcnn import progress

_QUICK_SECONDS = 0.15  # of processor time; then a page is slow
_SLOW_SECONDS = 0.5  # of slow work at a time
_CALM_SECONDS = 1.0  # with nobody waiting; then the server is no longer crowded


class Lane:
    """First come, first served. A place lapses after `seconds` of work, so none can block it."""

    def __init__(self, width: int, seconds: float) -> None:
        self._width, self.seconds = width, seconds
        self._lock = threading.Lock()
        self._waiting: deque[threading.Event] = deque()
        self._inside: dict[threading.Event, float] = {}  # when each place lapses
        self.last_queue = -math.inf  # when somebody was last seen waiting
        self.entries = 0

    def enter(self, place: threading.Event) -> None:
        place.clear()
        self.entries += 1
        self._waiting.append(place)
        self._admit()
        while not place.wait(self.seconds / 4):
            self._admit()

    def leave(self, place: threading.Event) -> None:
        with self._lock:
            self._inside.pop(place, None)
        self._admit()

    def _admit(self) -> None:
        with self._lock:
            # Mostly processor time, or on a slow machine every place would lapse before its page.
            now = time.process_time() + time.monotonic() / 4
            self._inside = {place: end for place, end in self._inside.items() if end > now}
            while self._waiting and len(self._inside) < self._width:
                place = self._waiting.popleft()
                self._inside[place] = now + self.seconds
                place.set()
            if self._waiting:
                self.last_queue = time.monotonic()


QUICK = Lane(2, 0.8)
SLOW = Lane(min(max((os.cpu_count() or 1) // 2, 1), 4), 1.6)


class _Turn:
    def __init__(self) -> None:
        self._place, self._lane = threading.Event(), QUICK
        QUICK.enter(self._place)
        self._slow_from = time.thread_time() + _QUICK_SECONDS
        self._until = time.monotonic() + _QUICK_SECONDS  # this clock is the cheaper to read

    def leave(self) -> None:
        self._lane.leave(self._place)

    def on_progress(self, fraction: float, text: str) -> None:
        """Slow work goes to the back of its lane now and then, well before its place lapses."""
        if time.monotonic() >= self._until and time.thread_time() >= self._slow_from:
            self.leave()
            self._lane = SLOW
            SLOW.enter(self._place)
            self._until = time.monotonic() + _SLOW_SECONDS


_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)


@contextmanager
def taken() -> Iterator[None]:
    """Wait for a turn to draw a page."""
    turn = _Turn()
    token = _turn.set(turn)
    try:
        with progress.also(turn.on_progress):
            yield
    finally:
        _turn.reset(token)
        turn.leave()


def step_aside() -> None:
    """Let the next visitor in, before waiting for something other than the processor."""
    if turn := _turn.get():
        turn.leave()


def is_crowded() -> bool:
    """Are visitors waiting for their pages? Work in the background should then hold back."""
    return time.monotonic() - max(QUICK.last_queue, SLOW.last_queue) < _CALM_SECONDS
