"""The forward pass in float64, over plain arrays."""

from functools import cache

import numpy as np

from mdcnn.engine.convolution import convolve
from mdcnn.engine.kernel import run, run_with_slopes
from mdcnn.engine.lowering import Program, lower
from mdcnn.geometry import Geometry

__all__ = ["Program", "convolve", "lower", "run", "run_with_slopes", "start"]


@cache
def start() -> None:
    """Compile the engine, or load it from numba's cache, so that what follows can be timed."""
    one, first = np.ones((1, 1, 1)), np.zeros(1, np.int64)
    convolve(one, first, one)
    program = lower([(Geometry((1,), (1,), first), one, one[0])], one[0], 0.0)
    run(program, one[0], one[0, 0], one[0, 0])
