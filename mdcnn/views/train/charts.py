"""Errors during training."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import CONTEXT, ERROR, axis, coloured, hover

SPLIT = ("Training", "Test")


@template
def errors(of_classes: bool, height: int = 300) -> alt.LayerChart:
    """Data "curves": examples, step, error, dot."""
    steps = axis("Step", tickCount=4, tickMinStep=1, format=",d")
    x = alt.X("step:Q", scale=alt.Scale(nice=False, domainMin=0), axis=steps)
    y = style.log_y("error", "Typical error (RMS, measured)")
    if of_classes:
        y = alt.Y("error:Q", axis=axis("Share wrong (measured)", format=".0%"))
    tooltip = ["examples:N", *hover(step="Step", error="Error")]
    curves = on("curves").encode(
        x, y, coloured("examples", SPLIT, [CONTEXT, ERROR]), tooltip=tooltip
    )
    training = curves.transform_filter("datum.examples == 'Training'")
    return alt.layer(
        # The training error is the wider line, since the test error often lies on top of it.
        training.mark_line(strokeWidth=5, opacity=0.6),
        curves.transform_filter("datum.examples == 'Test'").mark_line(strokeWidth=2),
        curves.transform_filter("datum.dot").mark_circle(size=55, opacity=1),
        height=height,
    )
