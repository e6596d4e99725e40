"""A talk is kept as it is made: over hasty clicks, a reload and a new server."""

import json

import pytest
from playwright.sync_api import expect

from browser.driver import fill
from browser.test_scenes_presenter import add, arrive, download, listed


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name, exact=True)


def box(visitor, name):
    return visitor.page.get_by_role("textbox", name=name, exact=True)


def reopen(visitor):
    """The server then has a new session, which knows nothing of the last."""
    visitor.page.reload()
    visitor.rest()
    visitor.click("Scenes")


def expect_listed(visitor, *labels):
    rows = visitor.page.get_by_role("radiogroup", name="Your scenes").locator("label")
    expect(rows).to_have_text(list(labels), timeout=30_000)
    visitor.rest()


def test_words_typed_just_before_a_click_are_saved_exported_and_presented(visit):
    visitor = visit("paper", height=1500)
    visitor.click("Scenes")
    visitor.click("Text slide")
    fill(box(visitor, "Text of scene 1"), "- one\n- <b>two</b>")
    visitor.click("Title slide")  # it goes first, and is picked
    fill(box(visitor, "Caption of scene 1"), "Saved")
    title, points = json.loads(download(visitor, "Save"))["scenes"]
    assert (title["page"], title["caption"], points["text"][:5]) == ("title", "Saved", "- one")
    fill(box(visitor, "Caption of scene 1"), "Exported")
    assert b'"heading": "Exported"' in download(visitor, "Export")
    fill(box(visitor, "Caption of scene 1"), "Presented")
    visitor.page.get_by_role("button", name="Present").click()
    deck = visitor.page.frame_locator("dialog iframe")
    assert arrive(deck, 1).inner_text() == "Presented"
    visitor.page.keyboard.press("ArrowRight")
    assert arrive(deck, 2).locator("li").all_inner_texts() == ["one", "<b>two</b>"]


@pytest.mark.slow
def test_a_double_click_deletes_one_scene_and_the_rest_outlive_a_reload(visit):
    visitor = visit("paper", height=1500)
    visitor.click("Scenes")
    for caption in "ABC":
        add(visitor, caption)
    visitor.click("2. B")
    for wait in (0, 600):  # the second click comes before the page has answered, and after
        place = button(visitor, "Delete").bounding_box()
        for _ in range(2):
            visitor.page.mouse.click(place["x"] + 9, place["y"] + 9)
            visitor.page.wait_for_timeout(wait)
        expect_listed(visitor, "1. A", "2. C")
        visitor.click("Undo")
        assert listed(visitor) == ["1. A", "2. B", "3. C"]
    visitor.click("Up")
    reopen(visitor)
    expect_listed(visitor, "1. B", "2. A", "3. C")

    stranger = visit("paper")
    stranger.click("Scenes")
    assert listed(stranger) == []

    visitor.click("Delete all")
    reopen(visitor)
    visitor.click("Text slide")
    expect_listed(visitor, "1. Text slide")
