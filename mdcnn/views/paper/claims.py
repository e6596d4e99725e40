"""The paper's claims against its rivals, each checked on networks built or counted here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mdcnn import limits, progress
from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER, yarotsky
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.result import QUANTITIES
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.outline import Outline
from mdcnn.studies import summaries
from mdcnn.studies.comparison import Comparison, cost
from mdcnn.studies.sweeps import Summary
from mdcnn.text import at_most, count, listing, number, plural

HOLDS, PARTLY, FAILS = "Holds", "Holds in part", "Does not hold"
ZHOU, ZHOU_RIDGE, FNN = "dcnn", "dcnn-downsampled", "fnn"
_SAME = 1e-4  # errors that differ by less than this share differ only by round-off
_MORE = 4  # times the terms, to see how a count grows


@dataclass(frozen=True, eq=False)
class Claim:
    title: str
    says: str  # the paper's claim, in our words
    verdict: str
    finding: str
    numbers: pd.DataFrame  # the check, as text
    page: str  # of the dashboard
    settings: dict[str, Any]  # that show the case there


@dataclass(frozen=True)
class Case:
    """The Gaussian stands for Theorem 9, and the sine with Lemma 14's knots for Theorem 6."""

    dim: int
    terms: int

    def settings(self, ridge: bool = False, **more: Any) -> dict[str, Any]:
        target, fit = ("sine", "even") if ridge else ("gaussian", "best")
        named = {"target": target, "dim": self.dim, "fit": fit}
        return named | {"size": "terms", "terms": self.terms} | more

    def comparison(self, ridge: bool = False) -> Comparison:
        named = self.settings(ridge)
        problem = FunctionProblem.of(TargetSpec(named["target"], dim=self.dim))
        return Comparison.of(problem, Spec(terms=self.terms, fit=named["fit"]))


def check_all(case: Case) -> list[Claim]:
    found = []
    for index, check in enumerate(CHECKS):
        with progress.part(index, len(CHECKS), "Checking the paper's claims"):
            found.append(check(case))
    return found


def tally(claims: list[Claim]) -> str:
    held, partly, failed = (sum(c.verdict == v for c in claims) for v in (HOLDS, PARTLY, FAILS))
    return (
        f"Of {len(claims)} claims on this case: {held} true, {partly} true in part, "
        f"{failed} not true."
    )


def verdict(*wins: bool) -> str:
    return HOLDS if all(wins) else PARTLY if any(wins) else FAILS


def _label(name: str) -> str:
    return ARCHITECTURES[name].label


def _grown(comparison: Comparison, name: str) -> tuple[Outline, Outline]:
    plan = comparison.plans()[name]
    return plan.outline(comparison.terms), plan.outline(_MORE * comparison.terms)


def _growth_table(comparison: Comparison, rival: str, quantity: str) -> pd.DataFrame:
    sizes = (comparison.terms, _MORE * comparison.terms)
    headings = [f"{QUANTITIES[quantity][0]}, {plural(m, 'term')} (counted)" for m in sizes]
    rows = [
        (_label(name), *(count(getattr(shape, quantity)) for shape in _grown(comparison, name)))
        for name in (PAPER, rival)
    ]
    return pd.DataFrame(rows, columns=["Network", *headings])


def _stays_fixed(comparison: Comparison, rival: str, quantity: str, noun: str) -> tuple[str, str]:
    """The verdict and finding on a size that is claimed to grow for the rival alone."""
    ours, theirs = ([getattr(s, quantity) for s in _grown(comparison, n)] for n in (PAPER, rival))

    def change(sizes: list[int]) -> str:
        return (
            f"stays at {sizes[0]:,}"
            if sizes[0] == sizes[1]
            else f"goes from {sizes[0]:,} to {sizes[1]:,}"
        )

    finding = (
        f"With {_MORE} times the terms, the MDCNN's {noun} {change(ours)}, and the one-channel "
        f"CNN's {change(theirs)}."
    )
    finding += " At this small size that is still the smaller." * (theirs[0] < ours[0])
    return verdict(ours[0] == ours[1] and theirs[1] > theirs[0]), finding


