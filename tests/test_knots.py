"""Knots placed to level the error, and what they gain over the paper's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdcnn
from mdcnn.fitting.tube import thread


def both(**settings):
    return [mdcnn.build(architecture=name, **settings) for name in ("mdcnn-paper", "mdcnn-compact")]


@pytest.mark.parametrize(
    "profile",
    [
        "sin 3t",
        "t^2",
        "1/(1+25t^2)",
        "exp(3t)",
        "|t-0.31416|",
        "sqrt|t-0.3|",
        "|t|^0.1",
        "|t+0.71|^0.1",
    ],
)
@pytest.mark.parametrize(("dim", "depth"), [(3, 41), (8, 45), (8, 900)])
@pytest.mark.slow(keep=3)
def test_compact_ridge_has_ten_times_less_error(profile, dim, depth):
    paper, compact = both(profile=profile, dim=dim, depth=depth)
    shape = compact.network.outline
    assert shape.depth <= depth and (shape.channels, shape.width, shape.filter_size) == (3, dim, 3)
    # The sharpest cusps stop at the slope beyond which exports would disagree with the network.
    lead = 7 if profile.endswith("^0.1") else 10
    assert lead * compact.errors.max <= paper.errors.max


@pytest.mark.slow
def test_sharpest_cusp_keeps_its_lead_at_the_greatest_depth():
    paper, compact = both(target="cusp", alpha=0.1, dim=3, depth=10_000)
    assert 7 * compact.errors.max <= paper.errors.max
    assert compact.errors.round_off < compact.errors.fitting


@pytest.mark.parametrize("target", ["sine", "abs", "cusp", "weierstrass", "step"])
@pytest.mark.parametrize(("dim", "size", "depth"), [(1, 3, 7), (2, 2, 30), (9, 2, 200)])
@pytest.mark.slow(keep=8)
def test_compact_ridge_is_never_worse(target, dim, size, depth):
    paper, compact = both(target=target, dim=dim, filter_size=size, depth=depth)
    assert compact.errors.max <= paper.errors.max + 1e-14


def test_step_is_missed_by_half_its_height_and_only_at_the_jump():
    errors = mdcnn.build(target="step", architecture="mdcnn-compact", depth=50).errors
    assert errors.max == pytest.approx(0.5, abs=1e-6) and errors.rms < 1e-6


@pytest.mark.parametrize("pieces", [1, 5, 100])
def test_parabola_gets_its_known_best_error(pieces):
    result = mdcnn.build(profile="t^2", dim=2, terms=pieces, fit="best")
    assert result.errors.max == pytest.approx(1 / (2 * pieces**2), rel=0.02)


@settings(max_examples=500)
@given(st.integers(0, 2**32), st.floats(0.01, 3))
def test_line_stays_in_its_tube_with_no_more_pieces_than_a_hidden_one(seed, width):
    rng = np.random.default_rng(seed)
    t = np.sort(rng.uniform(-1, 1, 200))
    corners = t[[0, *sorted(rng.choice(np.arange(1, 199), 5, replace=False)), 199]]
    y = np.interp(t, corners, rng.normal(0, 5, 7)) + rng.uniform(-width, width, 200) * (seed % 2)
    line = thread(t, y, width, 199)
    assert np.abs(np.interp(t, *line.T) - y).max() <= width * (1 + 1e-9)
    assert len(line) - 1 <= 6
    assert len(line) == 2 or len(thread(t, y, width, len(line) - 2)) == 0
