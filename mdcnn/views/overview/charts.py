"""The network beside its target, and its predictions for a table."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import CONTEXT, NETWORK, ON_CANVAS, TARGET, axis, coloured, hover


@template
def approximation(x_title: str, with_target: bool, height: int = 300) -> alt.LayerChart:
    """Data "section": position, network, target, error, knot."""
    names, colours = ["Network", "Target"][: 1 + with_target], [NETWORK, TARGET]
    x = style.free_x(x_title)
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
        style.hover_strip(base, tooltip),
    ]
    band = alt.ExprRef("length(data('section')) > 700 ? 2.5 : 8")  # or a fast wave would be a blot
    target = layer("Target").mark_line(
        strokeWidth=band, opacity=0.6, strokeJoin="round", aria=False
    )
    return alt.layer(*[target] * with_target, *layers, height=height, usermeta=ON_CANVAS)


@template
def against_actual(outcome: str, height: int = 340) -> alt.LayerChart:
    """Data "rows": actual, predicted, error."""
    free = alt.Scale(zero=False)
    base = on("rows").encode(alt.X("actual:Q", axis=axis(f"Actual {outcome}"), scale=free))
    y_axis = axis(f"Predicted {outcome}", titleLimit=height - 60)
    perfect = base.mark_line(color=CONTEXT, strokeDash=[5, 4], aria=False)
    points = base.mark_circle(color=NETWORK, size=42, opacity=0.7, aria=False).encode(
        alt.Y("predicted:Q", axis=y_axis, scale=free),
        tooltip=hover(actual="Actual", predicted="Predicted", error="Error"),
    )
    return alt.layer(
        perfect.encode(alt.Y("actual:Q", axis=y_axis, scale=free)), points, height=height
    )


@template
def effect(name: str, outcome: str, is_category: bool) -> alt.LayerChart:
    """Data "effect": value or category, prediction; "scale": values that the axis must hold."""
    y = alt.Y("prediction:Q", axis=axis(outcome, titleLimit=170), scale=alt.Scale(zero=False))
    base = on("effect").encode(y)
    if is_category:
        x = alt.X(
            "category:N", axis=alt.Axis(title=name, labelLimit=70, labelAngle=0, labelOverlap=True)
        )
        marks = base.mark_circle(color=NETWORK, size=110, opacity=1, aria=False)
        tooltip = ["category:N", *hover(prediction="Prediction")]
    else:
        x = style.free_x(name, "value", tickCount=4)
        marks = base.mark_line(
            color=NETWORK, point=alt.OverlayMarkDef(color=NETWORK, size=14, aria=False), aria=False
        )
        tooltip = [*hover(value="Input", prediction="Prediction")]
    common = on("scale").mark_point(size=0, aria=False).encode(y)
    return alt.layer(marks.encode(x, tooltip=tooltip), common, height=240)
