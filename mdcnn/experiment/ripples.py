"""Search for the largest error of a compiled network.

That error is a sum of ripples, each far finer than the last, so its gradient says nothing. Instead
the worst points so far are varied at every scale.
"""

import numpy as np

from mdcnn.arrays import Array
from mdcnn.network import Network
from mdcnn.targets.target import Target

_WORK = 1.5e9  # multiplications
_KEPT, _ROUNDS = 24, 24


def worst_points(
    network: Network, target: Target, x: Array, gaps: Array, seed: int, bound: float | None
) -> Array:
    """Start from the (n, d) points x, whose errors are `gaps`. Stop once near a proved bound."""
    domain, rng = target.domain, np.random.default_rng(seed)
    trials = int(np.clip(_WORK / _ROUNDS / network.outline.multiplications, 192, 3072))
    z, heights = domain.to_unit(x), np.abs(gaps)
    for _ in range(_ROUNDS):
        order = np.argsort(-heights)
        # Equal heights are mostly one summit, and the others deserve a turn.
        order = order[
            np.sort(
                np.unique(np.round(heights[order] / (heights.max() or 1), 3), return_index=True)[1]
            )
        ]
        z, heights = z[order[:64]], heights[order[:64]]
        if bound is not None and heights[0] >= 0.985 * bound:
            break
        new = domain.clip(_varied(z, trials, rng))
        points = domain.from_unit(new)
        z, heights = (
            np.vstack([z, new]),
            np.append(heights, np.abs(network(points) - target(points))),
        )
    return domain.from_unit(z[np.argsort(-heights)[:_KEPT]])


def _varied(z: Array, count: int, rng: np.random.Generator) -> Array:
    """Points near the first of z, or with a few inputs changed, or with one or two repeated."""
    dim, rows = z.shape[1], np.arange(count)[:, None]
    new, other = z[(rng.random((2, count)) ** 2 * len(z)).astype(int)]
    share = rng.choice([1 / dim, 2 / dim, 0.5, 1.0], (count, 1))
    moves = rng.standard_normal(new.shape) * 10 ** rng.uniform(-7, 0.5, (count, 1))
    moves[::8] = (other - new)[::8]
    new = new + moves * (rng.random(new.shape) < share)
    if dim > 3:  # a term over positions has the same error wherever the same inputs meet it
        period = rng.integers(1, 3, (count, 1))
        repeated = new[rows, rng.integers(dim - 1, size=(count, 1)) + np.arange(dim) % period]
        new[::3] = repeated[::3]
    return new
