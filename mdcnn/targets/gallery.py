"""The built-in targets. Menus, command-line choices and the shared tests all read GALLERY."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.checks import check_choice
from mdcnn.errors import InputError
from mdcnn.targets import composed, profiles, sobolev, standard
from mdcnn.targets.target import Target

FAMILIES = {
    "ridge": "One curve, stretched (ridge)",
    "sobolev": "Smooth hills (Sobolev)",
    "standard": "Landscapes (test functions)",
    "composed": "Simple steps (composed)",
}


@dataclass(frozen=True)
class Entry:
    label: str
    family: str
    make: Callable[..., Target]  # takes a direction (ridge family) or else the dimension
    dims: range = range(1, limits.DIMENSION.most + 1)
    default_dim: int = 5
    knob: str | None = None  # the setting that shapes it, also passed to `make`


_ridge = partial(Entry, family="ridge")
_sobolev = partial(Entry, family="sobolev", default_dim=2)
_standard = partial(Entry, family="standard", default_dim=2)
_composed = partial(Entry, family="composed", dims=range(2, limits.DIMENSION.most + 1))

GALLERY = {
    "sine": _ridge("Sine", make=profiles.sine),
    "runge": _ridge("Runge's peak", make=profiles.runge),
    "abs": _ridge("Absolute value", make=profiles.absolute),
    "cusp": _ridge("Cusp", make=profiles.cusp, knob="alpha"),
    "weierstrass": _ridge("Weierstrass sum", make=profiles.weierstrass),
    "sigmoid": _ridge("Steep sigmoid", make=profiles.sigmoid),
    "step": _ridge("Step", make=profiles.step),
    "sawtooth": _ridge("Sawtooth", make=composed.sawtooth),
    "gaussian": _sobolev("Gaussian", make=sobolev.gaussian),
    "cosines": _sobolev("Sum of cosines", make=sobolev.cosines),
    "bump": _sobolev("Bump", make=sobolev.bump, knob="smoothness"),
    "franke": _standard("Franke", make=standard.franke, dims=range(2, 3)),
    "ishigami": _standard("Ishigami", make=standard.ishigami, dims=range(3, 4), default_dim=3),
    "friedman": _standard(
        "Friedman 1",
        make=standard.friedman,
        dims=range(5, limits.DIMENSION.most + 1),
        default_dim=5,
    ),
    "borehole": _standard("Borehole", make=standard.borehole, dims=range(8, 9), default_dim=8),
    "product-peak": _standard("Genz product peak", make=standard.product_peak, dims=range(1, 7)),
    "corner-peak": _standard("Genz corner peak", make=standard.corner_peak, dims=range(1, 7)),
    "rosenbrock": _composed("Rosenbrock's valley", make=composed.rosenbrock),
    "largest-jump": _composed("Largest jump", make=composed.largest_jump),
    "product": _composed("Product", make=composed.product, default_dim=3),
}


def gallery_target(
    name: str, dim: int | None = None, direction: tuple[float, ...] | None = None, **knob: float
) -> Target:
    check_choice("target", name, GALLERY)
    chosen = GALLERY[name]
    if dim is None:
        dim = len(direction) if direction else chosen.default_dim
    limits.DIMENSION.check(dim)
    if dim not in chosen.dims:
        span = " to ".join(map(str, sorted({chosen.dims[0], chosen.dims[-1]})))
        raise InputError(f"{chosen.label} is not defined in {dim} dimensions; choose {span}.")
    first = unit_direction(dim, direction) if chosen.family == "ridge" else dim
    return replace(chosen.make(first, **knob), label=chosen.label)


def unit_direction(dim: int, direction: tuple[float, ...] | None = None) -> Array:
    """The direction at length 1. The default has unequal entries of both signs."""
    if direction is None:
        xi = (1 + np.arange(dim) * 0.618034 % 1) * np.where(np.arange(dim) % 3 == 1, -1, 1)
    else:
        xi = np.array(direction, dtype=np.float64)
    if len(xi) != dim:
        raise InputError(
            f"The direction has {len(xi)} numbers and the dimension is {dim}; "
            "give one number for each input."
        )
    if not np.isfinite(xi).all() or not xi.any():
        raise InputError(
            "The direction is zero or not finite; give numbers of which at least one is not 0."
        )
    xi = xi / np.abs(xi).max()  # so that the length neither overflows nor underflows
    return xi / np.linalg.norm(xi)
