"""run.py's decisions, with every command that it would start recorded instead."""

import ast
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import run

ROOT = Path(__file__).parents[1]


class System:
    """The sys module, with a platform that only run.py sees."""

    platform = "linux"

    def __getattr__(self, name):
        return getattr(sys, name)


class Machine:
    def __init__(self):
        self.installs = []  # pip's arguments after its fixed options
        self.created = 0
        self.outcome = lambda arguments: 0

    def call(self, command, **streams):
        assert streams["stdout"] in (run.sys.stderr, None)
        if "venv" in command:
            self.created += 1
            shutil.rmtree(run.VENV, ignore_errors=True)
            run.venv_python().parent.mkdir(parents=True)
            run.venv_python().touch()
        elif not run.venv_python().exists():
            raise FileNotFoundError
        elif "pip" in command:
            self.installs.append(" ".join(command[command.index("--prefer-binary") + 1 :]))
            return self.outcome(self.installs[-1])
        return 0


@pytest.fixture
def machine(tmp_path, monkeypatch):
    root = tmp_path / "a földer"
    root.mkdir()
    shutil.copy(ROOT / "pyproject.toml", root)
    fake = Machine()
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "VENV", root / ".venv")
    monkeypatch.setattr(run, "subprocess", SimpleNamespace(call=fake.call, DEVNULL=None))
    monkeypatch.setattr(run, "sys", System())
    monkeypatch.setattr(run, "hand_over", lambda *arguments: setattr(fake, "ran", arguments))
    monkeypatch.chdir(tmp_path)
    return fake


def test_sets_up_once_and_keeps_the_working_directory(machine, tmp_path):
    run.main(["build", "--out", "a b.json"])
    run.main(["serve"])
    assert machine.installs == ["torch==2.13.0+cpu", "--editable ."]
    assert machine.ran == ("-m", "mdcnn", "serve")
    assert Path.cwd().samefile(tmp_path)


def test_tests_add_their_packages_once(machine):
    for arguments in ([], ["test"], [], ["test", "-k", "cusp"]):
        run.main(arguments)
    assert machine.installs[1::2] == ["--editable .", "--editable .[test]"]
    assert machine.ran == ("-m", "pytest", "-k", "cusp")
    assert Path.cwd().samefile(run.ROOT)


def test_installs_again_only_when_the_requirements_change(machine):
    file = run.ROOT / "pyproject.toml"
    run.main([])
    for old, new, installs in [("line-length = 1", "line-length = 2", 2), ("tqdm>=", "tqdm>", 4)]:
        file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        run.main([])
        assert len(machine.installs) == installs
    assert machine.created == 1


def test_an_interrupted_install_is_finished(machine):
    def interrupt(arguments):
        raise KeyboardInterrupt

    machine.outcome = interrupt
    with pytest.raises(SystemExit, match="130"):
        run.main([])
    whole, half = (run.VENV / f"lib/python3/site-packages/{name}.dist-info" for name in "ab")
    for record in (whole, half):
        record.mkdir(parents=True)
    (whole / "INSTALLER").touch()
    machine.outcome = lambda arguments: 0
    run.main([])
    assert machine.installs[:2] == ["torch==2.13.0+cpu"] * 2
    assert whole.exists()
    assert not half.exists()


def test_an_environment_that_lost_its_python_is_rebuilt(machine):
    run.main([])
    run.venv_python().unlink()
    run.main([])
    assert machine.created == 2


def test_a_failed_install_stops_and_is_tried_again(machine):
    machine.outcome = lambda arguments: 1
    for _ in range(2):
        with pytest.raises(SystemExit, match="Cannot install"):
            run.main([])
    assert machine.installs.count("--editable .") == 2


def test_linux_tries_cpu_builds_before_the_large_one(machine, capsys):
    machine.outcome = lambda arguments: int("torch" in arguments)
    run.main([])
    run.main([])
    cpu = "torch==2.13.0+cpu"
    assert machine.installs == [cpu, f"{cpu} --index-url {run.CPU_INDEX}", "--editable ."]
    assert machine.ran == ("-m", "mdcnn")
    said = capsys.readouterr()
    assert not said.out
    assert said.err.count("several GB") == 1


@pytest.mark.parametrize(("platform", "python"), [("darwin", "python"), ("win32", "python.exe")])
def test_other_systems_take_the_plain_torch(machine, platform, python):
    run.sys.platform = platform
    run.main([])
    assert machine.installs == ["--editable ."]
    assert run.venv_python().name == python


def test_an_old_python_is_told_so(monkeypatch):
    tree = ast.parse((ROOT / "run.py").read_text(encoding="utf-8"), feature_version=(3, 6))
    code = compile(tree, "run.py", "exec")
    monkeypatch.setattr(sys, "version_info", (3, 10, 13))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        exec(code, {"__name__": "run"})
