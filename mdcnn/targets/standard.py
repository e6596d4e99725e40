"""Standard test functions, each on its own box. All are smooth there."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.derivatives import of_ishigami, of_peaks
from mdcnn.targets.target import Ridge, Target

_smooth = partial(Target, "", smoothness=np.inf)


def franke(dim: int) -> Target:
    def function(x: Array) -> Array:
        u, v = 9 * x.T
        return (
            0.75 * np.exp(-((u - 2) ** 2 + (v - 2) ** 2) / 4)
            + 0.75 * np.exp(-((u + 1) ** 2) / 49 - (v + 1) / 10)
            + 0.5 * np.exp(-((u - 7) ** 2 + (v - 3) ** 2) / 4)
            - 0.2 * np.exp(-((u - 4) ** 2) - (v - 7) ** 2)
        )

    return _smooth("two hills, a slope and a dip", Domain.cube(dim, 0.0, 1.0), function)


def ishigami(dim: int) -> Target:
    def function(x: Array) -> Array:
        return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2

    formula = "sin x1 + 7 sin² x2 + 0.1 x3⁴ sin x1"
    return _smooth(formula, Domain.cube(dim, -np.pi, np.pi), function, derivatives=of_ishigami())


def friedman(dim: int) -> Target:
    def function(x: Array) -> Array:
        x1, x2, x3, x4, x5 = x.T[:5]
        return 10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5

    formula = "10 sin(π x1 x2) + 20 (x3 − 0.5)² + 10 x4 + 5 x5"
    return _smooth(formula, Domain.cube(dim, 0.0, 1.0), function)


def borehole(dim: int) -> Target:
    ranges = {
        "rw": (0.05, 0.15),
        "r": (100, 50_000),
        "Tu": (63_070, 115_600),
        "Hu": (990, 1110),
        "Tl": (63.1, 116),
        "Hl": (700, 820),
        "L": (1120, 1680),
        "Kw": (9855, 12_045),
    }

    def function(x: Array) -> Array:
        rw, r, tu, hu, tl, hl, length, kw = x.T
        log = np.log(r / rw)
        resistance = log * (1 + 2 * length * tu / (log * rw**2 * kw) + tu / tl)
        return 2 * np.pi * tu * (hu - hl) / resistance

    low, high = np.array(list(ranges.values())).T.copy()
    formula = "water flow through a borehole, in m³ a year"
    return _smooth(formula, Domain(low, high), function, names=tuple(ranges))


def product_peak(dim: int) -> Target:
    def function(x: Array) -> Array:
        return np.prod(1 / (5.0**-2 + (x - 0.5) ** 2), axis=1)

    formula, known = "Π 1/(0.04 + (xᵢ − 0.5)²)", of_peaks(dim, height=25.0, width=0.4)
    return _smooth(formula, Domain.cube(dim, 0.0, 1.0), function, derivatives=known)


def corner_peak(dim: int) -> Target:
    rate = 2.5 * dim  # 5 sum(x) = rate (t + 1), where t is the mean of the unit coordinates

    def profile(t: Array) -> Array:
        return (1 + rate * (t + 1)) ** -(dim + 1.0)

    ridge = Ridge(np.full(dim, 1 / dim), profile, 1.0, rate * (dim + 1))
    target = Target.of_ridge("", "(1 + 5 Σ xᵢ)^−(d + 1)", Domain.cube(dim, 0.0, 1.0), ridge)
    return replace(target, smoothness=np.inf)
