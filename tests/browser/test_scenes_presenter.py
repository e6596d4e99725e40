"""The built-in tour, and a lecturer's way from the dashboard to a room with no network."""

import json
import re

import pytest
from playwright.sync_api import expect
from test_flow import alone, classifier

from browser.driver import fill, saved_by
from mdcnn.scenes import tour
from mdcnn.scenes.deck import page_of, slides_of
from mdcnn.scenes.scene import TITLE, Scene
from mdcnn.settings import Settings
from mdcnn.tables.examples import EXAMPLES

ON_SHOW = "section:not([inert])"
MARKUP = '</script><img src=x onerror="document.title=1"> **bold** $style'
CLIPPED = """(section) => {
  const room = section.getBoundingClientRect();
  const parts = section.querySelectorAll("h1, p, canvas, .foot, svg.marks text");
  const outside = (box) => box.width && (box.left < 0 || box.right > room.right + 1
    || box.top < 0 || box.bottom > room.bottom + 1);
  const picture = section.querySelector(".picture");
  const spilt = picture?.scrollHeight > picture?.clientHeight + 8 ? ["the picture"] : [];
  return [...parts].filter((e) => outside(e.getBoundingClientRect())).map((e) => e.textContent)
    .concat(spilt);
}"""


def arrive(deck, number):
    """The scene, once it is drawn, whole and in its room."""
    scene = deck.locator(f'{ON_SHOW}[data-drawn="{number}"]')
    scene.wait_for(timeout=90_000)
    assert scene.locator(".role-mark > :is(path, line, image), canvas, .words").count()
    assert scene.evaluate(CLIPPED) == []
    return scene


def add(visitor, caption):
    fill(visitor.page.get_by_role("textbox", name="Caption", exact=True), caption)
    visitor.do(lambda: visitor.page.keyboard.press("Control+Enter"))
    visitor.click("Add this view")


def download(visitor, label):
    return saved_by(visitor.page.get_by_role("button", name=label, exact=True))


def listed(visitor):
    rows = visitor.page.get_by_role("radiogroup", name="Your scenes").locator("label")
    return [text.strip() for text in rows.all_inner_texts()]


def play_and_move(page, scene):
    """The keys must leave the slide where it is, or else `scene` is no longer found."""
    output, slider = scene.locator(".input [data-value]"), scene.locator(".input [type=range]")
    before = output.get_attribute("data-value")
    slider.click(position={"x": 40, "y": 5})
    expect(output).not_to_have_attribute("data-value", before)
    stop = int(slider.input_value())
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value(str(stop + 1))
    page.keyboard.press("Escape")  # lets go of the slider, and no more
    page.keyboard.press("ArrowDown")
    expect(scene.locator(".place")).to_contain_text("Layer 7 of")
    page.keyboard.press("p")
    expect(scene.locator(".place")).to_contain_text(re.compile(r"Layer ([89]|\d\d) of"))


def draw_a_seven(page, scene):
    scene.get_by_role("button", name="Clear and draw").click()
    pad = scene.locator(".pad").bounding_box()
    side = min(pad["width"], pad["height"])
    for number, (x, y) in enumerate([(-0.22, -0.25), (0.22, -0.25), (-0.05, 0.33)]):
        x, y = pad["x"] + pad["width"] / 2 + x * side, pad["y"] + pad["height"] / 2 + y * side
        page.mouse.move(x, y, steps=4)
        if not number:
            page.mouse.down()
    page.keyboard.press("ArrowRight")
    page.mouse.up()


@pytest.mark.slow
def test_the_tour_is_presented_live_and_leads_on(visit):
    visitor = visit(color_scheme="dark")
    page, deck = visitor.page, visitor.page.frame_locator("dialog iframe")
    start = page.get_by_role("button", name="Take the 5-minute tour")
    start.click()
    arrive(deck, 1)
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")  # not in Firefox
    expect(deck.locator("html")).to_have_class("dark" * is_dark)
    expect(deck.get_by_role("button", name="QR code")).to_be_hidden()
    visitor.do(lambda: page.keyboard.press("Escape"))
    assert page.locator("dialog").count() == 0
    start.click()
    for number in range(1, tour.length() + 1):
        scene = arrive(deck, number)
        if scene.locator(".pad").count():
            draw_a_seven(page, scene)
            expect(scene.locator(".stream .verdict")).to_have_text("“7”")
        elif number == 2:
            play_and_move(page, scene)
        page.keyboard.press(("PageDown", "ArrowRight", " ")[number % 3])
    deck.get_by_role("button", name="Design and train").click()
    page.wait_for_url("**/train")
    assert page.locator("dialog").count() == 0


