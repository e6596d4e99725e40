"""The wheel holds the whole product, and its metadata names all that the code imports."""

import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from mdcnn import limits

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def files_in(*places):
    found = [path for place in places for path in [ROOT / place, *(ROOT / place).rglob("*")]]
    return [p for p in found if p.is_file() and "__pycache__" not in p.parts and p.name[0] != "."]


def names(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, built by way of the source archive, and unpacked as pip would."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, cwd=folder, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file(installed):
    app = files_in("app.py", "pages", "data", ".streamlit/config.toml")
    expected = [installed / "mdcnn/_app" / path.relative_to(ROOT) for path in app]
    expected += [installed / path.relative_to(ROOT) for path in files_in("mdcnn")]
    assert [path for path in expected if not path.is_file()] == []


def test_the_wheel_runs_outside_the_checkout(installed):
    script = """
from importlib.metadata import Distribution
from pathlib import Path
from mdcnn.files import app_folder
assert app_folder().samefile("mdcnn/_app")
(command,) = Distribution.at(next(Path().glob("*.dist-info"))).entry_points
command.load()()
"""
    said = subprocess.check_output([sys.executable, "-c", script, "--help"], cwd=installed)
    assert b"build" in said


def test_every_import_is_declared():
    imported = set()
    for path in files_in("mdcnn", "pages", "app.py"):
        for node in ast.walk(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
            if isinstance(node, ast.Import):
                imported.update(alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    providers = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"mdcnn"}
    assert names(providers[module][0] for module in outside) <= names(PROJECT["dependencies"])


def test_the_settings_keep_the_dashboard_private_and_admit_the_largest_file():
    settings = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["server"]["maxUploadSize"] >= limits.NETWORK_FILE.most


def test_requirements_txt_lists_the_projects_dependencies():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if not line.startswith("#")] == PROJECT["dependencies"]


def test_the_docker_image_gets_all_that_the_wheel_does():
    lines = (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines()
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"!{name}" for name in (*wheel["packages"], *wheel["force-include"])} <= set(lines)
