"""Networks as shapes and sizes."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    ON_CANVAS,
    ORANGE,
    PALETTE,
    PINK,
    RED,
    SKY,
    axis,
    coloured,
    hover,
    log_axis,
    series_colours,
)

ROLES = {
    "total": GREEN,
    "term": ORANGE,
    "terms": ORANGE,
    "value": BLUE,
    "sum": SKY,
    "shifted": PINK,
}
ROLES |= {"data": BLUE, "idle": FAINT}


@template
def diagram(roles: tuple[str, ...], lanes: int) -> alt.Chart:
    """Data "blocks": layer, channel, role, stage, width, left, right, top, bottom."""
    colours = [ROLES.get(role, PALETTE[i % len(PALETTE)]) for i, role in enumerate(roles)]
    x_axis = axis("Layer", format=",d", tickMinStep=1, grid=False)
    y_scale = alt.Scale(reverse=True, domain=[0, lanes], nice=False)
    return (
        on("blocks")
        .mark_rect(cornerRadius=2, aria=False)
        .encode(
            alt.X("left:Q", axis=x_axis, scale=alt.Scale(nice=False, zero=False)),
            alt.X2("right:Q"),
            alt.Y(
                "top:Q", scale=y_scale, axis=axis("Channels", labels=False, ticks=False, grid=False)
            ),
            alt.Y2("bottom:Q"),
            coloured("role", roles, colours),
            tooltip=[*hover(layer="Layer", channel="Channel", width="Width"), "role:N", "stage:N"],
        )
        .properties(height=185, usermeta=ON_CANVAS)
    )


@template
def ranking(title: str, names: tuple[str, ...], is_log: bool) -> alt.LayerChart:
    """Data "ranking": network, cost, label. Each name stands above its bar, to fit a phone."""
    base = on("ranking").encode(alt.Y("network:N", sort=None, axis=None))
    x_axis = axis(f"{title} (counted)", format=",d", tickCount=4, tickMinStep=1, grid=False)
    lengths: list[alt.X | alt.X2Datum] = [alt.X("cost:Q", axis=x_axis)]
    if is_log:  # which has no 0 for a bar to start from
        x_axis = log_axis(f"{title} (counted; log scale)", tickCount=4, grid=False)
        scale = alt.Scale(type="log", domainMin=1, nice=False)
        lengths = [alt.X("cost:Q", axis=x_axis, scale=scale, stack=None), alt.X2Datum(1)]
    bars = base.mark_bar(size=18, yOffset=10).encode(
        *lengths,
        series_colours(names, legend=False),
        tooltip=["network:N", alt.Tooltip("cost:Q", title=title, format=",")],
    )
    labels = base.mark_text(align="left", dy=-9, x=0, color=GREY, fontSize=14, fontWeight=600)
    return alt.layer(bars, labels.encode(text="label:N"), height=60 + 52 * len(names))


@template
def shapes(names: tuple[str, ...]) -> alt.LayerChart:
    """Data "shapes": network, layer, top, bottom, cells; "names": network, top."""
    y_scale = alt.Scale(reverse=True, nice=False)
    y = alt.Y("top:Q", scale=y_scale, axis=None)
    x = alt.X(
        "layer:Q",
        axis=axis("Layers; height is cells in the layer", format=",d"),
        scale=alt.Scale(nice=False),
    )
    colour = series_colours(names, legend=False)
    areas = (
        on("shapes")
        .mark_area(strokeWidth=1, opacity=1)
        .encode(
            x,
            y,
            alt.Y2("bottom:Q"),
            colour,
            alt.Stroke("network:N", scale=colour.to_dict()["scale"], legend=None),
            tooltip=["network:N", *hover(cells="Cells in the layer")],
        )
    )
    labels = on("names").mark_text(
        align="left", baseline="bottom", dy=-4, x=0, color=GREY, fontSize=13
    )
    return alt.layer(areas, labels.encode(y, text="label:N"), height=460, padding={"top": 20})


@template
def trade(names: tuple[str, ...]) -> alt.LayerChart:
    """Data "trade": network, channels, depth, stored; "current": the same, for one row."""
    channels = alt.X(
        "channels:Q",
        scale=alt.Scale(type="log", nice=False, padding=16),
        axis=log_axis("Channels", "x"),
    )
    depth = alt.Y(
        "depth:Q",
        scale=alt.Scale(type="log", nice=False, padding=16),
        axis=log_axis("Depth (counted)", "y"),
    )
    tooltip = ["network:N", *hover(channels="Channels", depth="Depth", stored="Stored parameters")]
    line = (
        on("trade")
        .mark_line(point=alt.OverlayMarkDef(size=60))
        .encode(channels, depth, series_colours(names), tooltip=tooltip)
    )
    ring = (
        on("current")
        .mark_point(size=240, strokeWidth=3, color=RED, opacity=1)
        .encode(channels, depth)
    )
    return alt.layer(line, ring, height=320)
