"""numba's cache, tried on a copy of the package in a process of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mdcnn

# Each file's kernel calls the next one's, so the first imports nothing from lanes.py itself.
OUTER = """
from mdcnn.inner import inner
from mdcnn.jit import njit

@njit(cache=True)
def outer():
    return inner()
"""
INNER = """
from mdcnn.engine.lanes import add, spread, sum_lanes
from mdcnn.jit import njit

@njit(cache=True)
def inner():
    return sum_lanes(add(spread(3.0), spread(1.0)))
"""


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(mdcnn.__file__).parent, tmp_path / "mdcnn", ignore=ignored)


def printed(package, code, **variables):
    inherited = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment = inherited | {"PYTHONPATH": str(package.parent), **variables}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).split()


@pytest.mark.slow
def test_the_cache_is_used_until_lanes_changes(package):
    (package / "outer.py").write_text(OUTER)
    (package / "inner.py").write_text(INNER)
    code = "from mdcnn.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    assert printed(package, code) == ["128.0", "0"]
    assert printed(package, code) == ["128.0", "1"]
    lanes = package / "engine" / "lanes.py"
    lanes.write_text(lanes.read_text().replace("fadd(*arguments)", "fsub(*arguments)"))
    assert printed(package, code) == ["64.0", "0"]


@pytest.mark.slow
def test_an_install_with_nowhere_to_write_still_runs(package, tmp_path):
    # A file where each folder would go stops every user, where permissions would not stop root.
    home = tmp_path / "home"
    for blocked in [home, *(file.parent / "__pycache__" for file in package.rglob("*.py"))]:
        blocked.touch()
    with_kernels = [
        ".".join(file.relative_to(tmp_path).with_suffix("").parts)
        for file in package.rglob("*.py")
        if "njit(" in file.read_text("utf-8")
    ]
    code = f"""
import mdcnn, {", ".join(with_kernels)}
print(mdcnn.build(target="sine", dim=2, depth=20).errors.round_off < 1e-9)
"""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(home))
    assert printed(package, code, **places) == ["True"]
    assert not list(tmp_path.rglob("*.nbi"))
