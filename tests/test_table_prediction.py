"""New rows are matched by name, and every doubtful one is flagged."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mdcnn.architectures import ARCHITECTURES
from mdcnn.architectures.architecture import Layout
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.network import Input
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import effects, from_case, from_frame, predict, prepare, read_table

INPUTS = (
    Input("Size (m²)", 0, 2),
    *(Input("rooms", 0, 1, category) for category in ("1", "2", "3+")),
)


def line_network(domain, slopes, inputs=None):
    """slopes.x"""
    slopes, none = np.array(slopes, float), np.zeros(1)
    line = RidgeSum(
        domain, slopes @ domain.centre, slopes * domain.radius, np.eye(1, domain.dim), none, none
    )
    return replace(ARCHITECTURES["mdcnn-paper"].build(line, Layout.of(line)), inputs=inputs)


@pytest.fixture(scope="module")
def network():
    domain = Domain(np.zeros(4), np.array([2.0, 1, 1, 1]), reach=100)
    return line_network(domain, [1, 10, 20, 60], INPUTS)


def run(network, text):
    return predict(network, read_table(text.encode(), "new"))


def test_columns_are_matched_by_name(network):
    found = run(network, "ROOMS;other;size  (m²)\n2;x;0,5\n1;y;2\n3+;z;0\n")
    assert_allclose(found["prediction"], [20.5, 12, 60])
    assert list(found["flag"]) == ["", "", ""]
    assert list(found.index) == [2, 3, 4]


@pytest.mark.parametrize(
    ("row", "prediction", "flag"),
    [
        ("90,1", 100, "outside the fitted range of 'Size (m²)' (0 to 2)"),
        ("500,1", np.nan, "too far outside"),
        ("1,7", 31, "unknown category in 'rooms'"),
        (",1", np.nan, "missing value in 'Size (m²)'"),
        ("big,1", np.nan, "missing value in 'Size (m²)'"),
        ("1,", np.nan, "missing value in 'rooms'"),
    ],
)
def test_a_doubtful_row_keeps_its_place_and_is_flagged(network, row, prediction, flag):
    found = run(network, f"Size (m²),rooms\n1,1\n{row}\n1,2\n")
    assert_allclose(found["prediction"], [11, prediction, 21])
    assert [flag in text for text in found["flag"]] == [False, True, False]


def test_a_typed_case(network):
    found = predict(network, from_case({"rooms": "3+", "Size (m²)": 1.234}))
    assert_allclose(found["prediction"], [61.234])


@pytest.mark.parametrize("text", ["0.5,3+\n1,3+\n", "0.5,3+\n"])
def test_no_header_goes_by_position(network, text):
    assert_allclose(run(network, text)["prediction"].iloc[0], 60.5)


@pytest.mark.parametrize(
    ("text", "cause"), [("1,2,3\n4,5,6\n", "no header"), ("area,rooms\n1,2\n", "no column 'Size")]
)
def test_columns_are_never_guessed(network, text, cause):
    with pytest.raises(InputError, match=cause):
        run(network, text)


@pytest.mark.parametrize("text", ["y,x2,x1\n9,0.5,1\n", "p,q\n1,0.5\n", "1 0.5\n"])
def test_a_network_without_names(text):
    found = run(line_network(Domain.cube(2), [1, 10]), text)
    assert_allclose(found["prediction"], [6])


def test_a_network_without_a_domain_still_answers():
    found = run(replace(line_network(Domain.cube(1), [2]), domain=None), "x1\n0.5\n3\n")
    assert_allclose(found["prediction"], [1, 6])
    assert ["outside" in flag for flag in found["flag"]] == [False, True]


def test_effects_of_an_additive_function_are_its_parts(network):
    size = np.linspace(0, 2, 60)
    frame = pd.DataFrame({"Size (m²)": size, "rooms": ["1", "2", "3+"] * 20, "y": size**2})
    found = effects(network, prepare(from_frame(frame))).set_index("input")
    curve, bars = found.loc["Size (m²)"], found.loc["rooms"]
    assert_allclose(curve["prediction"], curve["value"] + 30)
    assert list(bars["category"]) == ["1", "2", "3+"]
    assert_allclose(bars["prediction"], [11, 21, 61])


def test_prediction_unlike_any_fitted_outcome_is_flagged(network):
    found = run(replace(network, outcome_range=(10.0, 25.0)), "rooms,Size (m²)\n2,1\n3+,1\n")
    assert ["outside the outcomes" in flag for flag in found["flag"]] == [False, True]
