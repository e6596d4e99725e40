import pytest


def test_guide_draws_with_no_table_and_follows_the_readers_example(visit):
    tab = visit("paper?target=table")
    assert tab.lead.startswith("With enough layers") and "reconstructed" in tab.text
    tab.type("Input", "7, 40, 9")
    assert "33" in tab.page.get_by_test_id("stVegaLiteChart").first.text_content()
    cell = tab.page.get_by_test_id("stVegaLiteChart").first.get_by_text("31", exact=True).last
    cell.hover(force=True)
    tab.rest()
    outlined = tab.page.get_by_test_id("stVegaLiteChart").locator("path[stroke='currentColor']")
    boxes = [box.bounding_box() for box in outlined.all()]
    assert len(boxes) == 3 and len({round(box["x"]) for box in boxes}) == 1  # and both channels'
    assert not tab.page.locator("#vg-tooltip-element.visible").count()
    tab.type("Filter 1", "one")
    assert "1 to 4 numbers" in tab.page.get_by_test_id("stAlert").inner_text()
    tab.click("Step 1: short filters add up all the inputs (Lemma 11)")
    tab.click("Step 3: each layer adds one bend (Lemma 16)")
    assert "holds 92 (measured)" in tab.text and "The target here is Sine" in tab.text
    assert len(tab.marks()) == 5 and min(tab.marks()) >= 1


@pytest.mark.slow
def test_claim_links_to_its_case(visit):
    tab = visit("paper?claim_dim=3&claim_terms=9")
    tab.click("Do the paper's claims hold?")
    tab.page.get_by_text("Does not hold: Better than a shallow").click()
    tab.rest()
    assert "Shallow dense network wins" in tab.text
    tab.click("Open this case on Compare")
    assert "/compare?" in tab.page.url and "Gaussian" in tab.text and "3 inputs" in tab.text
    assert "&terms=9" in tab.page.url and "as many units" in tab.lead


@pytest.mark.slow
def test_claim_on_dimension_opens_error_against_dimension(visit):
    tab = visit("paper?claim_dim=2&claim_terms=9")
    tab.click("Do the paper's claims hold?")
    tab.page.get_by_text("More inputs do not raise the error").click()
    tab.click("Open this case on Errors")
    assert "the same in every dimension" in tab.lead
    tab.click("Show error against size")
    assert tab.lead.startswith("Yes: going from") and "against=" not in tab.page.url
