"""Each verdict follows from its chart's own data, and one setting gives one count everywhere."""

import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

import mdcnn
from mdcnn import cli
from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER
from mdcnn.experiment.unused import in_use
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.studies import recipes, summaries, sweeps, verdicts
from mdcnn.studies.comparison import COSTS, cost
from mdcnn.views.compare import panels as compare
from mdcnn.views.compare.ranking import comparison_for
from mdcnn.views.errors import panels as errors
from mdcnn.views.layers import panels as layers
from mdcnn.views.overview import panels as overview

NUMBER = r"(\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)"
LABELS = {architecture.label: name for name, architecture in ARCHITECTURES.items()}


def random_settings(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    target = pick("sine", "cusp", "runge", "sigmoid", "abs", "gaussian")
    is_ridge = target != "gaussian"
    return Settings(
        target=target,
        dim=pick(1, 2, 5, 8, 12) if is_ridge else 2,
        architecture=pick(PAPER, PAPER, *ARCHITECTURES),
        size=("depth", "terms", "accuracy")[seed % 3],
        depth=int(rng.integers(16, 60 if is_ridge else 24)),
        terms=int(rng.integers(5, 30 if is_ridge else 10)),
        accuracy=pick(0.05, 0.02, 0.007) if is_ridge else 0.15,
        fit=pick("auto", "auto", "auto", "even", "best"),
        filter_size=pick(2, 3, 3, 5),
        channels=pick(4, 6),
        cost=pick(*COSTS),
    )


def shown(settings):
    return Context(settings).result


def compared(settings, pinned=None, result=None):
    context = Context(settings, network=result, pinned=pinned)
    view, comparison = compare.lead(context), comparison_for(context.result, context.spec)
    return view, dict(view.figures[0].numbers.to_numpy()), comparison


def after(words, sentence):
    return float(re.search(f"{words} ?{NUMBER}", sentence)[1].replace(",", ""))


def winner(view, bars):
    (name,) = (name for name in bars if f", {name} has the fewest" in view.evidence)
    return name


def run(recipe, problem, capsys):
    command = recipes.command(in_use(recipe, problem))
    assert cli.main([*shlex.split(command)[1:], "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow(keep=2)
def test_compare_names_the_least_bar_and_agrees_with_the_other_pages(seed, capsys):
    settings = random_settings(seed)
    result = shown(settings)
    view, bars, comparison = compared(settings, pinned=result)
    size = cost(result.summary(), settings.cost)
    if "is smaller" not in view.evidence:
        assert bars[winner(view, bars)] == min(bars.values())
    assert f"({bars[winner(view, bars)]:,.0f}, counted)" in view.evidence
    own = bars.get(f"{result.label}, yours", bars[result.label])
    assert own == bars[f"Pinned: {result.label}"] == size
    assert cost(run(result.network.settings, result.problem, capsys), settings.cost) == size
    rows = {row["label"]: row for row in run(comparison.settings, result.problem, capsys)}
    assert all(cost(rows[name], settings.cost) == bars[name] for name in bars.keys() & LABELS)
    depth = result.network.outline.depth
    assert f"Counted: {depth:,} layer" in layers.lead(Context(settings)).evidence


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow(keep=10)
def test_no_architecture_meets_the_stated_error_with_less_than_its_bar(seed):
    settings = replace(random_settings(seed), fit="auto", architecture=PAPER, cost="stored")
    if settings.size == "terms" or settings.target == "gaussian":
        settings = replace(settings, size="accuracy")
    view, bars, _ = compared(settings)
    stated = after("For an error of at most", view.evidence)
    for label in bars.keys() & LABELS:
        typed = replace(settings, architecture=LABELS[label], size="accuracy", accuracy=stated)
        result = shown(replace(typed, channels=None))
        assert result.score <= stated and result.network.outline.stored == bars[label]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow(keep=2)
def test_an_error_reads_the_same_everywhere_and_is_met_when_typed_back(seed):
    settings = random_settings(seed)
    result = shown(settings)
    view = errors.lead(Context(settings))
    within = after("found", overview.lead(Context(settings)).evidence)
    table = summaries.readable([result.summary()])
    assert within == after("error is", view.evidence) == float(table["Largest error (measured)"][0])
    assert result.errors.max == view.figures[0].data["marks"]["error"][0] or result.score < 1e-16
    assert result.errors.max <= within
    if result.bound is not None:
        assert result.bound <= after("bound of", view.evidence)
    if within > 1e-12:
        typed = shown(replace(settings, size="accuracy", accuracy=within))
        assert typed.shortfall is None and typed.errors.max <= within
    if found := re.search(
        f"from {NUMBER} with {NUMBER} .* to {NUMBER} with {NUMBER} ", view.evidence
    ):
        curves = view.figures[0].numbers
        own = curves[curves["network"] == f"{result.label}, measured"].set_index("size")["error"]
        stated = [float(figure.replace(",", "")) for figure in found.groups()]
        assert [own[stated[1]], own[stated[3]]] == pytest.approx(stated[::2], rel=0.1, abs=1e-16)


def test_even_knots_do_not_handicap_the_rivals():
    view, bars, _ = compared(Settings(target="cusp", dim=8))
    assert (winner(view, bars), min(bars.values())) == ("Shallow dense network", 41)


def test_one_accuracy_gives_one_count():
    named = {"target": "sine", "dim": 5, "accuracy": 0.002}
    _, bars, _ = compared(Settings(size="accuracy", **named))
    for row in mdcnn.compare(**named)[:-1]:
        built = mdcnn.build(architecture=row["architecture"], **named)
        assert built.network.outline.stored == cost(row, "stored") == bars[row["label"]]
    assert len(bars) == len(ARCHITECTURES)


def test_a_trained_network_can_win():
    trained = mdcnn.train(target="gaussian", dim=2, depth=2, channels=3, steps=10)
    settings = Settings(target="gaussian", dim=2, cost="widest_layer")
    view, bars, _ = compared(
        settings, result=replace(trained, errors=replace(trained.errors, max=0.02))
    )
    assert winner(view, bars) == "Trained MDCNN" and bars["Trained MDCNN"] == min(bars.values())


@pytest.mark.parametrize(
    ("pinned", "why"), [({"target": "sine"}, "its error is"), ({"target": "abs"}, "another target")]
)
def test_a_smaller_bar_that_cannot_win_is_explained(pinned, why):
    small = mdcnn.build(architecture="fnn", dim=5, terms=2, **pinned)
    view, bars, _ = compared(Settings(), pinned=small)
    assert bars[winner(view, bars)] == sorted(bars.values())[1]
    assert f"is smaller ({min(bars.values()):.0f}), but" in view.evidence and why in view.evidence


@pytest.mark.parametrize("architecture", [PAPER, COMPACT])
def test_both_curves_on_errors_are_of_the_same_sums(architecture):
    curves = errors.lead(Context(Settings(architecture=architecture))).figures[0].numbers
    paper, compact = (
        curves[curves["network"] == f"{ARCHITECTURES[name].label}, measured"]["error"].to_numpy()
        for name in (PAPER, COMPACT)
    )
    assert np.isclose(paper[-4:, None], compact, rtol=1e-6).any(axis=1).all()


@pytest.mark.parametrize(
    ("settings", "rate"),
    [
        *(({"target": "cusp", "alpha": a, "architecture": COMPACT}, None) for a in (0.1, 0.2, 0.3)),
        ({"target": "step"}, None),
        ({"target": "abs", "architecture": COMPACT}, None),
        ({"target": "formula", "formula": "sin(200t)"}, None),
        ({"target": "cusp", "alpha": 0.3}, 0.3),
        ({"target": "cusp", "architecture": COMPACT}, 2),
        ({"target": "sine", "dim": 128, "depth": 100}, 2),
    ],
)
@pytest.mark.slow(keep=3)
def test_a_rate_is_stated_only_where_the_points_show_one(settings, rate):
    view = errors.lead(Context(Settings(**settings)))
    if rate is None:
        assert "to the power" not in view.caption and "twice the" not in view.sentence
    else:
        assert after("to the power ", view.caption) == pytest.approx(rate, rel=0.06)


def test_a_curve_that_levels_off_has_no_rate():
    def curve(floor):
        return [{"terms": 2**k, "error": 4.0**-k + floor, "spread": 1.0} for k in range(8)]

    assert sweeps.steady_rate(curve(0.0), "error").power == pytest.approx(2)
    assert sweeps.steady_rate(curve(5e-5), "error") is None


def test_bounds_and_largest_errors_round_up():
    texts = [verdicts.figure(key, 0.01401) for key in ("bound", "max_error", "rms_error")]
    assert texts == ["0.015", "0.015", "0.014"]
