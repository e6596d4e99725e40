import pytest

from browser import driver
from mdcnn.views import player


@pytest.fixture(scope="session")
def address():
    with driver.server() as (url, _):
        yield url


@pytest.fixture(scope="session")
def browser(pytestconfig):
    with driver.launch(pytestconfig.getoption("browser")) as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Opens tabs. Each must end with no error on it, having asked no other host for anything."""
    visitors = []

    def open_tab(path="", **options):
        visitors.append(driver.Visitor(browser, f"{address}/{path}", **options))
        return visitors[-1]

    yield open_tab
    for visitor in visitors:
        problems = visitor.problems
        visitor.page.close()
        assert problems == []
        assert all(url.startswith((address, "data:", "blob:")) for url in visitor.requests)


@pytest.fixture
def offline(browser):
    """A page with the player's script and style, and no server."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.set_content(f"<style>{player.style()}</style><script>{player.script()}</script><body>")
    yield page
    page.close()
    assert faults == []
