"""Errors as lines and dots."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import CONTEXT, ERROR, INK, axis, hover, series_colours, series_shapes

_DASHES = ([6, 4], [2, 3], [10, 3, 2, 3])


@template
def residual(x_title: str, joined: bool) -> alt.LayerChart:
    """Data "errors": position, error."""
    x = style.free_x(x_title)
    base, tooltip = on("errors").encode(x), hover(position="Position", error="Error")
    errors = base.encode(alt.Y("error:Q", axis=axis("Network minus target (measured)")))
    if joined:
        line = errors.mark_line(color=ERROR, strokeWidth=1.5, aria=False)
        return alt.layer(line, style.hover_strip(base, tooltip), height=260)
    points = errors.mark_circle(color=ERROR, size=22, opacity=0.55, aria=False)
    return alt.layer(points.encode(tooltip=tooltip), height=260)


@template
def convergence(
    x_title: str,
    y_title: str,
    measured: tuple[str, ...],
    guides: tuple[str, ...],
    height: int = 380,
    is_linear: bool = False,  # across
) -> alt.LayerChart:
    """Data "curves" and "marks": network, size, error. Guides are dashed; marks are labelled."""
    names = (*measured, *guides)
    x, y = style.log_x("size", x_title, 24), style.log_y("error", y_title)
    if is_linear:
        x = alt.X(
            "size:Q", axis=axis(x_title, format=",d"), scale=alt.Scale(nice=False, padding=24)
        )
    tooltip = [alt.Tooltip("network:N", title="Curve"), *hover(size=x_title, error="Value")]
    dashes = alt.Scale(domain=list(names), range=[[1, 0]] * len(measured) + list(_DASHES))
    curves = on("curves").encode(x, y, tooltip=tooltip)
    dash = alt.StrokeDash("network:N", scale=dashes, legend=style.top_legend(names))
    lines = curves.mark_line(strokeWidth=2.5).encode(series_colours(names), dash)
    dots = (
        curves.transform_filter(alt.FieldOneOfPredicate(field="network", oneOf=list(measured)))
        .mark_point(size=45, opacity=1, filled=True)
        .encode(series_colours(names), series_shapes(measured, guides))
    )
    # Keeps a level curve level, where the axis would otherwise magnify its round-off.
    room = (
        on("curves")
        .transform_aggregate(size="min(size)", least="min(error)")
        .transform_calculate(error="2 * datum.least")
        .mark_point(size=0, aria=False)
        .encode(x, y)
    )
    marks = on("marks").encode(x, y, tooltip=tooltip)
    is_pinned = "indexof(datum.network, 'Pinned') == 0"
    ink = alt.ExprRef(f"{is_pinned} ? '{CONTEXT}' : '{INK}'")
    # Below to the left and above to the right are clear of a falling curve, if there is room.
    at, length = "scale('x', datum.size)", "7 * length(datum.network)"
    before, after = f"{at} > {length} ? 'right'", f"width - {at} > {length} ? 'left'"
    sides = f"({after} : {before} : 'center') : ({before} : {after} : 'center')"
    labels = marks.mark_text(
        align=alt.ExprRef(f"{is_pinned} ? {sides}"),
        dy=alt.ExprRef(f"{is_pinned} ? -22 : 21"),
        color=ink,
        fontSize=13,
        fontWeight=600,
    )
    # The pinned ring is the wider, so that both show when they are at one place.
    size = alt.ExprRef(f"{is_pinned} ? 520 : 220")
    rings = marks.mark_point(size=size, strokeWidth=2.5, color=ink, opacity=1)
    labels = labels.encode(text="network:N").properties(name="haloed")  # see style.css
    return alt.layer(room, lines, dots, rings, labels, height=height)


@template
def trade(names: tuple[str, ...]) -> alt.LayerChart:
    """Data "trade": network, channels, depth, stored; "current": the same, for one row."""
    channels, depth = style.log_x("channels", "Channels"), style.log_y("depth", "Layers (counted)")
    tooltip = ["network:N", *hover(channels="Channels", depth="Depth", stored="Stored parameters")]
    line = (
        on("trade")
        .mark_line(point=alt.OverlayMarkDef(size=60))
        .encode(channels, depth, series_colours(names), tooltip=tooltip)
    )
    ring = (
        on("current")
        .mark_point(size=240, strokeWidth=2.5, color=INK, opacity=1)
        .encode(channels, depth)
    )
    return alt.layer(line, ring, height=320)
