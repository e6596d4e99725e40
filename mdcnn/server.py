"""Start the dashboard: choose an address, run Streamlit on it, and say where it is."""

import errno
import gc
import socket
import threading
import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

import psutil

from mdcnn import files
from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
from mdcnn.limits import PORT

DEFAULT_PORT = 8501
LOOPBACK = "127.0.0.1"
_PORTS_TRIED = 100


def serve(port: int | None = None, host: str = LOOPBACK, browser: bool = True) -> None:
    """Run the dashboard until Ctrl-C. With host "0.0.0.0", others on the network can open it."""
    check_type("setting browser", browser, bool, "True or False")
    if port is not None:
        PORT.check(port)
    address = _address_of(host)
    port = _free_port(host, address, port)
    names = reachable_names(host, address)
    urls = [f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in names]
    own = LOOPBACK if ip_address(address).is_unspecified else address
    stopped = threading.Event()

    def announce() -> None:
        while not _answers(own, port):
            if stopped.wait(0.05):
                return
        print(f"The dashboard is at {urls[0]} (Ctrl-C stops it).", flush=True)
        if urls[1:]:
            print(f"Others on your network can try {' or '.join(urls[1:])}", flush=True)
        if browser:
            webbrowser.open(urls[0])

    flags = [f"--server.address={address}", f"--server.port={port}"]
    flags += [f"--server.allowedHosts={name}" for name in ("localhost", own, *names)]
    threading.Thread(target=announce, daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):  # Streamlit handles Ctrl-C only once it is up
            _run_streamlit(flags)
    finally:
        stopped.set()


def reachable_names(host: str, address: str) -> list[str]:
    """What a visitor may put in a URL, with the name for this machine's own browser first."""
    if not ip_address(address).is_unspecified:
        return [host.lower()]
    cards = [entry for card in psutil.net_if_addrs().values() for entry in card]
    families = {socket.AF_INET, _family(address)}
    numbers = [ip_address(entry.address) for entry in cards if entry.family in families]
    public = [str(number) for number in numbers if not (number.is_loopback or number.is_link_local)]
    machine = socket.gethostname().lower()
    return list(dict.fromkeys([LOOPBACK, *public, machine, machine.split(".")[0] + ".local"]))


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def _foreign(host: object) -> InputError:
    return InputError(
        f"The host {quote(host)} is not an address of this machine; "
        f"use {LOOPBACK} for yourself, or 0.0.0.0 to let others in."
    )


def _address_of(host: str) -> str:
    if not isinstance(host, str) or not host:
        raise _foreign(host)
    with suppress(ValueError):
        return str(ip_address(host))
    try:
        return socket.gethostbyname(host)
    except (OSError, ValueError, TypeError):
        raise _foreign(host) from None


def _free_port(host: str, address: str, asked: int | None) -> int:
    for port in [asked] if asked else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED):
        try:
            socket.create_server((address, port), family=_family(address)).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise _foreign(host) from None
        else:
            return port
    raise InputError(f"Port {asked or DEFAULT_PORT} is in use or reserved; choose another port.")


def _answers(address: str, port: int) -> bool:
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(address, port, timeout=5)) as connection,
    ):
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    return False


def _run_streamlit(flags: list[str]) -> None:
    from streamlit import config, net_util
    from streamlit.web import cli
    from streamlit.web.server.starlette import starlette_server

    # Given a foreign Origin, Streamlit would ask an outside service for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]

    bind = starlette_server._bind_socket

    def bind_without_delay(address: str, port: int, backlog: int) -> socket.socket:
        """Otherwise a page's small messages wait tens of milliseconds for an acknowledgement."""
        listener = bind(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    starlette_server._bind_socket = bind_without_delay

    def start_warming() -> None:
        disconnect()
        threading.Thread(target=_warm_up, daemon=True).start()

    # Any sooner, and the warm-up could make Streamlit read its settings without the app's file.
    disconnect = config.on_config_parsed(start_warming, force_connect=True)
    quiet = ["--server.headless=true", "--logger.hideWelcomeMessage=true", "--logger.level=warning"]
    with suppress(cli.click.Abort):  # Ctrl-C again, as click reports it
        cli.main(["run", str(files.app_folder() / "app.py"), *quiet, *flags], standalone_mode=False)


def _warm_up() -> None:
    gc.disable()  # loading makes a great many objects that stay, and nothing to collect
    with suppress(Exception):  # only a head start: the first page meets any fault, and shows it
        from mdcnn.shell.warm import warm_up

        warm_up()
    gc.freeze()
    gc.enable()
