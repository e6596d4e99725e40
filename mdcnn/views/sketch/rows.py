"""A drawing as the rows of a table."""

from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.errors import InputError

KINDS = {"curve": "Draw a curve", "dots": "Place samples", "plane": "Two inputs"}
MOST_POINTS = 600
_CURVE_ROWS = 200

_Unit = Annotated[float, msgspec.Meta(ge=-1, le=1)]
Points = Annotated[list[tuple[_Unit, _Unit, _Unit]], msgspec.Meta(max_length=MOST_POINTS)]


def read_points(sent: Any) -> Points:
    """Each is (across, up, colour), from -1 to 1."""
    try:
        return msgspec.convert(sent, Points)
    except msgspec.ValidationError:
        raise InputError("The drawing could not be read; clear it and draw again.") from None


def missing(kind: str, points: Points) -> str:
    """What is still to be drawn before there is something to learn."""
    lacking = limits.TABLE_DISTINCT_ROWS.low - len(set(points))
    if kind == "curve":
        is_flat = len({up for _, up, _ in points}) < 2
        return "Drag across the pad to draw a curve that rises or falls." * is_flat
    if lacking > 0:
        return f"Click or drag to place samples: {lacking:g} more are needed."
    if kind == "plane":
        return "Add samples of the other colour." * (len({c for *_, c in points}) < 2)
    return "Add samples at another height." * (len({up for _, up, _ in points}) < 2)


def as_csv(kind: str, points: Points) -> bytes:
    across, up, colour = np.array(sorted(points)).T
    if kind == "curve":
        x = np.linspace(across[0], across[-1], _CURVE_ROWS)
        across, up = x, np.interp(x, across, up)
    columns = {"x": across, "y": up} | ({"value": colour} if kind == "plane" else {})
    return pd.DataFrame(columns).to_csv(index=False, float_format="%.5f").encode()
