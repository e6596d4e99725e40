"""Errors during training."""

from dataclasses import replace

import altair as alt

from mdcnn.charts.figure import Figure, Spec, on, template
from mdcnn.charts.style import (
    BLUE,
    GREEN,
    GREY,
    PINK,
    RED,
    SEQUENTIAL,
    axis,
    coloured,
    hover,
    log_axis,
)

CONSTRUCTED = "Constructed"
_COLOURS = {"Training": PINK, "Test": BLUE, "MDCNN": BLUE, "DCNN": RED, "FNN": GREEN}


def _ticks(scale: str) -> alt.ExprRef:
    """Asking for no more ticks than there are decades leaves only the powers of ten."""
    decades = f"log(domain('{scale}')[1] / domain('{scale}')[0]) / LN10"
    return alt.ExprRef(f"{decades} > 2 ? min({decades} - 0.01, 7) : 5")


@template
def errors(x_field: str, x_title: str, names: tuple[str, ...], height: int = 300) -> alt.LayerChart:
    """Data "curves": network, repeat, `x_field`, error, dot; "level": network, error."""
    if x_field == "samples":
        x_scale, x_axis = (
            alt.Scale(type="log", nice=False, padding=12),
            log_axis(x_title, tickCount=_ticks("x")),
        )
    else:
        whole = {"tickMinStep": 1, "format": ",d"} if x_field == "step" else {}
        x_scale, x_axis = alt.Scale(nice=False, domainMin=0), axis(x_title, tickCount=4, **whole)
    y = alt.Y(
        "error:Q",
        scale=alt.Scale(type="log", nice=False, padding=14),
        axis=log_axis("RMS error (measured)", tickCount=_ticks("y")),
    )
    colour = coloured("network", (*names, CONSTRUCTED), [*map(_COLOURS.__getitem__, names), GREY])
    tooltip = ["network:N", *hover(**{x_field: x_title}, error="RMS error")]
    curves = on("curves").encode(
        alt.X(f"{x_field}:Q", scale=x_scale, axis=x_axis), y, colour, tooltip=tooltip
    )
    level = on("level").encode(y, colour, tooltip=hover(error="Constructed network's RMS error"))
    lines = curves.encode(detail="repeat:N")
    return alt.layer(
        level.mark_rule(strokeDash=[6, 4], strokeWidth=2),
        # The training error is the wider line, since the test error often lies on top of it.
        lines.transform_filter("datum.network == 'Training'").mark_line(strokeWidth=5, opacity=0.6),
        lines.transform_filter("datum.network != 'Training'").mark_line(strokeWidth=2),
        curves.transform_filter("datum.dot").mark_circle(size=55, opacity=1),
        height=height,
    )


def live_map(figure: Figure) -> Figure:
    """A map from `maps.plane`, for frames in quick succession."""
    scale = {"domain": {"expr": "domain('color')"}, "range": list(SEQUENTIAL), "interpolate": "rgb"}
    fill = {"field": next(iter(figure.data)), "type": "quantitative", "legend": None}
    return _in_blocks(figure, {"fill": fill | {"scale": scale}}, {})


def live_cells(figure: Figure) -> Figure:
    """A figure from `activations.all_layers` of cells that are not negative, likewise."""
    cells = figure.data["cells"]
    largest = cells.groupby("channel")["value"].transform("max")
    cells = cells.assign(share=(cells["value"] / largest).fillna(0.0).clip(lower=0) ** 0.5)
    paint = {"opacity": {"field": "share", "type": "quantitative", "scale": None}}
    return _in_blocks(replace(figure, data=figure.data | {"cells": cells}), paint, {"color": RED})


def _in_blocks(figure: Figure, paint: Spec, style: Spec) -> Figure:
    """Vega leaves a gap while it loads each new image, so that a live one flickers. Drop the image,
    and paint the invisible patches that answer the pointer instead."""
    layers = []
    for layer in figure.spec["layer"]:
        mark = layer["mark"]
        if mark["type"] == "rect" and mark.get("opacity") == 0:
            seamless = {"opacity": 1, "x2Offset": 0.5, "y2Offset": 0.5}
            layer = layer | {"mark": mark | seamless | style, "encoding": layer["encoding"] | paint}
        if mark["type"] != "image":
            layers.append(layer)
    used = {layer["data"]["name"] for layer in layers}  # Vega refuses data that nothing reads
    data = {name: frame for name, frame in figure.data.items() if name in used}
    return replace(figure, spec=figure.spec | {"layer": layers}, data=data)
