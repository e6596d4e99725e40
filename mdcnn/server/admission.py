"""Keep other web sites away from the dashboard, and let a proxy's visitors in."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from mdcnn.server.public import VARIABLES, PublicUrl

_REFUSAL = (
    "The dashboard is not served under this name; use an address that it printed. "
    f"Behind a proxy, start it with --public-url, or set {VARIABLES[0]}."
)


@dataclass(frozen=True)
class AdmitByName:
    """Middleware that refuses a foreign Host, and a WebSocket opened by another site's page."""

    app: ASGIApp
    names: Collection[str]  # in lower case, without a port
    public: PublicUrl | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http" and not self._admits(scope):
            answer = PlainTextResponse(_REFUSAL, status_code=403)
        elif scope["type"] == "websocket" and not self._admits(scope):
            answer = WebSocketClose()
        await answer(scope, receive, send)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        # Given a foreign Origin, Streamlit would ask an outside service for this machine's address.
        origin = headers.get("origin") if scope["type"] == "websocket" else None
        try:
            name = urlsplit(f"//{host}").hostname
            if name in self.names and (origin is None or urlsplit(origin).netloc == host):
                return True
        except ValueError:  # not a URL
            return False
        if self.public is None or name not in (*self.names, self.public.name):
            return False
        return origin in (None, self.public.origin)


@dataclass(frozen=True)
class BehindProxy:
    """Middleware that gives a request back the Host and the prefix that a proxy may have taken."""

    app: ASGIApp
    public: PublicUrl

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer, prefix = self.app, self.public.prefix
        if scope["type"] != "lifespan":
            scope, path = dict(scope), scope["path"]
            headers = MutableHeaders(scope=scope)
            if headers.get("origin") == self.public.origin:
                headers["host"] = self.public.netloc  # or Streamlit takes the page for a stranger's
            if prefix and path == prefix and scope["type"] == "http":
                query = scope["query_string"].decode("latin-1")  # the page's links need the slash
                answer = RedirectResponse(f"{prefix}/{'?' * bool(query)}{query}")
            elif prefix:
                scope["root_path"] = prefix
                scope["path"] = path if path.startswith(f"{prefix}/") else prefix + path
        await answer(scope, receive, send)
