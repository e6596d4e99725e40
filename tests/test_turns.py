"""Visitors take turns: quick pages pass slow ones, and nobody can block the rest."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import pytest

from mdcnn import progress, turns
from mdcnn.cache import Cache
from mdcnn.server import upkeep

PATIENCE = 30  # seconds; also how long a place lasts, so that none lapses unless a test says so


@pytest.fixture
def visit(monkeypatch):
    """Draws a page in a thread of its own, with one place in each lane."""
    for name in ("QUICK", "SLOW"):
        monkeypatch.setattr(turns, name, turns.Lane(1, 4 * PATIENCE))

    def page(draw):
        with turns.taken():
            return draw()

    with ThreadPoolExecutor(5) as threads:
        yield lambda draw: threads.submit(page, draw)


def held(visit, first=lambda: None):
    """A page that is being drawn, until the event is set."""
    inside, release = threading.Event(), threading.Event()
    visit(lambda: (first(), inside.set(), release.wait(2 * PATIENCE)))
    assert inside.wait(PATIENCE)
    return release


def test_pages_wait_in_order_and_the_server_knows_that_it_is_crowded(visit):
    release, order, pages = held(visit), [], []
    assert not turns.is_crowded()
    for number in range(3):
        pages.append(visit(lambda number=number: order.append(number)))
        while len(turns.QUICK._waiting) <= number and not order:
            time.sleep(0.001)
    assert order == [] and turns.QUICK.last_queue > 0
    release.set()
    pages[-1].result(PATIENCE)
    assert order == [0, 1, 2]


def test_a_quick_page_passes_a_slow_one(visit, monkeypatch):
    monkeypatch.setattr(turns, "_QUICK_SECONDS", 0)
    release = held(visit, progress.pulse)
    also_slow = visit(progress.pulse)
    assert visit(lambda: "drawn").result(PATIENCE) == "drawn"
    assert not also_slow.done()
    release.set()
    also_slow.result(PATIENCE)


def test_a_place_is_freed_by_a_fault_and_by_time(visit):
    assert isinstance(visit(lambda: 1 / 0).exception(PATIENCE), ZeroDivisionError)
    visit(lambda: None).result(PATIENCE)
    turns.QUICK.seconds = 0.02
    release = held(visit)
    assert visit(lambda: "drawn").result(PATIENCE) == "drawn"
    release.set()


def test_a_page_that_awaits_anothers_result_lets_the_next_one_in(visit):
    cache, begun, release = Cache(), threading.Event(), threading.Event()

    def compute():
        turns.step_aside()
        begun.set()
        return release.wait(2 * PATIENCE)

    visit(lambda: cache.get("key", compute))
    assert begun.wait(PATIENCE)
    sharing = visit(lambda: cache.get("key", lambda: False))
    assert visit(lambda: "drawn").result(PATIENCE) == "drawn"
    release.set()
    assert sharing.result(PATIENCE) is True


def test_two_visitors_can_be_inside_one_cached_property():
    upkeep.prepare()
    both = threading.Barrier(2, timeout=PATIENCE)

    class Context:
        @cached_property
        def result(self):
            return both.wait()

    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(lambda _: Context().result, range(2))) == {0, 1}
