"""Does depth help? The answer that a curve of errors gives, and the figures behind it."""

import math
from typing import NamedTuple

from mdcnn.experiment.result import Result
from mdcnn.studies import sweeps, verdicts
from mdcnn.studies.sweeps import Summary
from mdcnn.text import LEVEL, at_most, number, percent, plural

_ROUND_OFF = 1e-12  # of the target's spread
_SHARES = {2: "half", 3: "a third of", 4: "a quarter of", 5: "a fifth of", 8: "an eighth of"}
_NEAR = 1.15  # what "about" allows, as a factor


class Trend(NamedTuple):
    answer: str  # to "Does it help?"
    reason: str
    ends: tuple[Summary, ...] = ()  # the two networks on the curve that show it


def answer(result: Result, curve: list[Summary], size: str) -> tuple[str, str]:
    """The headline and its evidence. `curve` grows in `size`, which is "depth" or "terms"."""
    assert result.problem and result.score is not None
    key, unit = result.problem.score_key, "layer" if size == "depth" else "bend"
    found = _trend(result, curve, size, unit)
    if size == "terms":
        headline = f"This network grows wider, not deeper: {found.reason}."
    else:
        whose = " for constructed networks" * (result.construction is None)
        headline = f"{found.answer}{whose}: {found.reason}."
    evidence = [_own_error(result)]
    if found.ends:
        first, last = (
            f"{verdicts.figure(key, row[key])} with {plural(row[size], unit)}" for row in found.ends
        )
        evidence.append(f"On the curve, the error is {first} and {last} (measured).")
    return headline, " ".join(evidence)


def _own_error(result: Result) -> str:
    assert result.problem
    kind = "typical error on unseen rows" if result.dataset else "largest error"
    layers = plural(result.network.outline.depth, "layer")
    whose = "this network" if result.construction else f"your {result.origin} network"
    text = f"With {layers}, {whose}'s {kind} is {verdicts.score(result)} (measured)"
    if result.bound is not None:
        text += f"; it never passes a bound of {at_most(result.bound)} (proved)"
    return f"{text}."


def _trend(result: Result, curve: list[Summary], size: str, unit: str) -> Trend:
    assert result.problem
    key = result.problem.score_key
    if result.construction and (own := result.summary())[size] > curve[-1][size]:
        curve = [*curve, own] if own[key] * LEVEL < min(row[key] for row in curve) else curve
    first, last, least = curve[0], curve[-1], min(row[key] for row in curve)
    floor = _ROUND_OFF * (first["spread"] or 1.0)
    enough = next(row for row in curve if row[key] <= max(LEVEL * least, floor))
    is_exact, sized = least <= floor, plural(enough[size], unit)
    if is_exact and enough is first:
        return Trend("No need", f"with {sized} it is already exact, but for rounding")
    if least > 0.9 * result.problem.facts.get("line_rms_error", math.inf) and not is_exact:
        return Trend("Not here", "no size tried is clearly better than a straight line")
    if result.program and first[key] > 10 * last[key] > 0 and (len(curve) > 4 or not is_exact):
        return Trend("Yes", _tenfold(first, last), (first, last))
    if not result.program and (doubling := _doubling(curve, key, size)):
        factor, ends = doubling
        reason = f"twice the {unit}s, about {_share(factor)} error"
        return Trend("Yes" if factor > 1.7 else "Slowly", reason, ends)
    if enough is first:
        span = (first, last) if len(curve) > 1 else ()
        return Trend("Not here", f"of the sizes tried, none does much better than {sized}", span)
    if is_exact:
        return Trend("Yes", f"with {sized} it is exact, but for rounding", (first, enough))
    if 2 * enough[size] <= last[size]:
        return Trend("Up to a point", f"beyond {sized} there is little to gain", (first, enough))
    factor = first[key] / enough[key]
    gain = f"{number(factor)} times" if factor >= 2 else percent(1 - 1 / factor)
    reason = f"going from {first[size]:,} to {sized} makes the error {gain} smaller"
    return Trend("Yes" if factor >= 2 else "A little", reason, (first, enough))


def _doubling(
    curve: list[Summary], key: str, size: str
) -> tuple[float, tuple[Summary, Summary]] | None:
    """What twice the size divides the error by, where that is steady."""
    if not (rate := sweeps.steady_rate(curve, key)):
        return None
    first, last = rate.first, rate.last
    factor = (first[key] / last[key]) ** (1 / math.log2(last[size] / first[size]))
    # The rate is in the terms. It holds for layers too, unless many of them form no term.
    return (2**rate.power, (first, last)) if factor <= 1.25 * 2**rate.power else None


def _share(factor: float) -> str:
    """Such as "a quarter of the" or "30% less"."""
    nearest = min(_SHARES, key=lambda whole: abs(math.log(factor / whole)))
    if abs(math.log(factor / nearest)) <= math.log(_NEAR):
        return f"{_SHARES[nearest]} the"
    return f"{percent(1 - 1 / factor)} less"


def _tenfold(first: Summary, last: Summary) -> str:
    layers = (last["depth"] - first["depth"]) / math.log10(first["max_error"] / last["max_error"])
    if layers < 1.5:
        return f"on average, each layer makes the error {number(10 ** (1 / layers))} times smaller"
    return f"on average, every {number(layers)} layers make the error ten times smaller"
