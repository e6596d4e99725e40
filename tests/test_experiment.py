"""Measuring, limits, accuracy on demand, and comparisons."""

import subprocess
import sys

import numpy as np
import pytest
from oracle import OF_SUMS

import mdcnn
from mdcnn import InputError, limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.studies import verdicts
from mdcnn.tables.examples import EXAMPLES


def problem(**settings):
    return FunctionProblem.of(TargetSpec(**settings))


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "gaussian", "dim": 6, "terms": 12},
        {"target": "ishigami", "terms": 16},
        {"target": "weierstrass", "dim": 2, "depth": 60, "architecture": "mdcnn-compact"},
        {"target": "cusp", "dim": 64, "depth": 200},
    ],
)
def test_reported_errors_stand_up_to_many_more_points(settings, rng):
    result = mdcnn.build(**settings)
    target = result.problem.target
    x = target.sample(100_000, rng)
    gap = result.network(x) - target(x)
    assert np.abs(gap).max() <= 1.01 * result.errors.max
    assert np.sqrt(np.mean(gap**2)) == pytest.approx(result.errors.rms, rel=0.08)


@pytest.mark.parametrize(
    ("target", "spec", "named"),
    [
        ({"target": "gaussian", "dim": 2}, Spec(depth=10_000), "1,000 fitted terms"),
        ({"target": "sine", "dim": 128}, Spec(depth=10_000), "3,000,000 cells"),
        ({"target": "sine", "dim": 5}, Spec(terms=50_000), "10,000 layers"),
        ({"target": "gaussian", "dim": 8}, Spec("dcnn", terms=500), "2,000 taps"),
    ],
)
def test_tightest_limit_wins_and_is_named(target, spec, named):
    plan = Plan.of(problem(**target), spec)
    terms, notes = plan.terms_for(spec, nearest=False)
    assert named in notes[0]
    assert plan.passed_limit(terms) is None and named in plan.passed_limit(terms + 1)


@pytest.mark.parametrize("architecture", OF_SUMS)
@pytest.mark.parametrize(("target", "accuracy"), [("sine", 1e-3), ("cusp", 0.03)])
def test_accuracy_gives_the_smallest_network_that_meets_it(architecture, target, accuracy):
    found = mdcnn.build(target=target, architecture=architecture, accuracy=accuracy)
    smaller = mdcnn.build(target=target, architecture=architecture, terms=found.fit.terms - 1)
    assert found.errors.max <= accuracy < smaller.errors.max


def test_accuracy_for_a_sum():
    found = mdcnn.build(target="gaussian", dim=2, accuracy=0.05)
    smaller = mdcnn.build(target="gaussian", dim=2, terms=found.fit.terms - 1)
    assert found.errors.max <= 0.05 < smaller.errors.max


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"target": "step", "accuracy": 0.1}, "stopped falling"),
        ({"target": "sine", "accuracy": 1e-18}, "round-off"),
        ({"target": "sine", "accuracy": 3e-8, "fit": "even"}, "10,000 layers"),
        ({"target": "gaussian", "dim": 2, "accuracy": 1e-9}, "even 1,000 terms"),
    ],
)
@pytest.mark.slow(keep=2)
def test_accuracy_out_of_reach_says_why_and_what_was_reached(settings, why):
    with pytest.raises(InputError, match=f"{why}.*best reached is"):
        mdcnn.build(**settings)


def test_dashboard_gets_a_smaller_dcnn_where_round_off_defeats_the_larger():
    result = construct(
        problem(target="cusp", alpha=0.1, dim=3), Spec("dcnn", terms=60), nearest=True
    )
    assert (
        result.fit.terms < 60 and result.errors.round_off < 1e-6 and "round-off" in result.notes[0]
    )


def test_compare_gives_every_architecture_the_same_error():
    rows = mdcnn.compare(target="sine", dim=6, accuracy=0.002)
    assert [row["architecture"] for row in rows] == [*ARCHITECTURES, "yarotsky"]
    errors = [row["max_error"] for row in rows[:-1]]
    sums = [row["max_error"] for row in rows[:-1] if not row["architecture"].endswith("-deep")]
    assert max(errors) <= 0.002 and len(sums) == 5 and np.ptp(sums) < 1e-6
    assert rows[-1]["max_error"] <= rows[-1]["bound"]


def test_compare_counts_what_it_cannot_build_and_says_what_does_not_apply():
    rows = mdcnn.compare(target="cosines", dim=64, terms=40, fit="sampled")
    dcnn, downsampled = rows[3:5]
    assert (dcnn["status"], dcnn["depth"], dcnn["max_error"]) == ("counted", 41 * 64 // 2, None)
    assert downsampled["status"] == "not applicable" and "ridge" in downsampled["notes"][0]


def test_verdict_follows_the_counts():
    layout = Plan.of(problem(target="gaussian", dim=8), Spec()).layout
    outlines = {name: a.outline(layout, 64) for name, a in OF_SUMS.items() if not a.ridge_only}
    on_parameters, on_width = (
        " ".join(verdicts.smallest(outlines, cost)) for cost in ("stored", "widest_layer")
    )
    assert on_parameters.startswith("Shallow dense network stores the fewest")
    assert f"{10_237 / outlines['fnn'].stored:.1f} times" in on_parameters
    assert "32 cells against 65" in on_parameters and on_width.startswith("MDCNN")


@pytest.mark.parametrize(
    ("name", "verdict"), [("throw", "clearly better"), ("taxi", "line would have done")]
)
@pytest.mark.slow(keep=1)
def test_table_error_is_from_test_rows_and_the_verdict_follows_it(name, verdict):
    result = mdcnn.build(table=EXAMPLES[name].path, architecture="mdcnn-compact", terms=16)
    rows = result.problem.dataset
    x, y = rows.x[rows.test], rows.y[rows.test]
    assert result.errors.rms == pytest.approx(np.sqrt(np.mean((result.tested(x) - y) ** 2)))
    assert not np.allclose(result.network(x), result.tested(x), rtol=1e-9)
    assert verdict in verdicts.closeness(result) and result.summary()["rows"] == len(rows.y)
    far = rows.domain.from_unit(50 * rows.domain.to_unit(x))
    np.testing.assert_allclose(result.network(far), result.fit(far), rtol=1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 10**9},
        {"depth": 2.5},
        {"depth": True},
        {"accuracy": float("nan")},
        {"terms": limits.TERMS.most + 1},
        {"depth": 9, "terms": 9},
        {"depth": 40, "direction": (1, 2)},
        {"depth": 40, "fit": "even"},
        {"depth": 40, "colour": "red"},
        {"depth": 40, "architecture": "fnn"},
        {"depth": 40, "architecture": "mdcnn-compact", "channels": 2},
        {"terms": 9, "architecture": "dcnn-downsampled"},
        {},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        mdcnn.build(target="gaussian", **settings)


def test_building_loads_neither_torch_nor_streamlit():
    code = "import sys, mdcnn; mdcnn.build(target='sine', depth=9); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "numba" in loaded.stdout.split()
    assert not {"torch", "streamlit", "altair", "pandas"} & set(loaded.stdout.split())


@pytest.mark.parametrize("spec", [Spec(depth=2), Spec("mdcnn-compact", accuracy=0.1)])
def test_nearest_network_records_settings_that_build_it(spec):
    nearest = construct(problem(target="step", dim=9), spec, nearest=True).network
    settings = {name: value for name, value in nearest.settings.items() if name != "command"}
    assert mdcnn.build(**settings).network.outline == nearest.outline
