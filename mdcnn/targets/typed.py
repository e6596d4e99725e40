"""Targets from typed text: a ridge profile g(t), or a formula in x1..xd."""

from dataclasses import replace

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.targets.formula import parse
from mdcnn.targets.gallery import Entry, unit_direction
from mdcnn.targets.holder import check_claim
from mdcnn.targets.profiles import on_ball
from mdcnn.targets.singularities import Finite, check_bounded
from mdcnn.targets.target import Target

_SAMPLES = 2048


def profile_target(
    text: str,
    dim: int | None = None,
    direction: tuple[float, ...] | None = None,
    alpha: float | None = None,
    lipschitz: float | None = None,
) -> Target:
    """The ridge function g(xi.x) on the unit ball. With alpha and L it has Theorem 6's bound."""
    if dim is None:
        dim = Entry.default_dim if direction is None else len(direction)
    limits.DIMENSION.check(dim)
    xi = unit_direction(dim, direction)
    expression = parse(text, profile=True)
    finite = Finite(expression, ["t"] * len(expression.inputs))

    def profile(t: Array) -> Array:
        return finite(np.reshape(t, (-1, 1))[:, expression.inputs]).reshape(np.shape(t))

    notes = _examine(finite)
    check_claim(profile, alpha, lipschitz)
    return replace(on_ball(_one_line(text), xi, profile, alpha, lipschitz), notes=notes)


def formula_target(text: str, dim: int | None = None) -> Target:
    """A function on [-1, 1]^d. By default d is the highest input named."""
    expression, least = parse(text), least_dim(text)
    dim = least if dim is None else dim
    limits.DIMENSION.check(dim)
    if dim < least:
        raise InputError(
            f"The formula uses input {least} and the dimension is {dim}; choose {least} or more."
        )
    finite = Finite(expression, [f"x{index + 1}" for index in expression.inputs])

    def function(x: Array) -> Array:
        return finite(x[:, expression.inputs])

    shown = _one_line(text)
    return Target(shown, shown, Domain.cube(dim), function, notes=_examine(finite))


def least_dim(text: str) -> int:
    """The highest input that a formula names, and 1 for a constant."""
    return max(parse(text).inputs, default=0) + 1


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _examine(function: Finite) -> tuple[str, ...]:
    """Refuse the function, or return its notes. Only the inputs that it uses are sampled."""
    if not function.names:
        return ("This target is constant, so there is nothing to approximate.",)
    rng = np.random.default_rng(0)  # the same text always gets the same verdict
    cube = Domain.cube(len(function.names))
    samples = np.vstack([cube.uniform(_SAMPLES, rng), cube.extremes(_SAMPLES // 4, rng)])
    samples = np.asfortranarray(samples)  # formulas read a column at a time
    check_bounded(function, samples, rng)
    values = function(samples)
    typical = values[:_SAMPLES]
    if np.mean(np.abs(typical - np.median(typical)) <= 1e-3 * np.ptp(values)) < 0.95:
        return ()
    return (
        "This target is flat on nearly all samples, "
        "so a network that outputs a constant can look accurate.",
    )
