import re

import pytest


def press(tab, name):
    tab.page.get_by_test_id("stMain").get_by_role("button", name=name).first.click()


def wait_for(tab, text):
    tab.page.get_by_text(re.compile(text)).first.wait_for(timeout=120_000)


def test_a_run_waits_for_a_button_and_outlives_a_change_of_settings(visit):
    tab = visit("train")
    assert "press Play" in tab.lead and "Untrained MDCNN" in tab.text and min(tab.marks()) >= 2
    press(tab, "Step")
    wait_for(tab, "After 1 step ")
    wait_for(tab, "Showing your trained network")
    tab.rest()
    lead = tab.lead
    tab.type("Layers to train", "3")
    assert "press Play" in tab.lead and "Your earlier run" in tab.text
    tab.click("Back to that run")
    assert tab.lead == lead
    tab.click("Export and reproduce")
    assert re.search(r"mdcnn train .*--depth 6 .*--steps 1\b", tab.text)
    tab.click("Restart")
    assert "press Play" in tab.lead


@pytest.mark.slow
def test_leaving_a_table_in_mid_run_takes_the_network_along(visit):
    tab = visit("train?target=table&example=throw&train_layers=24")
    assert "samples" not in tab.text
    press(tab, "Play")
    wait_for(tab, "Showing your trained network")
    tab.page.get_by_role("link", name="Overview", exact=True).click()
    wait_for(tab, "With 24 layers of 4 channels, this network is typically off")
    tab.rest()
    assert "Trained MDCNN" in tab.text


@pytest.mark.slow
def test_race_ends_in_a_verdict(visit):
    tab = visit("train?race_seeds=1&run_seconds=1&samples=256")
    tab.click("Race: MDCNN, DCNN and FNN")
    press(tab, "Start the race")
    wait_for(tab, "One seed can be luck")
    tab.rest()
    assert "Median error" in tab.text and tab.marks()[-1] >= 7
