"""What the user asks for. The sidebar, the command line and Python all build these two values."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, dataclass
from typing import Any

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, PAPER
from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
from mdcnn.targets import gallery, typed
from mdcnn.targets.target import Target
from mdcnn.text import read_numbers

FITS = {"even": "Even knots", "best": "Best found", "sampled": "Sampled"}


@dataclass(frozen=True)
class TargetSpec:
    """A function to approximate: one of `target`, `profile` and `formula`, and its settings."""

    target: str | None = None
    profile: str | None = None
    formula: str | None = None
    dim: int | None = None
    direction: tuple[float, ...] | None = None
    alpha: float | None = None
    lipschitz: float | None = None
    smoothness: float | None = None

    def __post_init__(self) -> None:
        named = [name for name in (self.target, self.profile, self.formula) if name is not None]
        if len(named) != 1:
            raise InputError("Give exactly one of a target, a profile, a formula and a table.")
        check_type("target", named[0], str, "its name or its formula as text")
        _check(self, dim=limits.DIMENSION, alpha=limits.ALPHA, lipschitz=limits.LIPSCHITZ)
        _check(self, smoothness=limits.SMOOTHNESS)
        for name in given(self).keys() - {"target", "profile", "formula", "dim"} - self._applies():
            raise InputError(f"The setting {name} does not apply to this target; leave it out.")

    def _applies(self) -> set[str | None]:
        if self.target is None:
            return set() if self.profile is None else {"direction", "alpha", "lipschitz"}
        entry = gallery.entry(self.target)
        return {entry.knob, "direction" if entry.family == "ridge" else None}

    def make(self) -> Target:
        if self.profile is not None:
            claim = (self.alpha, self.lipschitz)
            return typed.profile_target(self.profile, self.dim, self.direction, *claim)
        if self.formula is not None:
            return typed.formula_target(self.formula, self.dim)
        settings = given(self)
        return gallery.gallery_target(settings.pop("target"), **settings)


@dataclass(frozen=True)
class Spec:
    """A network to construct. Depth and terms are upper limits; give at most one size."""

    architecture: str = PAPER
    depth: int | None = None
    terms: int | None = None
    accuracy: float | None = None
    fit: str | None = None
    filter_size: int = 3
    channels: int = 4
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("architecture", self.architecture, list(ARCHITECTURES))
        if self.fit is not None:
            check_choice("fit", self.fit, list(FITS))
        _check(self, depth=limits.DEPTH, terms=limits.KNOTS, accuracy=limits.ACCURACY)
        limits.FILTER_SIZE.check(self.filter_size)
        limits.CHANNELS.check(self.channels)
        limits.SEED.check(self.seed)
        if sum(size is not None for size in (self.depth, self.terms, self.accuracy)) > 1:
            raise InputError("Depth, terms and accuracy each set the size; give only one of them.")
        if self.depth is not None and ARCHITECTURES[self.architecture].fixed_depth:
            raise InputError(
                f"The depth of {self.architecture} is fixed; give terms or an accuracy instead."
            )


def given(spec: Any) -> dict[str, Any]:
    """The settings of a spec that are not None, as plain Python values."""
    settings = {name: value for name, value in asdict(spec).items() if value is not None}
    return {name: v.item() if hasattr(v, "item") else v for name, v in settings.items()}


def parse_direction(direction: str | Iterable[float]) -> tuple[float, ...]:
    """Numbers, or text such as "1, 2, 0"."""
    if isinstance(direction, str):
        return read_numbers(direction)
    parts: Any = None if isinstance(direction, bytes | Mapping | Set) else direction
    try:
        return tuple(float(part) for part in parts)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"The direction {quote(direction)} is not a list of numbers; write it like 1,2,0."
        ) from None


def check_choice(noun: str, value: object, choices: list[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {noun} {quote(value)}; choose from {', '.join(choices)}.")


def _check(spec: object, **rules: limits.Limit) -> None:
    for name, limit in rules.items():
        if (value := getattr(spec, name)) is not None:
            limit.check(value)
