"""Conclusions in plain words, worked out from the numbers."""

import math
import sys

from mdcnn.architectures import ARCHITECTURES, COMPACT, DEEP, DENSE, PAPER
from mdcnn.experiment.result import QUANTITIES, Result
from mdcnn.outline import Outline
from mdcnn.studies import class_verdict, table_verdict
from mdcnn.studies.comparison import COSTS, Comparison
from mdcnn.text import at_most, count, inputs_text, listing, number, percent, plural, share_text

_LEAST = {
    "stored": "stores the fewest parameters",
    "units": "has the fewest units",
    "depth": "has the fewest layers",
    "widest_layer": "is the narrowest",
    "filter_size": "has the shortest filters",
    "free": "has the fewest free parameters",
}
_LIMITS = ("max_error", "fitting_error", "round_off", "bound")  # each says "no more than this"
TERMS = {"even": "evenly spaced", "best": "the best found", "sampled": "drawn at random"}  # by fit


def pin_name(result: Result, pinned: Result) -> str:
    targets = {shown.problem and shown.problem.key for shown in (result, pinned)}
    return "Pinned" if len(targets) == 1 else "Pinned, for another target"


def pin_text(pinned: Result) -> str:
    """What is pinned, for where no chart can hold it."""
    text = f"Pinned: {subject(pinned)}, with {plural(pinned.network.outline.depth, 'layer')}"
    if pinned.grades:
        text += f", right on {share_text(pinned.grades.correct)} of its test rows (measured)"
    elif pinned.score is not None:
        text += f" and an error of {score(pinned)} (measured)"
    return f"{text}."


def figure(key: str, value: float, digits: int = 2) -> str:
    """One of QUANTITIES, as it reads everywhere. Largest errors and bounds round up."""
    if QUANTITIES[key][1] == "counted":
        return count(int(value))
    if key == "correct":
        return share_text(value)
    return (at_most if key in _LIMITS else number)(value, digits)


def score(result: Result) -> str:
    """The error that an accuracy refers to."""
    assert result.problem and result.score is not None
    return figure(result.problem.score_key, result.score)


def subject(result: Result) -> str:
    """The network and its target, in a line."""
    network, inputs = result.network, inputs_text(result.network.dim, result.network.grid)
    if network.outcome:
        table = (network.settings or {}).get("table", "a table")
        inputs = f"{network.outcome} from {inputs} of {table}"
    return f"{result.label} · {result.problem.subject if result.problem else inputs}"


def closeness(result: Result) -> str:
    """How near the network is to its target."""
    if result.saved:
        return f"Measured when it was saved: {result.saved.verdict}"
    shape, errors = result.network.outline, result.errors
    network = f"With {_layers(result)}, this network"
    if result.grades:
        return f"{network} {class_verdict.against_guessing(result)}."
    if errors is None:
        inputs = inputs_text(result.network.dim, result.network.grid)
        outputs = "one output" if shape.outputs == 1 else f"{shape.outputs} outputs"
        return f"{network} maps {inputs} to {outputs}."
    if result.dataset:
        return f"{network} {table_verdict.against_line(result)}."
    sentence = f"{network} is within {at_most(errors.max)} of the target at every point measured"
    if errors.spread <= 1e-12 * errors.max:
        return f"{sentence}."
    share = percent(errors.rms / errors.spread)
    sentence += f"; its typical error is {share} of the target's spread"
    if errors.rms < 0.8 * errors.spread:
        return f"{sentence}."
    advice = (
        "it is too small for this target"
        if result.construction
        else "it has not learned the target"
    )
    return f"{sentence}, near what a constant would give or worse, so {advice}."


def _layers(result: Result) -> str:
    shape = result.network.outline
    if shape.depth == 1:
        return f"one layer of {plural(shape.units, 'unit')}"
    channels = plural(shape.channels, "channel")
    varies = len({stretch.channels for stretch in shape.stretches}) > 1
    return f"{shape.depth:,} layers of {'up to ' * (varies and not result.construction)}{channels}"


def facts(result: Result) -> list[tuple[str, str, str]]:
    """(name, value, how it is known) for each of a network's figures."""
    summary = result.summary()
    summary |= summary["parameters"]
    when = " when saved" if result.saved else ""
    return [
        (name, figure(key, value, 3), kind + when * (kind == "measured"))
        for key, (name, kind) in QUANTITIES.items()
        if (value := summary.get(key)) is not None
    ]


