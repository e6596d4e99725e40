"""Which network is smallest for this function and this accuracy."""

from dataclasses import replace

import pandas as pd

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts.figure import Figure
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.panels import View
from mdcnn.studies import verdicts
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.studies.comparison import cost as cost_of
from mdcnn.studies.verdicts import TERMS, pin_name
from mdcnn.text import at_most, count, plural, rounded_up
from mdcnn.views.compare import charts

Extra = tuple[str, Result]  # a network shown beside the rivals, with its name there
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
        found.append((f"Sidebar's {result.label}", result))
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
    comparison: Comparison | None,
    cost: str,
    pinned: Result | None = None,
    with_yarotsky: bool = False,
) -> View:
    if comparison is None:
        return View(verdicts.closeness(result))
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
    verdict, in_return = verdicts.smallest(comparison.outlines(), cost, entered)
    least, condition = min(entered.values()), _condition(result, comparison)
    sums = [size for name, size in comparison.sizes(cost).items() if name in comparison.plans()]
    if not comparison.is_as_asked and least < min(sums):  # the winner has not those terms
        condition = f"Of those with an error of at most {comparison.goal:g}"
    sentence = f"{condition}, {verdict}"
    what_pays = verdicts.ingredient(comparison, cost)
    sentence = " ".join([sentence, *what_pays[:1]])
    for name, why in misses.items():
        if bars[name] < least:
            sentence += f" “{name}” is smaller ({bars[name]:,}), but {why}."
    if result.construction is None and bars[result.label] > least:
        sentence += (
            f" Your network has {bars[result.label]:,}, for an error of {verdicts.score(result)}."
        )
    remarks = [
        *what_pays[1:],
        *(() if comparison.is_as_asked else comparison.notes),
        in_return,
        "The two deep networks compile the formula, where the others see only its samples."
        * bool(comparison.programs),
        f"{'Those' if comparison.programs else 'The coloured bars'} all add up the same "
        f"{plural(comparison.terms, 'ReLU term')}, {TERMS[comparison.plan.method.name]}, and so "
        "have the same error.",
        *(
            f"“{name}” has {plural(made.fit.terms, 'term')} of its own, "
            f"{TERMS[made.plan.method.name]}."
            for name, other in others
            if (made := other.fitted) and not _is_among(other, comparison)
        ),
        *(
            f"{label} cannot be built here, so this count is not known."
            for name in comparison.outlines()
            if (label := ARCHITECTURES[name].label) not in bars
        ),
    ]
    if with_yarotsky:
        remarks += comparison.yarotsky(run=False)["notes"]
    return View(sentence, (figure,), " ".join(filter(None, remarks)), recipe=comparison.settings)


def _condition(result: Result, comparison: Comparison) -> str:
    """What the networks share. Only a search for the fewest terms can speak for an error."""
    method = comparison.plan.method.name
    if comparison.is_as_asked:
        only = f", with terms {TERMS[method]}" * (method != "best")
        return f"For an error of at most {comparison.goal:,.12g}{only}"
    if result.fit and _is_among(result, comparison):
        error = verdicts.score(result)
    else:
        error = verdicts.figure(comparison.problem.score_key, comparison.accuracy)
    return f"For the same {plural(comparison.terms, 'term')}, which leave an error of {error}"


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
