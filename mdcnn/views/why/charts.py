"""Errors during training."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import BLUE, GREEN, GREY, PINK, RED, axis, coloured, hover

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
