"""Overview's headline, and its drawing of the network at work."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mdcnn
from mdcnn.studies import plot_points
from mdcnn.views.overview import at_work, wording


@pytest.mark.parametrize(
    ("settings", "grade"),
    [
        ({"target": "sine", "depth": 24}, "Very close"),
        ({"target": "sine", "depth": 14}, "Close"),
        ({"target": "step", "depth": 400}, "Close in most places"),
        ({"target": "sine", "depth": 10}, "Only roughly"),
        ({"target": "sine", "depth": 8}, "Not close"),
    ],
)
def test_the_headline_follows_the_error(settings, grade):
    headline, evidence = wording.answer(result := mdcnn.build(dim=5, **settings))
    assert headline.startswith(f"{grade}: with {settings['depth']} layers")
    assert "(measured)" in evidence and ("(proved)" in evidence) == (result.bound is not None)


def test_the_drawing_holds_the_networks_own_cells_and_totals():
    result = mdcnn.build(target="sine", dim=5, depth=24)
    drawn = at_work.payload(result)
    x = plot_points.path(result, np.array(drawn["positions"])).x
    activations = list(result.network.activations(x))
    assert [drawn["layers"][end]["number"] for end in (0, -1)] == [1, 24]
    for layer in drawn["layers"]:
        cells = activations[layer["number"] - 1].transpose(0, 2, 1)
        shades = np.frombuffer(layer["cells"]["bytes"], np.uint8).reshape(cells.shape) / 255
        largest = cells.max(axis=(1, 2), keepdims=True)
        assert_allclose(shades * largest, cells, atol=cells.max() / 255)
        assert all(not cells[channel, :, cell].any() for channel, cell in layer["zeros"])
    assert [len(drawn["layers"][at]["zeros"]) for at in (0, 5)] == [0, 3 * 4]  # all but one cell
    assert_allclose(drawn["layers"][-1]["total"], result.network(x), atol=1e-12)
    assert_allclose(drawn["target"], np.sin(3 * np.array(drawn["positions"])), atol=1e-12)


@pytest.mark.parametrize("architecture", ["mdcnn-paper", "dcnn", "fnn"])
@pytest.mark.slow(keep=2)
def test_the_drawing_of_a_large_network_stays_small(architecture):
    result = mdcnn.build(target="sine", dim=100, terms=301, fit="even", architecture=architecture)
    assert len(at_work.encoded(result)) < 150_000
