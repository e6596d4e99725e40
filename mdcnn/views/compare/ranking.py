"""Which network is smallest for this function and this accuracy."""

from dataclasses import replace

import pandas as pd

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, DEEP
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.panels import View
from mdcnn.settings import Settings
from mdcnn.studies import verdicts
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.studies.comparison import cost as cost_of
from mdcnn.studies.verdicts import TERMS, pin_name
from mdcnn.text import at_most, count, plural, rounded_up
from mdcnn.views.compare import charts, headline

Extra = tuple[str, Result]  # a network shown beside the rivals, with its name there
# Cases that an MDCNN wins, by what wins them. Each is quick to compare.
WINS = {
    "depth": Settings(target="sawtooth", architecture=DEEP, size="accuracy", accuracy=1e-6),
    "convolution": Settings(
        target="rosenbrock", dim=4, architecture=DEEP, size="accuracy", accuracy=1e-3
    ),
}
_KEY = (
    "Blue: multichannel CNNs (MDCNNs), which slide filters along several rows of numbers. Pink: "
    "along one row. Green: dense networks, which have no filters."
)
_LONGEST = 1e300  # bar; Yarotsky's counts can pass the range of a float


def comparison_for(result: Result, spec: Spec) -> Comparison | None:
    """What `mdcnn compare` gives for the sidebar's accuracy or terms.

    At a set depth, the network's own sum is shared if its fit is the best or was asked for. The
    paper's even knots would handicap the rivals, so they then get the fewest terms for its error,
    as they do beside a trained network.
    """
    if not (result.problem and result.problem.fits and result.errors) or result.score is None:
        return None
    made = result.fitted
    if made and not spec.accuracy and (spec.fit or made.plan.method.name == "best"):
        return Comparison(result.problem, replace(made.plan, name="fnn"), made.allowed, spec=spec)
    if result.construction and (spec.accuracy or spec.terms):
        return Comparison.of(result.problem, spec)
    round_off = 1e-12 * (result.errors.spread or 1.0)
    error = (result.bound if result.program else None) or result.score
    accuracy = min(rounded_up(max(error, round_off, limits.ACCURACY.low)), limits.ACCURACY.high)
    return Comparison.of(result.problem, replace(spec, depth=None, terms=None, accuracy=accuracy))


def extras(
    result: Result, pinned: Result | None, comparison: Comparison | None = None
) -> list[Extra]:
    """The pinned network, and the one on show unless it is among those compared."""
    found = []
    if result.construction is None:
        found.append((result.label, result))
    elif comparison and not _is_among(result, comparison):
        found.append((f"{result.label}, yours", result))
    return found + ([(f"{pin_name(result, pinned)}: {pinned.label}", pinned)] if pinned else [])


def _is_among(result: Result, comparison: Comparison) -> bool:
    if not (result.problem and result.problem.key == comparison.problem.key):
        return False
    sums = (comparison.plan.method, comparison.terms)
    is_alike = result.program or (
        (made := result.fitted) and (made.plan.method, made.fit.terms) == sums
    )
    shape, own = comparison.outlines().get(result.architecture), result.network.outline
    return bool(is_alike and shape and (shape.depth, shape.stored) == (own.depth, own.stored))


