"""Every channel's cells across all layers, and the approximation after one of them."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mdcnn.arrays import Array, Indices
from mdcnn.charts import raster, style
from mdcnn.charts.figure import Figure, on, template
from mdcnn.charts.style import CONTEXT, FAINT, NETWORK, TARGET, VALUES, axis, coloured, hover
from mdcnn.views.layers.contents import CellMap, Stage, spread

_BAND = 0.68  # of a row's height; its name takes the rest
_PATCHES = 700  # about how many answer the pointer
_PIXELS = (96, 600)  # a row's picture is enlarged to this, since PDF viewers blur small ones
SIDE = 64  # pixels of a filter's patch
_FEW_STAGES, _MOST_STAGES = 3, 30


def all_layers(found: CellMap, stages: Sequence[Stage]) -> Figure:
    depth, rows = int(found.layers[-1]), len(found.rows)
    bands, hovered, table = [], [], []
    for row, (name, every) in enumerate(found.rows.items()):
        table.append(_tidy(name, every, found.cells[name], found.layers))
        # A proof often works in one cell of a channel, which would be lost among the zeros.
        live = np.flatnonzero(np.nan_to_num(every).any(axis=1))
        used = slice(live[0], live[-1] + 1) if len(live) else slice(None)
        values, cells, top = every[used], found.cells[name][used], row + 1 - _BAND
        largest = np.nanmax(np.abs(values))
        shares = 0.5 + 0.5 * np.sign(values) * np.sqrt(np.abs(values) / (largest or 1.0))
        shares[values == 0] = np.nan  # the faint ground shows through, whatever the theme
        for side, pixels in enumerate(_PIXELS):
            shares = shares.repeat(max(pixels // shares.shape[side], 1), side)
        span = f"cells {cells[0]:,}–{cells[-1]:,}" if len(cells) > 1 else f"cell {cells[0]:,}"
        label = f"{name} · {span} · size up to {largest:.3g}"
        exists = found.layers[~np.isnan(every[0])]
        box = (0.5, depth + 0.5, top, row + 1.0, exists[0] - 0.5, exists[-1] + 0.5)
        bands.append((label, raster.data_uri(shares, VALUES), *box))
        down = spread(len(cells), 6)
        across = spread(len(found.layers), _PATCHES // (rows * len(down)))
        patch = _tidy(name, values[np.ix_(down, across)], cells[down], found.layers[across])
        sides = _edges(found.layers[across], 0.5, depth + 0.5)
        levels = top + _BAND * (_edges(down, -0.5, len(cells) - 0.5) + 0.5) / len(cells)
        patch["left"], patch["right"] = (np.tile(e, len(down)) for e in (sides[:-1], sides[1:]))
        patch["top"], patch["bottom"] = (e.repeat(len(across)) for e in (levels[:-1], levels[1:]))
        hovered.append(patch)
    marked = [stages[i] for i in spread(len(stages), _MOST_STAGES)]
    # A few stages get a line each, so that the name of a short one is not cut off.
    few = len(marked) <= _FEW_STAGES
    titles = [
        (stage.name, stage.first - 0.5, stage.last + 0.5, len(marked) - i if few else 0)
        for i, stage in enumerate(marked)
    ]
    rules = [(s.first - 0.5, row + 1 - _BAND, row + 1) for s in marked[1:] for row in range(rows)]
    data = {
        "cells": _joined(hovered),
        "bands": pd.DataFrame(
            bands, columns=["label", "url", "left", "right", "top", "bottom", "first", "last"]
        ),
        "stages": pd.DataFrame(titles, columns=["stage", "left", "right", "line"]),
        "rules": pd.DataFrame(rules, columns=["left", "top", "bottom"], dtype=float),
    }
    return Figure("Channels across all layers", _all_layers(rows), data, _joined(table))


def _edges(middles: Indices, low: float, high: float) -> Array:
    return np.concatenate([[low], (middles[1:] + middles[:-1]) / 2, [high]])


def _tidy(name: str, values: Array, cells: Indices, layers: Indices) -> dict[str, np.ndarray]:
    return {
        "layer": np.tile(layers, len(cells)),
        "channel": np.full(values.size, name, object),
        "cell": cells.repeat(len(layers)),
        "value": values.ravel(),
    }


def _joined(parts: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    present = ~np.isnan(np.concatenate([part["value"] for part in parts]))
    return pd.DataFrame({k: np.concatenate([part[k] for part in parts])[present] for k in parts[0]})


@template
def _all_layers(rows: int) -> alt.LayerChart:
    x_axis = axis("Layer", format=",d", tickMinStep=1, grid=False)
    exact = alt.Scale(nice=False, zero=False)
    x = alt.X("left:Q", axis=x_axis, scale=exact)
    y = alt.Y("top:Q", axis=None, scale=alt.Scale(reverse=True, domain=[0, rows], nice=False))
    box = (x, alt.X2("right:Q"), y, alt.Y2("bottom:Q"))
    words: dict[str, Any] = {"align": "left", "baseline": "bottom", "color": CONTEXT, "aria": False}
    pictures = on("bands").mark_image(aspect=False, smooth=False, aria=False)
    names = on("bands").mark_text(dx=4, dy=-3, fontSize=12, limit=300, **words)
    rules = on("rules").mark_rule(color=CONTEXT, strokeDash=[3, 3], aria=False)
    start, end = "scale('x', datum.left)", "scale('x', datum.right)"
    level, late = "8 - 17 * max(datum.line, 1)", f"datum.line && {start} > width - 150"
    spans = on("stages").mark_rule(
        y=alt.ExprRef(level), xOffset=1, x2Offset=-1, color=CONTEXT, strokeWidth=2, aria=False
    )
    titles = on("stages").mark_text(
        y=alt.ExprRef(f"{level} - 2"),
        dx=alt.ExprRef(f"{late} ? {end} - {start} : 1"),
        fontSize=13,
        fontWeight=600,
        limit=alt.ExprRef(f"datum.line ? 300 : max({end} - {start} - 6, 1)"),
        opacity=alt.ExprRef(f"datum.line || {end} - {start} > 50 ? 1 : 0"),
        **words | {"align": alt.ExprRef(f"{late} ? 'right' : 'left'")},
    )
    tooltip = [alt.Tooltip("channel:N", title="Channel")]
    tooltip += hover(cell="Cell", value="Value")
    tooltip.insert(0, alt.Tooltip("layer:Q", title="Layer", format=",d"))
    return alt.layer(
        on("bands")
        .mark_rect(color=FAINT, aria=False)
        .encode(alt.X("first:Q", axis=x_axis, scale=exact), alt.X2("last:Q"), *box[2:]),
        pictures.encode(*box, url="url:N"),
        rules.encode(x, y, alt.Y2("bottom:Q")),
        spans.encode(x, alt.X2("right:Q")),
        names.encode(x, y, text="label:N"),
        titles.encode(x, text="stage:N"),
        on("cells").mark_rect(opacity=0, aria=False).encode(*box, tooltip=tooltip),
        height=110 + rows * (62 if rows < 7 else 50),
    )


def patches(title: str, filters: Array) -> Figure:
    """(out, in, *taps) filters: a column for each channel, and a row for each channel before."""
    outs, ins = filters.shape[:2]
    # Reversed, they lie as on the window.
    lying = np.flip(filters.reshape(outs, ins, -1, filters.shape[-1]), (2, 3))
    shares = 0.5 + 0.5 * lying / (np.abs(lying).max() or 1.0)
    for axis_number in (2, 3):  # to about the same size, with a clear margin
        shares = shares.take(np.arange(SIDE) * lying.shape[axis_number] // SIDE, axis_number)
    shares = np.pad(shares, [(0, 0), (0, 0), (4, 4), (4, 4)], constant_values=np.nan)
    picture = np.hstack(list(shares.reshape(outs, -1, shares.shape[-1])))
    box = {"left": 0.5, "right": outs + 0.5, "top": 0.5, "bottom": ins + 0.5}
    data = pd.DataFrame([box | {"url": raster.data_uri(picture, VALUES)}])
    places = np.indices(lying.shape).reshape(4, -1) + 1
    table = pd.DataFrame(dict(zip(("channel", "before", "row", "column"), places, strict=True)))
    spec = _patches(90 + ins * min(max(760 // outs, 24), 90))
    return Figure(title, spec, {"patches": data}, table.assign(weight=lying.ravel()))


@template
def _patches(height: int) -> alt.Chart:
    counted: dict[str, Any] = {"format": "d", "tickMinStep": 1, "grid": False}
    exact = {"nice": False, "zero": False}
    x = alt.X("left:Q", axis=axis("Channel", **counted), scale=alt.Scale(**exact))
    y = alt.Y("top:Q", axis=axis("From", **counted), scale=alt.Scale(reverse=True, **exact))
    picture = on("patches").mark_image(aspect=False, smooth=False, aria=False)
    encoded = picture.encode(x, alt.X2("right:Q"), y, alt.Y2("bottom:Q"), url="url:N")
    return encoded.properties(height=height)


@template
def so_far(x_title: str, names: tuple[str, str], joined: bool) -> alt.LayerChart:
    """Data "so_far": position, target, so_far, settled; "range": the value at each end of the axis.

    `names` are the target's and the approximation's, which is cut off where it leaves the range.
    """
    x = style.free_x(x_title, format=",.6~g")
    ends = (f"length(data('range')) ? data('range')[{end}].value : {end}" for end in (0, 1))
    scale = alt.Scale(domain=[alt.ExprRef(end) for end in ends], nice=False, zero=False)
    base = on("so_far").encode(x, coloured("series", names, [TARGET, NETWORK]))
    tooltip = hover(position="Position", target=names[0], so_far=names[1])
    target, ours = (
        base.transform_calculate(series=f"'{name}'").encode(
            alt.Y(f"{field}:Q", axis=axis("Output", format=",.6~g"), scale=scale), tooltip=tooltip
        )
        for name, field in zip(names, ("target", "so_far"), strict=True)
    )
    if joined:
        marks = [
            ours.mark_line(strokeWidth=2, opacity=0.3, clip=True, aria=False),
            ours.transform_filter("datum.settled").mark_line(clip=True, aria=False),
            ours.mark_circle(size=120, opacity=0, clip=True, aria=False),
        ]
    else:
        marks = [ours.mark_circle(size=42, clip=True, aria=False)]
    band = target.mark_line(strokeWidth=8, opacity=0.5, strokeJoin="round", aria=False)
    return alt.layer(on("range").mark_point(size=0, aria=False), band, *marks, height=300)
