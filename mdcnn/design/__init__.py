"""A network to train, written as one line such as `16x5 16x3/2*2 mean`."""

from mdcnn.design.notation import READOUTS, STYLES, Design, DesignError, Word
from mdcnn.design.placing import Blueprint, PlacedLayer

__all__ = ["READOUTS", "STYLES", "Blueprint", "Design", "DesignError", "PlacedLayer", "Word"]
