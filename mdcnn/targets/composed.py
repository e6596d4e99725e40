"""Functions that are built from a few simple steps, so that depth or convolution pays."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.formula import parse
from mdcnn.targets.profiles import on_ball
from mdcnn.targets.target import Target

FOLDS = 10


def rosenbrock(dim: int) -> Target:
    text = "mean(100 (x[i+1] − x[i]²)² + (1 − x[i])²)"
    return Target.of(text, Domain.cube(dim), parse(text), smoothness=np.inf)


def largest_jump(dim: int) -> Target:
    text = "max(|x[i+1] − x[i]|)"
    return Target.of(text, Domain.cube(dim), parse(text), smoothness=1.5)


def product(dim: int) -> Target:
    return Target.of("prod(x[i])", Domain.cube(dim), parse("prod(x[i])"), smoothness=np.inf)


def sawtooth_text(folds: int) -> str:
    """A broken line of 2^folds strokes, between -1 and 1."""
    return "2 abs(" * folds + "t" + ") - 1" * folds


def sawtooth(direction: Array) -> Target:
    formula = f"2|t| − 1, applied {FOLDS} times"
    return on_ball(formula, direction, sawtooth_text(FOLDS), 1.0, 2.0**FOLDS)
