"""While a visitor looks at one depth, prepare the next few, if they need a fit or a compiler."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

from mdcnn import progress, turns
from mdcnn.architectures import ARCHITECTURES
from mdcnn.errors import InputError
from mdcnn.panels import LEAD, Context, Page
from mdcnn.settings import Settings
from mdcnn.shell.sidebar import DEPTHS

_SECONDS = 2.0  # after each page, at the most
_STOPS = 4  # of the slider
_DELAY = 0.05  # seconds in which the page's last messages leave


class _GivenUp(Exception):
    """The processor has better things to do."""


def likely_next(before: Settings, context: Context) -> list[Settings]:
    """If the visitor has just moved the Depth slider: its next stops in that direction."""
    now, problem = context.settings, context.problem
    if now == before or replace(before, depth=now.depth) != now:
        return []
    if context.network or context.table or not problem:  # only shared results are kept
        return []
    if problem.is_ridge and not ARCHITECTURES[context.spec.architecture].from_formula:
        return []  # it is built at once
    way = 1 if now.depth > before.depth else -1
    depths = [depth for depth in DEPTHS[::way] if (depth - now.depth) * way > 0]
    return [replace(now, depth=depth) for depth in depths[:_STOPS]]


def start(page: Page, likely: list[Settings]) -> None:
    if likely and not turns.is_crowded():
        work = page, likely, turns.QUICK.entries
        threading.Thread(target=prepare, args=work, daemon=True).start()


def prepare(page: Page, likely: list[Settings], pages_begun: int) -> None:
    """Fill the shared cache, until anybody asks for another page."""
    time.sleep(_DELAY)
    deadline = time.monotonic() + _SECONDS

    def give_way(*_: object) -> None:
        if turns.QUICK.entries > pages_begun or time.monotonic() > deadline:
            raise _GivenUp

    # A refusal is met again, and shown, if the visitor does go there.
    with suppress(_GivenUp, InputError), progress.listen(give_way):
        for settings in likely:
            give_way()
            page.panels[LEAD].view(Context(settings))
