"""Points on and around the features of a formula that sampling misses.

Samples cannot find a narrow peak, but bounds can. Where the bounds on some part of the formula
reach far past its samples, something may hide, and the box is split until it is found.
"""

from functools import lru_cache

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.targets.expression import Expression, apply, at
from mdcnn.targets.hazards import hazards
from mdcnn.targets.intervals import Interval

_SAMPLES = 1024
_MOST_PARTS = 32  # that are searched
_BEAM, _PIECES = 32, 8  # the boxes kept, and into how many each is cut
_STEPS = 40_000  # of interval arithmetic, in all
_CLOUD = 256  # points around one feature
_MOST = 4096


def landmarks(expression: Expression, domain: Domain) -> Array:
    """(n, d) points of the domain's box; none where samples see everything."""
    return _landmarks(expression, tuple(domain.low), tuple(domain.high))


@lru_cache(16)
def _landmarks(expression: Expression, low: tuple[float, ...], high: tuple[float, ...]) -> Array:
    rng, box = np.random.default_rng(0), Domain(np.array(low), np.array(high))
    hidden, found = _hiding(expression, box), [np.empty((0, box.dim))]
    for part in hidden:
        peaks = _highest(part, box, _STEPS // len(hidden), rng)
        found += [peaks, _around(part, peaks, box, rng)]
    for crease in creases(expression, box):
        found.append(onto(crease, box.uniform(2 * _BEAM, rng), box, rounds=60))
    points = np.unique(np.vstack(found), axis=0)
    return points if len(points) <= _MOST else rng.permutation(points)[:_MOST]


def creases(expression: Expression, domain: Domain) -> list[Expression]:
    """Formulas that are 0 along a line where this one is sharp.

    It may be vertical there, as sqrt|x - 0.3| is, or have a thin crest, as exp(-1e9 (x - y)^2) has.
    """
    crests = [
        part.arguments[0]
        for hidden in _hiding(expression, Domain(domain.low, domain.high))
        for part in hidden.parts
        if part.name == "abs" or (part.name == "^" and part.arguments[1].constant in (2, 4))
        if not part.is_term and len(part.inputs(domain.dim)) > 1
    ]
    edges = [hazard.clearance for hazard in hazards(expression, domain)]
    return list(dict.fromkeys(edges + crests))[:_MOST_PARTS]


def onto(crease: Expression, x: Array, domain: Domain, rounds: int) -> Array:
    """Points near x where `crease` is 0, by Newton's steps along its gradient."""
    for _ in range(rounds):
        values, slopes = crease.with_slopes(x)
        with np.errstate(all="ignore"):
            steps = slopes * (values / np.sum(slopes**2, axis=1))[:, None]
        steps[~np.isfinite(steps)] = 0.0
        if np.abs(steps).max() < 1e-17:
            break
        x = np.clip(x - steps, domain.low, domain.high)
    return x


def _hiding(expression: Expression, box: Domain) -> list[Expression]:
    """The parts, or their negatives, whose upper bound is furthest above their usual values."""
    sampled = expression.walk(at(box.uniform(_SAMPLES, np.random.default_rng(0)).T))
    bounded = expression.walk(at(Interval(box.low[:, None], box.high[:, None])))
    excess: dict[Expression, float] = {}
    straight: set[Expression] = set()  # linear in the inputs, so largest at a corner
    with np.errstate(all="ignore"):
        for (part, values), (_, bounds) in zip(sampled, bounded, strict=True):
            varying = [a for a in part.arguments if a.constant is None]
            scales = part.name in ("negative", "+", "-", "*") and len(varying) == 1
            adds = part.name in ("+", "-", "sum over", "mean over")
            if not varying or ((scales or adds) and straight.issuperset(varying)):
                straight.add(part)
            elif not scales and len(values := values[np.isfinite(values)]):
                low, high = np.quantile(values, [0.02, 0.98])
                usual = max(high - low, 1e-300)
                whole = apply("max over", part) if part.is_term else part
                excess[whole] = (bounds.high.max() - high) / usual
                whole = apply("min over", part) if part.is_term else part
                excess[apply("negative", whole)] = (low - bounds.low.min()) / usual
    # A feature begins at some inner part, so among equals the shorter goes first.
    ranked = sorted(excess, key=lambda part: -min(excess[part], 1e3))
    return [part for part in ranked if excess[part] > 1][:_MOST_PARTS]


def _highest(part: Expression, box: Domain, steps: int, rng: np.random.Generator) -> Array:
    """Points where `part` is highest, by branch and bound along one input after another."""
    used = part.inputs(box.dim)
    low, high = box.low[None], box.high[None]
    cuts = np.linspace(0, 1, _PIECES + 1)[:, None]
    whole = part.bounds(low, high)
    tight = 1e-3 * min(whole.high[0] - whole.low[0], 1e6)
    extremes = box.extremes(64, rng)
    if len(used) > 8 and (is_top := part(extremes) >= whole.high[0] - tight).any():
        return extremes[is_top][:_BEAM]  # as at the centre or a corner; cutting would take seconds
    for axis in np.resize(used, min(16 * len(used), steps // len(part.parts))):
        edges = low[:, axis] + cuts * (high - low)[:, axis]
        low, high = np.tile(low, (_PIECES, 1)), np.tile(high, (_PIECES, 1))
        low[:, axis], high[:, axis] = edges[:-1].ravel(), edges[1:].ravel()
        bounds = part.bounds(low, high)
        # Chance decides among equal bounds, which spreads the boxes along a ridge.
        kept = np.lexsort((rng.random(len(low)), -bounds.high))[:_BEAM]
        kept = kept[bounds.high[kept] >= min(bounds.low.max(), bounds.high.max())]
        low, high = low[kept], high[kept]
        if (bounds.high[kept] <= bounds.low[kept] + tight).all():
            break
    points = box.uniform(len(low), rng)
    points[:, used] = ((low + high) / 2)[:, used]
    return points


def _around(part: Expression, peaks: Array, box: Domain, rng: np.random.Generator) -> Array:
    """Points at every distance from the peaks, but for those too close to differ from them."""
    centres = peaks[rng.integers(len(peaks), size=2 * _CLOUD)]
    offsets = 10.0 ** rng.uniform(-9, -0.5, (len(centres), 1)) * rng.standard_normal(centres.shape)
    used, points = part.inputs(box.dim), box.uniform(len(centres), rng)
    points[:, used] = np.clip(centres + offsets * box.radius, box.low, box.high)[:, used]
    return points[~np.isclose(part(points), part(centres), rtol=0.01, atol=0)][:_CLOUD]
