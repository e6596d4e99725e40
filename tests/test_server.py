"""`serve` on loopback, with a small stand-in for the app."""

import asyncio
import errno
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from browser import driver
from starlette.exceptions import HTTPException
from starlette.requests import Request
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mdcnn import server
from mdcnn.errors import InputError
from mdcnn.server import addresses, uploads

ROOT = Path(__file__).parents[1]
LAUNCH = """
import pathlib, sys, types, webbrowser
import streamlit as st
from streamlit import net_util
from mdcnn import files, server

def warm_up():
    names = ["browser.gatherUsageStats", "client.showErrorDetails"]
    sys.stdout.write(f"warm {[st.get_option(name) for name in names]}\\n")

sys.modules["mdcnn.shell.warm"] = types.SimpleNamespace(warm_up=warm_up)
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("looked up", flush=True)
webbrowser.open = lambda url: print(f"opened {url}\\n", end="", flush=True)
files.app_folder = lambda: pathlib.Path(sys.argv[1])
server.addresses.DEFAULT_PORT = int(sys.argv[3])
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


def admits(host, port, name, origin=None):
    """Does the server at (host, port) take a visitor who knows it by this name?"""
    with socket.create_connection((host, port), timeout=30) as link:
        try:
            with connect(
                f"ws://{name}:{port}/_stcore/stream", sock=link, origin=origin, proxy=None
            ):
                return True
        except InvalidStatus:
            return False


def status(host, port, name):
    with closing(HTTPConnection(host, port, timeout=30)) as connection:
        connection.request("GET", "/", headers={"Host": f"{name}:{port}"})
        return connection.getresponse().status


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"])
@pytest.mark.slow(keep=1)
def test_serves_past_a_busy_port_until_ctrl_c(host, tmp_path):
    (tmp_path / "app.py").write_text("", encoding="utf-8")
    shutil.copytree(ROOT / ".streamlit", tmp_path / ".streamlit")
    with busy_port(host) as busy:
        command = [sys.executable, "-c", LAUNCH, tmp_path, host, str(busy)]
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=ROOT / "tests", env=env, **pipes) as process:
            try:
                said = ""
                while "opened" not in said and (line := process.stdout.readline()):
                    said += line
                port = int(re.search(rf"is at http://{host}:(\d+)", said)[1])
                assert port > busy
                assert f"opened http://{host}:{port}\n" in said
                assert admits(host, port, host)
                assert not admits(host, port, "127.0.0.3")
                assert admits(host, port, host, origin=f"http://{host}:{port}")
                assert not admits(host, port, host, origin="http://127.0.0.3")
                assert not admits(host, port, host, origin="http://[")
                assert (status(host, port, host), status(host, port, "127.0.0.3")) == (200, 403)
                process.send_signal(signal.SIGINT)
                rest, errors = process.communicate(timeout=60)
            finally:
                process.kill()
    assert (said + rest).count("warm [False, 'none']") == 1
    assert "looked up" not in said + rest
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
    monkeypatch.setattr(addresses.psutil, "net_if_addrs", lambda: {"eth0": card})
    monkeypatch.setattr(socket, "gethostname", lambda: "Lectern")
    for everywhere in ("0.0.0.0", "::"):
        names = addresses.reachable_names(everywhere, everywhere)
        assert names == ["127.0.0.1", "192.0.2.7", "lectern", "lectern.local"]


def test_streamlit_run_has_the_same_guards_and_takes_a_hosts_name(monkeypatch, tmp_path):
    monkeypatch.setenv("RENDER_EXTERNAL_HOSTNAME", "app.example")
    monkeypatch.setattr(driver, "ROOT", tmp_path)  # a host may start it from any folder
    with driver.server("streamlit", "run", ROOT / "app.py", "--server.port") as (url, process):
        host, port = "127.0.0.1", int(url.rpartition(":")[2])
        assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {host}
        assert admits(host, port, "localhost")
        assert admits(host, port, "app.example", origin="https://app.example")
        assert not admits(host, port, "app.example", origin="https://other.example")
        assert (status(host, port, "app.example"), status(host, port, "127.0.0.3")) == (200, 403)


def test_small_messages_are_sent_at_once():
    with (
        addresses.listen("127.0.0.1", None) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as link,
    ):
        assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def passed_on(content, end=b"\r\n--edge--\r\n"):
    """The name and the bytes that the app behind the middleware gets for an upload."""
    head = b'--edge\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
    parts, got = [head, content, end], []

    async def receive():
        return {"type": "http.request", "body": parts.pop(0), "more_body": bool(parts)}

    async def app(scope, receive, send):
        async with Request(scope, receive).form() as form:
            got.extend([form["f"].filename, await form["f"].read()])
        await asyncio.sleep(0.01)

    scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=edge")]}
    with ThreadPoolExecutor(1) as other:  # Playwright may be running a loop in this thread
        other.submit(asyncio.run, uploads.UploadsInMemory(app)(scope, receive, None)).result()
    return got


@pytest.mark.parametrize("content", [b"", b"\r\n\r\n--\r\n", b"1,2\r\n" * 10**6], ids=len)
def test_an_upload_stays_in_memory_until_it_is_taken(content):
    name, ticket = passed_on(content)
    assert name == "a.csv" and len(ticket) < 100  # far too short to be spooled to disk
    assert uploads.redeem(ticket) == content
    with pytest.raises(InputError, match="upload it again"):
        uploads.redeem(ticket)


def test_an_upload_that_no_page_takes_is_dropped(monkeypatch):
    monkeypatch.setattr(uploads, "WAIT_SECONDS", 0)
    with pytest.raises(InputError, match="upload it again"):
        uploads.redeem(passed_on(b"1,2")[1])


def test_a_huge_or_broken_upload_is_refused(monkeypatch):
    with pytest.raises(HTTPException, match="400"):
        passed_on(b"1,2", end=b"")
    monkeypatch.setattr(uploads, "_LARGEST_FORM", 1000)
    with pytest.raises(HTTPException, match="413"):
        passed_on(bytes(1000))
