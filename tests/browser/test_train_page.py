import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from browser.driver import fill

# How many colours a canvas has. An empty one has one.
COLOURS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""
LONG = {"timeout": 120_000}


def button(tab, name):
    return tab.page.get_by_test_id("stMain").get_by_role("button", name=name).first


def wait_for(tab, text):
    tab.page.get_by_text(re.compile(text)).first.wait_for(**LONG)


def line(tab):
    return tab.page.locator(".mdcnn-editor .line input")


def column(tab, number):
    return tab.page.locator(".mdcnn-editor .column").nth(number - 1)


def becomes(tab, design):
    expect(line(tab)).to_have_value(design, **LONG)


def step(tab):
    button(tab, "Step").click()
    wait_for(tab, "After 1 step ")
    expect(button(tab, "Restart")).to_be_enabled(**LONG)
    tab.rest()


def test_quick_edits_by_keyboard_and_mouse_all_arrive_and_can_be_undone(visit):
    tab = visit("train?dim=16&samples=64&design=2x3+3x5+mean")
    column(tab, 1).focus()
    for key in ["ArrowUp"] * 5 + ["Enter", "ArrowDown", "Shift+ArrowRight", "Home", "Delete"]:
        tab.page.keyboard.press(key)
    becomes(tab, "3x5 6x3 mean")
    expect(column(tab, 1)).to_be_focused()
    button(tab, "Increase stride").click()
    becomes(tab, "3x5/2 6x3 mean")
    expect(button(tab, "Increase stride")).to_be_focused()
    assert column(tab, 2).locator(".counts").inner_text().split() == ["2", "6×8", "60", "432", "9"]
    column(tab, 2).drag_to(column(tab, 1), steps=4)
    becomes(tab, "6x3 3x5/2 mean")
    tab.page.keyboard.press("Control+z")
    becomes(tab, "3x5/2 6x3 mean")
    tab.rest()
    assert parse_qs(urlsplit(tab.page.url).query)["design"] == ["3x5/2 6x3 mean"]

    box = column(tab, 2).bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 116)
    expect(tab.page.get_by_text("This cell of layer 2 sees 9 of the 16 inputs.")).to_be_visible()
    fill(line(tab), "4x3 4y3 mean")
    wait_for(tab, "At layer 2, '4y3' is not a layer")
    expect(column(tab, 2)).to_have_class(re.compile("broken"))
    expect(button(tab, "Play")).to_be_disabled()
    becomes(tab, "4x3 4y3 mean")


@pytest.mark.slow
def test_a_run_waits_for_a_button_and_is_one_click_away_after_another(visit):
    tab = visit("train?samples=256")
    assert "press Play" in tab.lead
    for name in ("stacks", "fit"):
        canvas = tab.page.locator(f"canvas.{name}")
        box = canvas.bounding_box()
        assert canvas.evaluate(COLOURS) > 20 and box["y"] + box["height"] < 720
    step(tab)
    lead = tab.lead
    button(tab, "Shallow dense").click()
    wait_for(tab, "press Play")
    step(tab)
    assert tab.lead != lead
    tab.do(button(tab, re.compile(r"4x3:paper\*6 flat")).click)
    expect(tab.page.locator(".mdcnn-lead")).to_have_text(lead)
    tab.click("Export and reproduce")
    assert re.search(r"mdcnn train .*--depth 6 .*--steps 1\b", tab.text)
    tab.click("Restart")
    assert "press Play" in tab.lead


@pytest.mark.slow
def test_an_image_is_drawn_and_edited_by_touch_on_a_phone(visit):
    tab = visit(
        "train?target=table&example=shapes&design=4x3/2+4x3+mean", width=390, has_touch=True
    )
    assert "of unseen examples right" in tab.text
    assert tab.page.locator("canvas.fit").evaluate(COLOURS) > 20
    button(tab, "More channels in layer 2").tap()
    button(tab, "Add a layer at place 1").tap()
    becomes(tab, "4x3 4x3/2 5x3 mean")
    assert tab.page.locator(".mdcnn-editor").evaluate("e => e.scrollWidth <= e.clientWidth")


@pytest.mark.slow
def test_leaving_a_table_in_mid_run_takes_the_network_along(visit):
    tab = visit("train?target=table&example=throw&train_layers=24")
    assert "samples" not in tab.text
    button(tab, "Play").click()
    wait_for(tab, "Showing your trained network")
    tab.page.get_by_role("link", name="Overview", exact=True).click()
    tab.page.get_by_test_id("stVegaLiteChart").first.wait_for(**LONG)
    tab.rest()
    assert "Trained MDCNN" in tab.text and "24 layers" in tab.text
