"""Every setting of the dashboard as one value, which a link or a scene holds.

Each setting belongs to the user: none resets another. Where two do not go together, the nearest
thing is built and a note says so. A table's rows and column names are never in here.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, COMPACT
from mdcnn.deep.program import LEAST_CHANNELS
from mdcnn.errors import InputError, quote
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import FITS, SIZES, Spec, TargetSpec
from mdcnn.experiment.trained import SAMPLE_SETTINGS, SHAPE_SETTINGS, TrainSpec
from mdcnn.experiment.unused import unused
from mdcnn.setting_fields import Setting, declared
from mdcnn.settings_table import (
    AUTOMATIC,
    FORMULA,
    TABLE,
    NetworkSettings,
    PageSettings,
    TrainSettings,
)
from mdcnn.targets import printing, typed
from mdcnn.targets.formula import first_reading, input_names, parse
from mdcnn.targets.gallery import GALLERY
from mdcnn.targets.notation import tokens
from mdcnn.text import read_numbers
from mdcnn.training import KINDS

BEST = "Best"  # as a table's depth, terms or accuracy

Notes = list[str]


@dataclass(frozen=True)
class Settings(PageSettings, TrainSettings, NetworkSettings):
    def changed(self, **values: Any) -> "Settings":
        """After a control has set these values, with what follows from them. Refuses bad text."""
        if values.keys() & {"size", *SIZES} and self.target == TABLE:
            values = {"best_size": True} if BEST in values.values() else values
            values = {"best_size": False} | values
        if "formula" in values:  # the claim was about the one before
            values |= {"holder": None, "lipschitz": None}
        if values.get("direction", "").strip():
            values["dim"] = len(read_numbers(values["direction"]))
            limits.DIMENSION.check(values["dim"])
        for name, value in values.items():
            if callable(read := SETTINGS[name].rule):
                read(value)
        settings = replace(self, **values)
        settings.check()
        return settings

    def taking(self, other: "Settings", *groups: type) -> "Settings":
        """These settings, but with those of some groups, such as NetworkSettings, from `other`."""
        return replace(self, **{n: getattr(other, n) for g in groups for n in declared(g)})

    def to_query(self) -> dict[str, str]:
        """The settings that are not at their defaults."""
        query = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in vars(self).items()
            if value != SETTINGS[name].default
        }
        return query | ({"best_size": "true"} if _sets_a_table_size(query) else {})

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> tuple["Settings", Notes]:
        """Any link gives usable settings, with a note on each value that had to change."""
        notes: Notes = []
        values = {n: _read(each, query[n], notes) for n, each in SETTINGS.items() if n in query}
        if _sets_a_table_size(query):
            values["best_size"] = False
        settings = cls(**values)
        # What was typed can only be checked together, so add it back a piece at a time.
        pieces = (["formula"], ["direction"], ["holder", "lipschitz"])
        accepted = replace(settings, **{n: getattr(cls, n) for piece in pieces for n in piece})
        for piece in pieces:
            trial = replace(accepted, **{name: getattr(settings, name) for name in piece})
            try:
                if trial != accepted:
                    trial.check()
                accepted = trial
            except InputError as error:
                notes.append(str(error))
        return accepted, notes

    @classmethod
    def upgraded(cls, saved: dict[str, Any]) -> dict[str, Any]:
        """A scene's settings with the meaning that they had when saved.

        A scene holds every setting, so one without `best_size` is from before tables chose their
        own size, when a formula with two readings got the first.
        """
        if "best_size" in saved:
            return saved
        upgraded = saved | {"best_size": saved.get("target") != TABLE}
        with suppress(InputError):  # whoever reads it next says what is wrong
            text = saved.get("formula", cls.formula)
            upgraded["formula"] = first_reading(text, "t" in tokens(text))
        return upgraded

    def check(self) -> None:
        """Refuse what was typed, if it cannot be used."""
        if self.target != TABLE:
            self.function([])

    @property
    def family(self) -> str:
        return GALLERY[self.target].family if self.target in GALLERY else self.target

    @property
    def types_a_profile(self) -> bool:
        return self.target == FORMULA and "t" in tokens(self.formula)

    @property
    def typeset(self) -> str:
        """The typed formula as it was read, in LaTeX."""
        typed_in = (self.formula, self.types_a_profile)
        return printing.latex(parse(*typed_in), input_names(*typed_in))

    @property
    def has_best_size(self) -> bool:
        return self.best_size and self.target == TABLE

    @property
    def has_direction(self) -> bool:
        return self.family == "ridge" or self.types_a_profile

    @property
    def dims(self) -> range:
        """The dimensions that the target has."""
        if self.target in GALLERY:
            return GALLERY[self.target].dims
        least = 1 if self.types_a_profile else typed.least_dim(self.formula)
        return range(least, limits.DIMENSION.most + 1)

    @property
    def sized_by(self) -> str:
        return self.size if self.size in self.sizes else self.sizes[0]

    @property
    def sizes(self) -> list[str]:
        """The ways to set the size that the architecture has."""
        architecture = ARCHITECTURES[self.architecture]
        lacking = "depth" if architecture.fixed_depth else "terms" * architecture.from_formula
        return [name for name in SIZES if name != lacking]

    def function(self, notes: Notes) -> FunctionProblem:
        dims = self.dims
        named: dict[str, Any] = {"dim": min(max(self.dim, dims[0]), dims[-1])}
        if len(dims) > 1 and named["dim"] != self.dim:
            notes.append(
                f"This target does not exist in dimension {self.dim}, so it has {named['dim']}."
            )
        if self.has_direction and self.direction.strip():
            direction = read_numbers(self.direction)
            if len(direction) == named["dim"]:
                named["direction"] = direction
            else:
                notes.append(
                    f"Your direction is not used: it has {len(direction)} numbers, "
                    f"not {named['dim']}."
                )
        if self.target in GALLERY:
            knob = GALLERY[self.target].knob
            named |= {"target": self.target} | ({knob: getattr(self, knob)} if knob else {})
        elif self.types_a_profile:
            named["profile"] = self.formula
            if self.holder is not None and self.lipschitz is not None:
                named |= {"alpha": self.holder, "lipschitz": self.lipschitz}
        else:
            named["formula"] = self.formula
        return FunctionProblem.of(TargetSpec(**named))

    def aimed_at(self, problem: Problem) -> "Settings":
        """These settings, with that target."""
        named = TargetSpec.of(problem.settings)
        text = named.profile or named.formula
        if named.profile and "t" not in tokens(named.profile):  # only a t marks a profile here
            return self
        direction = ", ".join(map(str, named.direction or ()))
        aimed = replace(
            self, target=named.target or FORMULA, dim=problem.domain.dim, direction=direction
        )
        if text:
            return replace(aimed, formula=text, holder=named.alpha, lipschitz=named.lipschitz)
        knobs = {entry.knob for entry in GALLERY.values() if entry.knob}
        return replace(aimed, **{n: named.given.get(n, SETTINGS[n].default) for n in knobs})

    def spec(self, problem: Problem, notes: Notes) -> Spec:
        architecture, channels = self.architecture, self.channels
        if ARCHITECTURES[architecture].from_formula and not problem.has_formula:
            architecture = COMPACT
            notes.append(
                f"{ARCHITECTURES[self.architecture].label} compiles a formula, and a table has "
                f"none, so this is {ARCHITECTURES[architecture].label}."
            )
        compiles = ARCHITECTURES[architecture].from_formula
        if compiles and channels and channels < LEAST_CHANNELS:
            channels = LEAST_CHANNELS
            notes.append(f"A deep network needs {channels} channels, so it has those.")
        fit = self.fit if self.fit in problem.fits and not compiles else None
        if self.fit not in (fit, AUTOMATIC):
            notes.append(f"The fit “{FITS[self.fit]}” does not apply here, so it is not used.")
        if ARCHITECTURES[architecture].ridge_only and (not problem.is_ridge or fit == "sampled"):
            architecture = "dcnn"
            notes.append(
                f"{ARCHITECTURES[self.architecture].label} only builds a ridge function from "
                f"knots, so this is {ARCHITECTURES[architecture].label}."
            )
        chosen = vars(self) | dict.fromkeys(SIZES) | {"architecture": architecture, "fit": fit}
        if not self.has_best_size:
            chosen[self.sized_by] = getattr(self, self.sized_by)
        return Spec.of(
            chosen | {"channels": channels if architecture == COMPACT or compiles else None}
        )

    def training(self, problem: Problem) -> TrainSpec:
        """A setting that does not apply keeps its default, so that it cannot set a run aside."""
        shape = {"architecture": self.train, "depth": self.train_layers}
        chosen = vars(self) | shape | {"channels": self.train_channels}
        idle = [*unused({"command": "train"} | shape, None)]
        idle += SHAPE_SETTINGS * (self.train not in KINDS or bool(self.design))
        idle += SAMPLE_SETTINGS * bool(problem.dataset)
        idle += ["design"] * (self.train not in KINDS or not self.design)
        return TrainSpec.of(chosen | dict.fromkeys(idle))


SETTINGS = declared(Settings)


def _sets_a_table_size(query: Mapping[str, str]) -> bool:
    """Does a link to a table give a size, and not say whether to use it?"""
    has_size = bool(query.keys() & {"size", *SIZES})
    return query.get("target") == TABLE and has_size and "best_size" not in query


def _read(setting: Setting, text: str, notes: Notes) -> Any:
    """The value that a link gives a setting, or the nearest that is allowed."""
    rule = setting.rule
    try:
        given = value = msgspec.convert(text, setting.annotation, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        given, value = text, setting.default
    if isinstance(rule, limits.Limit) and value is not None:
        value = setting.default if value != value else min(max(value, rule.low), rule.high)
    elif isinstance(rule, Mapping) and value not in rule:
        value = setting.default
    if value != given:
        notes.append(
            f"The link's {setting.name} cannot be {quote(text)}, so it is {value or 'unset'}."
        )
    return value
