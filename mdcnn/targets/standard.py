"""Standard test functions, each on its own box. All are smooth there."""

from dataclasses import replace
from typing import Any

import numpy as np

from mdcnn.domain import Domain
from mdcnn.targets.derivatives import of_ishigami, of_peaks
from mdcnn.targets.formula import parse
from mdcnn.targets.target import Ridge, Target


def _smooth(formula: str, domain: Domain, text: str = "", **known: Any) -> Target:
    """`text` is the formula to parse, if that is not the one to show."""
    return Target.of(formula, domain, parse(text or formula), smoothness=np.inf, **known)


def franke(dim: int) -> Target:
    text = (
        "0.75 exp(-((9x - 2)^2 + (9y - 2)^2)/4) + 0.75 exp(-(9x + 1)^2/49 - (9y + 1)/10)"
        "+ 0.5 exp(-((9x - 7)^2 + (9y - 3)^2)/4) - 0.2 exp(-(9x - 4)^2 - (9y - 7)^2)"
    )
    return _smooth("two hills, a slope and a dip", Domain.cube(dim, 0.0, 1.0), text)


def ishigami(dim: int) -> Target:
    formula, text = "sin x1 + 7 sin² x2 + 0.1 x3⁴ sin x1", "sin(x1) (1 + 0.1 x3^4) + 7 sin(x2)^2"
    return _smooth(formula, Domain.cube(dim, -np.pi, np.pi), text, derivatives=of_ishigami())


def friedman(dim: int) -> Target:
    formula = "10 sin(π x1 x2) + 20 (x3 − 0.5)² + 10 x4 + 5 x5"
    return _smooth(formula, Domain.cube(dim, 0.0, 1.0))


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
    text = "2pi x3 (x4 - x6) / (log(x2/x1) (1 + x3/x5) + 2 x7 x3 / (x1^2 x8))"
    low, high = np.array(list(ranges.values())).T.copy()
    formula = "water flow through a borehole, in m³ a year"
    return _smooth(formula, Domain(low, high), text, names=tuple(ranges))


def product_peak(dim: int) -> Target:
    formula, known = "Π 1/(0.04 + (xᵢ − 0.5)²)", of_peaks(dim, height=25.0, width=0.4)
    text = "prod(1/(0.04 + (x[i] - 0.5)^2))"
    return _smooth(formula, Domain.cube(dim, 0.0, 1.0), text, derivatives=known)


def corner_peak(dim: int) -> Target:
    rate = 2.5 * dim  # 5 sum(x) = rate (t + 1), where t is the mean of the unit coordinates
    profile = parse(f"(1 + {rate} (t + 1))^-{dim + 1}", profile=True)
    ridge = Ridge.of(np.full(dim, 1 / dim), profile, 1.0, rate * (dim + 1))
    target = Target.of_ridge("", "(1 + 5 Σ xᵢ)^−(d + 1)", Domain.cube(dim, 0.0, 1.0), ridge)
    return replace(target, smoothness=np.inf)