def smallest(
    result: Result,
    comparison: Comparison,
    cost: str,
    pinned: Result | None = None,
    with_yarotsky: bool = False,
) -> View:
    others = extras(result, pinned, comparison)
    figure = bar_chart(comparison, cost, others, with_yarotsky)
    bars = _bars(comparison, cost, others, with_yarotsky)
    misses = {name: why for name, other in others if (why := _misses(other, comparison))}
    short = {ARCHITECTURES[name].label: error for name, error in comparison.misses.items()}
    entered = {name: size for name, size in bars.items() if name not in {*misses, *short}}
    misses |= {
        name: f"its error is {at_most(short[name])}"
        for name in sorted(short.keys() & bars, key=bars.__getitem__)[:1]
    }
    least, condition = min(entered.values()), _condition(result, comparison)
    sums = [size for name, size in comparison.sizes(cost).items() if name in comparison.plans()]
    if not comparison.is_as_asked and least < min(sums):  # the winner has not those terms
        condition = f"Of those with an error of at most {comparison.goal:g}"
    own = next((name for name, _ in extras(result, None, comparison)), None)
    sentence, figures = headline.answer(entered, cost, own)
    evidence = [f"{condition}, {figures}"]
    evidence += [
        f"“{name}” is smaller ({bars[name]:,}), but {why}."
        for name, why in misses.items()
        if bars[name] < least
    ]
    if result.construction is None and bars[result.label] > least:
        error = verdicts.score(result)
        evidence.append(f"Your network has {bars[result.label]:,}, for an error of {error}.")
    is_deep_ahead = least < min(sums) or "fnn" in comparison.misses
    remarks = [
        _KEY,
        *verdicts.ingredient(comparison, cost)[:is_deep_ahead],
        *(() if comparison.is_as_asked else comparison.notes),
        *(
            f"{label} cannot be built here, so this count is not known."
            for name in comparison.outlines()
            if (label := ARCHITECTURES[name].label) not in bars
        ),
    ]
    if own and (made := result.fitted):
        remarks.append(
            f"Yours draws the target with {plural(made.fit.terms, 'bend')}, "
            f"{TERMS[made.plan.method.name]}; the others use {comparison.terms:,}, "
            f"{TERMS[comparison.plan.method.name]}."
        )
    if comparison.programs:
        remarks.append("The two deep networks are given the formula, and the rest only its values.")
    if with_yarotsky:
        remarks += comparison.yarotsky(run=False)["notes"]
    caption, recipe = " ".join(remarks), comparison.settings
    return View(sentence, (figure,), caption, recipe=recipe, evidence=" ".join(evidence))


def is_lost(comparison: Comparison, cost: str) -> bool:
    """Is some rival that meets the error smaller than every MDCNN that does?"""
    sizes = {n: size for n, size in comparison.sizes(cost).items() if n not in comparison.misses}
    return ARCHITECTURES[min(sizes, key=sizes.__getitem__)].label not in headline.OURS


def _condition(result: Result, comparison: Comparison) -> str:
    """What the networks share. Only a search for the fewest terms can speak for an error."""
    method = comparison.plan.method.name
    if comparison.is_as_asked:
        only = f", with bends {TERMS[method]}" * (method != "best")
        return f"For an error of at most {comparison.goal:,.12g}{only}"
    if result.fit and _is_among(result, comparison):
        error = verdicts.score(result)
    else:
        error = verdicts.figure(comparison.problem.score_key, comparison.accuracy)
    return f"For the same {plural(comparison.terms, 'bend')}, with an error of {error} (measured)"


def _misses(other: Result, comparison: Comparison) -> str | None:
    """Why a network that is drawn cannot win."""
    if other.problem is None or other.score is None or other.problem.key != comparison.problem.key:
        return "it is for another target"
    if other.score > comparison.goal:
        return f"its error is {verdicts.score(other)}"
    return None


def _bars(
    comparison: Comparison, cost: str, others: list[Extra], with_yarotsky: bool
) -> dict[str, int]:
    rows = {name: other.summary() for name, other in others}
    if with_yarotsky:
        his = comparison.yarotsky(run=False)
        rows[his["label"]] = his
    sizes = {ARCHITECTURES[name].label: size for name, size in comparison.sizes(cost).items()}
    return sizes | {name: size for name, row in rows.items() if (size := cost_of(row, cost))}


def bar_chart(
    comparison: Comparison, cost: str, others: list[Extra], with_yarotsky: bool = False
) -> Figure:
    sizes = _bars(comparison, cost, others, with_yarotsky)
    errors = {name: f" (error {verdicts.score(other)})" for name, other in others if other.errors}
    errors |= {
        ARCHITECTURES[n].label: f" (misses: error {at_most(e)})"
        for n, e in comparison.misses.items()
    }
    rows = [
        (name, float(min(size, _LONGEST)), f"{name}: {count(size)}{errors.get(name, '')}")
        for name, size in sizes.items()
    ]
    data = pd.DataFrame(rows, columns=["network", "cost", "label"])
    data["misses"] = data["network"].isin([ARCHITECTURES[n].label for n in comparison.misses])
    data = data.sort_values(["misses", "cost"], kind="stable")
    is_log = max(sizes.values()) > 300 * min(sizes.values())
    spec = charts.ranking(COSTS[cost], tuple(sizes), is_log)
    return Figure(
        f"{COSTS[cost]} of each network", spec, {"ranking": data}, data[["network", "cost"]]
    )
