"""Something to approximate, with the means to fit it and to judge a network for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mdcnn import limits
from mdcnn.cache import Cache
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.experiment.measure import Errors
from mdcnn.network import Input, Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.text import listing

if TYPE_CHECKING:
    from mdcnn.tables import Dataset, Table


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
    judged: RidgeSum  # has seen none of the points on which errors are measured
    refit: Callable[[], RidgeSum] | None = None  # makes the sum to keep, where that is another
    bound: float | None = None  # proved, in exact arithmetic
    notes: tuple[str, ...] = ()


class Problem(ABC):
    label: str
    domain: Domain
    input_names: tuple[str, ...]
    notes: tuple[str, ...]
    settings: dict[str, Any]  # what names it in the command line and in Python
    key: Hashable
    cache: Cache  # a table's is its visitor's own
    fits: tuple[str, ...]  # the names of the methods that apply
    is_ridge: bool = False
    default_terms: int | None = None  # allowed when no size is given, if the fit can choose its own
    table: "Table | None" = None  # as it was read
    dataset: "Dataset | None" = None  # the rows and columns of it that are used
    inputs: tuple[Input, ...] | None = None
    outcome: str | None = None
    score_key: str  # the error that an accuracy refers to, as a summary names it
    score_name: str  # and as a person would
    nbytes = 50_000

    @property
    def facts(self) -> dict[str, Any]:
        """What it adds to a network's summary."""
        return {}

    def method(self, name: str, seed: int) -> Method:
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

    def score(self, errors: Errors) -> float:
        return errors.max if self.score_key == "max_error" else errors.rms
