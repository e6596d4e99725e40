"""The layer player: a script and a style sheet that need nothing but a browser.

`script()` declares `mount(element, payload, options)`; see player.js for the options.
"""

from functools import cache
from importlib.resources import files

_PARTS = (
    "model",
    "pen",
    "elements",
    "channels",
    "curve",
    "timeline",
    "tree",
    "arithmetic",
    "player",
)


@cache
def script() -> str:
    """For a script tag or a module. It declares `mount` and no other name."""
    body = "\n".join(_read(f"{name}.js") for name in _PARTS)
    return f'const mount = (() => {{\n"use strict";\n{body}\nreturn mount;\n}})();\n'


@cache
def style() -> str:
    return _read("player.css")


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