def test_the_offline_file_is_live_and_a_room_gets_its_code(offline, tmp_path):
    scenes = [
        Scene(Settings(), TITLE, "Hello"),
        Scene(Settings(depth=12, layer=6), "layers"),
        Scene(Settings(), "layers", network=alone(classifier((9, 12)))),
    ]
    address = "http://192.168.1.20:8501"
    (file := tmp_path / "talk.html").write_bytes(page_of(slides_of(scenes), address))
    offline.goto(file.as_uri())
    expect(arrive(offline, 1).get_by_role("figure")).to_have_text(address)
    offline.keyboard.press("ArrowRight")
    offline.keyboard.press("q")
    expect(offline.locator("#join").get_by_role("img")).to_be_visible()
    offline.keyboard.press("Escape")
    play_and_move(offline, arrive(offline, 2))
    moved = arrive(offline, 2).locator(".input .amount").inner_text()
    offline.set_viewport_size({"width": 1920, "height": 1080})  # as on going to full screen
    expect(offline.locator(f"{ON_SHOW} .mdcnn-player")).to_have_css("width", "1800px")
    expect(arrive(offline, 2).locator(".input .amount")).to_have_text(moved)
    offline.keyboard.press("End")
    score = arrive(offline, 3).locator(".score").first
    before = score.get_attribute("data-value")
    draw_a_seven(offline, arrive(offline, 3))
    expect(score).not_to_have_attribute("data-value", before)
    offline.wait_for_timeout(1000)  # a large drawing is shrunk after a pause
    drawn = score.get_attribute("data-value")
    offline.set_viewport_size({"width": 1280, "height": 720})
    expect(offline.locator(f"{ON_SHOW} .mdcnn-player")).to_have_css("width", "1200px")
    expect(arrive(offline, 3).locator(".score").first).to_have_attribute("data-value", drawn)


@pytest.mark.slow
def test_a_lecturer_saves_loads_exports_and_presents_offline(visit, browser, tmp_path):
    visitor = visit("layers?depth=12&layer=5", height=1500)
    visitor.click("Scenes")
    add(visitor, MARKUP)
    visitor.go("Errors")
    visitor.click("Where is the error?")
    add(visitor, "Where")
    visitor.go("Train")
    visitor.click("Step")
    expect(visitor.page.locator(".mdcnn-lead").first).to_contain_text("After 1 step")
    add(visitor, "Trained")
    visitor.go("Overview")
    visitor.choose("Target class", "My table")
    visitor.upload("Upload a table", "mine.csv", EXAMPLES["throw"].path.read_bytes())
    verdict = visitor.lead
    visitor.click("Include the table's rows")
    assert "depth=12" in visitor.page.url  # the wait for a table did not reset it
    add(visitor, "With rows")
    expect(visitor.page.get_by_role("button", name="Add this view")).to_be_disabled()
    visitor.choose("Chart to show", "Layers and channels")
    add(visitor, "Without")
    visitor.click("Up")
    visitor.click("Delete")
    assert listed(visitor)[1:] == ["2. Where", "3. Trained", "4. With rows"]
    visitor.click("Undo")
    saved = download(visitor, "Save")
    assert ["table" in scene for scene in json.loads(saved)["scenes"]] == [False] * 4 + [True]

    visitor = visit("paper", height=1500)
    visitor.click("Scenes")
    add(visitor, "Mine")
    visitor.upload("Load scenes", "talk.json", saved[:-9])
    expect(visitor.page.get_by_text("not complete JSON")).to_be_visible()
    assert listed(visitor) == ["1. Mine"]
    visitor.upload("Load scenes", "talk.json", saved)
    visitor.click("6. With rows")
    visitor.click("Open")
    assert visitor.lead == verdict
    visitor.click("3. Where")
    visitor.click("Open")
    assert "/errors?" in visitor.page.url and len(visitor.marks()) == 2
    fill(visitor.page.get_by_role("textbox", name="Caption of scene 3"), "Reworded " * 33)
    visitor.do(lambda: visitor.page.keyboard.press("Control+Enter"))
    (tmp_path / "talk.html").write_bytes(download(visitor, "Export"))

    room = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    seen = []
    room.on("request", lambda request: seen.append(request.url))
    room.on("pageerror", lambda error: seen.append(str(error)))
    room.goto((tmp_path / "talk.html").as_uri())
    texts = []
    for number in range(1, 7):
        texts.append(arrive(room, number).inner_text())
        room.get_by_role("button", name="Next ›").click(force=True)
    assert MARKUP in texts[1] and "Layer 5 of 12" in texts[1] and room.title() == "mdcnn tour"
    assert "Reworded" in texts[2] and "Trained MDCNN" in texts[3]
    assert "rows are left out" in texts[4] and "is a channel" in texts[4] and verdict in texts[5]
    assert [url for url in seen if not url.startswith("data:")] == [
        (tmp_path / "talk.html").as_uri()
    ]
    room.close()
