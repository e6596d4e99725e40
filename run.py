"""Set up .venv when needed, then act as `mdcnn ARGS`; `run.py test` runs the tests.

Standard library only, in syntax that Python 3.6 can read, so that it can say what is too old.
"""

import sys

if sys.version_info < (3, 11):
    sys.exit(
        f"mdcnn needs Python 3.11 or later, and this is {sys.version.split()[0]}; "
        "install a newer one from python.org and run this file with it."
    )

import os
import shutil
import signal
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def venv_python() -> Path:
    return VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path, silent: bool = False) -> bool:
    """Standard input and output stay untouched: they belong to the user's command."""
    output = subprocess.DEVNULL if silent else sys.stderr
    try:
        code = subprocess.call(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    except OSError:
        return False
    return code == 0


def install(*arguments: str, silent: bool = False) -> bool:
    pip = ["-m", "pip", "install", "-qq", "--disable-pip-version-check", "--prefer-binary"]
    return succeeds(venv_python(), *pip, *arguments, silent=silent)


def prepare_venv() -> None:
    """Leave an environment that pip can complete, wherever an earlier attempt stopped."""
    healthy = "import sys, pip._internal.commands.install; assert sys.version_info >= (3, 11)"
    if not succeeds(venv_python(), "-c", healthy, silent=True):
        say(f"Creating {VENV}")
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV, silent=True):
            sys.exit(
                f"Cannot create {VENV}; check that the folder can be written to, "
                "and on Debian or Ubuntu install python3-venv."
            )
    # pip writes INSTALLER after a package's files, yet takes a package without one for installed.
    for pattern in ("lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
        for record in VENV.glob(pattern):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)


def install_cpu_torch(requirements: list[str]) -> None:
    """On Linux the plain version, which pip would take next, is a CUDA build."""
    (cpu,) = (f"{pin}+cpu" for pin in requirements if pin.startswith("torch=="))
    if not (install(cpu, silent=True) or install(cpu, "--index-url", CPU_INDEX, silent=True)):
        say("PyTorch's CPU build is out of reach, so pip takes the usual one, of several GB.")


def read_project() -> dict:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def set_up(tests: bool) -> None:
    """A stamp is written last, and names what was installed and for which folder."""
    project = read_project()
    wanted = ascii([str(ROOT), project]).encode()
    stamps = [VENV / name for name in ["ready", "ready-for-tests"][: 1 + tests]]
    if venv_python().exists() and all(s.exists() and s.read_bytes() == wanted for s in stamps):
        return
    stamps[-1].unlink(missing_ok=True)
    prepare_venv()
    say("Installing mdcnn's packages. This happens once, and takes a few minutes.")
    if sys.platform == "linux":
        install_cpu_torch(project["dependencies"])
    if not install("--editable", ".[test]" if tests else "."):
        sys.exit("Cannot install the packages; check the network and pip's message, then retry.")
    say("Compiling the engine.")
    succeeds(venv_python(), "-m", "mdcnn.precompile", silent=True)  # else it compiles when used
    for stamp in stamps:
        stamp.write_bytes(wanted)


def hand_over(*arguments: str) -> None:
    """Become the environment's Python. -P keeps the working directory's files from shadowing."""
    command = [str(venv_python()), "-P", *arguments]
    if sys.platform != "win32":
        os.execv(command[0], command)
    # On Windows exec does not wait. Ctrl-C reaches the child too, which decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments: list[str]) -> None:
    tests = arguments[:1] == ["test"]
    try:
        set_up(tests)
    except KeyboardInterrupt:
        say("Set-up was interrupted; run the same command to finish it.")
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Cannot use {error.filename} ({error.strerror}); check it, or delete {VENV}.")
    if tests:
        os.chdir(ROOT)
        hand_over("-m", "pytest", *arguments[1:])
    else:
        hand_over("-m", "mdcnn", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
