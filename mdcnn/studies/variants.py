"""What each kind of study trains: a design beside its ablations, its rivals or its other sizes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from mdcnn import limits
from mdcnn.design import Blueprint, Design, Word
from mdcnn.design.relatives import dense_rival, linear_rival, of_equal_size
from mdcnn.design.resizing import convolutions, with_channels, with_depth, with_taps
from mdcnn.design.switches import SWITCHES
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.rivals import DENSE, LINEAR
from mdcnn.limits import Limit
from mdcnn.text import plural

OWN, SINGLE, MULTICHANNEL = "Your design", "Single channel", "Multichannel CNN"
TRAINED, IDLE, TOO_LARGE = "trained", "not applicable", "past the limits"
_DEEPEST_RIVAL = 100


@dataclass(frozen=True)
class Variant:
    name: str
    design: Design | None = None
    stored: int | None = None
    value: float | None = None  # of the number that is swept
    status: str = TRAINED
    reason: str = ""  # why it is not trained

    @property
    def title(self) -> str:
        """Such as "Dense network" or "Design without depth"."""
        if self.name not in SWITCHES:
            return self.name
        return f"Design without {SWITCHES[self.name].noun.removeprefix('having ')}"


@dataclass(frozen=True)
class Knob:
    """A number that can be swept."""

    label: str
    noun: str  # of one
    limit: Limit
    usual: tuple[float, ...]
    resize: Callable[[Design, int], Design] | None = None  # with none, it changes the examples

    def short(self, value: float) -> str:
        return f"{int(value):,}" if self.limit.whole else f"{100 * value:g}%"

    def text(self, value: float) -> str:
        """Such as "8 channels"."""
        return plural(int(value), self.noun) if self.limit.whole else f"{self.short(value)} noise"


KNOBS = {
    "samples": Knob("Samples", "sample", limits.SAMPLES, (32, 256, 2048, 16384)),
    "noise": Knob("Noise", "noise", limits.NOISE, (0.0, 0.2, 0.5, 1.0)),
    "channels": Knob("Channels", "channel", limits.DESIGN_CHANNELS, (2, 4, 8, 16), with_channels),
    "taps": Knob("Taps", "tap", limits.TAPS, (1, 3, 5, 9), with_taps),
    "depth": Knob("Depth", "layer", limits.DEPTH, (1, 2, 4, 8), with_depth),
}


def ablations(blueprint: Blueprint) -> list[Variant]:
    """The design, and then one variant for each switch, under the switch's name."""
    found = {name: switch.without(blueprint) for name, switch in SWITCHES.items()}
    return [_placed(name, blueprint, d) for name, d in ({OWN: blueprint.design} | found).items()]


def with_rivals(blueprint: Blueprint) -> list[Variant]:
    """The design, a network of each kind that it is not, and a linear model."""
    words, designs = convolutions(blueprint.design), {OWN: blueprint.design}
    widest = max((word.channels for word in words), default=0)
    if widest <= 1:
        designs[MULTICHANNEL] = _multichannel(blueprint)
    if widest != 1:
        designs[SINGLE] = _single_channel(blueprint)
    if words:
        designs[DENSE] = dense_rival(blueprint)
    weights = (prod(blueprint.grid) + 1) * blueprint.outputs  # once its layers are multiplied out
    linear = replace(_placed(LINEAR, blueprint, linear_rival(blueprint)), stored=weights)
    return [*(_placed(name, blueprint, each) for name, each in designs.items()), linear]


def swept(blueprint: Blueprint, knob: Knob, values: Sequence[float]) -> list[Variant]:
    """The design and its rivals, at each value."""
    found = []
    for value in values:
        design = knob.resize(blueprint.design, int(value)) if knob.resize else blueprint.design
        own = _placed(OWN, blueprint, design)
        each = with_rivals(replace(blueprint, design=design)) if own.status == TRAINED else [own]
        found += [replace(variant, value=float(value)) for variant in each]
    return found


def values_for(problem: Problem, over: str, given: Sequence[float] | None) -> list[float]:
    """Those given, checked and in order, or else a range that suits the problem."""
    knob, rows = KNOBS[over], problem.dataset
    limit, usual = knob.limit, knob.usual
    if rows and over == "noise":
        raise InputError("A table's rows bring their own noise; vary another number.")
    if rows and over == "samples":
        most, classes = len(rows.train), len(rows.classes or ())
        limit = Limit("number of training rows", min(max(classes, 2), most), most)
        least = min(max(most / 64, 2 * classes, 8), most / 2)
        rounded = (float(f"{count:.2g}") for count in np.geomspace(least, most, 4)[:-1])
        usual = (*(max(round(count), limit.low) for count in rounded), most)
    if over == "taps" and (side := max(problem.grid or [problem.domain.dim])) < max(usual):
        usual = tuple(np.linspace(1, max(side, 2), 4).round())
    values = [int(v) if limit.whole and float(v).is_integer() else v for v in given or usual]
    for value in values:
        limit.check(value)
    if not limits.SWEPT_VALUES.low <= len(set(values)) <= limits.SWEPT_VALUES.high:
        counted = plural(len(set(values)), "different value")
        raise InputError(f"A sweep cannot have {counted}; give {limits.SWEPT_VALUES.span}.")
    return sorted(set(values))


def _multichannel(blueprint: Blueprint) -> Design:
    """A plain CNN of equal size."""
    design = blueprint.design
    plain = Design((Word(1, _taps(design)),) * min(len(design.layers), 4), design.readout)
    return of_equal_size(blueprint, lambda size: with_channels(plain, size + 1), most=255)


def _single_channel(blueprint: Blueprint) -> Design:
    """Zhou's DCNN, deepened to equal size. For classes that only harms it, so it is no deeper."""
    word = Word(1, _taps(blueprint.design), style="wide")
    most = len(blueprint.design.layers) if blueprint.outputs > 1 else _DEEPEST_RIVAL
    return of_equal_size(blueprint, lambda depth: Design((word,) * depth, "flat"), most)


def _taps(design: Design) -> int:
    return max(design.layers[0].taps or 3, 2)


def _placed(name: str, blueprint: Blueprint, design: Design | str) -> Variant:
    if isinstance(design, str):
        return Variant(name, status=IDLE, reason=design)
    placed = replace(blueprint, design=design)
    try:
        placed.check()
    except InputError as error:
        return Variant(name, design, placed.stored, status=TOO_LARGE, reason=str(error))
    return Variant(name, design, placed.stored)
