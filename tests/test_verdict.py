"""Classes are judged fairly, and a visitor's own model is an equal."""

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import convolve2d
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix
from torch import nn

import mdcnn
from mdcnn.experiment import rivals
from mdcnn.experiment.grades import Grades
from mdcnn.experiment.loaded import loaded_result, tried_on
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.studies import class_verdict
from mdcnn.views.pages import PAGES
from mdcnn.views.paper import matrix
from mdcnn.views.sketch import rows as sketch


def right_on(rows, total=200):
    return Grades(np.zeros(total, int), np.eye(2)[np.isin(np.arange(total), rows, invert=True) * 1])


@pytest.mark.parametrize("right", [0, 1, 120, 200])
def test_the_interval_is_wilsons(right):
    wanted = binomtest(right, 200).proportion_ci(method="wilson")
    assert_allclose(right_on(range(right)).interval, wanted, atol=1e-5)


def test_confusion_and_worst_mistakes(rng):
    grades = Grades(rng.integers(4, size=90), rng.normal(size=(90, 4)))
    assert_array_equal(grades.confusion, confusion_matrix(grades.actual, grades.scores.argmax(1)))
    behind = [max(grades.scores[i]) - grades.scores[i, grades.actual[i]] for i in grades.worst]
    assert behind == sorted(behind, reverse=True) and min(behind) > 0
    assert len(behind) == round(90 * (1 - grades.correct))


def test_the_verdict_names_a_rival_that_wins_and_calls_luck_level():
    theirs = {rivals.DENSE: range(190), rivals.LINEAR: range(20, 174), rivals.COMMONEST: range(99)}
    others = {name: rivals.Rival(right_on(rows), 0, 0.0) for name, rows in theirs.items()}
    sentence = class_verdict.against_rivals(right_on(range(150)), others)
    assert "right on 75% of 200" in sentence and "loses to a dense network" in sentence
    assert "level with a linear model (77%)" in sentence and "beats always guessing" in sentence


def test_a_small_class_that_is_missed_is_named():
    grades = Grades(np.repeat([0, 1], [95, 5]), np.tile([1.0, 0.0], (100, 1)))
    assert "0 of 5 for “rare”" in grades.on_unequal(("usual", "rare"))
    assert Grades(np.arange(100) % 2, grades.scores).on_unequal(("a", "b")) is None


def own_model(outputs=1):
    torch.manual_seed(0)
    layers = nn.Conv1d(1, 3, 3), nn.ReLU(), nn.MaxPool1d(2), nn.Flatten(), nn.Linear(9, outputs)
    return mdcnn.from_module(nn.Sequential(*layers).double(), shape=(8,))


def test_an_own_model_is_measured_and_trained_further(tmp_path):
    mdcnn.save(own_model(), path := tmp_path / "mine.json")
    before = mdcnn.measure(network=path, target="sine", dim=8)
    x = before.target.sample(4000, np.random.default_rng(1))
    gaps = own_model()(x) - before.target(x)
    assert before.errors.rms == pytest.approx(np.sqrt(np.mean(gaps**2)), rel=0.05)
    after = mdcnn.train(start=path, target="sine", dim=8, samples=1024, steps=8)
    assert after.errors.rms < 0.9 * before.errors.rms
    assert after.network.outline == before.network.outline
    assert after.network.settings["start"] == "mine.json"
    with pytest.raises(mdcnn.InputError, match="takes 8"):
        mdcnn.measure(network=path, target="sine", dim=5)


def test_an_own_model_is_measured_on_the_sidebars_target_only_if_it_suits():
    opened = loaded_result(own_model())
    suited, unsuited = (tried_on(opened, Context(Settings(dim=d)).problem, 0) for d in (8, 5))
    assert suited.errors and not unsuited.errors and "takes 8" in unsuited.notes[0]


def signals(rng, outcome):
    x = rng.normal(size=(120, 8))
    return pd.DataFrame(x).add_prefix("t").assign(y=outcome(x))


@pytest.mark.slow(keep=1)
@pytest.mark.parametrize("classify", [True, False])
def test_every_panel_that_is_offered_can_be_drawn(classify, rng):
    frame = signals(rng, lambda x: x[:, :3].argmax(1) if classify else x.max(1))
    trained = mdcnn.train(table=frame, grid=8, classify=classify, design="4x3 flat", steps=2)
    own = own_model(3 if classify else 1)
    for result in trained, tried_on(loaded_result(own), trained.problem, 0), loaded_result(own):
        context = Context(Settings(target="table"), table=trained.problem, network=result)
        for page in ("overview", "layers", "errors", "compare"):
            for panel in PAGES[page].offered(context).values():
                view = panel.view(context)
                assert view.player or all(figure.standalone() for figure in view.figures or [None])


def test_the_line_on_a_grid_is_not_left_to_learn_its_cells_by_heart(rng):
    x = rng.normal(size=(150, 128))
    frame = pd.DataFrame(x).add_prefix("t").assign(y=x.mean(1) + 0.1 * rng.normal(size=150))
    summary = mdcnn.train(table=frame, grid=128, design="2x3 mean", steps=1).summary()
    assert summary["line_rms_error"] < 1.1 * summary["mean_rms_error"]


@pytest.mark.parametrize(("taps", "side"), [(1, 2), (2, 3), (3, 7)])
def test_a_matrix_convolution_is_one_on_the_flattened_image(taps, side, rng):
    image, kernel = rng.normal(size=(side, side)), rng.normal(size=(taps, taps))
    pair, wanted = matrix.both_ways(kernel, side), convolve2d(image, kernel, "valid").clip(0)
    for network, x in zip(pair, (image.ravel(), matrix.flattened(image, taps)), strict=True):
        assert_allclose(next(network.activations([x])).ravel(), wanted.ravel(), atol=1e-12)


def test_a_drawn_curve_becomes_rows_that_lie_on_it(tmp_path):
    points = sketch.read_points([[1, 1, 1], [-1, 1, 1], [0, -1, 1]])
    (path := tmp_path / "drawn.csv").write_bytes(sketch.as_csv("curve", points))
    x, y = pd.read_csv(path).to_numpy().T
    assert_allclose(y, 2 * np.abs(x) - 1, atol=1e-4)
    assert not sketch.missing("curve", points) and "7 more" in sketch.missing("dots", points)
    with pytest.raises(mdcnn.InputError, match="could not be read"):
        sketch.read_points([[2, 0, 1]])
