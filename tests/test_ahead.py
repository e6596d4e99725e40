"""Preparing the depths that a visitor is about to ask for."""

from dataclasses import replace

import pytest

from mdcnn import turns
from mdcnn.cache import SHARED
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.shell import ahead
from mdcnn.views.pages import PAGES

FITTED = Settings(target="gaussian", dim=3, depth=20)


def is_ready(settings):
    context = Context(settings)
    return (context.problem.key, context.spec, True) in SHARED


@pytest.mark.parametrize(
    ("before", "now", "depths"),
    [
        (replace(FITTED, depth=8), FITTED, [24, 28, 30, 34]),
        (replace(FITTED, depth=24), FITTED, [16, 12, 10, 8]),
        (FITTED, FITTED, []),
        (replace(FITTED, depth=8, dim=4), FITTED, []),
        (Settings(depth=8), Settings(), []),
    ],
)
def test_only_a_move_of_depth_on_a_slow_target_is_followed(before, now, depths):
    assert ahead.likely_next(before, Context(now)) == [replace(now, depth=d) for d in depths]


def test_the_next_depth_is_ready_unless_another_page_was_asked_for(monkeypatch):
    monkeypatch.setattr(ahead, "_SECONDS", 600)
    first, second = replace(FITTED, seed=801), replace(FITTED, seed=802)
    begun = turns.QUICK.entries
    ahead.prepare(PAGES["overview"], [first], begun)
    with turns.taken():
        pass
    ahead.prepare(PAGES["overview"], [second], begun)
    assert is_ready(first) and not is_ready(second)
