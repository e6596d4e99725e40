"""The set of inputs, and points in it.

Fits and networks work in *unit coordinates* z = (x - centre) / radius, in which the domain is
[-1, 1]^d or the unit ball. Everything that the user sees is in their own units, x.
"""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array


@dataclass(frozen=True, eq=False)
class Domain:
    low: Array  # (d,)
    high: Array  # (d,)
    ball: bool = False  # the ball inside that box
    reach: float = 1.0  # constructions stay exact on the domain enlarged this many times

    @classmethod
    def cube(cls, dim: int, low: float = -1.0, high: float = 1.0) -> "Domain":
        return cls(np.full(dim, low), np.full(dim, high))

    @classmethod
    def unit_ball(cls, dim: int) -> "Domain":
        return cls(-np.ones(dim), np.ones(dim), ball=True)

    @property
    def dim(self) -> int:
        return len(self.low)

    @property
    def centre(self) -> Array:
        return (self.low + self.high) / 2

    @property
    def radius(self) -> Array:
        return (self.high - self.low) / 2

    def to_unit(self, x: Array) -> Array:
        return (x - self.centre) / self.radius

    def from_unit(self, z: Array) -> Array:
        return self.centre + z * self.radius

    def bound(self, directions: Array) -> Array:
        """The largest |a.z| within reach, for each direction a along the last axis."""
        return self.reach * np.linalg.norm(directions, 2 if self.ball else 1, axis=-1)

    def clip(self, z: Array) -> Array:
        """The nearest points of the domain, in unit coordinates."""
        if self.ball:
            return z / np.maximum(np.linalg.norm(z, axis=-1, keepdims=True), 1.0)
        return np.clip(z, -1.0, 1.0)

    def uniform(self, count: int, rng: np.random.Generator) -> Array:
        """(count, d) points drawn evenly, in the user's units."""
        if not self.ball:
            return self.from_unit(rng.uniform(-1, 1, (count, self.dim)))
        z = rng.standard_normal((count, self.dim))
        z *= rng.random((count, 1)) ** (1 / self.dim) / np.linalg.norm(z, axis=1, keepdims=True)
        return self.from_unit(z)

    def extremes(self, count: int, rng: np.random.Generator) -> Array:
        """The points that even draws miss: the centre, rays from it, faces, edges and corners."""
        axes = np.vstack([np.zeros(self.dim), np.eye(self.dim), -np.eye(self.dim)])
        diagonal = np.outer(np.linspace(-1, 1, 33), np.ones(self.dim))
        share = count // 4
        corners = rng.choice([-1.0, 1.0], (share, self.dim))
        rays = corners * rng.random((share, 1))
        faces = rng.uniform(-1, 1, (2 * share, self.dim)) * rng.uniform(1, 4, (2 * share, 1))
        return self.from_unit(self.clip(np.vstack([axes, diagonal, corners, rays, faces])))

    def along(self, direction: Array, t: Array, rng: np.random.Generator | None = None) -> Array:
        """Points with direction.z = t; given `rng`, each strays sideways within the domain."""
        apex = direction if self.ball else np.sign(direction)
        z = np.outer(t, apex / (apex @ direction))
        if rng is not None and self.dim > 1:
            side = rng.standard_normal(z.shape)
            side -= np.outer(side @ direction, direction / (direction @ direction))
            side /= np.linalg.norm(side, 2 if self.ball else np.inf, axis=1, keepdims=True)
            room = np.sqrt(np.maximum(1 - t**2, 0)) if self.ball else 1 - np.abs(t)
            z += side * (room * rng.random(len(t)) ** (1 / (self.dim - 1)))[:, None]
        return self.from_unit(z)
