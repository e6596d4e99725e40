"""What a visitor saves opens again, and what they are told to run works."""

import json
import subprocess

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.driver import fill
from mdcnn.tables.examples import EXAMPLES
from mdcnn.text import number


def saved_network(visitor):
    visitor.choose("What to export", "The network")
    return visitor.download("JSON")


@pytest.mark.parametrize("way", ["uploaded", "pasted", "example"])
@pytest.mark.slow
def test_the_command_runs_as_shown_and_makes_the_same_network(visit, way, tmp_path, monkeypatch):
    frame = pd.read_csv(EXAMPLES["taxi"].path).rename(columns={"Bags": 'Bags, "$big"'})
    frame.iloc[5, 0] = 1e6
    more = {"uploaded": "&size=terms&terms=4", "pasted": "", "example": "&example=taxi"}[way]
    visitor = visit(f"?target=table&seed=2{more}", height=1600)
    if way == "uploaded":
        visitor.upload("Upload a table", "my fares.csv", frame.to_csv(index=False).encode())
        (tmp_path / "my fares.csv").write_text(frame.to_csv(index=False), "utf-8")
    elif way == "pasted":
        cells = frame.to_csv(index=False, sep="\t")
        fill(visitor.page.get_by_role("textbox", name="Or paste cells"), cells)
        visitor.click("Use these cells")
    if way != "example":
        visitor.click("Leave out rows with wild values")
    visitor.click("Export and reproduce")
    if way == "pasted":
        with visitor.page.expect_download() as started:
            visitor.page.get_by_role("button", name="The table").last.click()
        started.value.save_as(tmp_path / started.value.suggested_filename)
    command = visitor.page.locator("code.language-bash").inner_text()
    assert ("--drop-wild" in command) == (way != "example")
    monkeypatch.setenv("PATH", str(tmp_path))
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    made, shown = (tmp_path / "reproduced.json").read_bytes(), saved_network(visitor)
    assert json.loads(made) == json.loads(shown)


@pytest.mark.slow
def test_a_loaded_network_has_its_verdict_and_leaves_the_trained_one(visit):
    visitor = visit("?target=table&example=throw", height=1600)
    verdict = visitor.lead.lower()  # the saved sentence ends with it
    visitor.click("Export and reproduce")
    saved = saved_network(visitor)

    visitor = visit("train?dim=2", height=1600)
    visitor.click("Step")
    expect(visitor.page.get_by_text("Showing your trained network")).to_be_visible(timeout=60_000)
    visitor.go("Overview")
    trained = visitor.lead
    visitor.click("Open a saved network")
    visitor.upload("Network file", "ball.json", saved)
    assert "Showing ball.json" in visitor.text and verdict in visitor.text
    error = json.loads(saved)["measured"]["figures"]["rms_error"]
    assert visitor.lead == f"When saved, it was typically off by {number(error, 3)}."
    visitor.click("Export and reproduce")
    assert saved_network(visitor) == saved
    visitor.click("Show your trained network")
    assert visitor.lead == trained
    visitor.click("Show ball.json")
    assert verdict in visitor.text
