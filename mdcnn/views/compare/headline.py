"""Which kind of network wins, in a few words, and the counts that show it."""

import pandas as pd

from mdcnn.architectures import ARCHITECTURES, COMPACT, DEEP, DENSE, PAPER
from mdcnn.experiment import rivals
from mdcnn.experiment.result import Result
from mdcnn.studies import class_verdict
from mdcnn.text import LEVEL, count, number, percent

OURS = {ARCHITECTURES[name].label for name in (PAPER, COMPACT, DEEP)}
_RIVALS = {each.label for each in ARCHITECTURES.values()} - OURS
_SHALLOW, _DEEP_DENSE = ARCHITECTURES["fnn"].label, ARCHITECTURES[DENSE].label
# By cost: what is counted, and what that is.
_COUNTED = {
    "stored": ("parameters", "Parameters are the numbers that a network stores."),
    "free": ("free parameters", "These are the numbers stored, less zeros and repeated biases."),
    "units": ("units", "Units are the numbers that a network works out for one input."),
    "depth": ("layers", ""),
    "widest_layer": ("cells in its widest layer", "A cell holds one number."),
    "filter_size": ("taps in its longest filter", "A tap is one weight of a filter."),
}


def answer(sizes: dict[str, int], cost: str, own: str | None) -> tuple[str, str]:
    """The headline, and the end of a sentence with its figures.

    `sizes` are of the bars that meet the error, by name. `own` names the visitor's, if it has one.
    """
    first, *rest = sorted(sizes, key=sizes.__getitem__)
    other = next((name for name in rest if _is_opponent(first, name)), None)
    (noun, meaning), winner = _COUNTED[cost], _called(first, own)
    figures = f"{first} has the fewest {noun} ({count(sizes[first])}, counted)"
    if other is None:
        return f"{_capital(winner)} wins: no rival reaches this error.", f"{figures}. {meaning}"
    figures = f"{figures}, against {count(sizes[other])} for {other}. {meaning}".strip()
    if sizes[other] == sizes[first]:
        return f"A tie: {winner} and {_called(other, own)} need as many {noun}.", figures
    loser = "its best rival"
    if first in _RIVALS:
        loser = "the best multichannel CNN" if other in OURS else _called(other, own)
    more = _more(sizes[other], sizes[first])
    headline = f"{_capital(winner)} wins here: {loser} needs {more} {noun}"
    if other == _DEEP_DENSE and sizes.get(_SHALLOW, 0) > 2 * sizes[other]:  # depth's share of it
        headline += f", and a shallow one {_more(sizes[_SHALLOW], sizes[first])}"
    return f"{headline}.", figures


def of_trained(result: Result, standing: pd.DataFrame) -> str:
    """For a network with trained rivals. `standing` has a row for it, and then one for each."""
    (_, own), *rows = standing[["network", "value"]].to_numpy()
    if grades := result.grades:
        others = rivals.class_rivals(result)
        leads = {name: grades.lead_over(other.grades) for name, other in others.items()}
        ranked = sorted(others, key=lambda name: -others[name].grades.correct)
    else:
        leads = {name: int(error > LEVEL * own) - int(own > LEVEL * error) for name, error in rows}
        ranked = [name for name, _ in sorted(rows, key=lambda row: row[1])]
    closest = min(ranked, key=leads.__getitem__)
    rival = class_verdict.CALLED.get(closest, f"the {closest.lower()}")
    return {
        1: f"Your network wins: it beats even {rival}.",
        0: f"A tie: your network is level with {rival}.",
        -1: f"{_capital(rival)} wins here.",
    }[leads[closest]]


def _is_opponent(winner: str, name: str) -> bool:
    """An architecture is set against the other camp, and a visitor's network against them all."""
    if winner in _RIVALS:
        return not any(label in name for label in _RIVALS)
    return name in (_RIVALS if winner in OURS else _RIVALS | OURS)


def _called(name: str, own: str | None) -> str:
    if name in OURS:
        return "the multichannel CNN"
    if name in _RIVALS:
        return f"a {name[0].lower()}{name.split(' (')[0][1:]}"
    if name.startswith("Pinned"):
        return "the pinned network"
    return "your network" if name == own else name


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _more(size: int, least: int) -> str:
    if size >= 100 * least:  # Yarotsky's can pass the range of a float
        return f"{count(size // least)} times as many"
    ratio = size / least
    return f"{number(ratio)} times as many" if ratio >= 1.5 else f"{percent(ratio - 1)} more"
