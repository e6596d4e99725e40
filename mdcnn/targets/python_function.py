"""A target from a Python function, which can be sampled but not read."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.checks import check_type
from mdcnn.domain import Domain
from mdcnn.errors import InputError, quote
from mdcnn.targets.target import Target

_NOTE = "A Python function can only be sampled, so a very narrow peak of it could be missed."


def function_target(function: Callable[[Array], ArrayLike], dim: int | None = None) -> Target:
    """`function` maps an (n, dim) array in [-1, 1]^dim to n values."""
    check_type("function", function, Callable, "a Python function")
    if dim is None:
        raise InputError("A Python function's number of inputs is missing; give dim.")
    way_out = f"make it map an (n, {dim}) array in [-1, 1] to n finite numbers"

    def checked(x: Array) -> Array:
        try:  # clipping also copies, so that the function may change its argument
            y = np.asarray(function(np.clip(x, -1.0, 1.0))) if len(x) else np.empty(0)
        except Exception as error:
            raise InputError(f"The function raised {quote(repr(error), 90)}; {way_out}.") from error
        if y.dtype.kind not in "biuf" or y.shape not in ((len(x),), (len(x), 1)):
            found = f"{y.dtype} of shape {y.shape} for {len(x):,} points"
            raise InputError(f"The function gave {found}; {way_out}.")
        y = y.astype(np.float64).ravel()
        for index in np.flatnonzero(~(np.abs(y) <= limits.MAGNITUDE.high)):
            place = quote(x[index].round(4).tolist())
            raise InputError(f"The function gave {y[index]} at {place}; {way_out}.")
        return y

    name = str(getattr(function, "__name__", ""))
    label = name if name.isidentifier() else "your function"
    return Target(label, label, Domain.cube(dim), checked, notes=(_NOTE,))
