"""The command, and the Python lines, that reproduce recorded settings."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

COMMANDS = ("build", "train", "compare", "sweep")


def _call(settings: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """Settings may come from a file, so only a known command and plain names are written out."""
    values = {name: value for name, value in settings.items() if name != "command"}
    is_plain = settings.get("command") in COMMANDS and all(
        re.fullmatch("[a-z_]+", n) for n in values
    )
    return (settings["command"], values) if is_plain else None


def command(settings: Mapping[str, Any]) -> str | None:
    if (call := _call(settings)) is None:
        return None
    flags = (
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {_word(value)}")
        for name, value in call[1].items()
    )
    return " ".join(["mdcnn", call[0], *flags])


def python(settings: Mapping[str, Any]) -> str | None:
    if (call := _call(settings)) is None:
        return None
    arguments = "".join(f"    {name}={value!r},\n" for name, value in call[1].items())
    return f"import mdcnn\n\nresult = mdcnn.{call[0]}(\n{arguments})"


def _word(value: Any) -> str:
    if isinstance(value, list | tuple):
        cells = (str(item) for item in value)
        value = ",".join(
            '"{}"'.format(c.replace('"', '""')) if re.search('[,"]', c) else c for c in cells
        )
    text = str(value)
    if re.fullmatch(r"[\w.+-]+", text):
        return text
    # Double quotes work in every shell, Windows' too, unless the text could expand inside them.
    return shlex.quote(text) if re.search(r'["$`\\!%\n]', text) else f'"{text}"'
