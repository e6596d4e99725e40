"""The shared optimisers agree with torch's and SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import least_squares

from mdcnn.optimisers.adam import Adam
from mdcnn.optimisers.gauss_newton import (
    LevenbergMarquardt,
    Linearisation,
    inverse_root,
    normal_matrix,
    solver,
)
from mdcnn.optimisers.lbfgs import lbfgs

T = np.linspace(0, 4, 60)
Y = 2 * np.exp(-1.3 * T) + 0.5 + 0.02 * np.sin(17 * T)
START = np.array([0.5, 4.0, -1.0])
TIGHT = {"xtol": 1e-14, "ftol": 1e-14, "gtol": 1e-14}


def residuals(w):
    return w[0] * np.exp(-w[1] * T) + w[2] - Y


def jacobian(w):
    return np.array([np.exp(-w[1] * T), -w[0] * T * np.exp(-w[1] * T), np.ones_like(T)])


def loss(w):
    return residuals(w) @ residuals(w) / 2, jacobian(w) @ residuals(w)


@pytest.mark.parametrize("forgetting", [0.001, 0.01])
def test_adam_takes_torch_s_steps(forgetting):
    torch = pytest.importorskip("torch")
    ours, weights, theirs = Adam(3, forgetting), START, torch.tensor(START)
    oracle = torch.optim.Adam([theirs], lr=0.05, betas=(0.9, 1 - forgetting))
    for _ in range(100):
        weights = ours.update(weights, loss(weights)[1], 0.05)
        theirs.grad = torch.tensor(loss(theirs.numpy())[1])
        oracle.step()
        assert_allclose(weights, theirs.numpy(), atol=1e-10)


@pytest.mark.parametrize("decay", [np.zeros(3), np.array([0.3, 0.1, 0.0])])
def test_levenberg_marquardt_ends_at_scipy_s_minimum_from_a_float32_jacobian(decay):
    optimiser, w = LevenbergMarquardt(), START
    for _ in range(40):
        here = Linearisation(residuals(w), loss(w)[1], jacobian(w).astype(np.float32))
        w = optimiser.step(w, here, residuals, decay)
    best = least_squares(lambda w: np.append(residuals(w), np.sqrt(decay) * w), START, **TIGHT)
    assert_allclose(w, best.x, rtol=1e-6)


def test_levenberg_marquardt_tries_no_step_from_a_minimum():
    w, tried = least_squares(residuals, START, lambda w: jacobian(w).T, **TIGHT).x, []
    here = Linearisation(residuals(w), loss(w)[1], jacobian(w))
    assert LevenbergMarquardt().step(w, here, tried.append, np.zeros(3)) is w and not tried


def test_lbfgs_ends_at_scipy_s_minimum_from_one_gauss_newton_matrix():
    found = lbfgs(loss, START, solver(normal_matrix([jacobian(START)]), 0.1), steps=40)
    assert_allclose(found, least_squares(residuals, START, **TIGHT).x, rtol=1e-6)


def test_lbfgs_stops_early_once_little_is_left_to_gain():
    def descend(settled):
        calls, solve = [], solver(normal_matrix([jacobian(START)]), 0.1)
        found = lbfgs(lambda w: calls.append(w) or loss(w), START, solve, 40, settled)
        return loss(found)[0], len(calls)

    (least, all_calls), (nearly, calls) = descend(0.0), descend(1e-3)
    assert least < nearly < 1.002 * least
    assert calls < 0.8 * all_calls


def test_solver_and_root_invert_the_damped_matrix_of_all_the_chunks(rng):
    whole = rng.standard_normal((5, 40))
    normal = normal_matrix(np.split(whole, 4, axis=1))
    inverse, root = np.linalg.inv(whole @ whole.T + 2 * np.eye(5)), inverse_root(normal, 2.0)
    assert_allclose(solver(normal, 2.0)(np.eye(5)), inverse, atol=1e-14)
    assert_allclose(root.T @ root, inverse, atol=1e-7)


def test_an_indefinite_matrix_gets_more_damping_or_no_root():
    normal = np.diag([1.0, -0.5])
    assert_allclose(solver(normal, 0.01)(np.ones(2)), [1 / 2, 2])
    assert not inverse_root(normal, 0.01).any()