def _duel(ours: Summary, theirs: Summary, names: tuple[str, ...]) -> tuple[list[bool], str]:
    """Whether the MDCNN is strictly smaller in each quantity, and all the outcomes in words."""
    outcomes: dict[str, list[str]] = {}
    wins = []
    for name in names:
        mine, other = cost(ours, name), cost(theirs, name)
        if mine is None or other is None:  # a network that could only be counted has no error
            continue
        is_error = QUANTITIES[name][1] == "measured"
        is_tie = math.isclose(mine, other, rel_tol=_SAME) if is_error else mine == other
        wins.append(mine < other and not is_tie)
        low, high = map(at_most if is_error else count, sorted([mine, other]))
        who = "They tie" if is_tie else f"{(ours if wins[-1] else theirs)['label']} wins"
        figures = low if is_tie else f"{low} against {high}"
        outcomes.setdefault(who, []).append(f"{QUANTITIES[name][0].lower()} ({figures})")
    return wins, " ".join(f"{who} on {listing(what)}." for who, what in outcomes.items())


def _against(
    comparison: Comparison, theirs: Summary, names: tuple[str, ...]
) -> tuple[str, str, pd.DataFrame]:
    """The paper's construction is judged. Ours is shown beside it."""
    ours, compact = comparison.built(PAPER), comparison.built(COMPACT)
    wins, finding = _duel(ours, theirs, names)
    if sum(_duel(compact, theirs, names)[0]) > sum(wins):
        finding += " Our compact construction, which is not the paper's, wins on more of these."
    return verdict(*wins), finding, summaries.readable([ours, compact, theirs], names)


def width(case: Case) -> Claim:
    comparison = case.comparison()
    return Claim(
        "It does not widen",
        "Zhou's one-channel CNN widens with every layer, and the MDCNN does not.",
        *_stays_fixed(comparison, ZHOU, "widest_layer", "widest layer"),
        _growth_table(comparison, ZHOU, "widest_layer"),
        "compare",
        case.settings(cost="widest_layer"),
    )


def units(case: Case) -> Claim:
    comparison = case.comparison()
    plans = comparison.plans()
    (ours, our_more), (theirs, their_more) = _grown(comparison, PAPER), _grown(comparison, ZHOU)
    growths = our_more.units / ours.units, their_more.units / theirs.units
    finding = (
        f"With {_MORE} times the terms, the MDCNN's units grow {growths[0]:.1f} times "
        f"and the one-channel CNN's {growths[1]:.1f} times."
    )
    for terms in range(1, limits.TERMS.most):
        if plans[PAPER].outline(terms).units < plans[ZHOU].outline(terms).units:
            finding += f" The MDCNN has fewer from {plural(terms, 'term')} on."
            break
    finding += " At this size the one-channel CNN wins." * (theirs.units < ours.units)
    return Claim(
        "Fewer units than a one-channel CNN",
        "For a smooth function, the MDCNN needs fewer cells than Zhou's widening network.",
        verdict(ours.units < theirs.units, growths[0] < growths[1]),
        finding,
        _growth_table(comparison, ZHOU, "units"),
        "compare",
        case.settings(cost="units"),
    )


