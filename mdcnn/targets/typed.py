"""Targets from typed text: a ridge profile g(t), or a formula in x1..xd."""

from dataclasses import replace

import numpy as np

from mdcnn import limits
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.targets.expression import WINDOW, Expression
from mdcnn.targets.formula import parse
from mdcnn.targets.gallery import Entry, unit_direction
from mdcnn.targets.holder import check_claim
from mdcnn.targets.landmarks import landmarks
from mdcnn.targets.repair import RepairedFormula
from mdcnn.targets.singularities import check_bounded
from mdcnn.targets.target import Ridge, Target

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
    xi, expression = unit_direction(dim, direction), parse(text, profile=True)
    function, notes = _examine(expression, ["t"])
    ridge = Ridge.of(xi, expression, alpha, lipschitz, function)
    check_claim(ridge, alpha, lipschitz)
    shown = _one_line(text)
    return replace(Target.of_ridge(shown, shown, Domain.unit_ball(dim), ridge), notes=notes)


def formula_target(text: str, dim: int | None = None) -> Target:
    """A function on [-1, 1]^d. By default d is the highest input named."""
    expression = parse(text)
    least = expression.least_dim
    if dim is None:
        dim = max(least, Entry.default_dim) if has_positions(expression) else least
    limits.DIMENSION.check(dim)
    if dim < least:
        raise InputError(
            f"The formula uses input {least} and the dimension is {dim}; choose {least} or more."
        )
    function, notes = _examine(expression, [f"x{index + 1}" for index in range(dim)])
    shown = _one_line(text)
    return Target(shown, shown, Domain.cube(dim), function, notes=notes, expression=expression)


def has_positions(expression: Expression) -> bool:
    """Whether it runs over x[i], and so has a meaning in every dimension."""
    return any(part.name == WINDOW for part in expression.parts)


def least_dim(text: str) -> int:
    """The highest input that a formula names, and 1 for a constant."""
    return parse(text).least_dim


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _examine(expression: Expression, names: list[str]) -> tuple[RepairedFormula, tuple[str, ...]]:
    """The formula as a function on the cube, and notes on it. Refuses one that is not finite."""
    rng = np.random.default_rng(0)  # the same text always gets the same verdict
    cube = Domain.cube(len(names))
    typical = np.asfortranarray(cube.uniform(_SAMPLES, rng))  # formulas read a column at a time
    function = RepairedFormula(expression, cube, names, typical)
    if expression.constant is not None:
        return function, ("This target is constant, so there is nothing to approximate.",)
    samples = np.vstack([typical, cube.extremes(_SAMPLES // 4, rng), landmarks(expression, cube)])
    check_bounded(function, samples, rng)
    values = function(samples)
    usual = values[:_SAMPLES]
    if np.mean(np.abs(usual - np.median(usual)) <= 1e-3 * np.ptp(values)) < 0.95:
        return function, ()
    return function, (
        "This target is flat on nearly all samples, so its typical error says little; "
        "look at the largest.",
    )
