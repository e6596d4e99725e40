"""The largest error that is reported is the largest that an independent search finds."""

import numpy as np
import pytest
from scipy.optimize import minimize
from showing import showing

import mdcnn
from mdcnn.views.errors import panels as errors
from mdcnn.views.overview import panels as overview


def gaps(result, x):
    return np.abs(result.network(x) - result.problem.target(x))


def longest_search(result, rng):
    """Many draws, corners among them, and then SciPy's Powell from the worst."""
    domain = result.problem.domain
    z = domain.clip(
        rng.uniform(-1, 1, (60_000, domain.dim)) * 10 ** rng.uniform(-1, 1.5, (60_000, 1))
    )
    found = gaps(result, domain.from_unit(z))

    def depth(point):
        return -gaps(result, domain.from_unit(domain.clip(point[None])))[0]

    options = {"maxfev": 1500}
    climbs = [
        minimize(depth, z[i], method="Powell", options=options) for i in np.argsort(-found)[:3]
    ]
    return max(found.max(), *(-climb.fun for climb in climbs))


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "cosines", "dim": 32, "terms": 6},
        {"target": "gaussian", "dim": 16, "terms": 6},
        {"target": "borehole", "terms": 6},
        {"target": "weierstrass", "dim": 1, "terms": 200},
        {"formula": "mean(sin(3x[i]x[i+1]))", "dim": 12, "terms": 4},
    ],
    ids=str,
)
@pytest.mark.slow(keep=3)
def test_no_search_finds_more(settings, rng):
    result = mdcnn.build(architecture="fnn", **settings)
    assert longest_search(result, rng) <= 1.02 * result.errors.max
    assert gaps(result, result.errors.worst[None])[0] == pytest.approx(result.errors.max, rel=1e-6)


@pytest.mark.parametrize(("target", "dim"), [("cosines", 16), ("runge", 6)])
def test_a_trained_network_is_searched_too(target, dim, rng):
    result = mdcnn.train(target=target, dim=dim, depth=3, steps=3)
    assert longest_search(result, rng) <= 1.02 * result.errors.max


LINE = np.linspace(-1, 1, 4001)
CIRCLE = 0.5 * np.column_stack([np.cos(np.pi * LINE), np.sin(np.pi * LINE)])
HIDDEN = {
    "sqrt|x-0.3|+y": np.column_stack([0.3 + 0 * LINE, LINE]),
    "|x-y|^0.2 (2+x)": np.column_stack([LINE, LINE]),
    "x+y+exp(-1000((x-0.3)^2+(y-0.6)^2))": [[0.3, 0.6]],
    "100xy + 50/(1+1e12((x+0.7)^2+(y-0.1)^2))": [[-0.7, 0.1]],
    "x + (2+y) exp(-1e9(x^2+y^2-0.25)^2)": CIRCLE,
    "relu(1-1e4 sum((x[i]-0.3)^2)) + x12": [[0.3] * 12],
    "z + step(x-0.9) step(y-0.9) step(0.901-x) step(0.901-y)": [[0.9005, 0.9005, 0]],
    "t + exp(-1e14(t-0.3)^2)": [[0.3]],
    "sin(3t) + tanh(1e7(t-0.41)) - tanh(1e7(t-0.410001))": [[0.4100005]],
    "(2+t) exp(-1e12 sin(5t)^2)": [[-np.pi / 5], [0], [np.pi / 5]],
}


@pytest.mark.parametrize("text", HIDDEN)
def test_what_sampling_misses_is_found(text):
    x = np.array(HIDDEN[text])
    named = {"profile" if x.shape[1] == 1 else "formula": text, "dim": x.shape[1]}
    result = mdcnn.build(**named, terms=5)
    assert gaps(result, x).max() <= 1.02 * result.errors.max


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "cusp", "depth": 2000},
        {"target": "cusp", "alpha": 0.2, "depth": 300, "architecture": "mdcnn-compact"},
        {"profile": "t + exp(-1e10(t-0.3)^2)", "terms": 5},
        {"formula": "sqrt|x-0.3|", "terms": 4},
        {"formula": "x+y+exp(-1e6((x-0.3)^2+(y-0.6)^2))", "terms": 1},
        {"target": "gaussian", "dim": 6, "terms": 4},
    ],
    ids=str,
)
def test_pictures_show_the_largest_error(settings):
    result = mdcnn.build(**settings)
    figures = [*errors.place(showing(result)).figures]
    figures += overview.lead(showing(result)).figures[2:]  # the map of errors, where there is one
    for figure in figures:
        assert figure.numbers["error"].abs().max() == pytest.approx(result.errors.max, rel=0.02)


@pytest.mark.parametrize("rate", [3, 200, 500])
def test_a_fast_wave_is_drawn_as_itself(rate):
    result = mdcnn.build(profile=f"sin({rate}t)", depth=24)
    drawn = overview.lead(showing(result)).figures[0].numbers
    t = np.linspace(-1, 1, 20_001)
    assert np.abs(np.interp(t, drawn["position"], drawn["target"]) - np.sin(rate * t)).max() < 0.3
    assert len(drawn) < (200 if rate == 3 else 2600)
