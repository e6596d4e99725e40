"""Functions and errors as lines."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import (
    BLUE,
    GREY,
    ON_CANVAS,
    ORANGE,
    RED,
    axis,
    colour_of,
    coloured,
    hover,
    log_axis,
    series_colours,
    top_legend,
)

_DASHES = ([6, 4], [2, 3], [10, 3, 2, 3])


@template
def approximation(x_title: str, with_target: bool, height: int = 300) -> alt.LayerChart:
    """Data "section": position, network, target, error, knot."""
    names, colours = ["Network", "Target"][: 1 + with_target], [BLUE, ORANGE]
    x = alt.X("position:Q", axis=axis(x_title), scale=alt.Scale(nice=False, zero=False))
    base = on("section").encode(x)

    def layer(name: str) -> alt.Chart:
        y = alt.Y(f"{name.lower()}:Q", axis=axis("Output"), scale=alt.Scale(zero=False))
        named = base.transform_calculate(series=f"'{name}'")
        return named.encode(y, coloured("series", names, colours))

    tooltip = hover(position="Position", network="Network")
    tooltip += hover(target="Target", error="Error") * with_target
    layers = [
        layer("Network").mark_line(strokeWidth=2.5, aria=False),
        layer("Network").transform_filter("datum.knot").mark_circle(size=34, opacity=1, aria=False),
        _hover_strip(base, tooltip),
    ]
    band = alt.ExprRef("length(data('section')) > 700 ? 2.5 : 8")  # or a fast wave would be a blot
    target = layer("Target").mark_line(
        strokeWidth=band, opacity=0.42, strokeJoin="round", aria=False
    )
    return alt.layer(*[target] * with_target, *layers, height=height, usermeta=ON_CANVAS)


def _hover_strip(base: alt.Chart, tooltip: list[alt.Tooltip]) -> alt.Chart:
    return base.mark_rule(strokeWidth=10, opacity=0.001, aria=False).encode(tooltip=tooltip)


@template
def residual(x_title: str, joined: bool) -> alt.LayerChart:
    """Data "errors": position, error."""
    x = alt.X("position:Q", axis=axis(x_title), scale=alt.Scale(nice=False, zero=False))
    base, tooltip = on("errors").encode(x), hover(position="Position", error="Error")
    errors = base.encode(alt.Y("error:Q", axis=axis("Network minus target (measured)")))
    if joined:
        line = errors.mark_line(color=RED, strokeWidth=1.5, aria=False)
        return alt.layer(line, _hover_strip(base, tooltip), height=260)
    points = errors.mark_circle(color=RED, size=22, opacity=0.55, aria=False)
    return alt.layer(points.encode(tooltip=tooltip), height=260)


@template
def convergence(
    x_title: str,
    y_title: str,
    measured: tuple[str, ...],
    guides: tuple[str, ...],
    height: int = 400,
) -> alt.LayerChart:
    """Data "curves" and "marks": network, size, error. Guides are dashed; marks are labelled."""
    names = (*measured, *guides)
    x = alt.X(
        "size:Q", scale=alt.Scale(type="log", nice=False, padding=24), axis=log_axis(x_title, "x")
    )
    y = alt.Y(
        "error:Q", scale=alt.Scale(type="log", nice=False, padding=20), axis=log_axis(y_title, "y")
    )
    tooltip = [alt.Tooltip("network:N", title="Curve"), *hover(size=x_title, error="Value")]
    dashes = alt.Scale(domain=list(names), range=[[1, 0]] * len(measured) + list(_DASHES))
    curves = on("curves").encode(x, y, tooltip=tooltip)
    lines = curves.mark_line(strokeWidth=2.5).encode(
        series_colours(names), alt.StrokeDash("network:N", scale=dashes, legend=top_legend(names))
    )
    dots = [
        curves.transform_filter(alt.datum.network == name).mark_circle(
            size=45, opacity=1, color=colour_of(name)
        )
        for name in measured
    ]
    # Keeps a level curve level, where the axis would otherwise magnify its round-off.
    room = (
        on("curves")
        .transform_aggregate(size="min(size)", least="min(error)")
        .transform_calculate(error="2 * datum.least")
        .mark_point(size=0, aria=False)
        .encode(x, y)
    )
    marks = on("marks").encode(x, y, tooltip=tooltip)
    labels = marks.mark_text(
        align=alt.ExprRef("scale('x', datum.size) < 110 ? 'left' : 'right'"),
        dy=alt.ExprRef("indexof(datum.network, 'Pinned') == 0 ? -19 : 19"),
        color=GREY,
        fontSize=13,
        fontWeight=600,
    )
    rings = marks.mark_point(size=240, strokeWidth=3, color=RED, opacity=1)
    return alt.layer(room, lines, *dots, rings, labels.encode(text="network:N"), height=height)


@template
def costs(x_field: str, x_title: str, y_title: str, names: tuple[str, ...]) -> alt.Chart:
    """Data "costs": network, `x_field`, log10_cost, cost."""
    x_scale = alt.Scale(type="log", reverse=x_field == "error", nice=False, padding=12)
    label = "datum.value < 7 ? format(pow(10, datum.value), ',.0f') : '1e' + datum.value"
    y_axis = axis(y_title, labelExpr=f"datum.value % 1 ? '' : {label}", tickMinStep=1)
    return (
        on("costs")
        .mark_line(point=True, strokeWidth=2.5)
        .encode(
            alt.X(f"{x_field}:Q", scale=x_scale, axis=log_axis(x_title, "x")),
            alt.Y("log10_cost:Q", axis=y_axis),
            series_colours(names),
            tooltip=[
                "network:N",
                *hover(**{x_field: x_title}),
                alt.Tooltip("cost:N", title=y_title),
            ],
        )
        .properties(height=380)
    )
