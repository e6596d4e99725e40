"""Which settings each command takes. Its keywords and its flags both come from here."""

import inspect
import os
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.experiment.trained import TrainSpec
from mdcnn.setting_fields import Checked, Setting, declared, like, refuse_others, setting
from mdcnn.table_choices import Choices
from mdcnn.training import DEFAULT_SECONDS, KINDS

if TYPE_CHECKING:
    from pandas import DataFrame

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class TableSpec(Choices):
    table: "DataFrame | str | os.PathLike[str] | None" = setting(
        None, "", "Your rows: a CSV, text, Excel or ODS file or, in Python, a DataFrame."
    )


@dataclass(frozen=True)
class RunSpec(Checked):
    fine_tune: bool = setting(False, "", "Start from what `build` makes of the same settings.")
    seconds: float | None = setting(
        None, "", f"Processor time to train for; {DEFAULT_SECONDS:g} by default.", limits.SECONDS
    )
    steps: int | None = setting(
        None, "", "Steps to train for, which a seed reproduces.", limits.STEPS
    )


@dataclass(frozen=True)
class Build(TableSpec, Spec, TargetSpec):
    """The settings of `build`. `compare` and `sweep` take most of them."""


@dataclass(frozen=True)
class Train(RunSpec, TrainSpec, Build):
    architecture: str = like(
        TrainSpec,
        TrainSpec.architecture,
        help=f"The kind of network. To fine-tune, one of {', '.join(ARCHITECTURES)}.",
        rule=KINDS,
    )


def settings_of(command: str) -> dict[str, Setting]:
    without = {"compare": ("architecture", "depth"), "sweep": ("accuracy",)}.get(command, ())
    found = declared(Train if command == "train" else Build)
    return {name: each for name, each in found.items() if name not in without}


def takes(home: Callable[P, object]) -> Callable[[Callable[[dict[str, Any]], R]], Callable[P, R]]:
    """Give a command a keyword for each of its settings. Editors read them from `home`.

    The function is called with one dict, of those that were given and are not None.
    """

    def decorate(run: Callable[[dict[str, Any]], R]) -> Callable[P, R]:
        settings = settings_of(run.__name__)

        @wraps(run, assigned=("__module__", "__name__", "__qualname__"))
        def command(**keywords: Any) -> R:
            given = {name: value for name, value in keywords.items() if value is not None}
            refuse_others(given, settings)
            return run(given)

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
