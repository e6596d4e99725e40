"""A function to approximate, and what is known about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.derivatives import Derivatives
from mdcnn.targets.expression import INPUT, Expression, apply, leaf, number, weighted
from mdcnn.targets.landmarks import landmarks

Function = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Ridge:
    """The target is profile(t), where t = direction.z runs over [-1, 1]."""

    direction: Array  # (d,), the paper's xi, in unit coordinates
    profile: Function  # the paper's g
    alpha: float | None = None  # |g(u) - g(v)| <= lipschitz |u - v|^alpha, where that is known
    lipschitz: float | None = None
    expression: Expression | None = None  # the profile, with t as its one input

    @classmethod
    def of(
        cls,
        direction: Array,
        expression: Expression,
        alpha: float | None = None,
        lipschitz: float | None = None,
        function: Function | None = None,
    ) -> "Ridge":
        """The ridge with this profile. `function`, if given, computes it on (n, 1) points."""

        def profile(t: Array) -> Array:
            return (function or expression)(np.reshape(t, (-1, 1))).reshape(np.shape(t))

        return cls(direction, profile, alpha, lipschitz, expression)

    @cached_property
    def landmarks(self) -> Array:
        """Values of t on and around features that sampling misses, ascending."""
        return landmarks(self.expression, Domain.cube(1))[:, 0] if self.expression else np.empty(0)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The target is sum_j amplitudes[j] cos(frequencies[j].z + phases[j])."""

    amplitudes: Array  # (j,)
    frequencies: Array  # (j, d), in unit coordinates
    phases: Array  # (j,)

    def __call__(self, z: Array) -> Array:
        return np.cos(z @ self.frequencies.T + self.phases) @ self.amplitudes


@dataclass(frozen=True, eq=False)
class Target:
    label: str
    formula: str  # plain text; for a typed target, the user's own
    domain: Domain
    function: Function  # (n, d) in the user's units -> (n,)
    ridge: Ridge | None = None
    spectrum: Spectrum | None = None
    smoothness: float | None = None  # in H^r for every r below this, where that is known
    names: tuple[str, ...] = ()  # of the inputs, if not x1..xd
    notes: tuple[str, ...] = ()  # what the user should know, a sentence each
    derivatives: Derivatives | None = None  # where they can be bounded; a spectrum implies them
    expression: Expression | None = None  # `function` as a formula, if it has one

    @classmethod
    def of(cls, formula: str, domain: Domain, expression: Expression, **known: Any) -> "Target":
        return cls("", formula, domain, expression, expression=expression, **known)

    @classmethod
    def of_ridge(cls, label: str, formula: str, domain: Domain, ridge: Ridge) -> "Target":
        def function(x: Array) -> Array:
            # Round-off can carry t just past an end, where a profile may not exist.
            return ridge.profile(np.clip(domain.to_unit(x) @ ridge.direction, -1.0, 1.0))

        weights = ridge.direction / domain.radius
        t = apply("-", weighted(weights), number(float(weights @ domain.centre)))
        expression = ridge.expression and ridge.expression.replaced({leaf(INPUT, 0): t})
        return cls(label, formula, domain, function, ridge, expression=expression)

    def __call__(self, x: Array) -> Array:
        return self.function(x)

    @property
    def dim(self) -> int:
        return self.domain.dim

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.names or tuple(f"x{i + 1}" for i in range(self.dim))

    @property
    def least_order(self) -> int:
        """The least whole smoothness above d/2 + 2, which Theorem 9 asks for."""
        return self.dim // 2 + 3

    @property
    def meets_theorem_9(self) -> bool | None:
        """Whether it is smooth enough for Theorem 9; None where that is not known."""
        return None if self.smoothness is None else self.least_order < self.smoothness

    @cached_property
    def landmarks(self) -> Array:
        """(n, d) points on and around features that sampling misses, such as a narrow peak."""
        if self.ridge:
            return self.domain.along(self.ridge.direction, self.ridge.landmarks)
        return (
            landmarks(self.expression, self.domain) if self.expression else np.empty((0, self.dim))
        )

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Typical inputs. For a ridge t is drawn evenly, since even draws of x have t near 0."""
        if self.ridge is None:
            return self.domain.uniform(count, rng)
        t = rng.permutation((np.arange(count) + rng.random(count)) * 2 / count - 1)
        return self.domain.along(self.ridge.direction, t, rng)
