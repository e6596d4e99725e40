"""Search the domain for the inputs at which a sum or a network is furthest from its target."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.landmarks import creases, onto
from mdcnn.targets.target import Ridge, Target

Model = RidgeSum | Network

_STEPS = 12  # of one climb
_KEPT = 24  # points that are returned
_NUDGE = 1e-7  # for the slope of a target that has no formula


def worst_on_ridge(fit: RidgeSum, ridge: Ridge) -> Array:
    """Values of t. Look inside every knot interval, since a grid can fall on the knots; zoom in."""

    def gap(t: Array) -> Array:
        return np.abs(fit.profile(t.ravel()) - ridge.profile(t.ravel())).reshape(t.shape)

    grid = np.linspace(-1, 1, 513)
    edges = np.unique(np.concatenate([fit.thresholds.clip(-1, 1), grid, ridge.landmarks]))
    centres, halves = (edges[1:] + edges[:-1]) / 2, np.diff(edges) / 2
    steps = np.linspace(-1, 1, 17)
    found = []
    for kept in (512, 64, *[16] * 18):
        t = (centres[:, None] + halves[:, None] * steps).clip(-1, 1)
        gaps = gap(t)
        best = np.argsort(-gaps.max(axis=1))[:kept]
        centres, halves = t[best, gaps[best].argmax(axis=1)], halves[best] / 8
        found.append(centres)
    return np.concatenate([found[0], found[-1], edges[np.argsort(-gap(edges))[:16]], [-1.0, 1.0]])


def worst_points(model: Model, target: Target, x: Array, gaps: Array, seed: int) -> Array:
    """Climb from the worst of the (n, d) points x, whose errors are `gaps`, and from afar.

    The error of a good fit has many summits of nearly one height. So each round climbs again from
    around the highest so far, and from new places, with strides of every length.
    """
    domain, rng = target.domain, np.random.default_rng(seed)
    climbers, rounds = _effort(domain.dim)
    sharp = creases(target.expression, domain) if target.expression and not target.ridge else []
    starts = domain.to_unit(x)
    order = np.argsort(-np.abs(gaps))
    z, heights = starts[order[:climbers]], np.abs(gaps[order[:climbers]])
    for done in range(rounds):
        fresh = order[(rng.random(climbers) ** 4 * len(order)).astype(int)] if done else order
        trials = starts[fresh[:climbers]]
        if done:
            near = _jittered(z[(rng.random(climbers) ** 2 * len(z)).astype(int)], rng)
            share = climbers if done == rounds - 1 else 2 * climbers // 3
            trials[:share] = near[:share]
        reached, found = _climb(model, target, domain.clip(trials), rng)
        z, heights = np.vstack([z, reached]), np.append(heights, found)
        for crease in sharp[done % 4 :: 4] if len(sharp) > 4 else sharp:
            near = domain.from_unit(domain.clip(_jittered(z[_distinct(z, heights, climbers)], rng)))
            near = onto(crease, near, domain, rounds=6)
            z = np.vstack([z, domain.to_unit(near)])
            heights = np.append(heights, np.abs(model(near) - target(near)))
        best = _distinct(z, heights, climbers // 2)
        z, heights = z[best], heights[best]
    return domain.from_unit(z[:_KEPT])


def _effort(dim: int) -> tuple[int, int]:
    """Climbers and rounds."""
    return (256, 4) if dim <= 3 else (256, 6) if dim <= 7 else (384, 12)


def _distinct(z: Array, heights: Array, count: int) -> Indices:
    """The highest points, with one for each neighbourhood."""
    order = np.argsort(-heights)
    cells = np.rint(z[order] * 24 / z.shape[1] ** 0.75 + 0.01) @ np.sqrt(2 + np.arange(z.shape[1]))
    return order[np.sort(np.unique(cells, return_index=True)[1])[:count]]


def _jittered(z: Array, rng: np.random.Generator) -> Array:
    """Each point moved a little in all inputs, or to the far side in a few."""
    small = z + rng.standard_normal(z.shape) * 10 ** rng.uniform(-3, -0.3, (len(z), 1))
    flipped = np.where(rng.random(z.shape) < rng.uniform(0, 0.35, (len(z), 1)), -z, z)
    return np.where(rng.random((len(z), 1)) < min(0.08 * z.shape[1], 0.7), flipped, small)


def _climb(model: Model, target: Target, z: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The highest point that each climber reaches, in unit coordinates, and its height.

    Strides shrink whatever happens, and directions are averaged. That follows the crest of a kink,
    where a search that demands a rise at each step would stall.
    """
    domain = target.domain
    stride = 10 ** rng.uniform(-2.3, -0.7, (len(z), 1)) * min(domain.dim / 2, 10)
    stride[::5] *= 10 ** rng.uniform(-6, 0, stride[::5].shape)  # for narrow peaks
    best, heights, way = z.copy(), np.zeros(len(z)), np.zeros_like(z)
    for _ in range(_STEPS):
        gaps, slopes = _gap_with_slopes(model, target, z)
        higher = np.abs(gaps) > heights
        best[higher], heights[higher] = z[higher], np.abs(gaps[higher])
        slopes *= np.sign(gaps)[:, None]
        slopes[~np.isfinite(slopes) | ((np.abs(z) == 1) & (slopes * z > 0))] = 0.0
        slopes[::2] = np.sign(slopes[::2])  # so that one steep input does not stall the others
        sizes = np.sqrt(np.einsum("nd,nd->n", slopes, slopes) / domain.dim)[:, None]
        way = 0.4 * way + slopes / np.maximum(sizes, 1e-300)
        z = domain.clip(z + stride * way)
        stride *= 0.7
    return best, heights


def _gap_with_slopes(model: Model, target: Target, z: Array) -> tuple[Array, Array]:
    """Model minus target, and its gradient in unit coordinates."""
    domain = target.domain
    x = domain.from_unit(z)
    if isinstance(model, RidgeSum):
        inner = z @ model.directions.T - model.thresholds
        pulls = (inner > 0) * model.weights
        y = model.constant + z @ model.linear + np.einsum("nm,nm->n", pulls, inner)
        slopes = model.linear + pulls @ model.directions
    else:
        y, slopes = model.with_slopes(x)
        slopes *= domain.radius
    if target.expression is None:
        nudges = np.where(z > 0, -_NUDGE, _NUDGE)[:, :, None] * np.eye(domain.dim)  # (n, d, d)
        truth = target(x)
        moved = target(domain.from_unit(z[:, None] + nudges).reshape(-1, domain.dim))
        return y - truth, slopes - (moved.reshape(z.shape) - truth[:, None]) / nudges.sum(axis=2)
    truth, own = target.expression.with_slopes(x)
    truth = truth if target.function is target.expression else target(x)
    return y - truth, slopes - own * domain.radius
