"""The public URL, the hosts that name it, and the room's address."""

import io
import socket
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import zxingcpp

from mdcnn import files, server
from mdcnn.errors import InputError
from mdcnn.server import addresses, public, room
from mdcnn.server.admission import AdmitByName
from mdcnn.server.public import PublicUrl, find_public_url


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("https://Example.org", "https://example.org/"),
        ("https://example.org:443/a/B/", "https://example.org/a/B/"),
        ("http://example.org:443/~ada", "http://example.org:443/~ada/"),
        ("http://[::1]:8080", "http://[::1]:8080/"),
        ("https://bücher.example", "https://xn--bcher-kva.example/"),
    ],
)
def test_a_url_is_written_as_a_browser_writes_it(given, meant):
    assert str(PublicUrl.read(given)) == meant


@pytest.mark.parametrize(
    "url",
    [
        *["", 7, "example.org", "ftp://a.example", "https://", "http://[", "https://*.example"],
        *(f"https://a.example{end}" for end in [":0", ":x", "/?a=1", "/#a", "/a b", "/..", "//a"]),
        "https://me:secret@a.example",
    ],
)
def test_a_bad_url_is_refused(url):
    with pytest.raises(InputError, match=r"public URL cannot be .* such as https"):
        server.serve(public_url=url)


@pytest.mark.parametrize("path", ["media", "train/mdcnn"])
def test_a_path_of_the_dashboards_own_is_refused(path):
    with pytest.raises(InputError, match="itself; choose another"):
        PublicUrl.read(f"https://a.example/{path}")


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("a.example", "https://a.example:8443", True),  # nginx's $host has no port
        ("localhost:8501", "http://localhost:8501", True),
        ("a.example:8443", "https://a.example", False),
        ("b.example", "https://a.example:8443", False),
        ("localhost:8501", "null", False),
    ],
)
def test_a_public_url_admits_its_own_page_and_no_other(host, origin, admitted):
    guard = AdmitByName(None, {"localhost"}, PublicUrl.read("https://a.example:8443"))
    headers = [(b"host", host.encode()), (b"origin", origin.encode())]
    assert guard._admits({"type": "websocket", "headers": headers}) == admitted


@pytest.mark.parametrize("variable", public.VARIABLES)
def test_a_host_names_the_app_in_its_environment(variable, monkeypatch):
    assert find_public_url() is None
    monkeypatch.setenv(variable, "a.example,b.example")
    assert str(find_public_url()) == "https://a.example/"
    assert str(find_public_url("http://c.example")) == "http://c.example/"


def test_names_go_unchecked_only_on_community_cloud(monkeypatch):
    def guards():
        return [each.cls for each in server._options("127.0.0.1", [], None)["middleware"]]

    assert AdmitByName in guards()
    monkeypatch.setattr(files, "app_folder", lambda: public._COMMUNITY_CLOUD / "mdcnn")
    assert AdmitByName not in guards()


def test_the_room_gets_the_real_cards_address_and_never_loopback(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "192.0.2.1", "wlan0": "192.0.2.7"}
    found = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    monkeypatch.setattr(addresses.psutil, "net_if_addrs", lambda: found)
    hosts = ["127.0.0.1", "0.0.0.0", "192.0.2.1"]
    handed = [addresses.url_for_others(host, addresses.urls_of(host, 80)) for host in hosts]
    assert handed == [None, "http://192.0.2.7:80", "http://192.0.2.1:80"]


def test_the_terminal_shows_a_code_that_reads_as_the_address(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(room, "_address", "https://a.example/lab/")
    server._announce(["http://127.0.0.1:8501"], browser=False)
    rows = [row[8:-4] for row in terminal.getvalue().splitlines() if row.startswith("\x1b[97;40m")]
    lit = [[cell in half for cell in row] for row in rows for half in ("█▀", "█▄")]
    picture = np.kron(lit, np.full((4, 4), 255)).astype(np.uint8)
    assert picture[0, 0] == 255  # dark on light
    assert zxingcpp.read_barcode(picture).text == "https://a.example/lab/"
