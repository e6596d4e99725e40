"""The address that a room of visitors is given, and its QR code."""

import io
from functools import lru_cache

import segno

_address: str | None = None


def address() -> str | None:
    """The address to hand out; None while only this computer can open the dashboard."""
    return _address


def hand_out(url: str | None) -> None:
    global _address
    _address = url


@lru_cache(maxsize=4)
def qr_svg(url: str) -> str:
    """An <svg> element that fills its box. It is black on white in any theme, for cameras."""
    drawn = io.BytesIO()
    segno.make_qr(url).save(drawn, kind="svg", light="#fff", xmldecl=False, omitsize=True, nl=False)
    return drawn.getvalue().decode()


def qr_text(url: str) -> str:
    """The same for a terminal, whose own colours might give the negative."""
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True)
    white_on_black, usual = "\x1b[97;40m", "\x1b[0m"
    return "\n".join(white_on_black + row + usual for row in drawn.getvalue().splitlines())
