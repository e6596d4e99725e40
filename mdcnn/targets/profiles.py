"""Ridge functions g(xi.x) on the unit ball, each with the alpha and L that Theorem 6 asks for."""

from dataclasses import replace

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.formula import parse
from mdcnn.targets.target import Function, Ridge, Spectrum, Target

DEFAULT_ALPHA = 0.5


def on_ball(
    formula: str,
    direction: Array,
    profile: Function | str = "",
    alpha: float | None = None,
    lipschitz: float | None = None,
) -> Target:
    """The ridge of `formula`. Give `profile` where that text is only fit to be shown."""
    if callable(profile):
        ridge = Ridge(direction, profile, alpha, lipschitz)
    else:
        ridge = Ridge.of(direction, parse(profile or formula, profile=True), alpha, lipschitz)
    return Target.of_ridge(formula, formula, Domain.unit_ball(len(direction)), ridge)


def sine(direction: Array) -> Target:
    target = on_ball("sin(3t)", direction, alpha=1.0, lipschitz=3.0)
    spectrum = Spectrum(np.ones(1), 3 * direction[None], np.array([-np.pi / 2]))
    return replace(target, spectrum=spectrum, smoothness=np.inf)


def runge(direction: Array) -> Target:
    steepest = 15 * np.sqrt(3) / 8  # at t^2 = 1/75
    return on_ball("1/(1 + 25t²)", direction, alpha=1.0, lipschitz=steepest)


def absolute(direction: Array) -> Target:
    return on_ball("|t|", direction, alpha=1.0, lipschitz=1.0)


def cusp(direction: Array, alpha: float = DEFAULT_ALPHA) -> Target:
    return on_ball(f"|t|^{alpha:g}", direction, f"|t|^{alpha}", alpha, 1.0)


def weierstrass(direction: Array) -> Target:
    a, b, waves = 0.5, 3.0, 12
    alpha = -np.log(a) / np.log(b)
    # Wave j moves by at most a^j min(2, b^j pi h). Split the sum where b^j pi h passes 2.
    lipschitz = 2 * (np.pi / 2) ** alpha * (1 / (a * b - 1) + 1 / (1 - a))
    text = " + ".join(f"{a**j} cos({b**j} pi t)" for j in range(waves))
    return on_ball(f"Σ cos(3ʲπt)/2ʲ, j < {waves}", direction, text, alpha, lipschitz)


def sigmoid(direction: Array) -> Target:
    return on_ball("1/(1 + exp(−20t))", direction, alpha=1.0, lipschitz=5.0)


def step(direction: Array) -> Target:
    target = on_ball("1 if t > 0, else 0", direction, "step(t)")
    note = "A step is not continuous, so Theorem 6 gives no bound and the worst error stays large."
    return replace(target, notes=(note,))
