"""Every setting of the dashboard as one value, which a link or a scene holds.

Each setting belongs to the user: none resets another. Where two do not go together, the nearest
thing is built and a note says so. A table's rows and column names are never in here.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any

import msgspec

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER
from mdcnn.architectures.compact_sum import LEAST_CHANNELS
from mdcnn.errors import InputError, quote
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import FITS, Spec, TargetSpec, parse_direction
from mdcnn.studies.comparison import COSTS
from mdcnn.studies.paper_example import EXAMPLE, KEEPS
from mdcnn.targets import printing, typed
from mdcnn.targets.formula import first_reading, input_names, parse
from mdcnn.targets.gallery import GALLERY
from mdcnn.targets.notation import tokens
from mdcnn.targets.profiles import DEFAULT_ALPHA
from mdcnn.targets.sobolev import DEFAULT_SMOOTHNESS
from mdcnn.training import DEFAULT_SAMPLES, KINDS, METHODS

FORMULA, TABLE, AUTOMATIC = "formula", "table", "auto"
TUNE = "tune"  # train the constructed network further
SIZES = {"depth": "Depth", "terms": "Terms", "accuracy": "Accuracy"}
PAGES = {
    name: name.capitalize()
    for name in ("overview", "layers", "errors", "compare", "train", "paper")
}
Notes = list[str]


def _setting(default: Any, rule: limits.Limit | Collection[str]) -> Any:
    return field(default=default, metadata={"rule": rule})


@dataclass(frozen=True)
class Settings:
    # The target
    target: str = _setting("sine", [*GALLERY, FORMULA, TABLE])
    formula: str = "exp(-4t^2) cos(8t)"
    dim: int = _setting(5, limits.DIMENSION)
    direction: str = ""
    alpha: float = _setting(DEFAULT_ALPHA, limits.ALPHA)
    smoothness: float = _setting(DEFAULT_SMOOTHNESS, limits.SMOOTHNESS)
    holder: float | None = _setting(None, limits.ALPHA)  # a typed profile's alpha
    lipschitz: float | None = _setting(None, limits.LIPSCHITZ)
    example: str = ""  # one of the project's own tables
    # The network
    architecture: str = _setting(PAPER, ARCHITECTURES)
    size: str = _setting("depth", SIZES)
    depth: int = _setting(24, limits.DEPTH)
    terms: int = _setting(24, limits.KNOTS)
    accuracy: float = _setting(0.01, limits.ACCURACY)
    best_size: bool = True  # a table's size is chosen on its rows, and the three above are not used
    fit: str = _setting(AUTOMATIC, [AUTOMATIC, *FITS])
    filter_size: int = _setting(3, limits.FILTER_SIZE)
    channels: int = _setting(4, replace(limits.CHANNELS, low=LEAST_CHANNELS))
    seed: int = _setting(0, limits.SEED)
    # Overview
    across: int = _setting(1, limits.DIMENSION)  # the inputs drawn, counted from 1
    up: int = _setting(2, limits.DIMENSION)
    # Errors
    against: str = _setting("size", ["size", "dimension"])  # what the leading chart varies
    # Compare
    cost: str = _setting("stored", COSTS)
    yarotsky: bool = False
    # Paper
    signal: str = EXAMPLE["signal"]
    filter_a: str = EXAMPLE["filter_a"]
    filter_b: str = EXAMPLE["filter_b"]
    filter_c: str = EXAMPLE["filter_c"]
    filter_d: str = EXAMPLE["filter_d"]
    keep: str = _setting("first", KEEPS)
    lemma_taps: int = _setting(3, replace(limits.FILTER_SIZE, high=4))
    lemma_n: int = _setting(4, limits.Limit("N", 1, 32))
    lemma_layer: int = _setting(7, limits.DEPTH)
    theorem_accuracy: float = _setting(0.05, replace(limits.ACCURACY, low=1e-4, high=1.0))
    claim_dim: int = _setting(4, replace(limits.DIMENSION, low=2, high=16))
    claim_terms: int = _setting(33, replace(limits.TERMS, low=5, high=65))
    # Train
    train: str = _setting("mdcnn", [*KINDS, TUNE])
    train_layers: int = _setting(6, replace(limits.DEPTH, high=200))
    train_channels: int = _setting(4, limits.CHANNELS)
    method: str = _setting("auto", METHODS)
    samples: int = _setting(DEFAULT_SAMPLES, limits.SAMPLES)
    noise: float = _setting(0.0, limits.NOISE)
    race_seeds: int = _setting(3, limits.Limit("number of seeds", 1, 10))
    run_seconds: int = _setting(2, limits.Limit("number of seconds", 1, 20))
    # Layers
    layer: int = _setting(0, replace(limits.DEPTH, low=0))  # 0 leaves the choice to the page
    raw: bool = False  # cells with their offsets in
    along: float = _setting(0.3, limits.Limit("position", -1.0, 1.0, whole=False))  # a ridge's t
    moved: int = _setting(1, limits.DIMENSION)  # the input that slides, counted from 1
    point: str = ""  # such as "2:-0.5,3:1": inputs and their places in their ranges, from -1 to 1

    def to_query(self) -> dict[str, str]:
        """The settings that are not at their defaults."""
        changed = (
            (f.name, getattr(self, f.name))
            for f in fields(self)
            if getattr(self, f.name) != f.default
        )
        query = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in changed
        }
        return query | ({"best_size": "true"} if _sets_a_table_size(query) else {})

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> tuple["Settings", Notes]:
        """Any link gives usable settings, with a note on each value that had to change."""
        notes: Notes = []
        values = {f.name: _read(f, query[f.name], notes) for f in fields(cls) if f.name in query}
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
        fixed = ARCHITECTURES[self.architecture].fixed_depth
        return "terms" if fixed and self.size == "depth" else self.size

    def function(self, notes: Notes) -> FunctionProblem:
        dims = self.dims
        named: dict[str, Any] = {"dim": min(max(self.dim, dims[0]), dims[-1])}
        if len(dims) > 1 and named["dim"] != self.dim:
            notes.append(
                f"This target does not exist in dimension {self.dim}, so it has {named['dim']}."
            )
        if self.has_direction and self.direction.strip():
            direction = parse_direction(self.direction)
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

    def aimed_at(self, problem: FunctionProblem) -> "Settings":
        """These settings, with that target."""
        named, text = problem.spec, problem.spec.profile or problem.spec.formula
        if named.profile and "t" not in tokens(named.profile):  # only a t marks a profile here
            return self
        direction = ", ".join(map(str, named.direction or ()))
        aimed = replace(
            self, target=named.target or FORMULA, dim=problem.domain.dim, direction=direction
        )
        if text:
            return replace(aimed, formula=text, holder=named.alpha, lipschitz=named.lipschitz)
        alpha, smoothness = named.alpha or DEFAULT_ALPHA, named.smoothness or DEFAULT_SMOOTHNESS
        return replace(aimed, alpha=alpha, smoothness=smoothness)

    def spec(self, problem: Problem, notes: Notes) -> Spec:
        fit = self.fit if self.fit in problem.fits else None
        if self.fit not in (fit, AUTOMATIC):
            notes.append(f"The fit “{FITS[self.fit]}” does not apply here, so it is not used.")
        architecture = self.architecture
        if ARCHITECTURES[architecture].ridge_only and (not problem.is_ridge or fit == "sampled"):
            architecture = "dcnn"
            notes.append(
                f"{ARCHITECTURES[self.architecture].label} only builds a ridge function from "
                f"knots, so this is {ARCHITECTURES[architecture].label}."
            )
        size = {} if self.has_best_size else {self.sized_by: getattr(self, self.sized_by)}
        channels = self.channels if architecture == COMPACT else Spec.channels
        return Spec(
            architecture,
            fit=fit,
            filter_size=self.filter_size,
            channels=channels,
            seed=self.seed,
            **size,
        )


RULES = {f.name: f.metadata.get("rule") for f in fields(Settings)}
NETWORK_SETTINGS = list(RULES)[: list(RULES).index("across")]  # those that decide the network
TRAIN_SETTINGS = ("train", "train_layers", "train_channels", "method", "samples", "noise")


def _sets_a_table_size(query: Mapping[str, str]) -> bool:
    """Does a link to a table give a size, and not say whether to use it?"""
    has_size = bool(query.keys() & {"size", *SIZES})
    return query.get("target") == TABLE and has_size and "best_size" not in query


def _read(setting: Any, text: str, notes: Notes) -> Any:
    """The value that a link gives a setting, or the nearest that is allowed."""
    rule = RULES[setting.name]
    try:
        given = value = msgspec.convert(text, setting.type, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        given, value = text, setting.default
    if isinstance(rule, limits.Limit) and value is not None:
        value = setting.default if value != value else min(max(value, rule.low), rule.high)
    elif isinstance(rule, Collection) and value not in rule:
        value = setting.default
    if value != given:
        notes.append(
            f"The link's {setting.name} cannot be {quote(text)}, so it is {value or 'unset'}."
        )
    return value
