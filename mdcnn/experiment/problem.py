"""Something to approximate, with the means to fit it and to judge a network for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mdcnn import limits
from mdcnn.cache import Cache
from mdcnn.design import Blueprint, Design
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.experiment.measure import Errors
from mdcnn.geometry import Grid
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.target import Target
from mdcnn.text import listing

if TYPE_CHECKING:
    from mdcnn.tables import Dataset
    from mdcnn.training import Data


@dataclass(frozen=True)
class Method:
    """A way to find the ReLU sum."""

    name: str
    ridge: bool  # the sum has one direction
    seed: int

    @property
    def limit(self) -> limits.Limit:
        return limits.KNOTS if self.ridge else limits.TERMS


@dataclass(frozen=True, eq=False)
class Solution:
    tested: RidgeSum  # has seen none of the points on which errors are measured
    refit: Callable[[], RidgeSum] | None = None  # makes the sum to keep, where that is another
    bound: float | None = None  # proved, in exact arithmetic
    notes: tuple[str, ...] = ()


class Problem(ABC):
    """It has either a `target` or a `dataset`."""

    target: Target | None = None
    dataset: "Dataset | None" = None
    label: str
    subject: str  # what is approximated, in a line
    domain: Domain
    input_names: tuple[str, ...]
    notes: tuple[str, ...]
    settings: dict[str, Any]  # what names it in the command line and in Python
    key: Hashable
    cache: Cache  # its own, unless the settings alone determine it
    fits: tuple[str, ...]  # the names of the methods that apply; with none, only training does
    score_key: str  # the error that an accuracy refers to, as a summary names it
    score_name: str  # and as a person would
    dims = range(0)  # those in which `in_dimension` has a meaning
    grid: Grid | None = None  # its inputs are one signal or one image
    classes: tuple[str, ...] | None = None  # its outcome is one of these
    nbytes = 50_000

    def blueprint(self, design: Design) -> Blueprint:
        """The design on this problem's inputs, with an output for each class."""
        return Blueprint(design, self.grid or (self.domain.dim,), len(self.classes or [0]))

    @property
    def has_formula(self) -> bool:
        return bool(self.target and self.target.expression)

    @property
    def is_ridge(self) -> bool:
        return bool(self.target and self.target.ridge)

    @property
    def facts(self) -> dict[str, Any]:
        """What it adds to a network's summary."""
        return {}

    def method(self, name: str, seed: int) -> Method:
        if not self.fits:
            kind = "classes" if self.classes else "a signal or an image"
            raise InputError(f"No construction is known for {kind}; train a network instead.")
        if name not in self.fits:
            needs = "a ridge function" if name == "even" else "a target with a known spectrum"
            choices = listing(self.fits, "or")
            raise InputError(f"The fit “{name}” needs {needs}; for this one choose {choices}.")
        return Method(name, self.is_ridge and name != "sampled", seed)

    @abstractmethod
    def solve(self, method: Method, terms: int) -> Solution:
        """A sum of at most this many terms."""

    @abstractmethod
    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        """The fewest terms found to meet the accuracy; else the best, and why not, unless it was
        `most` that stopped the search."""

    @abstractmethod
    def measure(self, network: Network, fit: RidgeSum | None, seed: int) -> Errors: ...

    def errors(self, network: Network, seed: int) -> Errors | None:
        """Of any network. A class has no distance to be off by: see `Result.grades`."""
        return None if self.classes else self.measure(network, None, seed)

    @abstractmethod
    def examples(self, samples: int, noise: float, seed: int) -> "Data":
        """What to train on. A table has its own rows, whatever is asked for."""

    def labelled(self, network: Network, settings: dict[str, Any]) -> Network:
        """The network with its inputs' names, and the settings that reproduce it."""
        return replace(network, settings=self.settings | settings)

    def in_dimension(self, dim: int) -> "Problem":
        """The same problem with another number of inputs, from `dims`."""
        raise InputError(f"{self.label} has no other dimension; choose another target.")

    def score(self, errors: Errors) -> float:
        return errors.max if self.score_key == "max_error" else errors.rms
