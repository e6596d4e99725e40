"""Bringing pictures or signals to the dashboard, and predicting a picture."""

import pytest
from test_table_pictures import SHADES, album, picture
from test_table_reading import zipped

from mdcnn.tables.examples import EXAMPLES

pytestmark = pytest.mark.slow


def test_a_suggested_grid_is_shown_and_taken_with_one_click(visit):
    tab = visit("?target=table&design=2x3/2+mean")
    rows = EXAMPLES["shapes"].read().frame[:40]
    tab.upload("Upload a table", "mine.csv", rows.to_csv(index=False).encode())
    assert "16×16 pictures" in tab.lead and tab.page.locator("svg image").count() == 8
    tab.click("Use as 16×16 pictures with classes in 'class'")
    assert "(5 classes) from 16×16 pictures" in tab.text
    tab.click("What was read")
    tab.type("Grid", "15x15")
    assert "the grid 15x15 takes 225" in tab.text and not tab.problems


def test_a_zip_is_learned_and_a_picture_is_predicted(visit):
    tab = visit("?target=table&design=2x3+mean")
    tab.upload("Upload a table", "pets.zip", zipped(album()))
    assert "Read 12 pictures of 4x6" in tab.text
    tab.click("Predict")
    assert not tab.page.get_by_test_id("stNumberInput").count()
    label = "Upload a picture, a zip of pictures, or rows of pixels"
    tab.upload(label, "new.png", picture(SHADES[0]))
    before = tab.download("Download as CSV").decode("utf-8-sig").splitlines()
    assert before[0] == "file,prediction,probability of 007,probability of cat,flag"
    tab.click("Swap light and dark")
    assert tab.download("Download as CSV").decode("utf-8-sig").splitlines()[1] != before[1]
    assert not tab.problems
