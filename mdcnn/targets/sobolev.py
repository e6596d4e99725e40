"""Functions of known smoothness on [-1, 1]^d, scaled so that none vanishes as d grows."""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.derivatives import of_gaussian
from mdcnn.targets.target import Spectrum, Target

DEFAULT_SMOOTHNESS = 5.0


def gaussian(dim: int) -> Target:
    def function(x: Array) -> Array:
        return np.exp(-2 * np.mean(x**2, axis=1))

    formula, known = "exp(−2|x|²/d)", of_gaussian(2 / dim)
    return Target("", formula, Domain.cube(dim), function, smoothness=np.inf, derivatives=known)


def cosines(dim: int) -> Target:
    wave = np.array([1.0, 2.0, 3.0])
    frequencies = np.cos(np.outer(2.1 * wave, np.arange(1, dim + 1)) + 0.5)
    frequencies *= ((1 + wave) / np.linalg.norm(frequencies, axis=1))[:, None]
    spectrum = Spectrum(1 / wave, frequencies, wave - 1)
    formula = "Σ cos(wⱼ·x + j − 1)/j, j = 1..3, |wⱼ| = j + 1"
    return Target("", formula, Domain.cube(dim), spectrum, spectrum=spectrum, smoothness=np.inf)


def bump(dim: int, smoothness: float = DEFAULT_SMOOTHNESS) -> Target:
    power = smoothness - 0.5

    def function(x: Array) -> Array:
        return np.maximum(0.0, 1 - 2 * np.mean(x**2, axis=1)) ** power

    formula = f"max(0, 1 − 2|x|²/d)^{power:g}"
    return Target("", formula, Domain.cube(dim), function, smoothness=smoothness)
