"""Damped Gauss-Newton: form J J', add damping to its diagonal, and turn gradients into steps.

A Jacobian J is (weights, points). It may be in single precision, which halves the cost: only the
gradient fixes where a descent ends. Only the lower triangle of a normal matrix J J' is read.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.linalg on first use, which keeps it out of start-up
from numpy.typing import DTypeLike, NDArray

from mdcnn.arrays import Array

Floats = NDArray[np.floating]  # all single or all double
Solver = Callable[[Array], Array]  # a gradient -> the inverse of a matrix times it

_SETTLED = 1e-14  # a step that promises less than this share of the loss is lost in round-off


def normal_matrix(jacobians: Iterable[Floats]) -> Floats:
    """The lower triangle of J J', in Fortran order, given J a few points at a time."""
    total, blas = None, scipy.linalg.blas
    for jacobian in jacobians:
        syrk = blas.ssyrk if jacobian.dtype == np.float32 else blas.dsyrk
        total = syrk(1.0, jacobian.T, 1.0, total, trans=1, lower=1, overwrite_c=True)
    return np.asarray(total)


def solver(normal: Floats, damping: float) -> Solver:
    """Solves with normal + damping I, raising the damping if round-off left that indefinite."""
    for raised in damping * 10.0 ** np.arange(30):
        if (factor := _factorise(normal, raised, np.float64)) is not None:
            return partial(_substitute, factor)
    raise np.linalg.LinAlgError("The normal matrix is not finite.")


def inverse_root(normal: Floats, damping: float) -> Floats:
    """The float32 lower-triangular R with R'R = (normal + damping I)^-1; 0 if there is none."""
    if (factor := _factorise(normal, damping, np.float32)) is None:
        return np.zeros_like(normal)
    return np.tril(scipy.linalg.lapack.strtri(factor, lower=1, overwrite_c=1)[0])


class Linearisation(NamedTuple):
    residuals: Array  # (points,)
    gradient: Array  # J @ residuals, in double precision
    jacobian: Floats


class LevenbergMarquardt:
    """Lowers |residuals|^2 + decay.weights^2. The damping carries over from step to step."""

    def __init__(self) -> None:
        self._damping = 1.0

    def step(
        self, weights: Array, here: Linearisation, residuals: Callable[[Array], Array], decay: Array
    ) -> Array:
        """Weights with a lower loss, or the same ones at a minimum or if eight dampings fail."""

        def loss(errors: Array, weights: Array) -> float:
            return float(errors @ errors + decay @ weights**2)

        normal, gradient = normal_matrix([here.jacobian]), here.gradient + decay * weights
        before, points = loss(here.residuals, weights), len(here.residuals)
        for _ in range(8):
            if (factor := _factorise(normal, decay + self._damping, np.float64)) is not None:
                move = _substitute(factor, gradient)
                if move @ gradient < _SETTLED * before:
                    break
                moved = weights - move
                if loss(residuals(moved), moved) < before:
                    self._damping = max(self._damping / 3, 1e-7 * points)
                    return moved
            self._damping = min(self._damping * 4, 1e3 * points)
        return weights


def _factorise(normal: Floats, damping: Array | float, precision: DTypeLike) -> Floats | None:
    """Cholesky's factor of normal + diag(damping), in the lower triangle; None if indefinite."""
    damped = np.array(normal, precision, order="F")
    damped.ravel("K")[:: len(damped) + 1] += damping
    potrf = scipy.linalg.lapack.spotrf if precision is np.float32 else scipy.linalg.lapack.dpotrf
    factor, failed = potrf(damped, lower=1, clean=0, overwrite_a=1)
    return None if failed else factor


def _substitute(factor: Floats, right: Array) -> Array:
    if right.ndim == 1:  # LAPACK would first copy the whole factor
        trsv = scipy.linalg.blas.dtrsv
        return trsv(factor, trsv(factor, right, lower=1), lower=1, trans=1)
    return scipy.linalg.lapack.dpotrs(factor, right, lower=1)[0]
