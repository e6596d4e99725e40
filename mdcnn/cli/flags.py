"""The commands and their flags. Values are checked by the library, as they are from Python."""

import argparse
import csv
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from mdcnn.errors import InputError

if TYPE_CHECKING:
    from mdcnn.setting_fields import Setting

STUDIES = {
    "build": "construct a network",
    "train": "train a network",
    "measure": "measure a network of your own on a function or a table",
    "ablate": "measure what each ingredient of a design is worth",
    "vary": "train a design and its rivals at several values of one number",
    "compare": "count every architecture for one accuracy",
    "sweep": "measure one architecture at a range of sizes",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:300]}; see `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The command, and the settings that were given."""
    parser = _Parser(prog="mdcnn", description="With no command, opens the dashboard in a browser.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )

    serve = command("serve", "start the dashboard")
    serve.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    serve.add_argument("--host", help="the address to listen on (default: this computer alone)")
    help_text = "behind a proxy, the address that visitors type, such as https://example.org/mdcnn"
    serve.add_argument("--public-url", metavar="URL", help=help_text)
    serve.add_argument("--no-browser", dest="browser", action="store_false", help="open no browser")

    studies = {name: command(name, purpose) for name, purpose in STUDIES.items()}
    for study in studies.values():
        kinds = "a network (.json .onnx .py), table (.csv .tex) or figure (.svg .pdf .png .html)"
        study.add_argument("--out", metavar="FILE", help=kinds)
        study.add_argument("--json", dest="as_json", action="store_true", help="print only JSON")

    purpose = "predict each row of a table, or a picture, as CSV"
    predict = studies["predict"] = command("predict", purpose)
    for each in (studies["measure"], predict):
        each.add_argument("network", metavar="NETWORK", help="a .json or .onnx file")
    predict.add_argument("table", metavar="TABLE", help="a table, a picture or a zip of pictures")
    help_text = "write the table itself, with the predictions beside it, as .xlsx or .csv"
    predict.add_argument("--out", metavar="FILE", help=help_text)

    tour = command("tour", "write scenes as one HTML file that works offline")
    help_text = "scenes saved from the dashboard (default: the built-in tour)"
    tour.add_argument("scenes", nargs="?", metavar="SCENES.json", help=help_text)
    tour.add_argument("--out", required=True, metavar="FILE.html", help="the file to write")

    if arguments and arguments[0] in studies:  # the others start sooner without the settings
        settings = _add_settings(studies[arguments[0]], arguments[0])
        arguments = _join_values(arguments, (s.name for s in settings if s.kind is not bool))
    given = vars(parser.parse_args(arguments))
    return given.pop("command") or "serve", given


def _add_settings(parser: argparse.ArgumentParser, command: str) -> "list[Setting]":
    from mdcnn import commands
    from mdcnn.table_choices import CHOICES, READING

    known = commands.settings_of(command)
    names = READING if command == "predict" else known
    settings = [known[name] for name in names if name not in ("function", "network")]
    of_table = parser.add_argument_group("a table's columns and rows")
    for each in settings:
        options: dict[str, Any] = {"action": "store_true"}
        if each.item in (str, int):
            options = {"type": partial(_items, each.item), "metavar": "A,B"}
        elif each.kind is not bool:
            options = {"type": each.kind if each.kind in (int, float) else str}
        group = of_table if each.name in CHOICES else parser
        group.add_argument(flag(each.name), help=commands.explained(each), **options)
    return settings


def _items(kind: type, text: str) -> list[int | str]:
    items = next(csv.reader([text], skipinitialspace=True))
    return [int(item) if kind is int and item.isdecimal() else item for item in items]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _join_values(arguments: Sequence[str], names: Iterable[str]) -> list[str]:
    """argparse would take a value such as -x^2 or -1,2 for a flag, unless it follows "="."""
    takes_value, joined = {*map(flag, names), "--out"}, list[str]()
    for argument in arguments:
        if joined and joined[-1] in takes_value and not argument.startswith("--"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
