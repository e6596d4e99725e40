"""Names for the array types that signatures use, and the one statistic that all layers need."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))
