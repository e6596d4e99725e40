"""`serve` on loopback, with a small stand-in for the app."""

import errno
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mdcnn import server
from mdcnn.errors import InputError

ROOT = Path(__file__).parents[1]
LAUNCH = """
import pathlib, sys, types, webbrowser
from mdcnn import files, server

def warm_up():
    from streamlit import config, net_util
    names = ["browser.gatherUsageStats", "client.showErrorDetails"]
    lookups = {net_util.get_external_ip.__module__, net_util.get_internal_ip.__module__}
    sys.stdout.write(f"warm {[config.get_option(name) for name in names]} {lookups}\\n")

sys.modules["mdcnn.ui.warm"] = types.SimpleNamespace(warm_up=warm_up)
webbrowser.open = lambda url: print("opened", url, flush=True)
files.app_folder = lambda: pathlib.Path(sys.argv[1])
server.DEFAULT_PORT = int(sys.argv[3])
server.serve(host=sys.argv[2])
"""


@contextmanager
def busy_port(host="127.0.0.1"):
    try:
        taken = socket.create_server((host, 0))
    except OSError:
        pytest.skip(f"{host} cannot be bound here")
    with taken:
        yield taken.getsockname()[1]


def admits(host, port, name):
    """Does the server at (host, port) take a visitor who knows it by this name?"""
    with socket.create_connection((host, port), timeout=30) as link:
        try:
            with connect(f"ws://{name}:{port}/_stcore/stream", sock=link, proxy=None):
                return True
        except InvalidStatus:
            return False


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"])
def test_serves_past_a_busy_port_until_ctrl_c(host, tmp_path):
    (tmp_path / "app.py").write_text("", encoding="utf-8")
    shutil.copytree(ROOT / ".streamlit", tmp_path / ".streamlit")
    with busy_port(host) as busy:
        command = [sys.executable, "-c", LAUNCH, tmp_path, host, str(busy)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
            try:
                said = ""
                while "opened" not in said and (line := process.stdout.readline()):
                    said += line
                port = int(re.search(rf"is at http://{host}:(\d+)", said)[1])
                assert port > busy
                assert f"opened http://{host}:{port}\n" in said
                assert admits(host, port, host)
                assert not admits(host, port, "127.0.0.3")
                process.send_signal(signal.SIGINT)
                rest, errors = process.communicate(timeout=60)
            finally:
                process.kill()
    assert (said + rest).count("warm [False, 'none'] {'mdcnn.server'}") == 1
    assert process.returncode == 0
    assert "Traceback" not in errors


def test_a_busy_explicit_port_is_refused():
    with busy_port() as port, pytest.raises(InputError, match=f"Port {port} is in use"):
        server.serve(port)


@pytest.mark.parametrize("port", [0, -1, 65_536, 80.5, "80"])
def test_an_invalid_port_is_refused(port):
    with pytest.raises(InputError, match="port cannot be"):
        server.serve(port)


@pytest.mark.parametrize("host", ["", None, "unknown", "127.0.0.9"])
def test_a_host_that_is_not_this_machines_is_refused(host, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.EADDRNOTAVAIL, "not here")

    monkeypatch.setattr(socket, "gethostbyname", fail)
    monkeypatch.setattr(socket, "create_server", fail)
    with pytest.raises(InputError, match="not an address of this machine"):
        server.serve(host=host)


def test_every_card_is_named_when_a_class_is_let_in(monkeypatch):
    card = [SimpleNamespace(family=socket.AF_INET, address=a) for a in ("127.0.0.1", "192.0.2.7")]
    card.append(SimpleNamespace(family=socket.AF_INET6, address="fe80::1%eth0"))
    monkeypatch.setattr(server.psutil, "net_if_addrs", lambda: {"eth0": card})
    monkeypatch.setattr(socket, "gethostname", lambda: "Lectern")
    for everywhere in ("0.0.0.0", "::"):
        names = server.reachable_names(everywhere, everywhere)
        assert names == ["127.0.0.1", "192.0.2.7", "lectern", "lectern.local"]
