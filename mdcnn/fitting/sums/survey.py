"""What the fit learns about a target before it starts, and the samples that it then draws."""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array
from mdcnn.fitting.sums.knobs import K
from mdcnn.fitting.sums.model import BLOCK, Sample
from mdcnn.targets.target import Target


def evaluate(target: Target, z: Array) -> Array:
    domain = target.domain
    with np.errstate(all="ignore"):
        return target(np.clip(domain.from_unit(domain.clip(z)), domain.low, domain.high))


def even_points(count, dim, rng):
    root = 2.0
    for _ in range(60):
        root = (1 + root) ** (1 / (dim + 1))
    if dim > K.get("qd", 12):
        return rng.uniform(-1, 1, (count, dim))
    if K.get("sobol"):
        from scipy.stats import qmc

        return 2 * qmc.Sobol(dim, seed=rng).random_base2(int(np.ceil(np.log2(count))))[:count] - 1
    return (
        2 * ((rng.random(dim) + np.outer(np.arange(count), root ** -np.arange(1.0, dim + 1))) % 1)
        - 1
    )


@dataclass(frozen=True, eq=False)
class Survey:
    target: Target
    level: float
    spread: float
    basis: Array  # (d, r)
    bends: Array  # (k, r)

    @classmethod
    def of(cls, target: Target, rng: np.random.Generator) -> "Survey":
        domain, dim = target.domain, target.dim
        y = evaluate(
            target,
            domain.to_unit(np.vstack([domain.uniform(2048, rng), domain.extremes(256, rng)])),
        )
        y = y[np.isfinite(y)]
        level = float(y.mean())
        spread = float(y.std()) or abs(level) or 1.0
        z = 0.999 * domain.to_unit(domain.uniform(256, rng))
        slopes = (
            np.column_stack(
                [evaluate(target, z + s) - evaluate(target, z - s) for s in 1e-5 * np.eye(dim)]
            )
            / spread
        )
        bends = np.nan_to_num(slopes - np.roll(slopes, 1, 0))
        bends = bends[np.abs(bends).max(axis=1) > 1e-12]
        return cls(target, level, spread, np.eye(dim), bends if len(bends) else np.eye(dim))

    def sample(self, terms: int, rng: np.random.Generator) -> Sample:
        domain = self.target.domain
        count = min(max(K["nmin"], K["per"] * terms * (1 + self.basis.shape[1])), 65536)
        count -= count % BLOCK
        z = domain.clip(K["stretch"] * even_points(count, domain.dim, rng))
        extremes = rng.permutation(domain.to_unit(domain.extremes(count // 8, rng)))
        z[::8] = extremes[: count // 8]
        z[0] = 0
        weights = np.ones(count)
        weights[::8] = K["ew"]
        y = (evaluate(self.target, z) - self.level) / self.spread
        weights[~np.isfinite(y)] = 1e-30
        points = np.column_stack([np.ones(count), z @ self.basis]) * weights[:, None]
        return Sample(
            points,
            np.nan_to_num(y, posinf=0, neginf=0) * weights,
            1e-13 * (1 + abs(self.level) / self.spread),
        )
