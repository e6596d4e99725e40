"""The points that a sum is fitted on."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdcnn import progress
from mdcnn.arrays import Array, rms
from mdcnn.domain import Domain
from mdcnn.fitting.bends import BendSum, Chunks
from mdcnn.fitting.sums.survey import Survey, evaluate
from mdcnn.optimisers.gauss_newton import Floats
from mdcnn.targets.target import Target

BLOCK = 128  # points that the loss works on together; a drawn sample holds whole blocks
CHUNK = 512  # points in a work array with a row for each term
WIDE = 24  # points with more coordinates than this are slow to fit
FEWEST_POINTS = 2048
MOST_POINTS = 65_536
STRETCH = 1.05  # of the even points, so that some land on faces
EXTREME_WEIGHT = 0.35  # of the error at an extreme point, beside an even one
FAR_WEIGHT = 0.25
FAR = 5.0  # a long push, in unit coordinates
LARGEST_VALUE = 1e9  # in spreads; a needle that the survey missed must not overflow
LATTICE_DIMENSIONS = 12  # above this a lattice is no more even than chance


@dataclass(frozen=True, eq=False)
class Sample:
    """Bends are homogeneous, so a point is weighted by scaling it, its 1 and its value alike."""

    points: Array  # (n, r + 1), in an order such that any first part is a fair sample
    values: Array  # (n,)
    round_off: float  # an RMS error below this is an exact fit
    _errors: dict[BendSum, Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return self.points.shape[1]

    def head(self, count: int) -> "Sample":
        return Sample(self.points[:count], self.values[:count], self.round_off)

    def chunks(self) -> Chunks:
        for first in range(0, len(self), CHUNK):
            progress.pulse()
            yield self.points[first : first + CHUNK].T, self.values[first : first + CHUNK]

    def errors(self, bends: BendSum) -> Array:
        """At each point. Each stage asks again about the last one's sum, so they are kept."""
        if bends not in self._errors:
            self._errors[bends] = bends.errors(self.chunks())
        return self._errors[bends]

    def rms_error(self, bends: BendSum) -> float:
        return rms(self.errors(bends))

    @cached_property
    def single_blocks(self) -> Floats:
        return self.blocks(np.float32)

    def blocks(self, precision: type[np.floating] = np.float64) -> Floats:
        """The points as (n / BLOCK, r + 1, BLOCK)."""
        return self.points.reshape(-1, BLOCK, self.width).mT.astype(precision, order="C")


def draw_sample(target: Target, survey: Survey, terms: int, rng: np.random.Generator) -> Sample:
    """Points to fit `terms` terms on. Of every eight, six are even, one extreme and one far."""
    domain = target.domain
    count = _size(terms * (1 + survey.basis.shape[1]))
    place = np.arange(count)
    is_extreme, is_far = place % 8 == 0, place % 8 == 1
    is_even = ~(is_extreme | is_far)
    z = np.empty((count, domain.dim))
    z[is_even] = domain.clip(STRETCH * _even_points(domain, int(is_even.sum()), rng))
    z[is_extreme] = _extreme_points(domain, int(is_extreme.sum()), rng)
    z[is_far] = _far_points(domain, survey.turns, int(is_far.sum()), rng)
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
    points = np.column_stack([z @ survey.basis, np.ones(count)])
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


def _far_points(domain: Domain, turns: Array, count: int, rng: np.random.Generator) -> Array:
    """Points pushed along the target's turns. Among many inputs, chance seldom goes that far."""
    pushes = rng.choice(turns, count) * rng.uniform(-FAR, FAR, (count, 1))
    pushes[::2] = 10 * (pushes[::2] + rng.permutation(pushes[::2]))  # these reach corners
    return domain.clip(domain.to_unit(domain.uniform(count, rng)) + pushes)
