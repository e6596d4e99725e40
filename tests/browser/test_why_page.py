import re

import pytest
from playwright.sync_api import expect

QUICK = "train?target=rosenbrock&dim=4&design=4x3*2+mean&race_seeds=1&run_seconds=0.1"


def finish(tab, noun):
    tab.page.get_by_role("button", name=f"Start the {noun}").click()
    tab.page.get_by_text("One seed can be luck").first.wait_for(timeout=120_000)
    tab.rest()


def test_one_press_gives_an_ablation_that_can_be_exported_and_kept(visit):
    tab = visit(f"{QUICK}&samples=64")
    tab.click("Why it works")
    expect(tab.page.get_by_role("button", name="Start the ablation")).to_be_in_viewport()
    finish(tab, "ablation")
    assert "no stride to remove" in tab.text and "1x3*2 mean" in tab.text and tab.marks()[-1] > 12
    tab.click("Export and reproduce")
    assert re.search(r'mdcnn ablate .*--seconds 0.1 .*--design "4x3\*2 mean"', tab.text)
    tab.type("Seeds", "2")
    assert "for your earlier settings" in tab.text


@pytest.mark.slow
def test_a_sweep_explains_bad_values_and_draws_good_ones(visit):
    tab = visit(f"{QUICK}&study=vary&values=64,3")
    assert "number of samples cannot be" in tab.text
    tab.type("Values", "16, 64")
    finish(tab, "sweep")
    assert "with 64 samples" in tab.text and tab.marks()[-1] >= 12


@pytest.mark.slow
def test_a_race_ends_in_a_verdict(visit):
    tab = visit("train?race_seeds=1&run_seconds=1&samples=256")
    tab.click("Race against the rivals")
    finish(tab, "race")
    assert "Dense network" in tab.text and tab.marks()[-1] >= 9
