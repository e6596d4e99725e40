"""Keep other web sites away from the dashboard."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_REFUSAL = "The dashboard is not served under this name; use an address that it printed."


@dataclass(frozen=True)
class AdmitByName:
    """Middleware that refuses a foreign Host, and a WebSocket opened by another site's page."""

    app: ASGIApp
    names: Collection[str]  # in lower case, without a port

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
            is_own_page = origin is None or urlsplit(origin).netloc == host
            return is_own_page and urlsplit(f"//{host}").hostname in self.names
        except ValueError:  # not a URL
            return False
