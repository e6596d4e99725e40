"""A line plus bends: the sum that both the fit of a target and the fit of a table work on.

A bend is a ReLU whose corner may be rounded. A point is a column that ends in a 1, so the line
and each plane hold a direction and then an offset.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.optimisers.gauss_newton import normal_matrix
from mdcnn.ridge_sum import RidgeSum

Chunks = Iterable[tuple[Array, Array]]  # (r + 1, n) points and (n,) values, a few at a time


def rounded_relu(v: Array, blur: float) -> tuple[Array, Array]:
    """The mean of relu(v + t) over |t| < blur, and its slope: a corner rounded to a parabola."""
    slopes = v * (0.5 / max(blur, 1e-100))  # in place from here on: this is most of a table's fit
    slopes += 0.5
    values = slopes.clip(0.0, 1.0, out=slopes) * -blur
    values += v
    values += blur
    return np.multiply(values, slopes, out=values), slopes


def _bend(planes: Array, points: Array, blur: float, out: Array | None = None) -> Array:
    """(m, n): each bend at each point, before its weight."""
    out = np.matmul(planes, points, out=out)
    if blur:
        out[:] = rounded_relu(out, blur)[0]
        return out
    return out.clip(0.0, np.inf, out=out)  # faster than np.maximum


def column_products(planes: Array, chunks: Chunks, blur: float = 0.0) -> Array:
    """The Gram matrix of the points' coordinates, the bends at these planes and the values."""

    def columns(points: Array, values: Array) -> Array:
        stacked = np.empty((len(points) + len(planes) + 1, len(values)))
        stacked[: len(points)], stacked[-1] = points, values
        _bend(planes, points, blur, out=stacked[len(points) : -1])
        return stacked

    products = normal_matrix(columns(*chunk) for chunk in chunks)
    products += np.tril(products, -1).T
    return products.astype(np.float64, copy=False)


@dataclass(frozen=True, eq=False)
class BendSum:
    """line.p + sum_j weights[j] rounded_relu(planes[j].p, blur) at a point p."""

    line: Array  # (r + 1,)
    planes: Array  # (m, r + 1)
    weights: Array  # (m,)
    blur: float = 0.0

    def __call__(self, points: Array) -> Array:
        """The sum at (r + 1, n) points."""
        return self.line @ points + self.weights @ _bend(self.planes, points, self.blur)

    @property
    def terms(self) -> int:
        return len(self.weights)

    @property
    def nbytes(self) -> int:
        return self.line.nbytes + self.planes.nbytes + self.weights.nbytes

    def errors(self, chunks: Chunks) -> Array:
        return np.concatenate([self(points) - values for points, values in chunks])

    def divided(self, lengths: Array) -> "BendSum":
        """The same sum of sharp bends, with each plane divided by its length."""
        return replace(self, planes=self.planes / lengths[:, None], weights=self.weights * lengths)

    def arranged(self, points: Array, values: Array) -> "BendSum":
        """The same sum of sharp bends, each in turn the one that leaves least of the values.

        Since relu(v) = v + relu(-v), each can be turned to be 0 at most points. That keeps it
        small, and the line carries the rest.
        """
        is_turned = np.mean(self.planes @ points > 0, axis=1) > 0.5
        line = self.line + self.weights[is_turned] @ self.planes[is_turned]
        planes = np.where(is_turned[:, None], -self.planes, self.planes)
        terms = _bend(planes, points, 0.0) * self.weights[:, None]
        products = terms @ terms.T
        gains = 2 * terms @ (values - line @ points) - products.diagonal()
        order = []
        for _ in range(self.terms):
            order.append(int(np.argmax(gains)))
            gains -= 2 * products[order[-1]]
            gains[order[-1]] = -np.inf
        return BendSum(line, planes[order], self.weights[order])

    def ridge_sum(self, domain: Domain, frame: Array, level: float, spread: float) -> RidgeSum:
        """level + spread * this sum of sharp bends, where p = frame @ (unit coordinates, 1)."""
        line, planes, weights = spread * self.line @ frame, self.planes @ frame, self.weights
        if not self.terms:  # a construction needs one
            planes, weights = np.eye(1, domain.dim + 1), np.zeros(1)
        directions, thresholds = planes[:, :-1].copy(), -planes[:, -1]
        constant = level + float(line[-1])
        return RidgeSum(domain, constant, line[:-1], directions, thresholds, spread * weights)
