"""What every architecture provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mdcnn.architectures.round_off import of_ridge
from mdcnn.limits import Limit
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum

CHANNELS = 4


@dataclass(frozen=True)
class Layout:
    """All that fixes a network's shape, but for its number of terms."""

    dim: int
    ridge: bool  # the sum has one direction
    filter_size: int = 3  # as asked for; the paper's s
    channels: int = CHANNELS  # for compact sums and compiled formulas

    @classmethod
    def of(cls, fit: RidgeSum, filter_size: int = 3, channels: int = CHANNELS) -> "Layout":
        return cls(fit.domain.dim, fit.is_ridge, filter_size, channels)


@dataclass(frozen=True)
class Architecture:
    label: str
    summary: str  # one plain sentence, which says whose construction it is
    build: Callable[[Any, Layout], Network]  # of an approximant of its kind
    outline: Callable[[Layout, Any], Outline]  # the shape, unbuilt; for a sum, from its terms
    fixed_depth: bool = False  # terms add width, not layers
    ridge_only: bool = False
    from_formula: bool = False  # it builds a compiled formula, and not a fitted sum
    channels: int = CHANNELS  # unless others are asked for
    # What it takes of any limit of its own, for a number of terms.
    demands: Callable[[Layout, int], dict[Limit, int]] = lambda layout, terms: {}
    # How far float64 can carry a network built from even knots away from the exact interpolant.
    round_off: Callable[[RidgeSum, Network], float] = of_ridge
    # What the user should know about how the layout was adapted, a sentence each.
    notes: Callable[[Layout], tuple[str, ...]] = lambda layout: ()
