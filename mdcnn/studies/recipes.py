"""The command, and the Python lines, that reproduce recorded settings."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

REPORTS = ("compare", "sweep", "ablate", "vary")  # the commands that give a table
ENDINGS = {"build": ".json", "train": ".json"} | dict.fromkeys(REPORTS, ".csv")


def _call(settings: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """Settings may come from a file, so only a known command and plain names are written out."""
    values = {
        name: value
        for name, value in settings.items()
        if name != "command" and value is not False and value not in (None, [], ())
    }
    if "function" in values:  # only its name is known
        return None
    is_plain = str(settings.get("command")) in ENDINGS and all(
        re.fullmatch("[a-z_]+", n) for n in values
    )
    return (settings["command"], values) if is_plain else None


def output(settings: Mapping[str, Any]) -> str:
    """A name for the file that the command writes, which is never its table's."""
    name = "reproduced" + ENDINGS.get(str(settings.get("command")), "")
    return f"again-{name}" if str(settings.get("table")).lower() == name else name


def command(
    settings: Mapping[str, Any], out: str | None = None, program: Sequence[str] = ("mdcnn",)
) -> str | None:
    if (call := _call(settings)) is None:
        return None
    values = call[1] | ({"out": out} if out else {})
    return " ".join([*map(_word, program), call[0], *map(_flag, values, values.values())])


def python(settings: Mapping[str, Any], out: str | None = None) -> str | None:
    if (call := _call(settings)) is None:
        return None
    arguments = "".join(f"    {name}={value!r},\n" for name, value in call[1].items())
    saving = f"\nmdcnn.save(result, {out!r})" if out else ""
    return f"import mdcnn\n\nresult = mdcnn.{call[0]}(\n{arguments}){saving}"


def _flag(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        return flag
    if isinstance(value, list | tuple):
        cells = (str(item) for item in value)
        value = ",".join(
            '"{}"'.format(c.replace('"', '""')) if re.search(r'[,"\n]|^ ', c) else c for c in cells
        )
    return f"{flag}{'=' if str(value).startswith('-') else ' '}{_word(str(value))}"


def _word(text: str) -> str:
    if re.fullmatch(r"[\w.+:/-]+", text):
        return text
    # Double quotes work in every shell, Windows' too, unless the text could expand inside them.
    return shlex.quote(text) if re.search(r'["$`\\!%\n]', text) else f'"{text}"'