def smallest(
    outlines: dict[str, Outline], cost: str, bars: dict[str, int] | None = None
) -> tuple[str, str]:
    """Which network wins on a cost and by how much; then what the MDCNN has in return.

    `bars` are the sizes to rank, by label, if they are not just those of the outlines.
    """
    shapes = {ARCHITECTURES[name].label: outline for name, outline in outlines.items()}
    sizes = bars or {label: getattr(shape, cost) for label, shape in shapes.items()}
    least = min(sizes.values())
    first, *level = winners = [label for label in sizes if sizes[label] == least]
    verdict = f"{first} {_LEAST[cost]} ({least:,}, counted)"
    if level:
        verdict += f", level with {listing(level)}"
    ours = [
        label for name in (COMPACT, PAPER, DEEP) if (label := ARCHITECTURES[name].label) in sizes
    ]
    if not ours:
        return f"{verdict}.", ""
    mdcnn, fnn = min(ours, key=sizes.__getitem__), ARCHITECTURES["fnn"].label
    if mdcnn in winners:
        if not (rivals := [label for label in sizes if label not in ours]):
            return f"{verdict}.", ""
        rival = min(rivals, key=sizes.__getitem__)
        ahead = f"; the best rival, {rival}, needs {_times(sizes[rival] / least)}"
        return f"{verdict}{ahead * (rival not in winners)}.", ""
    verdict += f"; {mdcnn} needs {_times(sizes[mdcnn] / least)}."
    if first not in shapes:
        return verdict, ""
    beaten_too = fnn not in winners and sizes.get(fnn, math.inf) < sizes[mdcnn]
    also = f"{fnn} also beats the MDCNN. " * beaten_too
    return verdict, also + _in_return(shapes[mdcnn], shapes[first])


def of_comparison(comparison: Comparison, cost: str) -> tuple[str, ...]:
    """As `smallest`, among the architectures that meet its goal; and then what decided it."""
    sizes = {n: size for n, size in comparison.sizes(cost).items() if n not in comparison.misses}
    bars = {ARCHITECTURES[name].label: size for name, size in sizes.items()}
    return *smallest(comparison.outlines(), cost, bars), " ".join(ingredient(comparison, cost))


def ingredient(comparison: Comparison, cost: str) -> tuple[str, ...]:
    """What pays, and the counts that show it; nothing if there is no deep network to judge.

    Depth's gain is the deep FNN's over the shallow one. Sharing's is the MDCNN's over that.
    """
    sizes = comparison.sizes(cost) if cost in ("stored", "free") else {}
    if not {"fnn", DEEP, DENSE} <= sizes.keys() or DEEP in comparison.misses:
        return ()
    shallow, dense, shared = sizes["fnn"], sizes[DENSE], sizes[DEEP]
    counts = (
        f"{shallow:,} for the shallow dense network, {dense:,} for the deep one and {shared:,} "
        "with sharing"
    )
    if "fnn" in comparison.misses:
        shallow = sys.maxsize
        counts = (
            f"{dense:,} for the deep dense network and {shared:,} with sharing, while the best "
            f"shallow sum found is off by {at_most(comparison.accuracy)}"
        )
    if shallow <= min(dense, shared):
        won = "Neither deep network beats the shallow one here"
    elif dense <= shared:
        won = "Depth pays here, and weight sharing does not"
    else:
        won = "Depth and weight sharing " + (
            "each pay here" if dense < shallow else "pay only together"
        )
    return f"{won}.", f"{COSTS[cost]}: {counts}."


def _times(ratio: float) -> str:
    return (
        f"{ratio:,.{int(ratio < 100)}f} times that"
        if ratio >= 1.5
        else f"{percent(ratio - 1)} more"
    )


def _in_return(ours: Outline, theirs: Outline) -> str:
    gains = []
    if ours.widest_layer < theirs.widest_layer:
        gains.append(
            f"narrower layers ({ours.widest_layer:,} cells against {theirs.widest_layer:,})"
        )
    if ours.filter_size < theirs.filter_size and theirs.width > 1:  # an FNN has no filters
        gains.append(f"shorter filters ({ours.filter_size} taps against {theirs.filter_size:,})")
    if not gains:
        return "At this size the MDCNN has nothing in return, though it never widens as it grows."
    return f"In return the MDCNN has {listing(gains)}."
