"""Choosing a size: the best within a budget, and the smallest that meets an accuracy.

A fit's error need not fall with its size. So each method has a fixed list of sizes, and both
choices are made over the whole list. Cheap lower bounds rule most sizes out unmeasured.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from mdcnn import progress
from mdcnn.experiment.problem import Method
from mdcnn.fitting import even
from mdcnn.fitting.sums import LADDER
from mdcnn.text import number

ROUND_OFF = "it is below the round-off of 64-bit arithmetic"
_TIE = 1e-9  # errors that differ by less than this share are equal

Ceiling = Callable[[], float]


class Sizes(ABC):
    """The sums that one method can fit to one target, by their numbers of terms."""

    method: Method
    dim: int
    noise: float  # an error no larger than this is round-off

    @abstractmethod
    def up_to(self, most: int) -> list[int]:
        """In rising order. The list for a smaller `most` is the start of this one."""

    @abstractmethod
    def error(self, terms: int) -> float:
        """The measured largest error."""

    @abstractmethod
    def promising(self, sizes: list[int], ceiling: Ceiling, rising: bool) -> Iterator[int]:
        """Those whose error may be within a ceiling, which may fall meanwhile.

        They come smallest first if `rising`, and else likeliest first.
        """


def least_terms(method: Method) -> int:
    return even.LEAST_TERMS if method.name == "even" else 1


def ladder(method: Method, most: int) -> list[int]:
    """Roughly geometric numbers of terms, up to `most`, that are cheap to fit one after another."""
    if method.name == "even":
        rungs = [2 * 2**power + 3 for power in range(17)]
    else:
        rungs = [2**power for power in range(17)] if method.ridge else list(LADDER)
    return [terms for terms in rungs if terms <= most]


def best(sizes: Sizes, most: int) -> int:
    """The size of least error. Of equals it is the largest, but of exact ones the smallest."""
    *smaller, chosen = sizes.up_to(most)

    def to_beat() -> float:
        return sizes.error(chosen) * (1 - _TIE) - sizes.noise / 4

    if sizes.error(chosen) > sizes.noise:
        for terms in sizes.promising(smaller, to_beat, rising=False):
            if sizes.error(terms) < to_beat():
                chosen = terms
            if sizes.error(chosen) <= sizes.noise:
                break
    if sizes.error(chosen) <= sizes.noise:
        return _first(sizes, sizes.up_to(chosen), sizes.noise) or chosen
    return chosen


def smallest(sizes: Sizes, accuracy: float, most: int) -> tuple[int, str | None]:
    """As `Problem.smallest`."""
    listed, goal = sizes.up_to(most), max(accuracy, sizes.noise)
    # Knots are cheap enough to try them all. Large sums take minutes, so look up at each rung.
    stops = [most] if sizes.method.ridge else sorted({*ladder(sizes.method, most), most})
    for index, (low, high) in enumerate(zip([0, *stops], stops, strict=False)):
        with progress.part(index, len(stops), f"Trying up to {high:,} terms"):
            if terms := _first(sizes, [m for m in listed if low < m <= high], goal):
                return terms, None if sizes.error(terms) <= accuracy else ROUND_OFF
        if max(48, 2 * sizes.dim) <= high < listed[-1] and (
            reason := _why_too_slow(sizes, accuracy, high, most)
        ):
            return best(sizes, high), reason
    terms = best(sizes, most)
    if accuracy < 1e-15 * sizes.error(listed[0]):
        return terms, ROUND_OFF
    if most >= 1024 and _rate(sizes, most) < 0.01:
        return terms, "the error has stopped falling, as it does at a jump or a very sharp cusp"
    return terms, None


def _first(sizes: Sizes, listed: list[int], goal: float) -> int | None:
    promising = sizes.promising(listed, lambda: goal, rising=True)
    return next((terms for terms in promising if sizes.error(terms) <= goal), None)


def _rate(sizes: Sizes, most: int) -> float:
    """p in error ~ terms^-p, since there were a quarter as many terms."""
    earlier, later = (sizes.error(best(sizes, terms)) for terms in (most // 4, most))
    return math.log(earlier / later, 4)


def _why_too_slow(sizes: Sizes, accuracy: float, tried: int, most: int) -> str | None:
    """Give up only if a rate far above the one seen would still fall short."""
    rate = _rate(sizes, tried)
    # An error can stand still until there are terms enough to resolve the target, and then plunge.
    hoped = max(1.25 * rate + 0.5, 1.5 if rate > 0.4 else 3.0)
    hopeful = sizes.error(best(sizes, tried)) * (tried / most) ** hoped
    if hopeful <= accuracy:
        return None
    return (
        f"even {most:,} terms, the most allowed, would probably leave {number(hopeful, 1)} or "
        f"more, so only sizes up to {tried:,} terms were tried"
    )
