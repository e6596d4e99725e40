"""What the editor draws before any weights exist: layers, counts and which cell reads which."""

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from mdcnn import limits
from mdcnn.design import READOUTS, STYLES, Blueprint, DesignError
from mdcnn.errors import InputError
from mdcnn.geometry import Geometry
from mdcnn.views.editor.edits import DENSE, NUMBERS
from mdcnn.views.editor.stacks import Stacks, shape_text

DRAWN = 256  # layers; a construction may have thousands
Payload = dict[str, Any]

CHOICES = {
    "styles": STYLES | {DENSE: "Dense: reads every cell"},
    "readouts": READOUTS,
    "most": {name: limit.most for name, limit in NUMBERS.items()},
    "longest": limits.DESIGN_LENGTH.most,
}

counted = lru_cache(16)(Stacks.of_design)


def drawing(stacks: Stacks) -> Payload:
    """A layer's "reads" has a place in "windows" for each axis; layers alike share theirs."""
    layers: list[Payload] = []
    places: dict[Geometry, int] = {}
    for index, (word, grid, stored, multiplications, caution) in enumerate(stacks.layers[:DRAWN]):
        layer = word._asdict() | {"grid": grid, "shape": shape_text(word.channels, grid)}
        layer |= {"stored": stored, "multiplications": multiplications, "caution": caution}
        if stacks.geometry:
            layer["reads"] = [places.setdefault(axis, len(places)) for axis in stacks.axes[index]]
            layer["sees"] = stacks.fields[index]
        layers.append(layer)
    return {
        "layers": layers,
        "depth": len(stacks.layers),
        "windows": list(map(_windows, places)),
        "readout": {
            "name": stacks.readout,
            "outputs": stacks.outputs,
            "stored": stacks.readout_stored,
            "multiplications": stacks.readout_multiplications,
        },
        "totals": {
            "stored": stacks.stored,
            "multiplications": stacks.multiplications,
            "sees": stacks.fields[-1] if stacks.geometry else None,
        },
        "fault": complaint(stacks.fault),
    }


def broken(readable: Blueprint | None, error: InputError) -> Payload:
    """A line that cannot be read is drawn as far as it can, with no readout and no totals."""
    nothing: Payload = {"layers": [], "depth": 0, "windows": []}
    part = drawing(counted(readable)) if readable else nothing
    fault = {"text": str(error), "layer": len(part["layers"]) + 1}
    return part | {"readout": None, "totals": None, "fault": fault}


def complaint(error: InputError | None) -> Payload | None:
    layer = error.layer if isinstance(error, DesignError) else 0
    return {"text": str(error), "layer": layer} if error else None


def table(stacks: Stacks) -> pd.DataFrame:
    """The same counts as ready text, a row to a layer."""
    inputs = prod(stacks.grid)
    rows: list[tuple[object, ...]] = [("Input", "", shape_text(1, stacks.grid), "", "", "")]
    for number, (word, grid, *counts, _) in enumerate(stacks.layers[:DRAWN], 1):
        sees = stacks.fields[number - 1]
        rows.append((str(number), str(word), shape_text(word.channels, grid), *counts, sees))
    if len(stacks.layers) > DRAWN:
        rows.append((f"{len(stacks.layers) - DRAWN:,} more", *[""] * 5))
    readout = stacks.readout_stored, stacks.readout_multiplications
    rows.append(("Readout", stacks.readout, stacks.outputs, *readout, ""))
    rows.append(("Total", "", "", stacks.stored, stacks.multiplications, ""))
    names = ["Layer", "Design", "Shape", "Parameters", "Multiplications"]
    frame = pd.DataFrame(rows, columns=[*names, f"Inputs seen, of {inputs:,}"])
    return frame.map(lambda cell: f"{cell:,}" if isinstance(cell, int) else cell)


def _windows(axis: Geometry) -> bytes:
    """For each cell, the first and the last cell before that it reads, as 32-bit integers."""
    table = axis.table()
    last = table.max(axis=1)
    return np.column_stack([last + 1 - (table >= 0).sum(axis=1), last]).astype("<i4").tobytes()
