"""A network with what is known about it. Pages, charts and exports all take one."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from mdcnn.cache import Cache
from mdcnn.deep.program import Program
from mdcnn.experiment.grades import Grades
from mdcnn.experiment.measure import Errors
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.network import Measured, Network
from mdcnn.outline import Outline
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target

if TYPE_CHECKING:  # each is slow to load
    import pandas as pd

    from mdcnn.tables import Dataset
    from mdcnn.training import Record

T = TypeVar("T")

# Each figure in a summary: its name for people, and how it is known.
QUANTITIES = {
    "depth": ("Depth", "counted"),
    "widest_layer": ("Widest layer", "counted"),
    "channels": ("Channels", "counted"),
    "width": ("Width", "counted"),
    "filter_size": ("Filter size", "counted"),
    "units": ("Units", "counted"),
    "receptive_field": ("Receptive field", "counted"),
    "terms": ("Terms", "counted"),
    "stored": ("Stored parameters", "counted"),
    "nonzero": ("Nonzero parameters", "counted"),
    "free": ("Free parameters", "counted"),
    "steps": ("Training steps", "counted"),
    "rows": ("Rows", "counted"),
    "test_rows": ("Test rows", "counted"),
    "correct": ("Share right", "measured"),
    "max_error": ("Largest error", "measured"),
    "rms_error": ("RMS error", "measured"),
    "line_rms_error": ("RMS error of a line", "measured"),
    "mean_rms_error": ("RMS error of the mean", "measured"),
    "fitting_error": ("Fitting error", "measured"),
    "round_off": ("Round-off", "measured"),
    "bound": ("Error bound", "proved"),
    "run_ms": ("ms for 1,000 points", "measured"),
}
# Those that a network's file keeps, since they cannot be counted from its weights.
FIGURES = (
    *("max_error", "rms_error", "spread", "rows", "line_rms_error", "mean_rms_error"),
    *("correct", "test_rows"),
)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A sum, and how it was found."""

    plan: Plan
    allowed: int  # the most terms that it could have
    fit: RidgeSum


@dataclass(frozen=True, eq=False)
class Construction:
    approximant: Fitted | Program
    bound: float | None = None  # proved
    shortfall: str | None = None  # why the accuracy that was asked for is not met


@dataclass(frozen=True, eq=False)
class Training:
    steps: int
    history: "tuple[Record, ...]" = ()


