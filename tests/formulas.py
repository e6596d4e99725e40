"""Random formulas that are bounded on the cube, each with a NumPy function made beside it."""

import numpy as np
from scipy.special import erf

UNARY = {
    "sin({})": np.sin,
    "cos(3*{})": lambda v: np.cos(3 * v),
    "sin(25*{})": lambda v: np.sin(25 * v),
    "tanh(4*{})": lambda v: np.tanh(4 * v),
    "exp(-({})^2)": lambda v: np.exp(-(v**2)),
    "atan({})": np.arctan,
    "erf({})": erf,
    "abs({})": np.abs,
    "relu({})": lambda v: np.maximum(v, 0),
    "({})^2": np.square,
    "({})^3": lambda v: v**3,
    "({})^5": lambda v: v**5,
    "log(1.1+({})^2)": lambda v: np.log(1.1 + v**2),
    "sqrt(0.05+abs({}))": lambda v: np.sqrt(0.05 + abs(v)),
    "(0.3-1.7*{})": lambda v: 0.3 - 1.7 * v,
    "2^sin({})": lambda v: 2 ** np.sin(v),
}
BINARY = {
    "({}+{})": np.add,
    "({}-{})": np.subtract,
    "({}*{})": np.multiply,
    "({}/(0.5+({})^2))": lambda a, b: a / (0.5 + b**2),
    "max({},{})": np.maximum,
    "min({},{})": np.minimum,
    "hypot(2+abs({}),{})": lambda a, b: np.hypot(2 + abs(a), b),
    "(2+sin({}))^cos({})": lambda a, b: (2 + np.sin(a)) ** np.cos(b),
}
OVER = {"sum": np.sum, "mean": np.mean, "max": np.max, "min": np.min, "prod": np.prod}


def pick(table, rng):
    return list(table.items())[rng.integers(len(table))]


def grown(leaf, size, rng):
    if size == 0:
        return leaf()
    if rng.random() < 0.45:
        (text, f), (a, g) = pick(UNARY, rng), grown(leaf, size - 1, rng)
        return f"({text.format(a)})", lambda x: f(g(x))
    left = rng.integers(size)
    (a, g), (b, h) = grown(leaf, left, rng), grown(leaf, size - 1 - left, rng)
    text, f = pick(BINARY, rng)
    return f"({text.format(a, b)})", lambda x: f(g(x), h(x))


def random_formula(rng, dim, size, over_positions=False):
    """Its text, and the function of (n, dim) points."""

    def named():
        index = rng.integers(dim)
        return f"x{index + 1}", lambda x: x[:, index]

    def reduced():
        if rng.random() < 0.2:
            return named()
        offsets = []

        def neighbour():
            offsets.append(by := int(rng.integers(min(dim, 5))) * bool(offsets))
            return f"x[i+{by}]" if by else "x[i]", lambda x: x[:, by : dim - max(offsets) + by]

        (term, g), (name, f) = grown(neighbour, rng.integers(3), rng), pick(OVER, rng)
        if name == "prod":
            return f"prod(1+sin({term})/4)", lambda x: f(1 + np.sin(g(x)) / 4, axis=1)
        return f"({name}({term})/{dim})", lambda x: f(g(x), axis=1) / dim

    return grown(reduced if over_positions else named, size, rng)
