"""The forward pass in float64, over plain arrays."""

from functools import cache

import numpy as np

from mdcnn.engine.convolution import convolve
from mdcnn.engine.kernel import run
from mdcnn.engine.lowering import Program, lower

__all__ = ["Program", "convolve", "lower", "run", "start"]


@cache
def start() -> None:
    """Compile the engine, or load it from numba's cache, so that what follows can be timed."""
    one, first = np.ones((1, 1, 1)), np.zeros(1, np.int64)
    convolve(one, first, one)
    run(lower(1, [(one, first, one[0])], one[0], 0.0), one[0], one[0, 0], one[0, 0])