@dataclass(frozen=True, eq=False)
class Result:
    """With neither a `construction` nor a `training`, its network was loaded."""

    network: Network
    architecture: str
    label: str
    problem: Problem | None = None  # a loaded network's target may be unknown
    errors: Errors | None = None
    tested: Network | None = None  # the network that `errors` are of, if this one was then refitted
    construction: Construction | None = None
    training: Training | None = None
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    name: str = ""  # of the file that it was opened from
    key: Hashable = field(default_factory=object)
    cache: Cache = field(default_factory=Cache)  # its own, unless settings determine it

    def __repr__(self) -> str:
        return f"Result({self.label}, {self.network!r}, {self.errors})"

    def _repr_html_(self) -> str:
        from mdcnn.notebook import as_html

        return as_html(self)

    @property
    def origin(self) -> Literal["constructed", "trained", "loaded"]:
        return "constructed" if self.construction else "trained" if self.training else "loaded"

    @property
    def target(self) -> Target | None:
        return self.problem.target if self.problem else None

    @property
    def dataset(self) -> "Dataset | None":
        return self.problem.dataset if self.problem else None

    @cached_property
    def grades(self) -> Grades | None:
        """On the test rows, if the outcome is a class. There are then no `errors`."""
        if not ((rows := self.dataset) and rows.classes):
            return None
        network = self.tested or self.network
        return Grades(rows.y[rows.test].astype(int), network(rows.x[rows.test]))

    @property
    def awaits_target(self) -> bool:
        """Was it loaded with no word of what it is for? It can then be measured on anything."""
        return self.origin == "loaded" and not (self.problem or self.network.measured)

    @property
    def fitted(self) -> Fitted | None:
        source = self.construction and self.construction.approximant
        return source if isinstance(source, Fitted) else None

    @property
    def program(self) -> Program | None:
        """The compiled formula that it was built from, if any."""
        source = self.construction and self.construction.approximant
        return source if isinstance(source, Program) else None

    @property
    def fit(self) -> RidgeSum | None:
        """The sum that it was built from, if any."""
        return self.fitted.fit if self.fitted else None

    @property
    def bound(self) -> float | None:
        """A proved bound on the error, if there is one."""
        return self.construction.bound if self.construction else None

    @property
    def shortfall(self) -> str | None:
        return self.construction.shortfall if self.construction else None

    @property
    def history(self) -> "pd.DataFrame":
        """The seconds and errors at each recorded step of training: RMS, or the share wrong."""
        import pandas as pd

        from mdcnn.training import Record

        return pd.DataFrame(self.training.history if self.training else [], columns=Record._fields)

    def derived(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Something computed from this result, kept for the next time that it is asked for."""
        return self.cache.get((self.key, name), compute)

    @property
    def score(self) -> float | None:
        """The error that an accuracy refers to: the largest, or for a table the test RMS."""
        return self.problem.score(self.errors) if self.problem and self.errors else None

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.problem.input_names if self.problem else self.network.names

    @property
    def saved(self) -> Measured | None:
        """What its file says was measured, where that cannot be measured again."""
        return None if self.errors or self.grades else self.network.measured

    @property
    def all_notes(self) -> list[str]:
        """On the target or table, and then on the network."""
        notes = (*(self.problem.notes if self.problem else ()), *self.notes, self.shortfall)
        by_class = self.grades.on_unequal(self.network.classes or ()) if self.grades else None
        return list(dict.fromkeys(filter(None, (*notes, by_class))))

    @property
    def is_poor(self) -> bool:
        """Does it do little better than a constant or, for a table, than a straight line?"""
        if not (self.problem and self.errors):
            return False
        line = self.problem.facts.get("line_rms_error")
        if line is not None:
            return bool(self.errors.rms > 0.9 * line)
        return self.errors.rms >= 0.8 * self.errors.spread > 1e-12 * self.errors.max

    def summary(self) -> dict[str, Any]:
        """Counts and errors as plain values: what `--json` prints."""
        terms = self.fit.terms if self.fit else None
        summary = describe(self.architecture, self.network.outline, terms)
        summary["parameters"] = self.network.parameters._asdict()
        if errors := self.errors:
            summary |= {"max_error": errors.max, "rms_error": errors.rms, "spread": errors.spread}
            summary |= {"fitting_error": errors.fitting, "round_off": errors.round_off}
        if grades := self.grades:
            summary |= {"correct": grades.correct, "correct_interval": list(grades.interval)}
            summary |= {"test_rows": len(grades.actual), "confusion": grades.confusion.tolist()}
        if not self.construction:
            summary["receptive_field"] = self.network.receptive_field
        if design := (self.network.settings or {}).get("design"):
            summary["design"] = design
        summary |= {"bound": self.bound, "seconds": self.seconds, "notes": self.all_notes}
        if self.saved:
            summary |= {key: value for key, value in self.saved.figures.items() if key in FIGURES}
        if measured := self.network.measured:
            summary["verdict"] = measured.verdict
            summary["notes"] += [measured.verdict] * self.is_poor
        if self.training:
            summary["steps"] = self.training.steps
        return summary | (self.problem.facts if self.problem else {})


def describe(architecture: str, outline: Outline | None, terms: int | None) -> dict[str, Any]:
    """A summary with what can be counted without building, and null for the rest."""
    sizes = ("depth", "channels", "width", "widest_layer", "filter_size", "units")
    return {
        "architecture": architecture,
        **{name: getattr(outline, name, None) for name in sizes},
        "terms": terms,
        "parameters": {"stored": outline and outline.stored, "nonzero": None, "free": None},
        **dict.fromkeys(("max_error", "rms_error", "fitting_error", "round_off", "bound")),
        "seconds": 0.0,
        "notes": [],
    }
