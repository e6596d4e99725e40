"""Which settings each command takes. Its keywords and its flags both come from here."""

import inspect
import os
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.experiment.trained import TrainSpec
from mdcnn.setting_fields import Checked, Setting, declared, like, refuse_others, setting
from mdcnn.table_api import table_problem
from mdcnn.table_choices import Choices
from mdcnn.training import DEFAULT_SECONDS, KINDS
from mdcnn.training.run import CLASS_SECONDS

if TYPE_CHECKING:
    from pandas import DataFrame

    from mdcnn.experiment.result import Result
    from mdcnn.network import Network

P = ParamSpec("P")
R = TypeVar("R")
Given = dict[str, Any]


@dataclass(frozen=True)
class TableSpec(Choices):
    table: "DataFrame | str | os.PathLike[str] | None" = setting(
        None, "", "Your rows: a CSV, text, Excel or ODS file or, in Python, a DataFrame."
    )


@dataclass(frozen=True)
class RunSpec(Checked):
    fine_tune: bool = setting(False, "", "Start from what `build` makes of the same settings.")
    seconds: float | None = setting(
        None,
        "",
        f"Processor time to train for; {DEFAULT_SECONDS:g}, or {CLASS_SECONDS:g} for classes.",
        limits.SECONDS,
    )
    steps: int | None = setting(
        None, "", "Steps to train for, which a seed reproduces.", limits.STEPS
    )


@dataclass(frozen=True)
class Build(TableSpec, Spec, TargetSpec):
    """The settings of `build`. `compare` and `sweep` take most of them."""


@dataclass(frozen=True)
class Train(RunSpec, TrainSpec, Build):
    start: "Network | Result | str | os.PathLike[str] | None" = setting(
        None, "", "Train this further: a saved network, an ONNX file or, in Python, a network."
    )
    architecture: str = like(
        TrainSpec,
        TrainSpec.architecture,
        help=f"The kind of network. To fine-tune, one of {', '.join(ARCHITECTURES)}.",
        rule=KINDS,
    )


@dataclass(frozen=True)
class Measure(TableSpec, TargetSpec):
    network: "Network | Result | str | os.PathLike[str] | None" = setting(
        None, "", "A saved network, an ONNX file or, in Python, a network or a result."
    )
    seed: int = like(Spec, 0)


def settings_of(command: str) -> dict[str, Setting]:
    """Those that `takes` gave it. `predict` has only a table's."""
    return vars(getattr(import_module("mdcnn"), command)).get("settings") or declared(TableSpec)


def problem_of(given: Given) -> tuple[Problem, Given]:
    """The problem that the settings name, and the other settings."""
    own, other = (TableSpec, TargetSpec) if "table" in given else (TargetSpec, TableSpec)
    refuse_others(given, given.keys() - declared(other))
    named = {name: value for name, value in given.items() if name in declared(own)}
    rest = {name: value for name, value in given.items() if name not in named}
    if "table" in named:
        return table_problem(Spec.of({"seed": rest.get("seed")}).seed, **named), rest
    return FunctionProblem.of(TargetSpec(**named)), rest


def takes(
    home: Callable[P, object], without: tuple[str, ...] = ()
) -> Callable[[Callable[[Given], R]], Callable[P, R]]:
    """Give a command a keyword for each of its settings. Editors read them from `home`.

    The function is called with one dict, of those that were given and are not None.
    """

    def decorate(run: Callable[[dict[str, Any]], R]) -> Callable[P, R]:
        settings = {name: each for name, each in declared(home).items() if name not in without}

        @wraps(run, assigned=("__module__", "__name__", "__qualname__"))
        def command(**keywords: Any) -> R:
            given = {name: value for name, value in keywords.items() if value is not None}
            refuse_others(given, settings)
            return run(given)

        vars(command)["settings"] = settings
        returned = run.__annotations__["return"]
        keywords = list(map(_keyword, settings.values()))
        vars(command)["__signature__"] = inspect.Signature(keywords, return_annotation=returned)
        entries = (f"{name}: {explained(each)}" for name, each in settings.items())
        listed = (textwrap.fill(entry, 92, subsequent_indent="    ") for entry in entries)
        command.__doc__ = f"{inspect.getdoc(run)}\n\n" + "\n".join(listed)
        return command  # type: ignore[return-value]

    return decorate


def explained(each: Setting) -> str:
    """Its help as plain text, with its choices and its default."""
    choices = f" Choose from {', '.join(each.labels)}." if each.labels else ""
    has_default = each.default not in (None, ()) and each.kind is not bool
    return each.help.replace("**", "") + choices + f" Default: {each.default}." * has_default


def _keyword(each: Setting) -> inspect.Parameter:
    annotation = each.annotation if each.default is None else each.annotation | None
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(each.name, kind, default=None, annotation=annotation)
