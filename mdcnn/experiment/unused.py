"""Settings that a network has no use for: refused when asked for, and never recorded."""

from collections.abc import Callable, Mapping
from typing import Any

from mdcnn.architectures import CHANNELS, COMPACT, DEEP, DENSE, PAPER
from mdcnn.errors import InputError
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.outline import Outline

Settings = Mapping[str, Any]


def unused(settings: Settings, problem: Problem | None) -> dict[str, str]:
    """Why each such setting does nothing for the `command` and the other settings."""
    command, reasons = settings.get("command"), {}
    compiles = settings.get("architecture") in (DEEP, DENSE)
    if settings.get("architecture") == "fnn":
        reasons["filter_size"] = "an fnn has no filters"
    if command == "train" and not settings.get("fine_tune"):
        if settings.get("architecture") == "dcnn":
            reasons["channels"] = "a dcnn has one channel"
    elif compiles or (command == "compare" and problem and problem.has_formula):
        pass
    elif problem and problem.is_ridge and settings.get("fit") != "sampled":
        reasons["channels"] = "a ridge function's construction fixes its channels"
    elif command != "compare" and settings.get("architecture", PAPER) != COMPACT:
        reasons["channels"] = f"only {COMPACT} and {DEEP} have a choice of channels"
    return reasons


def in_use(settings: Settings, problem: Problem | None) -> dict[str, Any]:
    reasons = unused(settings, problem)
    return {name: value for name, value in settings.items() if name not in reasons}


def unmet(result: Result) -> tuple[str, ...]:
    """A note for each setting that is in use, but asks for more than the result has."""
    shape, asked, notes = result.network.outline, result.network.settings or {}, []
    if "lipschitz" in asked and result.fit and result.bound is None:
        notes.append("Alpha and L give a proved bound only with the fit “even”, so there is none.")
    if result.fit and asked.get("channels", 0) > max(shape.channels, CHANNELS):
        notes.append(f"The sum has too few terms to fill more than {shape.channels} channels.")
    from_scratch = asked["command"] == "train" and not asked.get("fine_tune")
    if from_scratch and asked.get("filter_size", 0) > max(shape.filter_size, Spec.filter_size):
        notes.append(f"With so few inputs, the filter size here is {shape.filter_size}.")
    return tuple(notes)


def refuse_unused(settings: Settings, problem: Problem, shape: Callable[[], Outline]) -> None:
    """The default, or what the network has anyway, asks for nothing and so is let through."""
    for name, reason in unused(settings, problem).items():
        default = getattr(Spec, name) or CHANNELS
        if (value := settings.get(name, default)) != default and value != getattr(shape(), name):
            raise InputError(f"The setting {name} would be ignored, since {reason}; leave it out.")
