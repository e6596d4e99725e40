"""The built-in tour, and a lecturer's way from the dashboard to a room with no network."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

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
    scene.wait_for(timeout=60_000)
    assert scene.locator(".role-mark > :is(path, line, image), canvas, .words").count()
    assert scene.evaluate(CLIPPED) == []
    return scene


def add(visitor, caption):
    visitor.page.get_by_role("textbox", name="Caption", exact=True).fill(caption)
    visitor.do(lambda: visitor.page.keyboard.press("Control+Enter"))
    visitor.click("Add this view")


def download(visitor, label):
    with visitor.page.expect_download(timeout=90_000) as started:
        visitor.page.get_by_role("button", name=label, exact=True).click()
    return Path(started.value.path()).read_bytes()


def listed(visitor):
    rows = visitor.page.get_by_role("radiogroup", name="Your scenes").locator("label")
    return [text.strip() for text in rows.all_inner_texts()]


def test_the_tour_is_presented_with_a_clicker(visit):
    visitor = visit(color_scheme="dark")
    page, deck = visitor.page, visitor.page.frame_locator("dialog iframe")
    page.get_by_role("button", name="Take the 5-minute tour").click()
    for number in range(1, 9):
        scene = arrive(deck, number)
        if number < 8:  # the next is drawn before it is asked for
            deck.locator(f'section[inert][data-drawn="{number + 1}"]').wait_for(state="attached")
        if number == 3:
            scene.get_by_role("button", name="Next layer").click()
            page.keyboard.press("ArrowDown")
            expect(scene.locator(".place")).to_contain_text("Layer 3 of")
        page.keyboard.press(("PageDown", "ArrowRight", " ")[number % 3])
    page.keyboard.press("PageUp")
    arrive(deck, 7)
    expect(deck.locator("html")).to_have_class("dark")
    visitor.do(lambda: page.keyboard.press("Escape"))
    assert page.locator("dialog").count() == 0
    page.get_by_role("button", name="Take the 5-minute tour").click()
    arrive(deck, 1)
    visitor.do(deck.get_by_role("button", name="Exit").click)
    assert page.locator("dialog").count() == 0


@pytest.mark.slow
def test_a_lecturer_saves_loads_exports_and_presents_offline(visit, chromium, tmp_path):
    visitor = visit("layers?depth=12&layer=5", height=1500)
    visitor.click("Scenes")
    add(visitor, MARKUP)
    visitor.go("Errors")
    visitor.click("Where the error lies")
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
    assert "not complete JSON" in visitor.text and listed(visitor) == ["1. Mine"]
    visitor.upload("Load scenes", "talk.json", saved)
    visitor.click("6. With rows")
    visitor.click("Open")
    assert visitor.lead == verdict
    visitor.click("3. Where")
    visitor.click("Open")
    assert "/errors?" in visitor.page.url and len(visitor.marks()) == 2
    visitor.page.get_by_role("textbox", name="Caption of scene 3").fill("Reworded " * 33)
    visitor.do(lambda: visitor.page.keyboard.press("Control+Enter"))
    (tmp_path / "talk.html").write_bytes(download(visitor, "Export"))

    room = chromium.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    seen = []
    room.on("request", lambda request: seen.append(request.url))
    room.on("pageerror", lambda error: seen.append(str(error)))
    room.goto((tmp_path / "talk.html").as_uri())
    texts = []
    for number in range(1, 7):
        texts.append(arrive(room, number).inner_text())
        room.get_by_role("button", name="Next ›").click(force=True)
    assert MARKUP in texts[1] and "Layer 5 of 12" in texts[1] and room.title() == "mdcnn tour"
    assert texts[2].startswith("Reworded") and "Trained MDCNN" in texts[3]
    assert "rows are left out" in texts[4] and "one channel" in texts[4] and verdict in texts[5]
    assert [url for url in seen if not url.startswith("data:")] == [
        (tmp_path / "talk.html").as_uri()
    ]
    room.close()
