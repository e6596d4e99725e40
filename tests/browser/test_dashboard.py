import json
from urllib.parse import urlencode

import pytest

from mdcnn import network_file


@pytest.mark.parametrize("page", ["errors", "compare"])
@pytest.mark.slow(keep=1)
def test_direct_link_draws_its_page_with_the_sidebar(visit, page):
    tab = visit(f"{page}?target=runge&depth=60")
    assert "Runge" in tab.text and min(tab.marks()) >= 5
    assert tab.page.get_by_test_id("stSidebar").get_by_text("Target class").is_visible()


@pytest.mark.slow
def test_settings_survive_a_change_of_page_a_reload_and_back(visit):
    tab = visit()
    tab.choose("Target", "Cusp")
    tab.step("Depth")
    first = tab.lead
    assert "28 layers" in first
    tab.go("Errors")
    assert tab.page.url.endswith("/errors?target=cusp&depth=28")
    tab.page.reload()
    tab.rest()
    tab.go("Overview")
    assert tab.lead == first
    tab.step("Depth")
    tab.do(tab.page.go_back)
    assert tab.lead == first
    tab.click("Reset")
    assert "24 layers" in tab.lead and "?" not in tab.page.url


@pytest.mark.slow
def test_bad_formula_is_explained_and_changes_nothing(visit):
    tab = visit("?target=formula&formula=t^2")
    before, url = tab.lead, tab.page.url
    tab.type("Formula", "tan(3t)")
    assert "tan" in tab.page.get_by_label("Formula", exact=True).input_value()
    assert "bound" in tab.page.get_by_test_id("stAlert").inner_text()
    assert (tab.lead, tab.page.url) == (before, url)
    tab.type("Formula", "2x²+sin(πy)")
    assert len(tab.marks()) == 3 and not tab.page.get_by_test_id("stAlert").count()


@pytest.mark.slow
def test_link_past_the_limits_gives_the_nearest_network_and_says_so(visit):
    tab = visit("?dim=128&depth=3&seed=nan&architecture=zzz")
    assert "Depth 3 is too small" in tab.text and "architecture cannot be 'zzz'" in tab.text
    assert "70 layers" in tab.lead and "depth=3" in tab.page.url


@pytest.mark.slow
def test_accuracy_replaces_depth(visit):
    tab = visit("compare")
    tab.type("For an accuracy of", "0.002")
    assert "size=accuracy" in tab.page.url
    tab.go("Overview")
    assert float(tab.lead.split("within ")[1].split()[0]) <= 0.002


@pytest.mark.slow
def test_pinned_network_stays_beside_the_current_one(visit):
    tab = visit("errors")
    tab.click("Pin this network")
    tab.choose("Architecture", "Shallow dense network")
    assert tab.page.locator("svg text", has_text="Pinned").count() == 1
    tab.go("Compare")
    tab.click("All the numbers")
    assert "Pinned: MDCNN (paper)" in tab.page.locator(".mdcnn-table").inner_text()


@pytest.mark.slow
def test_exported_network_opens_again(visit):
    tab = visit("?target=runge&architecture=mdcnn-compact")
    tab.click("Export and reproduce")
    assert "mdcnn build --target runge" in tab.text
    assert b"<svg" in tab.download("SVG")
    tab.choose("What to export", "The network")
    saved = tab.download("JSON")
    assert network_file.from_json(saved).settings["target"] == "runge"

    other = visit()
    other.click("Open a saved network")
    other.upload("Network file", "broken.json", saved[:200])
    assert (
        "not complete JSON" in other.page.get_by_test_id("stSidebar").inner_text()
        and "Sine" in other.text
    )
    other.upload("Network file", "runge.json", saved)
    assert "Showing runge.json" in other.text and "(compact) · Runge" in other.text
    required = ("format", "input_shift", "input_scale", "layers", "readout", "constant")
    bare = json.dumps({key: json.loads(saved)[key] for key in required}).encode()
    other.upload("Network file", "bare.json", bare)
    assert "Loaded network · Runge" in other.text and min(other.marks()) > 0
    other.click("Show constructed")
    assert "MDCNN (paper) · Runge" in other.text


