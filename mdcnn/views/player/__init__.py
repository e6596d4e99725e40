"""The layer player: a script and a style sheet that need nothing but a browser.

`script()` declares `mount(element, payload, options)`; see player.js for the options. For
a signal, an image or classes it mounts the flow, which is in `flow/`.
"""

from functools import cache
from importlib.resources import files

from mdcnn.views.player import colours

_PARTS = (
    "network",
    "model",
    "input",
    "pen",
    "elements",
    "channels",
    "curve",
    "timeline",
    "tree",
    "arithmetic",
    "player",
)
_FLOW_PARTS = (
    "tiles",
    "scene",
    "inlet",
    "pad",
    "columns",
    "patches",
    "closeup",
    "sliding",
    "flow",
)


@cache
def script() -> str:
    """For a script tag or a module. It declares `mount` and no other name."""
    flow = _declaring("mountFlow", [_read(f"flow/{name}.js") for name in _FLOW_PARTS])
    return _declaring(
        "mount", [colours.constants(), *(_read(f"{name}.js") for name in _PARTS), flow]
    )


@cache
def style() -> str:
    return colours.properties(".mdcnn-player") + _read("player.css") + _read("flow/flow.css")


def _declaring(name: str, parts: list[str]) -> str:
    body = "\n".join(parts)
    return f'const {name} = (() => {{\n"use strict";\n{body}\nreturn {name};\n}})();\n'


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
