"""A network's predictions for a table."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import BLUE, GREY, axis, hover


@template
def against_actual(outcome: str, height: int = 340) -> alt.LayerChart:
    """Data "rows": actual, predicted, error."""
    free = alt.Scale(zero=False)
    base = on("rows").encode(alt.X("actual:Q", axis=axis(f"Actual {outcome}"), scale=free))
    y_axis = axis(f"Predicted {outcome}", titleLimit=height - 60)
    perfect = base.mark_line(color=GREY, strokeDash=[5, 4], aria=False)
    points = base.mark_circle(color=BLUE, size=42, opacity=0.7, aria=False).encode(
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
        marks = base.mark_circle(color=BLUE, size=110, opacity=1, aria=False)
        tooltip = ["category:N", *hover(prediction="Prediction")]
    else:
        x = alt.X("value:Q", axis=axis(name, tickCount=4), scale=alt.Scale(zero=False, nice=False))
        marks = base.mark_line(
            color=BLUE, point=alt.OverlayMarkDef(color=BLUE, size=14, aria=False), aria=False
        )
        tooltip = [*hover(value="Input", prediction="Prediction")]
    common = on("scale").mark_point(size=0, aria=False).encode(y)
    return alt.layer(marks.encode(x, tooltip=tooltip), common, height=240)
