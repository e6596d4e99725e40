"""Conclusions in plain words, worked out from the numbers."""

from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER
from mdcnn.experiment.result import QUANTITIES, Result
from mdcnn.outline import Outline
from mdcnn.studies import table_verdict
from mdcnn.text import count, listing, number, percent, plural

_LEAST = {
    "stored": "stores the fewest parameters",
    "units": "has the fewest units",
    "depth": "has the fewest layers",
    "widest_layer": "is the narrowest",
}


def closeness(result: Result) -> str:
    """How near the network is to its target."""
    shape, errors = result.network.outline, result.errors
    if shape.depth == 1:
        network = f"With one layer of {plural(shape.units, 'unit')}, this network"
    else:
        network = (
            f"With {shape.depth:,} layers of {plural(shape.channels, 'channel')}, this network"
        )
    if errors is None:
        return f"{network} maps {plural(result.network.dim, 'input')} to one output."
    if result.problem and result.problem.dataset:
        return f"{network} {table_verdict.against_line(result)}."
    sentence = f"{network} is within {number(errors.max)} of the target at every point measured"
    if errors.spread <= 1e-12 * errors.max:
        return f"{sentence}."
    share = percent(errors.rms / errors.spread)
    sentence += f"; its typical error is {share} of the target's spread"
    if errors.rms < 0.8 * errors.spread:
        return f"{sentence}."
    advice = "it is too small for this target" if result.plan else "it has not learned the target"
    return f"{sentence}, near what a constant would give or worse, so {advice}."


def facts(result: Result) -> list[tuple[str, str, str]]:
    """(name, value, how it is known) for each of a network's figures."""
    summary = result.summary()
    summary |= summary["parameters"]
    return [
        (name, count(value) if kind == "counted" else number(value, 3), kind)
        for key, (name, kind) in QUANTITIES.items()
        if (value := summary.get(key)) is not None
    ]


def smallest(outlines: dict[str, Outline], cost: str) -> tuple[str, str]:
    """Which architecture wins on a cost and by how much; then what the MDCNN has in return."""
    sizes = {name: getattr(outline, cost) for name, outline in outlines.items()}
    labels = {name: ARCHITECTURES[name].label for name in outlines}
    least = min(sizes.values())
    winners = [name for name in sizes if sizes[name] == least]
    mdcnn = min((COMPACT, PAPER), key=lambda name: sizes[name])
    verdict = f"{labels[winners[0]]} {_LEAST[cost]} ({least:,}, counted)"
    if winners[1:]:
        verdict += f", level with {listing([labels[name] for name in winners[1:]])}"
    if mdcnn in winners:
        rival = min(
            (name for name in sizes if name not in (COMPACT, PAPER)), key=lambda n: sizes[n]
        )
        ahead = f"; the best rival, {labels[rival]}, needs {_times(sizes[rival] / least)}"
        return f"{verdict}{ahead * (rival not in winners)}.", ""
    verdict += f"; {labels[mdcnn]} needs {_times(sizes[mdcnn] / least)}."
    beaten_too = "fnn" not in winners and sizes["fnn"] < sizes[mdcnn]
    also = f"{labels['fnn']} also beats the MDCNN. " * beaten_too
    return verdict, also + _in_return(outlines[mdcnn], outlines[winners[0]])


def _times(ratio: float) -> str:
    return f"{ratio:.1f} times that" if ratio >= 1.5 else f"{percent(ratio - 1)} more"


def _in_return(ours: Outline, theirs: Outline) -> str:
    gains = []
    if ours.widest_layer < theirs.widest_layer:
        gains.append(
            f"narrower layers ({ours.widest_layer:,} cells against {theirs.widest_layer:,})"
        )
    if ours.filter_size < theirs.filter_size and theirs.depth > 1:  # an FNN has no filters
        gains.append(f"shorter filters ({ours.filter_size} taps against {theirs.filter_size:,})")
    if not gains:
        return "At this size the MDCNN has nothing in return, though it never widens as it grows."
    return f"In return the MDCNN has {listing(gains)}."
