"""A smooth function of one value: the cheapest pieces that follow it, and their proved error.

The proof first cuts the range into patches on which the function is, to round-off, a polynomial of
degree DEGREE. There samples bound its distance from any other polynomial.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from mdcnn.arrays import Array
from mdcnn.deep import discs
from mdcnn.deep.linear import Span, size
from mdcnn.deep.pieces import DEGREE, PEAK, POINTS, Pieces
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.ridge_sum import EPSILON
from mdcnn.targets.expression import Expression, at
from mdcnn.targets.intervals import Interval
from mdcnn.targets.repair import RepairedFormula

_ORDERS = 8  # higher ones pay only where a single piece then does
_WIDER = 4  # a patch's disc, over the patch
_NARROWEST = 2.0**-48
_MOST_PATCHES, _MOST_PIECES = 4096, 2048
_GRID = np.linspace(0, 1, 4097)
_TRIAL = np.linspace(0, 1, 35)[None, 1:-1]  # where a piece's error is estimated


class Curve:
    """`expression`, of one input, over `span`. Here that input is scaled to u in [0, 1]."""

    def __init__(self, expression: Expression, span: Span, values: Span) -> None:
        self.expression, self.span, self.values = expression, span, values
        self.noise = 16 * EPSILON * size(values)
        self.edges, self.tails, self.ranges = self._patches()
        self.is_bounded = bool(np.isfinite(self.ranges[~np.isfinite(self.tails)]).all())
        self._repair = None if self.is_bounded else self._repaired()
        # An even sample of a piece could miss a narrow peak, but the patches crowd around one.
        self._probes = (
            self.edges[:-1, None] + np.diff(self.edges)[:, None] * _TRIAL[:, ::16]
        ).ravel()
        self._probed = self(self._probes)
        self.fit = lru_cache(64)(self._fit)
        # Every tolerance starts from these, for each order.
        self._whole = cache(partial(self._misses, np.array([0.0, 1.0])))
        self._by_patch = cache(lambda order: self._misses(self.edges, order)[0])

    @property
    def has_steep_point(self) -> bool:
        """Such as a root at 0."""
        return bool((np.diff(self.edges) <= _NARROWEST).any())

    def __call__(self, u: Array) -> Array:
        """Where it has no value, which no true input reaches, it takes the nearest."""
        y = self.expression(self._x(u).reshape(-1, 1))
        if self._repair:
            is_lost, spline = self._repair
            lost = (np.interp(u.ravel(), _GRID, is_lost) > 0) | np.isnan(y)
            y[lost] = spline(u.ravel()[lost])
        if (missing := np.isnan(y)).any():
            y[missing] = self._enclosed(Interval.of(u.ravel()[missing])).high
        return np.nan_to_num(y).clip(*self.values).reshape(u.shape)

    def _x(self, u: Any) -> Any:
        return self.span[0] + (self.span[1] - self.span[0]) * u

    def _repaired(self) -> tuple[Array, Callable[[Array], Array]] | None:
        """Where 64 bits lose digits, as in (1 - cos t)/t^2; and a spline of the true values."""
        from scipy.interpolate import CubicSpline  # slow to load, and seldom wanted

        x = self._x(_GRID)[:, None]
        try:
            values = RepairedFormula(self.expression, Domain.cube(1, *self.span), ["t"], x[3::7])(x)
        except InputError:  # a true pole
            return None
        is_lost = np.abs(self.expression(x) - values) > 4 * self.noise
        return np.convolve(is_lost, np.ones(5), "same"), CubicSpline(_GRID, values)

    def _enclosed(self, u: Interval) -> Interval:
        found = self.expression.fold(at(self._x(u)[None]))
        # True values are within `values`, so nothing is lost by cutting others off.
        is_known = np.isfinite(found.high - found.low)
        return Interval(
            *(np.where(is_known, e.clip(*self.values), e) for e in (found.low, found.high))
        )

    def _patches(self) -> tuple[Array, Array, Array]:
        """Their edges; how far each is from a polynomial, or infinity; and its (2,) range."""
        left, width, done = np.zeros(1), 1.0, []
        while len(left):
            centres = self._x(left + width / 2)
            radii = np.full(len(left), _WIDER * (self.span[1] - self.span[0]) * width / 2)
            tails = 2 * discs.reach(self.expression, centres, radii) / _WIDER ** (DEGREE + 1)
            found = self._enclosed(Interval(left, left + width))
            is_smooth = tails <= 4 * self.noise
            settled = is_smooth | (found.high <= found.low + self.noise)
            settled |= width <= _NARROWEST or len(left) > _MOST_PATCHES / 2
            rows = [left, np.where(is_smooth, tails, np.inf), found.low, found.high]
            done.append(np.column_stack(rows)[settled])
            width /= 2
            left = np.concatenate([left[~settled], left[~settled] + width])
        table = np.vstack(done)
        table = table[np.argsort(table[:, 0])]
        return np.append(table[:, 0], 1.0), table[:, 1], table[:, 2:]

    def error(self, pieces: Pieces) -> float:
        """A proved bound on the distance between the two."""
        edges = np.union1d(self.edges, pieces.knots)
        patch = np.searchsorted(self.edges, edges[:-1], "right") - 1
        piece = np.searchsorted(pieces.knots, edges[:-1], "right") - 1
        u = edges[:-1, None] + np.outer(np.diff(edges), POINTS)
        v = (u - pieces.knots[piece, None]) / np.diff(pieces.knots)[piece, None]
        ours, truth = pieces.values(piece, v), self._enclosed(Interval.of(u))
        sampled = np.maximum(truth.high - ours, ours - truth.low).max(axis=1)
        by_samples = PEAK * sampled + (1 + PEAK) * self.tails[patch]
        whole, beyond = self._enclosed(Interval(edges[:-1], edges[1:])), PEAK * np.ptp(ours, axis=1)
        by_ranges = np.maximum(whole.high - ours.max(axis=1), ours.min(axis=1) - whole.low) + beyond
        rounding = 8 * EPSILON * np.abs(pieces.lines).max(axis=1).sum()
        return float(np.minimum(by_samples, by_ranges).max() + rounding)

    def _fit(self, tolerance: float, hinges: int) -> tuple[Pieces, float]:
        """The pieces that take the fewest layers of so many hinges, and their error."""
        tolerance = max(tolerance, 4 * self.noise)
        meshes = []
        for order in range((DEGREE + 1) // 2 if hinges >= 2 else 1):
            if order >= _ORDERS and self._whole(order)[0][0] > tolerance:
                continue
            edges, pieces = self._mesh(order, tolerance)
            layers = _layers(pieces, tolerance, hinges) * (1 + 9 * (len(edges) > _MOST_PIECES))
            meshes.append((layers, order, edges))
            if len(edges) == 2:  # one piece is enough, so a higher order can only cost more
                break
        tried: list[Pieces] = []
        for layers, order, edges in sorted(
            meshes
        ):  # steep lines cost digits, so fewer may do better
            if tried and (tried[-1].round_off <= tolerance / 2 or layers > 4 * min(meshes)[0]):
                break
            tried.append(self._finished(edges, order, tolerance))
        pieces = min(tried, key=lambda each: max(each.round_off, tolerance / 2))
        return pieces, self.error(pieces) if self.is_bounded else tolerance

    def _finished(self, edges: Array, order: int, tolerance: float) -> Pieces:
        """Halve each piece that misses, and then part them."""
        while len(edges) <= _MOST_PIECES:
            bad = (self._misses(edges, order)[0] > tolerance) & (np.diff(edges) >= 2 * _NARROWEST)
            if not bad.any():
                break
            edges = np.union1d(edges, (edges[:-1] + edges[1:])[bad] / 2)
        return Pieces.through(self, self._parted(edges, tolerance * bool(order)), order)

    def _misses(self, edges: Array, order: int) -> tuple[Array, Pieces]:
        """Each piece's error, estimated as if there were no gaps."""
        pieces = Pieces.through(self, np.array([edges[:-1], edges[1:]]), order)
        ours = pieces.values(np.arange(len(edges) - 1) * (2 if order else 1), _TRIAL)
        truth = self(edges[:-1, None] + np.diff(edges)[:, None] * _TRIAL)
        misses, piece = np.abs(ours - truth).max(axis=1), edges[1:-1].searchsorted(self._probes)
        v = (self._probes - edges[piece]) / np.diff(edges)[piece]
        ours = pieces.values(piece * (2 if order else 1), v[:, None])[:, 0]
        np.maximum.at(misses, piece, np.abs(ours - self._probed))
        return misses, pieces

    def _mesh(self, order: int, tolerance: float) -> tuple[Array, Pieces]:
        """Edges that give every piece about the same error, which goes as width^(2 order + 2)."""
        misses, pieces = self._whole(order)
        if misses.max() <= tolerance:
            return np.array([0.0, 1.0]), pieces
        edges, misses = self.edges, self._by_patch(order)
        for _ in range(3):
            loads = np.cumsum((misses / (0.7 * tolerance)) ** (1 / (2 * order + 2)) + 1e-9)
            places = np.linspace(0, loads[-1], min(math.ceil(loads[-1]), _MOST_PIECES) + 1)
            edges = np.interp(places, np.append(0.0, loads), edges)
            edges = np.unique(np.round(edges / _NARROWEST)) * _NARROWEST
            misses, pieces = self._misses(edges, order)
        return edges, pieces

    def _parted(self, edges: Array, tolerance: float) -> Array:
        """(2, pieces) ends, around the widest gaps that a chord bridges within the tolerance."""
        joins, widths = edges[1:-1], np.diff(edges)
        half = np.minimum(widths[1:], widths[:-1]) / 4 * bool(tolerance)
        for _ in range(5 if len(joins) else 0):  # eight halvings at a time
            halves = np.outer(0.5 ** np.arange(8), half)
            values = self(joins[:, None] + halves[..., None] * np.linspace(-1, 1, 5))
            chords = np.linspace(values[..., 0], values[..., -1], 5, axis=-1)
            sags = np.abs(values - chords).max(axis=-1) > 0.8 * tolerance
            halvings = (sags & (halves > _NARROWEST / 4)).cumprod(axis=0).sum(axis=0)
            half *= 0.5**halvings
            if halvings.max() < 8:
                break
        return np.array([np.append(0.0, joins + half), np.append(joins - half, 1.0)])


def _layers(pieces: Pieces, tolerance: float, hinges: int) -> float:
    """About how many they take."""
    if not pieces.order:
        return math.ceil((len(pieces.knots) - 2) / max(hinges, 1))
    lines = (pieces.order + 2) * math.ceil((len(pieces.knots) - 2) / hinges)
    sizes = np.abs(pieces.lines[1:]).max(axis=1)[::-1].cumsum() * pieces.order / tolerance
    digits = np.log(np.maximum(sizes, 1.0))
    gain = math.log(max(hinges // 2 * (hinges - hinges // 2), hinges))
    return lines + np.ceil(digits / gain).sum() + math.ceil(digits[-1] / math.log(hinges**2))
