"""Progress through stages of unequal length."""

from contextlib import AbstractContextManager
from contextvars import copy_context

from mdcnn import progress


def stage(start: float, end: float, text: str = "") -> AbstractContextManager[None]:
    """What is reported inside runs from `start` to `end` of the whole, and never backwards."""
    outside = copy_context()
    reached = 0.0

    def relay(fraction: float, _: str) -> None:
        nonlocal reached
        reached = max(reached, fraction)
        outside.run(progress.report, start + (end - start) * reached, text)

    return progress.listen(relay)


def pulse() -> None:
    """Within a stage, give the listener its chance to cancel."""
    progress.report(0.0, "")
