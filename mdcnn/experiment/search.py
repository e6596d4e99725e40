"""The fewest terms that meet an accuracy: climb a ladder of sizes, then bisect the last step."""

import math
from collections.abc import Callable

from mdcnn import progress
from mdcnn.experiment.measure import Errors
from mdcnn.experiment.problem import Method
from mdcnn.fitting import even
from mdcnn.fitting.sums import LADDER
from mdcnn.text import number

ROUND_OFF = "it is below the round-off of 64-bit arithmetic"


def least_terms(method: Method) -> int:
    return even.LEAST_TERMS if method.name == "even" else 1


def ladder(method: Method, most: int) -> list[int]:
    """Roughly geometric numbers of terms, up to `most`, that are cheap to fit one after another."""
    if method.name == "even":
        rungs = [2 * 2**power + 3 for power in range(17)]
    else:
        rungs = [2**power for power in range(17)] if method.ridge else list(LADDER)
    return [terms for terms in rungs if terms <= most]


def smallest(
    errors: Callable[[int], Errors], method: Method, accuracy: float, most: int, dim: int
) -> tuple[int, str | None]:
    rungs = sorted({*ladder(method, most), most})
    tried: dict[int, float] = {}
    for index, terms in enumerate(rungs):
        with progress.part(index, len(rungs), f"Trying {terms:,} terms"):
            tried[terms] = errors(terms).max
        if tried[terms] <= accuracy:
            failed = rungs[index - 1] if index else terms - 1
            exactly = method.name == "even" or (method.ridge and terms <= 2048)
            return _bisect(lambda m: errors(m).max <= accuracy, failed, terms, exactly), None
        # Errors can stand still at first, until there are terms enough to resolve the target.
        if terms >= (1024 if method.ridge else max(48, 2 * dim)) or terms == most:
            reason = _why_hopeless(tried, accuracy, errors(terms).spread)
            if not (reason or method.ridge or terms == most):  # knots are cheap enough to try
                reason = _why_too_slow(tried, accuracy, most)
            if reason or terms == most:
                break
    least = min(tried.values())
    level = (terms for terms, error in tried.items() if error <= 1.01 * least)
    return min(level, key=lambda terms: errors(terms).rms), reason


def _rate(tried: dict[int, float]) -> float:
    """p in error ~ terms^-p, since there were a quarter as many terms."""
    terms = max(tried)
    earlier = max(m for m in tried if 4 * m <= terms)
    return math.log(tried[earlier] / tried[terms]) / math.log(terms / earlier)


def _why_hopeless(tried: dict[int, float], accuracy: float, spread: float) -> str | None:
    if accuracy < 1e-15 * spread or min(tried.values()) < 1e-12 * (spread or math.inf):
        return ROUND_OFF
    if max(tried) >= 1024 and _rate(tried) < 0.01:
        return "the error has stopped falling, as it does at a jump or a very sharp cusp"
    return None


def _why_too_slow(tried: dict[int, float], accuracy: float, most: int) -> str | None:
    """Give up only if a rate well above the one seen would still fall short."""
    terms = max(tried)
    hopeful = tried[terms] * (terms / most) ** (1.25 * max(_rate(tried), 0.0) + 0.5)
    if hopeful <= accuracy:
        return None
    return (
        f"the error falls so slowly that even {most:,} terms, the most allowed, "
        f"would probably leave {number(hopeful, 1)} or more"
    )


def _bisect(meets: Callable[[int], bool], failed: int, passed: int, exactly: bool) -> int:
    """Where each trial is slow, stop within 3%."""
    while passed - failed > (1 if exactly else max(1, passed // 32)):
        middle = (failed + passed) // 2
        failed, passed = (failed, middle) if meets(middle) else (middle, passed)
    return passed
