"""What the fit learns about a target before it starts: its scale, and the directions it uses."""

from dataclasses import dataclass

import numpy as np

from mdcnn.arrays import Array
from mdcnn.progress import pulse
from mdcnn.targets.target import Target

PROBES = 2048  # points at which the target is evaluated
GRADIENTS = 256  # and those at which it is differentiated
STEP = 1e-5  # of a central difference
NEGLIGIBLE = 1e-8  # beside the spread; a little above the error of those differences


@dataclass(frozen=True, eq=False)
class Survey:
    """The fit sees (target - level) / spread, as a function of z @ basis."""

    level: float
    spread: float
    basis: Array  # (d, r), orthonormal
    turns: Array  # (k, d): unit directions along which the target's gradient changes

    @property
    def hints(self) -> list[Array]:
        """Sets of directions worth trying, in the basis: the inputs' axes, and the turns."""
        sets = (self.basis, self.turns @ self.basis)
        return [each[np.linalg.norm(each, axis=1) > 1e-3] for each in sets]

    @property
    def nbytes(self) -> int:
        return self.basis.nbytes + self.turns.nbytes


def evaluate(target: Target, z: Array) -> Array:
    """The target at points of its domain, in unit coordinates; NaN where it is not finite."""
    pulse()
    domain = target.domain
    with np.errstate(all="ignore"):  # round-off may carry a point on a face just outside
        y = target(np.clip(domain.from_unit(z), domain.low, domain.high))
    return np.where(np.isfinite(y), y, np.nan)


def survey(target: Target, rng: np.random.Generator) -> Survey:
    """Probe the target for its median and spread, and for the span of its gradients."""
    domain = target.domain
    drawn = [domain.uniform(PROBES, rng), domain.extremes(PROBES // 4, rng)]
    z = domain.to_unit(np.vstack([*drawn, target.landmarks]))
    y = evaluate(target, z)
    level = float(np.nanmedian(y))
    largest = float(np.nanmax(np.abs(y - level)))
    spread = largest * float(np.nanstd(y / largest)) if largest else abs(level) or 1.0

    inside = (1 - 2 * STEP) * z[:GRADIENTS]
    steps = STEP * np.eye(target.dim)
    rises = [evaluate(target, inside + step) - evaluate(target, inside - step) for step in steps]
    gradients = np.nan_to_num(np.column_stack(rises) / spread / (2 * STEP))
    turns = np.diff(gradients, axis=0)  # a bend changes the gradient along its own direction
    lengths = np.linalg.norm(turns, axis=1)
    turns = turns[lengths > NEGLIGIBLE] / lengths[lengths > NEGLIGIBLE, None]
    basis = _span(gradients) if len(turns) else np.eye(target.dim)
    if np.any(np.abs(_moved_across(basis, target, z, rng) - y) > NEGLIGIBLE * spread):
        basis = np.eye(target.dim)  # the gradients missed something, such as a jump
    return Survey(level, spread, basis, turns if len(turns) else basis)


def _span(gradients: Array) -> Array:
    """An orthonormal basis for the gradients: the axes, if they span everything."""
    _, strengths, directions = np.linalg.svd(gradients, full_matrices=False)
    rank = int(np.sum(strengths > NEGLIGIBLE * strengths[0]))
    return directions[:rank].T.copy() if rank < len(strengths) else np.eye(len(strengths))


def _moved_across(basis: Array, target: Target, z: Array, rng: np.random.Generator) -> Array:
    """The target after each point has moved at right angles to the basis, within the domain."""
    move = rng.permutation(z) - z
    move -= move @ basis @ basis.T
    for shrink in [0.5] * 12 + [0.0]:
        is_outside = np.any(np.abs(target.domain.clip(z + move) - (z + move)) > 1e-12, axis=1)
        move[is_outside] *= shrink
    return evaluate(target, z + move)
