"""Errors and Compare answer their questions truly, and keep a pinned network in view."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import vl_convert

import mdcnn
from mdcnn import tables
from mdcnn.architectures import COMPACT, DEEP, DENSE
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.tables.examples import EXAMPLES
from mdcnn.text import share_text
from mdcnn.views.compare import headline as winners
from mdcnn.views.compare import panels as compare
from mdcnn.views.compare import ranking
from mdcnn.views.errors import headline
from mdcnn.views.errors import panels as errors
from mdcnn.views.paper import panels as paper


@pytest.fixture(scope="module")
def table():
    return TableProblem(tables.prepare(EXAMPLES["throw"].read()))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Yes: twice the layers, about a quarter of the error."),
        ({"target": "cusp"}, "Slowly: twice the layers, about 30% less error."),
        ({"architecture": "fnn"}, "wider, not deeper: twice the bends, about a quarter"),
        ({"target": "step"}, "Not here"),
        ({"target": "abs"}, "No need"),
        ({"target": "abs", "architecture": DEEP}, "No need"),
        ({"target": "formula", "formula": "0"}, "No need"),
        # Most of its layers only gather the inputs, so twice the layers do far more than that.
        ({"dim": 128, "depth": 100}, "Yes: going from 70 to 324 layers"),
    ],
)
@pytest.mark.slow(keep=3)
def test_errors_says_whether_depth_helps(settings, words):
    assert words in errors.lead(Context(Settings(**settings))).sentence


@pytest.mark.parametrize(
    ("found", "words"),
    [
        ([1, 0.5, 0.1, 0.1, 0.099], "Up to a point: beyond 32 layers"),
        ([1, 0.3, 0.5, 0.8, 2], "Up to a point: beyond 16 layers"),
        ([1, 1.5, 2, 3, 9], "Not here"),
        ([1, 1, 1, 1, 0.7], "A little: going from 8 to 128 layers makes the error 30% smaller"),
        ([1, 1, 1, 0.9, 0.01], "Yes: going from 8 to 128 layers makes the error 100 times"),
        ([1, 0.5, 1e-16, 2e-16, 0], "Yes: with 32 layers it is exact"),
        ([1, 1 / 2, 1 / 4, 1 / 8, 1 / 16], "twice the layers, about half the error"),
    ],
)
def test_the_answer_follows_the_curve(found, words):
    curve = [
        {"depth": 8 * 2**k, "terms": 8 * 2**k, "max_error": error, "spread": 1.0}
        for k, error in enumerate(found)
    ]
    assert words in headline.answer(Context(Settings()).result, curve, "depth")[0]


def test_a_trained_network_is_not_credited_with_the_constructions_curve():
    trained = mdcnn.train(target="sine", dim=3, depth=3, steps=2)
    view = errors.lead(Context(Settings(), network=trained))
    assert view.sentence.startswith("Yes for constructed networks")
    assert view.evidence.startswith("With 3 layers, your trained network's")


@pytest.mark.slow
def test_depth_gets_no_credit_on_a_table_that_a_line_fits():
    x = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    y = x @ [1, 2] + np.random.default_rng(1).normal(0, 0.2, 400)
    result = mdcnn.build(table=pd.DataFrame(x, columns=["a", "b"]).assign(y=y), terms=3)
    view = errors.lead(Context(Settings(target="table"), table=result.problem))
    assert "straight line" in view.sentence and view.sentence.startswith("Not here")


SHOWN = {
    "paper": {},
    "dense": {"architecture": "fnn"},
    "deep": {"architecture": DEEP},
    "dimension": {"against": "dimension"},
    "table": {"target": "table", "architecture": COMPACT},
}


@pytest.fixture(scope="module")
def pins(table):
    trained = mdcnn.train(target="sine", dim=3, depth=3, steps=2)
    return {
        "same": Context(Settings()).result,
        "far": Context(Settings(target="cusp", dim=2, depth=300)).result,
        "exact": Context(Settings(target="formula", formula="0")).result,
        "deep": Context(Settings(architecture=DENSE)).result,
        "trained": trained,
        "table": Context(Settings(**SHOWN["table"]), table=table).result,
        "no target": replace(trained, problem=None, errors=None),
    }


@pytest.mark.parametrize("shown", SHOWN)
@pytest.mark.slow
def test_a_pinned_network_is_drawn_or_else_named(shown, pins, table):
    for name, pinned in pins.items():
        view = errors.lead(Context(Settings(**SHOWN[shown]), table=table, pinned=pinned))
        marks = view.figures[0].data["marks"]
        drawn = marks[marks["network"].str.startswith("Pinned")]
        if name == "no target" or (name == "table") != (shown == "table"):
            assert drawn.empty and f"Pinned: {pinned.label}" in view.evidence
        else:
            assert drawn["error"].item() == pytest.approx(pinned.score, abs=1e-16), name
            assert drawn["size"].item() >= 1 and "Pinned" not in view.evidence


def test_the_axes_stretch_to_a_pinned_network(pins):
    view = errors.lead(Context(Settings(architecture=DEEP), pinned=pins["far"]))
    svg = vl_convert.vegalite_to_svg(view.figures[0].standalone())
    assert ">Pinned, for another target<" in svg and ">250<" in svg


def test_a_pinned_network_is_named_beside_a_classifier(pins):
    x = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    rows = pd.DataFrame(x, columns=["a", "b"]).assign(side=np.where(x[:, 0] > 0, "east", "west"))
    result = mdcnn.train(table=rows, classify=True, steps=5)
    context = Context(Settings(), network=result, pinned=pins["same"])
    assert all("Pinned: MDCNN (paper)" in page.lead(context).evidence for page in (errors, compare))
    assert f"right {share_text(result.grades.correct)} of" in errors.lead(context).sentence


@pytest.mark.parametrize(("target", "answer"), [("sine", "Yes"), ("abs", "Not here")])
def test_channels_are_said_to_replace_depth_only_where_they_do(target, answer):
    view = errors.channels(Context(Settings(target=target, architecture=DEEP)))
    depths = view.figures[0].numbers["depth"]
    assert view.sentence.startswith(answer) and (depths.min() < depths[0]) == (answer == "Yes")


RIVAL, OURS = "Shallow dense network", "MDCNN (compact)"


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ({RIVAL: 10, OURS: 28}, "A shallow dense network wins here: the best multichannel CNN"),
        ({RIVAL: 10, OURS: 28}, "2.8 times as many parameters"),
        ({RIVAL: 12, OURS: 10}, "The multichannel CNN wins here: its best rival needs 20% more"),
        ({RIVAL: 10, OURS: 10}, "A tie"),
        ({RIVAL: 10, "Mine": 12, OURS: 28}, "your network needs 20% more"),
        ({RIVAL: 20, "Mine": 10, OURS: 12}, "Your network wins here: its best rival needs 20%"),
        ({RIVAL: 10, f"Pinned: {RIVAL}": 10, OURS: 28}, "A shallow dense network wins"),
    ],
)
def test_compare_names_the_winner(sizes, words):
    assert words in winners.answer(sizes, "stored", "Mine")[0]


@pytest.mark.parametrize(
    "ingredient", ["depth", pytest.param("convolution", marks=pytest.mark.slow)]
)
def test_the_cases_offered_after_a_loss_are_wins(ingredient):
    for settings, is_lost in ((Settings(), True), (ranking.WINS[ingredient], False)):
        context = Context(settings)
        comparison = ranking.comparison_for(context.result, context.spec)
        assert ranking.is_lost(comparison, settings.cost) == is_lost
    sizes = comparison.sizes("stored")
    assert sizes["fnn" if ingredient == "depth" else DENSE] > 5 * sizes[DEEP]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({}, "cell 3 of channel 1 is 1 × 5 + (−1) × 2 = 3."),
        (
            {"signal": "2, 3", "filter_a": "-1", "filter_b": "1"},
            "(−1) × 2 = −2, which ReLU makes 0",
        ),
    ],
)
def test_the_paper_works_out_one_cell(typed, words):
    assert words in paper.lead(Context(Settings(**typed))).evidence
