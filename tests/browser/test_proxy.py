"""`serve --public-url`, behind Caddy on loopback, with https and under a sub-path."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import pytest
import zxingcpp
from PIL import Image
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from browser import driver

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
NAME, PREFIX = "class.localhost", "/lab/mdcnn"  # a name of loopback that the server does not know
CADDYFILE = """{{
    admin off
    auto_https off
    ocsp_stapling off
}}
https://:{port} {{
    bind 127.0.0.1
    tls cert.pem key.pem
    {handle} {prefix}* {{
        reverse_proxy {upstream} {{
            header_up Host {host}
        }}
    }}
}}
"""


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    """Starts Caddy, set up one way or another, before one and the same dashboard."""
    folder = tmp_path_factory.mktemp("caddy")
    certify = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout key.pem"
    subprocess.run(
        [*certify.split(), "-out", "cert.pem"], cwd=folder, check=True, stderr=subprocess.DEVNULL
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://{NAME}:{port}{PREFIX}"

    @contextmanager
    def start(keeps_host, keeps_prefix):
        handle = "handle" if keeps_prefix else "handle_path"
        host = "{hostport}" if keeps_host else "{upstream_hostport}"
        text = CADDYFILE.format(
            port=port, prefix=PREFIX, upstream=upstream, handle=handle, host=host
        )
        (folder / "Caddyfile").write_text(text, "utf-8")
        homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        with subprocess.Popen(["caddy", "run"], cwd=folder, env=os.environ | homes) as caddy:
            try:
                deadline = time.monotonic() + 30
                while not _listens(port):
                    assert caddy.poll() is None and time.monotonic() < deadline, "no proxy started"
                    time.sleep(0.02)
                yield url, port
            finally:
                caddy.kill()

    command = ["mdcnn", "serve", "--no-browser", "--public-url", url, "--port"]
    with driver.server(*command) as (upstream, _):
        yield start


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def _trusting():
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def get(port, name, path):
    with closing(HTTPConnection(name, port)) as connection:
        connection.sock = _trusting().wrap_socket(socket.create_connection(("127.0.0.1", port), 30))
        connection.request("GET", path)
        answer = connection.getresponse()
        return answer.status, answer.getheader("Location")


def connects(port, name, origin):
    url = f"wss://{name}:{port}{PREFIX}/_stcore/stream"
    with socket.create_connection(("127.0.0.1", port), 30) as link:
        try:
            with connect(url, sock=link, ssl=_trusting(), origin=origin, proxy=None):
                return True
        except InvalidStatus:
            return False


@pytest.mark.parametrize("keeps_host", [True, False])
@pytest.mark.parametrize("keeps_prefix", [True, False])
def test_only_the_public_page_gets_through(proxy, keeps_host, keeps_prefix):
    with proxy(keeps_host, keeps_prefix) as (_, port):
        assert get(port, NAME, f"{PREFIX}/") == (200, None)
        assert get(port, NAME, f"{PREFIX}/layers/?dim=3") == (301, f"{PREFIX}/layers?dim=3")
        if keeps_prefix:
            assert get(port, NAME, f"{PREFIX}?dim=3") == (307, f"{PREFIX}/?dim=3")
        if keeps_host:
            assert get(port, "other.localhost", f"{PREFIX}/") == (403, None)
        assert connects(port, NAME, f"https://{NAME}:{port}")
        assert not connects(port, NAME, f"http://{NAME}:{port}")
        assert not connects(port, NAME, f"https://other.localhost:{port}")
        assert not connects(port, "other.localhost", f"https://other.localhost:{port}")


@pytest.mark.slow(keep=1)
@pytest.mark.parametrize("keeps", [False, True], ids=["changes both", "keeps Host and prefix"])
def test_a_visitor_can_do_everything_through_the_proxy(proxy, browser, keeps, tmp_path):
    with proxy(keeps, keeps) as (url, _):
        visitor = driver.Visitor(
            browser, f"{url}/errors?depth=12", height=1600, ignore_https_errors=True
        )
        with closing(visitor.page):
            assert visitor.marks(), visitor.text
            visitor.go("Overview")
            assert visitor.page.url.startswith(f"{url}/?") and "depth=12" in visitor.page.url

            visitor.click("Open on your phone")
            visitor.page.get_by_test_id("stImage").screenshot(path=tmp_path / "code.png")
            assert zxingcpp.read_barcode(Image.open(tmp_path / "code.png")).text == f"{url}/"

            visitor.click("Export and reproduce")
            visitor.choose("What to export", "The network")
            saved = visitor.download("JSON")
            assert len(json.loads(saved)["layers"]) == 12
            visitor.click("Open a saved network")
            visitor.upload("Network file", "mine.json", saved)
            assert "Showing mine.json" in visitor.text
            assert visitor.problems == []
