"""Hold each uploaded file in memory until the page takes it.

Streamlit would write a file of over 1 MB to a temporary file, and keep it until the visitor
leaves. So it gets a short ticket in place of the content, and the page redeems that.
"""

import asyncio
import secrets
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mdcnn import limits
from mdcnn.errors import InputError

WAIT_SECONDS = 300  # then a file that no page has taken is dropped
_LARGEST_FORM = (limits.NETWORK_FILE.most + 1) * 2**20  # the largest file, with its framing
_TICKET = b"\0mdcnn upload "
_held: dict[bytes, bytes] = {}  # each ticket's file


def redeem(uploaded: bytes) -> bytes:
    """The file that a ticket stands for, once. Anything but a ticket is the file itself."""
    if not uploaded.startswith(_TICKET):
        return uploaded
    try:
        return _held.pop(uploaded)
    except KeyError:
        raise InputError("The file waited too long and was dropped; upload it again.") from None


@dataclass(frozen=True)
class UploadsInMemory:
    """Middleware that puts a ticket in place of the file in a form."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = []
        if scope["type"] == "http":
            request = Request(scope, receive)
            if request.headers.get("content-type", "").startswith("multipart/form-data"):
                unread.append(request)

        # Nothing is read until Streamlit, having checked the visitor, asks for the body.
        async def receive_ticket() -> Message:
            if not unread:
                return await receive()
            return {"type": "http.request", "body": _with_ticket(await _body(unread.pop()))}

        await self.app(scope, receive_ticket, send)


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_FORM:
            raise HTTPException(413, "File too large")
    return body


def _with_ticket(form: bytearray) -> bytes:
    """A form of one file is a boundary line, headers, an empty line, the file and the boundary."""
    boundary = form[: form.find(b"\r\n")]
    start, end = form.find(b"\r\n\r\n") + 4, form.rfind(b"\r\n" + boundary + b"--")
    if not 4 <= start <= end:
        raise HTTPException(400, "Expected a form with one file")
    ticket = _TICKET + secrets.token_hex().encode()
    _held[ticket] = bytes(memoryview(form)[start:end])
    asyncio.get_running_loop().call_later(WAIT_SECONDS, _held.pop, ticket, None)
    return bytes(form[:start] + ticket + form[end:])
