"""The charts' colours, for the scripts and style sheets that draw in the browser."""

from mdcnn.charts import style

_NAMES = ("TARGET", "NETWORK", "ERROR", "DENSE", "CONTEXT", "NEGATIVE", "LIGHT_BLUE")
_COLOURS = {name: getattr(style, name) for name in _NAMES} | {
    "BUTTON": style.VALUES[-1]  # dark enough for white type
}


def constants() -> str:
    """Declares each colour under its name in charts/style.py."""
    lines = [f'const {name} = "{colour}";\n' for name, colour in _COLOURS.items()]
    return "".join(lines) + f"const HEIGHTS = {list(style.HEIGHTS)};\n"


def properties(selector: str) -> str:
    """A rule that gives these elements `--network` and so on, and tints for lines and grounds."""
    named = {name.lower().replace("_", "-"): colour for name, colour in _COLOURS.items()}
    named |= {"line": f"{style.CONTEXT}55", "hover": style.FAINT, "wash": f"{style.CONTEXT}1a"}
    named |= {"tint": f"{style.NETWORK}26"}
    return f"{selector} {{ {' '.join(f'--{name}: {value};' for name, value in named.items())} }}\n"
