"""The opening screen, and what the shell does for every page."""

import math

import pytest
from playwright.sync_api import expect

import mdcnn

DRAWING = "canvas[aria-label^='The network at work']"
PICTURE = "(canvas) => canvas.toDataURL()"
GROUND = "getComputedStyle(document.querySelector('[data-testid=stApp]')).backgroundColor"
FOCUS_IS_ON_SCREEN = """() => {
  const { left, right } = document.activeElement.getBoundingClientRect();
  return left >= 0 && right <= innerWidth;
}"""


def test_opening_screen_fits_and_shows_the_network_at_work(visit):
    tab = visit(reduced_motion="reduce")
    expected = mdcnn.build(target="sine", dim=5, depth=24).errors.max
    assert f"with 24 layers, the network is within {expected:.2g}" in tab.lead
    drawing, chart = tab.page.locator(DRAWING), tab.page.get_by_test_id("stVegaLiteChart")
    ways = tab.page.get_by_test_id("stMain").get_by_role("link").all()
    assert len(ways) == 3
    for part in (*ways, drawing, chart, tab.page.get_by_text("5-minute tour").first):
        expect(part).to_be_in_viewport(ratio=0.99)

    chart.locator("canvas").hover()
    shown = tab.page.locator("#vg-tooltip-element").inner_text().replace("−", "-").split()
    values = dict(zip(shown[::2], map(float, shown[1::2]), strict=True))
    assert values["Target"] == pytest.approx(math.sin(3 * values["Position"]), abs=1e-3)

    pictures = {drawing.evaluate(PICTURE)}
    for change in (drawing.hover, lambda: tab.step("Depth")):
        change()
        tab.page.wait_for_timeout(100)
        tab.rest()
        pictures.add(drawing.evaluate(PICTURE))
    assert len(pictures) == 3 and "28 layers" in tab.lead

    tab.click("Bring your own data")
    expect(tab.page.get_by_test_id("stFileUploader")).to_be_in_viewport()
    tab.click("A thrown ball")
    assert "better than a straight line" in tab.lead


@pytest.mark.slow
def test_the_way_in_that_says_watch_plays_the_layers(visit):
    tab = visit()
    pause = tab.page.get_by_role("button", name="Pause")
    tab.page.get_by_text("Watch a proof become a network").click()
    pause.click()
    tab.go("Errors")
    tab.go("Layers")
    expect(tab.page.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.slow
def test_the_drawing_moves_until_a_key_is_pressed(visit):
    tab = visit()
    drawing = tab.page.locator(DRAWING).element_handle()
    moved = "([canvas, still]) => canvas.toDataURL() !== still"
    tab.page.wait_for_function(moved, arg=[drawing, drawing.evaluate(PICTURE)], polling=100)
    tab.page.keyboard.press("Shift")
    tab.page.wait_for_timeout(200)
    stopped = drawing.evaluate(PICTURE)
    tab.page.wait_for_timeout(300)
    assert drawing.evaluate(PICTURE) == stopped


@pytest.mark.slow
def test_back_undoes_one_action_at_a_time_down_to_the_defaults(visit):
    tab = visit()
    tab.choose("Target", "Cusp")
    tab.go("Paper")
    assert not tab.page.get_by_test_id("stSidebar").get_by_role("slider").count()
    tab.do(tab.page.go_back)
    assert tab.page.url.endswith("/?target=cusp") and "Cusp" in tab.text
    tab.do(tab.page.go_forward)
    tab.do(lambda: tab.page.evaluate("history.go(-2)"))
    assert "?" not in tab.page.url and "Sine" in tab.text


@pytest.mark.slow
def test_chosen_theme_holds_when_another_page_is_reloaded(visit):
    tab = visit("paper")
    light = tab.page.evaluate(GROUND)
    tab.page.get_by_role("button", name="Main menu").click()
    tab.page.get_by_role("menuitemradio", name="Dark").click()
    tab.page.keyboard.press("Escape")
    tab.go("Overview")
    dark = tab.page.evaluate(GROUND)
    tab.page.reload()
    tab.rest()
    assert light != dark == tab.page.evaluate(GROUND)


@pytest.mark.slow
def test_tab_on_a_phone_skips_the_closed_sidebar_and_enters_the_open_one(visit):
    tab = visit(width=390, height=844)
    for _ in range(6):
        tab.page.keyboard.press("Tab")
        assert tab.page.evaluate(FOCUS_IS_ON_SCREEN)
    tab.page.get_by_test_id("stExpandSidebarButton").press("Enter")
    sidebar = tab.page.get_by_test_id("stSidebar")
    expect(sidebar.locator(":focus")).to_be_in_viewport()
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_test_id("stExpandSidebarButton")).to_be_focused()


@pytest.mark.slow
def test_refusals_show_in_view_at_their_controls(visit):
    tab = visit("?target=table&example=taxi&architecture=fnn&terms=4", height=500)
    tab.click("What was read")
    tab.type("Grid", "9x9")
    alert = tab.page.get_by_test_id("stExpanderDetails").get_by_test_id("stAlert")
    expect(alert).to_be_in_viewport()
    assert tab.page.get_by_label("Grid", exact=True).input_value() == "9x9"
    tab.click("Open a saved network")
    tab.upload("Network file", "broken.json", b"{")
    alert = tab.page.get_by_test_id("stSidebar").get_by_test_id("stAlert")
    expect(alert).to_be_in_viewport(ratio=0.9)


@pytest.mark.slow
def test_an_example_scrolls_to_the_fold_that_it_opens(visit):
    tab = visit()
    tab.click("Examples")
    tab.click("Why convolution needs fewer samples")
    expect(tab.page.get_by_role("button", name="Start the sweep")).to_be_in_viewport(timeout=60_000)
