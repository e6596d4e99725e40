"""Errors during training."""

from dataclasses import replace

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import Figure, Spec, on, template
from mdcnn.charts.style import BLUE, GREEN, GREY, PINK, RED, SEQUENTIAL, axis, coloured, hover

CONSTRUCTED = "Constructed"
_COLOURS = {"Training": PINK, "Test": BLUE, "MDCNN": BLUE, "DCNN": RED, "FNN": GREEN}


@template
def errors(x_field: str, x_title: str, names: tuple[str, ...], height: int = 300) -> alt.LayerChart:
    """Data "curves": network, repeat, `x_field`, error, dot; "level": network, error."""
    whole = {"tickMinStep": 1, "format": ",d"} if x_field == "step" else {}
    x = alt.X(
        f"{x_field}:Q",
        scale=alt.Scale(nice=False, domainMin=0),
        axis=axis(x_title, tickCount=4, **whole),
    )
    x = style.log_x(x_field, x_title) if x_field == "samples" else x
    y = style.log_y("error", "RMS error (measured)")
    colour = coloured("network", (*names, CONSTRUCTED), [*map(_COLOURS.__getitem__, names), GREY])
    tooltip = ["network:N", *hover(**{x_field: x_title}, error="RMS error")]
    curves = on("curves").encode(x, y, colour, tooltip=tooltip)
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


def live(figure: Figure) -> Figure:
    """The same figure, for frames in quick succession. Its cells must not be negative."""
    first = next(iter(figure.data))
    if first == "cells":
        cells = figure.data["cells"]
        largest = cells.groupby("channel")["value"].transform("max")
        cells = cells.assign(share=(cells["value"] / largest).fillna(0.0).clip(lower=0) ** 0.5)
        paint = {"opacity": {"field": "share", "type": "quantitative", "scale": None}}
        figure = replace(figure, data=figure.data | {"cells": cells})
        return _in_blocks(figure, paint, {"color": RED})
    if f"{first}_picture" not in figure.data:
        return figure
    scale = {"domain": {"expr": "domain('color')"}, "range": list(SEQUENTIAL), "interpolate": "rgb"}
    fill = {"field": first, "type": "quantitative", "legend": None, "scale": scale}
    return _in_blocks(figure, {"fill": fill}, {})


def _in_blocks(figure: Figure, paint: Spec, look: Spec) -> Figure:
    """Vega leaves a gap while it loads each new image, so that a live one flickers. Drop the image,
    and paint the invisible patches that answer the pointer instead."""
    layers = []
    for layer in figure.spec["layer"]:
        mark = layer["mark"]
        if mark["type"] == "rect" and mark.get("opacity") == 0:
            seamless = {"opacity": 1, "x2Offset": 0.5, "y2Offset": 0.5}
            layer = layer | {"mark": mark | seamless | look, "encoding": layer["encoding"] | paint}
        if mark["type"] != "image":
            layers.append(layer)
    used = {layer["data"]["name"] for layer in layers}  # Vega refuses data that nothing reads
    data = {name: frame for name, frame in figure.data.items() if name in used}
    return replace(figure, spec=figure.spec | {"layer": layers}, data=data)