NAMES = ["**a.b** [x](http://e.test) :smile:", "<img src=x> \"q\" \\ 'z'", "=1+1 $y$"]


def awkward_table():
    rows = [f"{i % 17};{i % 5 / 2};{(i % 17 - 8) ** 2 + i % 5 + i / 400}" for i in range(120)]
    header = ";".join('"{}"'.format(name.replace('"', '""')) for name in NAMES)
    return "\r\n".join([header, *(row.replace(".", ",") for row in rows)]).encode("utf-16")


def test_uploaded_table_gives_a_verdict_and_predictions_and_stays_private(visit):
    tab = visit("?" + urlencode({"target": "table", "architecture": "fnn", "terms": 16}))
    tab.upload("Upload a table", "mine.csv", awkward_table())
    assert "clearly better than a straight line" in tab.lead
    for fold in ("What was read", "The effect of each input", "Predict"):
        tab.click(fold)
    assert len(tab.marks()) == 3 and min(tab.marks()) > 3
    assert all(name in tab.text for name in NAMES)
    assert not tab.page.get_by_test_id("stMain").locator("a[href*='e.test'], img[src='x']").count()
    tab.upload("Or upload new rows", "new.csv", awkward_table())
    lines = tab.download("Download as CSV").decode("utf-8-sig").splitlines()
    assert len(lines) == 121 and ";=1+1" not in lines[0]
    for page in ("Errors", "Compare"):
        tab.go(page)
        assert min(tab.marks()) > 3
    assert "mine" not in tab.page.url and "smile" not in tab.page.url

    other = visit(tab.page.url.split("/", 3)[3])
    assert "Bring a table" in other.lead and "mine.csv" not in other.text


@pytest.mark.slow
def test_a_visitor_answers_a_question_and_changes_the_reading(visit):
    rows = [f"{i};{i % 3};{999 if i == 4 else i % 7};{i % 7 + (i % 3) ** 2}" for i in range(30)]
    tab = visit("?target=table")
    tab.upload("Upload a table", "empty.csv", b" ")
    assert "is empty" in tab.text
    tab.upload("Upload a table", "mine.csv", "\n".join(["ID;rig;load;wear", *rows]).encode())
    assert "may mean missing" in tab.lead and "is empty" not in tab.text
    tab.click("It means missing")
    assert "29 rows (1 left out) to predict 'wear' from 'rig' (number) and 'load'" in tab.text
    tab.click("What was read")
    tab.choose("rig", "Category")
    tab.choose("load", "Ignored")
    assert "30 rows to predict 'wear' from 'rig' (category). Ignored: 'ID' and 'load'" in tab.text
    tab.click("Predict")
    tab.upload("Or upload new rows", "bad.csv", b"a,b\n1,2\n")
    assert "no column 'rig'" in tab.text
    tab.upload("Or upload new rows", "new.csv", b"code,rig\n0071,2\n")
    assert "no column" not in tab.text
    assert tab.download("Download as CSV").decode("utf-8-sig").split()[1].startswith("0071,2,")
    assert tab.download("Download for Excel").startswith(b"PK")


@pytest.mark.slow
def test_sidebar_keeps_its_values_on_the_way_through_a_missing_table(visit):
    tab = visit("?architecture=mdcnn-compact&depth=32&dim=7")
    tab.choose("Target class", "My table")
    tab.click("Taxi fares")
    tab.click("Predict")
    assert "MDCNN (compact)" in tab.text and "depth=32" in tab.page.url
    tab.choose("Target class", "One curve, stretched (ridge)")
    tab.click("More settings")
    assert "7 inputs" in tab.text and "32 layers" in tab.lead
