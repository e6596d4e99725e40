"""Networks as sizes and shapes."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import INK, axis, hover, log_axis, series_colours, series_shapes


@template
def ranking(title: str, names: tuple[str, ...], is_log: bool) -> alt.LayerChart:
    """Data "ranking": network, cost, label, misses. Names stand above bars, to fit a phone."""
    shaded = on("ranking").transform_calculate(shade="datum.misses ? 0.3 : 1")
    base = shaded.encode(alt.Y("network:N", sort=None, axis=None))
    x_axis = axis(f"{title} (counted)", format=",d", tickCount=4, tickMinStep=1, grid=False)
    lengths: list[alt.X | alt.X2Datum] = [alt.X("cost:Q", axis=x_axis)]
    if is_log:  # which has no 0 for a bar to start from
        x_axis = log_axis(f"{title} (counted; log scale)", tickCount=4, grid=False)
        scale = alt.Scale(type="log", domainMin=1, nice=False)
        lengths = [alt.X("cost:Q", axis=x_axis, scale=scale, stack=None), alt.X2Datum(1)]
    bars = base.mark_bar(size=14, yOffset=9).encode(
        *lengths,
        alt.Opacity("shade:Q", scale=None),
        series_colours(names, legend=False),
        tooltip=["network:N", alt.Tooltip("cost:Q", title=title, format=",")],
    )
    labels = base.mark_text(align="left", dy=-8, x=0, color=INK, fontSize=14)
    return alt.layer(bars, labels.encode(text="label:N"), height=50 + 42 * len(names))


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
        align="left", baseline="bottom", dy=-4, x=0, color=INK, fontSize=13
    )
    return alt.layer(
        areas, labels.encode(y, text="label:N"), height=40 + 75 * len(names), padding={"top": 20}
    )


@template
def costs(x_field: str, x_title: str, y_title: str, names: tuple[str, ...]) -> alt.LayerChart:
    """Data "costs": network, `x_field`, log10_cost, cost."""
    label = "datum.value < 7 ? format(pow(10, datum.value), ',.0f') : '1e' + datum.value"
    y_axis = axis(y_title, labelExpr=f"datum.value % 1 ? '' : {label}", tickMinStep=1)
    curves = on("costs").encode(
        style.log_x(x_field, x_title, 12, reverse=x_field == "error"),
        alt.Y("log10_cost:Q", axis=y_axis, scale=alt.Scale(zero=False)),
        series_colours(names),
        tooltip=["network:N", *hover(**{x_field: x_title}), alt.Tooltip("cost:N", title=y_title)],
    )
    points = curves.mark_point(size=55, opacity=1, filled=True).encode(series_shapes(names))
    return alt.layer(curves.mark_line(strokeWidth=2.5), points, height=400)
