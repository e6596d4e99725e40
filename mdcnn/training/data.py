"""Training, validation and test examples."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.design import Blueprint, Design
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.geometry import Grid
from mdcnn.network import Input
from mdcnn.targets.target import Target

DEFAULT_SAMPLES = 32_768
_HELD_OUT = 2048


class Examples(NamedTuple):
    x: Array  # (n, d)
    y: Array  # (n,)

    def take(self, rows: Indices) -> "Examples":
        return Examples(self.x.take(rows, axis=0), self.y[rows])

    def thinned(self, count: int) -> "Examples":
        """At most `count` of them, evenly spaced."""
        size = len(self.y)
        return self if size <= count else self.take(np.arange(count) * size // count)


@dataclass(frozen=True, eq=False)
class Data:
    """In the user's units. Test examples are only ever measured: nothing is chosen on them."""

    domain: Domain
    training: Examples
    validation: Examples
    test: Examples
    inputs: tuple[Input, ...] | None = None  # labels for a network trained from scratch
    outcome: str | None = None
    grid: Grid | None = None  # the inputs are one signal or one image, and share one scale
    classes: tuple[str, ...] | None = None  # sorted; each y is then a place among them, from 0

    def __post_init__(self) -> None:
        (limits.GRID if self.grid else limits.DIMENSION).check(self.dim)
        for name in ("training", "validation", "test"):
            examples = _checked(name, getattr(self, name), self.dim, bool(self.grid))
            if self.classes and not np.isin(examples.y, range(len(self.classes))).all():
                raise InputError(
                    f"A {name} example has no class; give each as its place among the "
                    f"{len(self.classes)} classes, from 0."
                )
            object.__setattr__(self, name, examples)

    @classmethod
    def from_target(
        cls, target: Target, samples: int = DEFAULT_SAMPLES, noise: float = 0.0, seed: int = 0
    ) -> "Data":
        """`samples` training examples, and a quarter as many (up to 2048) for validation.

        Both carry Gaussian noise of `noise` times the target's spread. The test examples carry
        none, and depend on the seed alone.
        """
        limits.SAMPLES.check(samples)
        limits.NOISE.check(noise)
        limits.SEED.check(seed)
        rng, domain = np.random.default_rng([seed, 1]), target.domain
        x = target.sample(_HELD_OUT, rng)
        test = _checked("test", Examples(x, target(x)), target.dim)

        def draw(count: int) -> Examples:
            # Even draws miss faces and corners, which is where the worst errors then lie.
            extremes = rng.permutation(domain.extremes(count // 32, rng))[: count // 32]
            x = rng.permutation(np.vstack([extremes, target.sample(count - len(extremes), rng)]))
            return Examples(x, target(x) + noise * test.y.std() * rng.standard_normal(count))

        return cls(domain, draw(samples), draw(min(samples // 4, _HELD_OUT)), test)

    @property
    def dim(self) -> int:
        return self.domain.dim

    def blueprint(self, design: Design) -> Blueprint:
        """The design on these inputs. One that is too large to train is refused."""
        placed = Blueprint(design, self.grid or (self.dim,), len(self.classes or [0]))
        placed.check()
        return placed

    def shuffled(self, order: Indices) -> "Data":
        """The same examples with their inputs in this order."""
        parts = self.training, self.validation, self.test
        training, validation, test = (Examples(x.take(order, axis=1), y) for x, y in parts)
        domain = replace(self.domain, low=self.domain.low[order], high=self.domain.high[order])
        return Data(domain, training, validation, test, None, self.outcome, self.grid, self.classes)

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the training outcomes, or 1 if they are all equal."""
        y = self.training.y
        return float(y.std()) if np.ptp(y) > 0 and y.std() > 0 else 1.0

    @property
    def all_rows(self) -> Examples:
        parts = zip(self.training, self.validation, self.test, strict=True)
        return Examples(*map(np.concatenate, parts))


def checked_inputs(x: ArrayLike, dim: int) -> Array:
    """(n, dim) finite numbers, not copied if they are floats already."""
    return _checked("given", Examples(x, np.zeros(np.shape(x)[:1])), dim, True).x  # type: ignore[arg-type]


def _checked(name: str, examples: Examples, dim: int, is_large: bool = False) -> Examples:
    """Large inputs, such as pictures, are not copied, and may stay in float32."""
    way_out = f"give (n, {dim}) inputs and n outcomes, all finite, with n at least 1"
    x, y = examples
    is_single = is_large and getattr(x, "dtype", None) in (np.float32, np.uint8)
    try:
        x = np.array(
            x, np.float32 if is_single else np.float64, order="C", copy=not is_large or None
        )
        y = np.array(y, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"The {name} examples are not arrays of numbers; {way_out}.") from None
    if y.ndim != 1 or not y.size or x.shape != (len(y), dim):
        raise InputError(f"The {name} examples have shapes {x.shape} and {y.shape}; {way_out}.")
    largest = np.abs([x.min(), x.max(), y.min(), y.max()]).max()  # NaN if any is
    if not np.isfinite(largest):
        raise InputError(f"A {name} example is missing or infinite; {way_out}.")
    limits.MAGNITUDE.refuse_above(largest, f"A {name} example", "use other units")
    return Examples(x, y)
