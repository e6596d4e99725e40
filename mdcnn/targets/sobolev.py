"""Functions of known smoothness on [-1, 1]^d, scaled so that none vanishes as d grows."""

import numpy as np

from mdcnn.domain import Domain
from mdcnn.targets.derivatives import of_gaussian
from mdcnn.targets.expression import INPUT, leaf, weighted
from mdcnn.targets.formula import parse
from mdcnn.targets.target import Spectrum, Target

DEFAULT_SMOOTHNESS = 5.0


def gaussian(dim: int) -> Target:
    expression, known = parse("exp(-2 mean(x[i]^2))"), of_gaussian(2 / dim)
    formula = "exp(−2|x|²/d)"
    return Target.of(formula, Domain.cube(dim), expression, smoothness=np.inf, derivatives=known)


def cosines(dim: int) -> Target:
    wave = np.array([1.0, 2.0, 3.0])
    frequencies = np.cos(np.outer(2.1 * wave, np.arange(1, dim + 1)) + 0.5)
    frequencies *= ((1 + wave) / np.linalg.norm(frequencies, axis=1))[:, None]
    spectrum = Spectrum(1 / wave, frequencies, wave - 1)
    formula = "Σ cos(wⱼ·x + j − 1)/j, j = 1..3, |wⱼ| = j + 1"
    angles = {leaf(INPUT, j): weighted(row) for j, row in enumerate(frequencies)}
    expression = parse("cos(x1) + cos(x2 + 1)/2 + cos(x3 + 2)/3").replaced(angles)
    return Target.of(formula, Domain.cube(dim), expression, spectrum=spectrum, smoothness=np.inf)


def bump(dim: int, smoothness: float = DEFAULT_SMOOTHNESS) -> Target:
    power = smoothness - 0.5
    expression = parse(f"relu(1 - 2 mean(x[i]^2))^{power}")
    formula = f"max(0, 1 − 2|x|²/d)^{power:g}"
    return Target.of(formula, Domain.cube(dim), expression, smoothness=smoothness)
