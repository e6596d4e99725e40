"""A drawn target and a visitor's own model are equals of the built-in ones."""

import io

import pytest
import torch
from torch import nn


@pytest.mark.slow
def test_a_drawn_curve_becomes_the_target(visit):
    tab = visit("train")
    tab.click("Draw your own target")
    pad = tab.page.get_by_label("The drawing pad")
    pad.scroll_into_view_if_needed()
    box, mouse = pad.bounding_box(), tab.page.mouse
    mouse.move(box["x"] + 10, box["y"] + 200)
    mouse.down()
    mouse.move(box["x"] + 300, box["y"] + 20)
    mouse.move(box["x"] + 600, box["y"] + 200)
    tab.do(mouse.up)
    tab.click("Use this drawing")
    assert "y from 1 input of my-drawing.csv" in tab.text and "This is the target now" in tab.text


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_uploaded_model_is_measured_compared_and_trained(visit):
    layers = nn.Conv1d(1, 4, 3), nn.ReLU(), nn.MaxPool1d(2), nn.Flatten(), nn.Linear(12, 1)
    model, file = nn.Sequential(*layers).eval(), io.BytesIO()
    torch.onnx.export(model, (torch.zeros(1, 1, 8),), file, dynamo=False)
    tab = visit("?dim=7")
    tab.click("Open a saved network")
    tab.upload("Network file", "mine.onnx", file.getvalue())
    assert "It is not measured, since it takes 8" in tab.text
    tab.step("Dimension")
    assert "Showing mine.onnx" in tab.text and "the target" in tab.lead
    for page, words in [
        ("Layers", "Measured: largest error"),
        ("Errors", "measured"),
        ("Compare", "Loaded"),
    ]:
        tab.go(page)
        assert words in tab.text
    tab.go("Train")
    assert "It comes with its weights" in tab.lead
    tab.page.get_by_role("button", name="Step").first.click()
    tab.page.get_by_text("After 1 step").wait_for(timeout=60_000)
