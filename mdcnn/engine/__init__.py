"""The forward pass in float64, over plain arrays."""

from mdcnn.engine.convolution import convolve
from mdcnn.engine.kernel import run
from mdcnn.engine.lowering import Program, lower

__all__ = ["Program", "convolve", "lower", "run"]
