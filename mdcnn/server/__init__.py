"""Start the dashboard: run Streamlit's app on a socket of our own, and say where it is."""

import asyncio
import gc
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from mdcnn import files
from mdcnn.checks import check_type
from mdcnn.limits import PORT
from mdcnn.server import room, upkeep
from mdcnn.server.addresses import (
    LOOPBACK,
    address_of,
    listen,
    reachable_names,
    url_for_others,
    urls_of,
)
from mdcnn.server.public import PublicUrl, find_public_url, is_community_cloud

_PING_SECONDS = 30  # as under `streamlit run`


def serve(
    port: int | None = None,
    host: str = LOOPBACK,
    browser: bool = True,
    public_url: str | None = None,
) -> None:
    """Run the dashboard until Ctrl-C. With host "0.0.0.0", others on the network can open it.

    Behind a proxy, `public_url` is the address that visitors type.
    """
    check_type("setting browser", browser, bool, "True or False")
    if port is not None:
        PORT.check(port)
    public = find_public_url(public_url)
    if "SPACE_HOST" in os.environ:  # a Space is framed by another site, yet uploads need a cookie
        os.environ.setdefault("STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE", "none")
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        urls = urls_of(host, listener.getsockname()[1])
        _run(listener, _options(host, urls, public, lambda: _announce(urls, browser)))


def under_streamlit_run() -> dict[str, Any]:
    """The options of `st.App` for `streamlit run`, which has opened the socket already."""
    import streamlit as st

    host = st.get_option("server.address")
    return _options(host, urls_of(host, st.get_option("server.port")), find_public_url())


def _options(
    host: str, urls: list[str], public: PublicUrl | None, *at_start: Callable[[], None]
) -> dict[str, Any]:
    """For `st.App`: what runs as it starts, and what each request passes on its way in."""
    from starlette.middleware import Middleware

    from mdcnn.server.admission import AdmitByName, BehindProxy
    from mdcnn.server.uploads import UploadsInMemory

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        upkeep.prepare()
        room.hand_out(str(public) if public else url_for_others(host, urls))
        for task in (_warm_up, *at_start):
            threading.Thread(target=task, daemon=True).start()
        tidying = asyncio.create_task(upkeep.keep_tidy())
        yield
        tidying.cancel()
        room.hand_out(None)

    names = {"localhost", address_of(host), *reachable_names(host, address_of(host))}
    stack = [] if is_community_cloud() else [Middleware(AdmitByName, names, public)]
    stack += [Middleware(BehindProxy, public)] if public else []
    return {"lifespan": lifespan, "middleware": [*stack, Middleware(UploadsInMemory)]}


def _run(listener: socket.socket, app_options: dict[str, Any]) -> None:
    import streamlit as st
    import uvicorn

    settings = uvicorn.Config(
        st.App(files.app_folder() / "app.py", **app_options),
        log_level="warning",
        ws_max_size=st.get_option("server.maxMessageSize") * 2**20,  # a table can be pasted
        ws_per_message_deflate=st.get_option("server.enableWebsocketCompression"),
        ws_ping_interval=_PING_SECONDS,
        ws_ping_timeout=_PING_SECONDS,
    )
    uvicorn.Server(settings).run([listener])


def _announce(urls: list[str], browser: bool) -> None:
    lines = [f"The dashboard is at {urls[0]} (Ctrl-C stops it)."]
    if urls[1:]:
        lines.append(f"Others on your network can try {' or '.join(urls[1:])}")
    if handed_out := room.address():
        lines.append(f"The address to hand out is {handed_out}")
        lines += [room.qr_text(handed_out)] * sys.stdout.isatty()  # in a log it would be noise
    print("\n".join(lines), flush=True)
    if browser:
        webbrowser.open(urls[0])


def _warm_up() -> None:
    gc.disable()  # loading makes a great many objects that stay, and nothing to collect
    with suppress(Exception):  # only a head start: the first page meets any fault, and shows it
        from mdcnn.shell.warm import warm_up

        warm_up()
    gc.freeze()
    gc.enable()
