"""Six ways to take one ingredient out of a design."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from math import prod
from typing import NamedTuple

from mdcnn import limits
from mdcnn.design.notation import Design, Word
from mdcnn.design.placing import Blueprint, PlacedLayer
from mdcnn.design.relatives import of_equal_size
from mdcnn.design.resizing import convolutions, with_channels, with_stride
from mdcnn.geometry import field_sizes

_DENSE = "The design is dense."
_ONE_INPUT = "There is only one input."


class Switch(NamedTuple):
    label: str
    noun: str  # the ingredient, inside a sentence
    becomes: str
    without: Callable[[Blueprint], Design | str]  # or a sentence on why there is nothing to take


def _channels(blueprint: Blueprint) -> Design | str:
    if not (words := convolutions(blueprint.design)):
        return _DENSE
    if all(word.channels == 1 for word in words):
        return "The design has one channel already."
    return with_channels(blueprint.design, 1)


def _sharing(blueprint: Blueprint) -> Design | str:
    if prod(blueprint.grid) == 1:
        return _ONE_INPUT
    if all(prod(layer.grid) == 1 for layer in blueprint.layers):
        return "No filter is used in more than one place."
    return replace(blueprint.design, lacking="sharing")


def _locality(blueprint: Blueprint) -> Design | str:
    if (inputs := prod(blueprint.grid)) <= 2:
        return _ONE_INPUT if inputs == 1 else "Two inputs are neighbours in any order."
    if not any(prod(layer.taps) > 1 for layer in blueprint.layers if _slides(layer)):
        return "No filter slides over neighbouring inputs."
    return replace(blueprint.design, lacking="locality")


def _slides(layer: PlacedLayer) -> bool:
    return bool(layer.word.taps) and prod(layer.before) > 1


def _downsampling(blueprint: Blueprint) -> Design | str:
    if not any(layer.word.stride > 1 for layer in blueprint.layers if _slides(layer)):
        return "The design has no stride to remove."
    return with_stride(blueprint.design, 1)


def _depth(blueprint: Blueprint) -> Design | str:
    """One layer that sees as far, strides as far and stores as much, so that only depth is lost."""
    design = blueprint.design
    if len(design.layers) == 1:
        return "The design has one layer already."
    word, readout = Word(1, None), "flat"
    if design.layers[0].taps:
        words = list(takewhile(lambda each: each.taps, design.layers))
        *_, field = field_sizes(blueprint.geometry[: len(words)])
        taps = min(round(field ** (1 / len(blueprint.grid))), limits.TAPS.most)
        stride = min(prod(each.stride for each in words), taps, limits.STRIDE.most)
        word = words[0]._replace(taps=taps, stride=stride)
        readout = design.readout if len(words) == len(design.layers) else "flat"
    return of_equal_size(blueprint, lambda size: Design((word._replace(channels=size),), readout))


def _relu(blueprint: Blueprint) -> Design:
    return replace(blueprint.design, lacking="relu")


SWITCHES = {
    "channels": Switch("Channels", "having several channels", "one channel", _channels),
    "sharing": Switch("Weight sharing", "weight sharing", "locally connected", _sharing),
    "locality": Switch("Locality", "locality", "inputs shuffled once", _locality),
    "downsampling": Switch("Downsampling", "downsampling", "stride 1 throughout", _downsampling),
    "depth": Switch("Depth", "depth", "one layer of equal size", _depth),
    "relu": Switch("ReLU", "ReLU", "made linear", _relu),
}
