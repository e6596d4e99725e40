"""A compiled formula on the pages."""

import pytest

DEEP = "target=gaussian&dim=4&architecture=mdcnn-deep"


@pytest.mark.slow
def test_the_tree_follows_the_player_and_can_lead_it(visit):
    visitor = visit(f"layers?{DEEP}")
    lit = visitor.page.locator(".mdcnn-player .branch.lit")
    assert lit.inner_text() == "x[i]²"
    visitor.do(visitor.page.get_by_role("button", name="mean(x[i]²)", exact=True).click)
    assert lit.inner_text() == "mean(x[i]²)"
    assert visitor.page.get_by_text("Holds each position's term").is_visible()
    visitor.go("Errors")
    assert "ten times smaller" in visitor.lead and all(visitor.marks())


@pytest.mark.slow
def test_a_table_gets_another_network_and_the_reason(visit):
    visitor = visit("?target=table&example=taxi&architecture=mdcnn-deep")
    assert "a table has none, so this is MDCNN (compact)" in visitor.text
