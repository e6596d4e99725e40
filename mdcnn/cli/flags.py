"""The commands and their flags. Values are checked by the library, as they are from Python."""

import argparse
import csv
from collections.abc import Sequence
from typing import Any, NoReturn

from mdcnn.errors import InputError


def _list(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True))


def _rows(text: str) -> list[int | str]:
    return [int(row) if row.isdecimal() else row for row in _list(text)]


_FLAGS: dict[str, tuple[Any, str, str]] = {
    "target": (str, "NAME", "a function from the gallery; an unknown name lists them"),
    "profile": (str, "G", "a ridge function on the unit ball, such as 'sin(3t)'"),
    "formula": (str, "F", "a function of x1..xd on [-1, 1]^d, such as 'exp(-x1^2-x2^2)'"),
    "table": (str, "FILE", "your rows, as CSV, text, Excel or ODS"),
    "dim": (int, "D", "the number of inputs"),
    "direction": (str, "1,2,0", "a ridge's direction"),
    "alpha": (float, "A", "the cusp's exponent; with --lipschitz, a typed profile's"),
    "lipschitz": (float, "L", "L in |g(u)-g(v)| <= L|u-v|^alpha, to get a proved bound"),
    "smoothness": (float, "R", "the bump's Sobolev order"),
    "predict": (str, "COLUMN", "the column to predict (default: the last with numbers)"),
    "inputs": (_list, "A,B", "the columns to predict from"),
    "ignore": (_list, "A,B", "columns to leave out"),
    "numbers": (_list, "A,B", "columns to read as numbers"),
    "categories": (_list, "A,B", "columns to read as categories"),
    "dates": (_list, "A,B", "columns to read as dates"),
    "sheet": (str, "NAME", "the workbook's sheet"),
    "encoding": (str, "NAME", "a text file's code page, such as cp1251"),
    "separator": (str, "S", "tab, semicolon, comma, bar or space"),
    "header": (int, "ROW", "the row that names the columns, or 0 for none"),
    "decimal": (str, "MARK", "point or comma, for numbers such as 1,234"),
    "date_order": (str, "ORDER", "dmy or mdy, for dates such as 01/02/2026"),
    "missing": (_list, "A,B", "values that mean missing, such as -1"),
    "not_missing": (_list, "A,B", "values such as -999 that are real numbers"),
    "skip_rows": (_rows, "7,12", "rows of the file to leave out"),
    "keep_rows": (_rows, "7,12", "rows that are data, though they look like totals or comments"),
    "depth": (int, "J", "layers; for a construction, an upper limit"),
    "terms": (int, "M", "an upper limit on ReLU terms"),
    "accuracy": (float, "EPS", "the largest error allowed; for a table, the RMS error"),
    "fit": (str, "F", "how the ReLU sum is found: even, best or sampled"),
    "filter_size": (int, "S", "taps in a filter (default: 3)"),
    "channels": (int, "C", "of a compact sum or a trained network (default: 4)"),
    "seed": (int, "N", "for everything random (default: 0)"),
    "seconds": (float, "T", "processor time to train for (default: 3)"),
    "steps": (int, "N", "steps to train for, which a seed reproduces"),
    "method": (str, "M", "auto, or plain for Adam from the default start"),
    "samples": (int, "N", "training examples drawn from a function"),
    "noise": (float, "SHARE", "noise on them, as a share of the target's spread"),
    "out": (
        str,
        "FILE",
        "a network (.json .onnx .py), table (.csv .tex) or figure (.svg .pdf .png .html)",
    ),
    "port": (int, "N", "default: 8501, or the next that is free"),
    "host": (str, "H", "the address to listen on (default: this computer alone)"),
}
_TARGET = "target profile formula table dim direction alpha lipschitz smoothness"
_COLUMNS = "predict inputs ignore numbers categories dates"
_READING = (
    "sheet encoding separator header decimal date_order missing not_missing skip_rows keep_rows"
)
_CONSTRUCTED = "mdcnn-paper (default), mdcnn-compact, fnn, dcnn or dcnn-downsampled"
_STUDIES = {
    "build": ("construct a network", _CONSTRUCTED, "depth terms accuracy fit"),
    "train": (
        "train a network",
        "mdcnn (default), dcnn or fnn; with --fine-tune, as for build",
        "depth seconds steps method samples noise terms accuracy fit",
    ),
    "compare": ("count every architecture for one accuracy", None, "accuracy terms fit"),
    "sweep": ("measure one architecture at a range of sizes", _CONSTRUCTED, "depth terms fit"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:300]}; see `{self.prog} --help`.")


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any]]:
    parser = _Parser(prog="mdcnn", description="With no command, opens the dashboard in a browser.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )

    serve = command("serve", "start the dashboard")
    _add(serve, "port host")
    serve.add_argument("--no-browser", dest="browser", action="store_false", help="open no browser")
    for name, (purpose, architectures, own) in _STUDIES.items():
        study = command(name, purpose)
        target = study.add_argument_group("target (give one of the first four)")
        _add(target, _TARGET)
        table = study.add_argument_group("a table's columns and rows")
        _add(table, f"{_COLUMNS} {_READING}")
        table.add_argument(
            "--drop-wild", action="store_true", help="leave out rows with wild values"
        )
        if architectures:
            study.add_argument("--architecture", metavar="A", help=architectures)
        if name == "train":
            help_text = "start from the network that `build` makes of the same flags"
            study.add_argument("--fine-tune", action="store_true", help=help_text)
        _add(study, f"{own} filter_size channels seed out")
        study.add_argument(
            "--json", dest="as_json", action="store_true", help="print one JSON value"
        )
    predict = command("predict", "predict each row of a table, as CSV")
    predict.add_argument("network", metavar="NETWORK.json")
    predict.add_argument("table", metavar="TABLE")
    help_text = "write the table itself, with the predictions beside it, as .xlsx or .csv"
    predict.add_argument("--out", metavar="FILE", help=help_text)
    _add(predict, _READING)
    tour = command("tour", "write scenes as one HTML file that works offline")
    help_text = "scenes saved from the dashboard (default: the built-in tour)"
    tour.add_argument("scenes", nargs="?", metavar="SCENES.json", help=help_text)
    tour.add_argument("--out", required=True, metavar="FILE.html", help="the file to write")
    settings = vars(parser.parse_args(_join_values(arguments)))
    return settings.pop("command") or "serve", settings


def _add(parser: Any, names: str) -> None:
    for name in names.split():
        kind, placeholder, purpose = _FLAGS[name]
        parser.add_argument(flag(name), type=kind, metavar=placeholder, help=purpose)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _join_values(arguments: Sequence[str]) -> list[str]:
    """argparse would take a value such as -x^2 or -1,2 for a flag, unless it follows "="."""
    takes_value, joined = {flag(name) for name in _FLAGS}, list[str]()
    for argument in arguments:
        if joined and joined[-1] in takes_value and not argument.startswith("--"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
