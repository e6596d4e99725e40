"""What the Layers page sends for signals, images and classes."""

import base64
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import vl_convert
from numpy.testing import assert_allclose
from showing import showing

from mdcnn import tables
from mdcnn.experiment.result import Result
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.network import Layer, Network
from mdcnn.scenes.scene import Scene, without_rows
from mdcnn.scenes.slides import slide
from mdcnn.settings import Settings
from mdcnn.table_choices import Choices
from mdcnn.tables.table import labelled_cells
from mdcnn.views.layers import flow, panels
from mdcnn.views.layers.flow.inputs import brush

CLASSES = ("<i>a</i>", "b", "c")


def classifier(grid, words=((4, 3, 2), (5, 3, 1)), classes=CLASSES, seed=0):
    """Random weights. Each word is (channels, taps, stride)."""
    rng, layers, before, inputs = np.random.default_rng(seed), [], grid, 1
    for channels, taps, stride in words:
        filters = rng.normal(size=(channels, inputs, *[taps] * len(grid))) / taps
        layers.append(Layer.centred(filters, rng.random(channels), before, stride))
        before, inputs = layers[-1].keep.shape, channels
    readout = rng.normal(size=(len(classes), inputs, np.prod(before))) / np.prod(before)
    scaling = np.full(np.prod(grid), 0.5), np.full(np.prod(grid), 0.5)
    constant = rng.normal(size=len(classes)) / 100
    return Network(*scaling, tuple(layers), readout, constant, grid=grid, classes=classes)


@cache
def with_rows(grid):
    """An untrained network for a visitor's own table."""
    x = np.random.default_rng(1).random((60, np.prod(grid)))
    table = labelled_cells("mine", x, CLASSES * 20, Choices(grid=grid, classify=True))
    problem = TableProblem(tables.prepare(table))
    return Result(problem.labelled(classifier(grid), {}), "mdcnn", "Mine", problem)


def alone(network):
    return Result(network, "loaded", "Loaded network")


def sent(result, rival=None, **settings):
    return flow.lead(result, Settings(**settings), rival).player


def numbers(text):
    return np.frombuffer(base64.b64decode(text))


def too_large():
    return alone(classifier((64, 64), [(125, 1, 1), (3, 1, 32)]))


@pytest.mark.parametrize(("paper", "ink"), [(0.0, 255.0), (0.9, 0.1)])
def test_the_brush_has_the_examples_ink_and_thickness_on_their_background(paper, ink):
    distance = np.hypot(*(np.indices((40, 40)) - 19.5))
    found = brush(np.where(np.abs(distance - 10) < 2, ink, paper)[None])
    assert (found["background"], found["ink"]) == (paper, ink)
    assert found["radius"] == pytest.approx(2, rel=0.1) and found["extent"] == 24 / 40


def test_examples_are_test_rows_of_each_class_in_turn():
    result = with_rows((6, 8))
    rows, examples = result.dataset, sent(result)["examples"]
    assert tuple(each["label"] for each in examples[:3]) == CLASSES
    for each in examples:
        (row,) = np.flatnonzero((rows.x == numbers(each["x"])).all(axis=1))
        assert row in rows.test and rows.y[row] == each["truth"]


def test_a_scene_without_rows_is_made_from_the_network_alone():
    result = with_rows((6, 8))
    scene = without_rows(Scene(Settings(specimen=2), "layers", network=result), result)
    payload = slide(scene)["player"]
    assert payload == sent(alone(result.network)) and payload["rival"] is None
    (example,) = payload["examples"]
    assert not np.isclose(result.dataset.x, numbers(example["x"])).all(axis=1).any()


def test_a_network_too_large_for_the_browser_sends_the_engines_cells_and_says_so():
    result = too_large()
    payload = sent(result)
    assert "too large" in payload["note"] and len(json.dumps(payload)) < 1e6
    x = numbers(payload["examples"][0]["x"])[None]
    first, _, readout = payload["model"]["layers"]
    assert_allclose(numbers(readout["cells"]), result.network(x)[0])
    cells = next(result.network.activations(x))
    assert numbers(first["cells"])[[0, -1]].tolist() == cells.ravel()[[0, -1]].tolist()


def test_the_folds_of_an_image_show_filters_as_stored_and_as_they_lie():
    context = showing(alone(classifier((6, 8))), layer=2)
    assert list(panels.LAYERS.offered(context)) == ["lead", "filters"]
    layer = context.result.network.layers[1]
    (_, filters, _), (_, bias, _) = panels.weights(context)
    assert filters["Tap 1, 3"].tolist() == layer.filters[:, :, 0, 2].ravel().tolist()
    assert bias["Every cell"].tolist() == layer.bias[:, 0].tolist()
    assert panels.downsampling(replace(context, settings=Settings())) == (
        "A stride of 2 keeps 3×4 of the convolution’s 8×10 positions."
    )
    (figure,) = panels.filters(context).figures
    corner = figure.numbers.query("channel == 5 and before == 2 and row == 1 and column == 1")
    assert corner["weight"].item() == layer.filters[4, 1, 2, 2]
    assert "<image" in vl_convert.vegalite_to_svg(figure.standalone())
