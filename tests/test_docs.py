"""The manual's examples run, and what it points to exists."""

import doctest
import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

import mdcnn
from mdcnn import api, limits, network_file
from mdcnn.architectures import ARCHITECTURES
from mdcnn.cli import flags, main
from mdcnn.tables.examples import TABLE_EXAMPLES
from mdcnn.targets.gallery import GALLERY
from mdcnn.views.overview.panels import OVERVIEW

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for example in TABLE_EXAMPLES.values():
        shutil.copy(example.path, tmp_path)
    for line in "".join(blocks(page, "console")).splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0, line
    scope = {}
    with patch.dict(GALLERY), patch.dict(ARCHITECTURES), patch.dict(OVERVIEW.panels):
        for code in blocks(page, "python"):
            if re.search("torch|to_module", code):
                pytest.importorskip("torch")
            exec(code, scope)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_code_references_lead_somewhere(page):
    text = page.read_text("utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
    for path, name in re.findall(r"`([\w/]+\.py)::(\w+)`", text):
        assert re.search(rf"^(def|class) {name}\b", (ROOT / path).read_text("utf-8"), re.M), name


def test_every_limit_is_stated_with_its_value():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    stated = {name: value for value, name in re.findall(r"\| ([^|]*) \| `([A-Z_]+)` \|", page)}
    found = {name: limit for name, limit in vars(limits).items() if isinstance(limit, limits.Limit)}
    assert stated.keys() == found.keys()
    for name, limit in found.items():
        assert limit.span.split(" to ")[1] in stated[name].split(), name


@pytest.mark.parametrize("command", [*flags.STUDIES, "predict", "serve", "tour"])
def test_every_flag_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        flags.parse([command, "--help"])
    offered = set(re.findall(r"^ +(--[a-z-]+)", capsys.readouterr().out, re.M))
    manual = "".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "docs")
    assert offered and offered <= set(re.findall(r"--[a-z-]+", manual))


def test_example_network_file_runs():
    (text,) = blocks(ROOT / "docs" / "formats.md", "json")
    assert network_file.from_json(text.encode())([[1, 4]]) == [16.25]


@pytest.mark.parametrize("module", [mdcnn, api])
def test_docstring_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
