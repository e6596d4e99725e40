"""The design editor: a drawing of a network that is also its control, and moves as it trains.

The browser only draws and reports edits. Python applies them (`edits`, `draft`), counts the
design (`stacks`, `payload`) and runs the network for each frame (`probe`, `frames`).
"""

from functools import cache
from importlib.resources import files

from mdcnn.views.player import colours

_PLAYER_PARTS = ("model", "pen", "elements", "curve")
_PARTS = (
    *("outbox", "stacks", "tiles", "film", "columns", "bars", "message"),
    *("plots", "fit", "tried", "editor"),
)


@cache
def script() -> str:
    """It declares `mountEditor` and no other name. The player's helpers are in scope within it."""
    helpers = colours.constants() + "\n".join(
        _read("player", f"{name}.js") for name in _PLAYER_PARTS
    )
    body = "\n".join(_read("editor", f"{name}.js") for name in _PARTS)
    return f"const mountEditor = (() => {{\n{helpers}\n{{\n{body}\nreturn mountEditor;\n}}}})();\n"


@cache
def style() -> str:
    return colours.properties(".mdcnn-editor") + _read("editor", "editor.css")


def _read(folder: str, name: str) -> str:
    return files(f"mdcnn.views.{folder}").joinpath(name).read_text("utf-8")
