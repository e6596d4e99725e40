"""Ridge functions g(xi.x) on the unit ball, each with the alpha and L that Theorem 6 asks for."""

from dataclasses import replace

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.target import Function, Ridge, Spectrum, Target

DEFAULT_ALPHA = 0.5


def on_ball(
    formula: str,
    direction: Array,
    profile: Function,
    alpha: float | None = None,
    lipschitz: float | None = None,
) -> Target:
    ridge = Ridge(direction, profile, alpha, lipschitz)
    return Target.of_ridge(formula, formula, Domain.unit_ball(len(direction)), ridge)


def sine(direction: Array) -> Target:
    target = on_ball("sin(3t)", direction, lambda t: np.sin(3 * t), 1.0, 3.0)
    spectrum = Spectrum(np.ones(1), 3 * direction[None], np.array([-np.pi / 2]))
    return replace(target, spectrum=spectrum, smoothness=np.inf)


def runge(direction: Array) -> Target:
    steepest = 15 * np.sqrt(3) / 8  # at t^2 = 1/75
    return on_ball("1/(1 + 25t²)", direction, lambda t: 1 / (1 + 25 * t**2), 1.0, steepest)


def absolute(direction: Array) -> Target:
    return on_ball("|t|", direction, np.abs, 1.0, 1.0)


def cusp(direction: Array, alpha: float = DEFAULT_ALPHA) -> Target:
    return on_ball(f"|t|^{alpha:g}", direction, lambda t: np.abs(t) ** alpha, alpha, 1.0)


def weierstrass(direction: Array) -> Target:
    a, b, waves = 0.5, 3.0, 12
    alpha = -np.log(a) / np.log(b)
    # Wave j moves by at most a^j min(2, b^j pi h). Split the sum where b^j pi h passes 2.
    lipschitz = 2 * (np.pi / 2) ** alpha * (1 / (a * b - 1) + 1 / (1 - a))

    def profile(t: Array) -> Array:
        return sum((a**j * np.cos(b**j * np.pi * t) for j in range(waves)), np.zeros_like(t))

    return on_ball(f"Σ cos(3ʲπt)/2ʲ, j < {waves}", direction, profile, alpha, lipschitz)


def sigmoid(direction: Array) -> Target:
    return on_ball("1/(1 + exp(−20t))", direction, lambda t: 1 / (1 + np.exp(-20 * t)), 1.0, 5.0)


def step(direction: Array) -> Target:
    target = on_ball("1 if t > 0, else 0", direction, lambda t: np.where(t > 0, 1.0, 0.0))
    note = "A step is not continuous, so Theorem 6 gives no bound and the worst error stays large."
    return replace(target, notes=(note,))
