"""The points that a sum is fitted on."""

import math

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.sums.model import BLOCK, Sample
from mdcnn.fitting.sums.survey import Survey, evaluate
from mdcnn.targets.target import Target

FEWEST_POINTS = 2048
MOST_POINTS = 65_536
STRETCH = 1.05  # of the even points, so that some land on faces
EXTREME_WEIGHT = 0.35  # of the error at an extreme point, beside an even one
FAR_WEIGHT = 0.25
FAR = 5.0  # a long push, in unit coordinates
LARGEST_VALUE = 1e9  # in spreads; a needle that the survey missed must not overflow
LATTICE_DIMENSIONS = 12  # above this a lattice is no more even than chance


def draw_sample(target: Target, survey: Survey, terms: int, rng: np.random.Generator) -> Sample:
    """Of every eight points, six are even, one is extreme and one is far."""
    domain = target.domain
    count = _size(terms * (1 + survey.basis.shape[1]))
    place = np.arange(count)
    is_extreme, is_far = place % 8 == 0, place % 8 == 1
    is_even = ~(is_extreme | is_far)
    z = np.empty((count, domain.dim))
    z[is_even] = domain.clip(STRETCH * _even_points(domain, int(is_even.sum()), rng))
    z[is_extreme] = _extreme_points(domain, int(is_extreme.sum()), rng)
    z[is_far] = _far_points(domain, survey.bends, int(is_far.sum()), rng)
    if len(landmarks := target.landmarks[::2]):  # the others stay unseen, for measuring the error
        chosen = np.flatnonzero(place % 16 == 2)[: len(landmarks)]
        z[chosen] = domain.to_unit(rng.choice(landmarks, len(chosen), replace=False))
    y = np.concatenate(
        [evaluate(target, part) for part in np.array_split(z, count // FEWEST_POINTS)]
    )
    largest = LARGEST_VALUE * survey.spread
    values = np.clip(np.nan_to_num(y - survey.level), -largest, largest) / survey.spread
    weights = np.select([is_extreme, is_far], [EXTREME_WEIGHT, FAR_WEIGHT], 1.0)
    weights[np.isnan(y)] = 1e-20  # no say for a point such as 0 in sin(x)/x
    points = np.column_stack([np.ones(count), z @ survey.basis])
    points *= weights[:, None]
    values *= weights
    return Sample(points, values, round_off=1e-10 + 1e-15 * abs(survey.level) / survey.spread)


def _size(parameters: int) -> int:
    """Many points for each parameter while they are cheap, and fewer after that."""
    wanted = min(32 * parameters, 450 * math.sqrt(parameters), MOST_POINTS)
    return int(max(wanted, FEWEST_POINTS) // BLOCK) * BLOCK


def _even_points(domain: Domain, count: int, rng: np.random.Generator) -> Array:
    """In unit coordinates: multiples of powers of the generalised golden ratio, modulo 1."""
    if domain.ball or domain.dim > LATTICE_DIMENSIONS:
        return domain.to_unit(domain.uniform(count, rng))
    ratio = 2.0
    for _ in range(60):
        ratio = (1 + ratio) ** (1 / (domain.dim + 1))
    strides = ratio ** -np.arange(1.0, domain.dim + 1)
    return 2 * ((rng.random(domain.dim) + np.outer(np.arange(count), strides)) % 1) - 1


def _extreme_points(domain: Domain, count: int, rng: np.random.Generator) -> Array:
    """The centre, then rays, faces and corners, in unit coordinates."""
    points = domain.to_unit(domain.extremes(count, rng))
    return np.vstack([np.zeros(domain.dim), rng.permutation(points)[: count - 1]])


def _far_points(domain: Domain, bends: Array, count: int, rng: np.random.Generator) -> Array:
    """Points pushed along the target's bends. Among many inputs, chance seldom goes that far."""
    pushes = rng.choice(bends, count) * rng.uniform(-FAR, FAR, (count, 1))
    pushes[::2] = 10 * (pushes[::2] + rng.permutation(pushes[::2]))  # these reach corners
    return domain.clip(domain.to_unit(domain.uniform(count, rng)) + pushes)