def beats_zhou(case: Case) -> Claim:
    comparison, half = case.comparison(), Case(case.dim, case.terms // 2).comparison()
    judged, finding, numbers = _against(
        comparison, comparison.built(ZHOU), ("max_error", "depth", "free")
    )
    free = [[cost(c.built(name), "free") for c in (comparison, half)] for name in (PAPER, ZHOU)]
    if None not in free[1]:
        ours, theirs = (large / small for large, small in free)
        finding += (
            f" From {half.terms} to {comparison.terms} terms, the MDCNN's free parameters grow "
            f"{ours:.1f} times and its rival's {theirs:.1f} times."
        )
    return Claim(
        "A better approximation than a one-channel CNN",
        "For a smooth function, the MDCNN approximates better, with fewer free parameters.",
        judged,
        finding,
        numbers,
        "compare",
        case.settings(cost="free"),
    )


def filters(case: Case) -> Claim:
    comparison = case.comparison(ridge=True)
    return Claim(
        "Its filters stay short",
        "For a ridge function, Zhou's downsampled network needs one very long filter, and the "
        "MDCNN does not.",
        *_stays_fixed(comparison, ZHOU_RIDGE, "filter_size", "longest filter"),
        _growth_table(comparison, ZHOU_RIDGE, "filter_size"),
        "compare",
        case.settings(ridge=True, cost="filter_size"),
    )


def benefit_of_depth(case: Case) -> Claim:
    comparison = case.comparison(ridge=True)
    return Claim(
        "Depth pays, against a one-channel CNN with a long filter",
        "For a ridge function, the MDCNN approximates better, which shows the benefit of depth.",
        *_against(comparison, comparison.built(ZHOU_RIDGE), ("max_error", "depth", "units")),
        "compare",
        case.settings(ridge=True, cost="depth"),
    )


def beats_fnn(case: Case) -> Claim:
    comparison = case.comparison()
    return Claim(
        "Better than a shallow dense network",
        "The MDCNN approximates better than the classical network with one hidden layer.",
        *_against(comparison, comparison.built(FNN), ("max_error", "depth", "units", "free")),
        "compare",
        case.settings(cost="units"),
    )


def dimension_free(case: Case) -> Claim:
    dims = (2, 8, 32, limits.DIMENSION.most)
    found = [Case(dim, case.terms).comparison(ridge=True) for dim in dims]
    ours, theirs = ([c.built(name) for c in found] for name in (PAPER, FNN))

    def is_flat(rows: list[Summary]) -> bool:
        errors = [row["max_error"] for row in rows]
        return math.isclose(min(errors), max(errors), rel_tol=_SAME)

    first, last = (at_most(row["max_error"]) for row in (ours[0], ours[-1]))
    finding = f"The error is {first} with {dims[0]} inputs and {last} with {dims[-1]}."
    if is_flat(theirs):
        finding += (
            " But a shallow network's error is just as steady: the gain comes from the target "
            "being one ridge, where Maiorov's rate is the worst case over all smooth functions."
        )
    columns = {
        "Inputs": dims,
        "MDCNN error (measured)": [at_most(row["max_error"]) for row in ours],
        "Shallow dense error (measured)": [at_most(row["max_error"]) for row in theirs],
        "MDCNN depth (counted)": [count(row["depth"]) for row in ours],
    }
    return Claim(
        "More inputs do not raise the error",
        "Theorem 6's error does not depend on the dimension, unlike Maiorov's rate for "
        "shallow networks.",
        verdict(is_flat(ours), is_flat(ours) and not is_flat(theirs)),
        finding,
        pd.DataFrame(columns),
        "errors",
        case.settings(ridge=True, dim=dims[-1], against="dimension"),
    )


def beats_yarotsky(case: Case) -> Claim:
    comparison = case.comparison()
    judged, finding, numbers = _against(
        comparison, comparison.yarotsky(run=False), ("units", "depth")
    )
    assert comparison.problem.target
    finer = yarotsky.count(comparison.problem.target, comparison.accuracy / 10).depth
    deeper = tenfold(case.dim) * comparison.outlines()[PAPER].depth
    finding += (
        f" His size is proved to reach {at_most(comparison.accuracy)}, while the MDCNN's error is "
        f"only measured, which favours the MDCNN. For a tenth of the error he needs {finer:,} "
        f"layers (counted), and at Theorem 9's rate the MDCNN would need about {number(deeper)}"
    )
    if finer < deeper:
        finding += ", so his depth grows more slowly."
        judged = PARTLY if judged == HOLDS else judged
    else:
        finding += "."
    return Claim(
        "Far smaller than Yarotsky's deep network",
        "Yarotsky's network grows explosively with the dimension, and the MDCNN has huge "
        "advantages over it.",
        judged,
        finding,
        numbers,
        "compare",
        case.settings(cost="units", yarotsky=True),
    )


def tenfold(dim: int) -> float:
    """The factor in depth that divides Theorem 9's rate by 10, leaving out its logarithm."""
    return float(10 ** (2 * dim / (dim + 2)))


CHECKS: tuple[Callable[[Case], Claim], ...] = (
    width,
    units,
    beats_zhou,
    filters,
    benefit_of_depth,
    beats_fnn,
    dimension_free,
    beats_yarotsky,
)
