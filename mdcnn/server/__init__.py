"""Start the dashboard: run Streamlit's app on a socket of our own, and say where it is."""

import gc
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from mdcnn import files
from mdcnn.checks import check_type
from mdcnn.limits import PORT
from mdcnn.server.addresses import LOOPBACK, address_of, listen, reachable_names

if TYPE_CHECKING:
    from starlette.middleware import Middleware

_PING_SECONDS = 30  # as under `streamlit run`


def serve(port: int | None = None, host: str = LOOPBACK, browser: bool = True) -> None:
    """Run the dashboard until Ctrl-C. With host "0.0.0.0", others on the network can open it."""
    check_type("setting browser", browser, bool, "True or False")
    if port is not None:
        PORT.check(port)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        address, port = listener.getsockname()[:2]
        names = reachable_names(host, address)
        urls = [f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in names]
        _run(listener, middleware(host), lambda: _announce(urls, browser))


def middleware(host: str) -> "list[Middleware]":
    """What each request passes before it reaches Streamlit, for a server listening at `host`."""
    from starlette.middleware import Middleware

    from mdcnn.server.admission import AdmitByName
    from mdcnn.server.uploads import UploadsInMemory

    address = address_of(host)
    names = {"localhost", address, *reachable_names(host, address)}
    return [Middleware(AdmitByName, names), Middleware(UploadsInMemory)]


def _run(listener: socket.socket, stack: "list[Middleware]", announce: Callable[[], None]) -> None:
    import streamlit as st
    import uvicorn

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        for task in (_warm_up, announce):
            threading.Thread(target=task, daemon=True).start()
        yield

    app = st.App(files.app_folder() / "app.py", lifespan=lifespan, middleware=stack)
    settings = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=st.get_option("server.maxMessageSize") * 2**20,  # a table can be pasted
        ws_per_message_deflate=st.get_option("server.enableWebsocketCompression"),
        ws_ping_interval=_PING_SECONDS,
        ws_ping_timeout=_PING_SECONDS,
    )
    uvicorn.Server(settings).run([listener])


def _announce(urls: list[str], browser: bool) -> None:
    print(f"The dashboard is at {urls[0]} (Ctrl-C stops it).", flush=True)
    if urls[1:]:
        print(f"Others on your network can try {' or '.join(urls[1:])}", flush=True)
    if browser:
        webbrowser.open(urls[0])


def _warm_up() -> None:
    gc.disable()  # loading makes a great many objects that stay, and nothing to collect
    with suppress(Exception):  # only a head start: the first page meets any fault, and shows it
        from mdcnn.shell.warm import warm_up

        warm_up()
    gc.freeze()
    gc.enable()
