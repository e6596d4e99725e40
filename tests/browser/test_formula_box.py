"""Typing a formula."""

import pytest

from mdcnn.targets.gallery import FAMILIES


def sidebar(visitor):
    return visitor.page.get_by_test_id("stSidebar")


def test_a_formula_is_typeset_or_stays_in_its_box_with_the_reason(visit):
    visitor = visit("?target=formula")
    visitor.type("Formula", r"\frac{1}{1+25t^2}")
    sidebar(visitor).locator(".katex .mfrac").wait_for()
    visitor.type("Formula", "sin t/2")
    visitor.step("Depth")
    assert visitor.page.get_by_label("Formula", exact=True).input_value() == "sin t/2"
    assert "write sin(t)/2 or sin(t/2)" in sidebar(visitor).inner_text()
    visitor.type("Formula", "sin(t/2)")
    assert "two ways" not in sidebar(visitor).inner_text() and "sin(t/2)" in visitor.text


@pytest.mark.slow
def test_bad_text_in_a_link_does_not_lock_the_class_menu(visit):
    visitor = visit("?target=gaussian&dim=2&depth=8&formula=1/t&direction=0,0")
    for label, subject in ((FAMILIES["ridge"], "Sine"), ("My formula", "cos(8t)")):
        visitor.choose("Target class", label)
        assert subject in visitor.text
