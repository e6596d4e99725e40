"""Errors during training."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import BLUE, GREEN, GREY, PINK, RED, axis, coloured, hover, log_axis

CONSTRUCTED = "Constructed"
_COLOURS = {"Training": PINK, "Test": BLUE, "MDCNN": BLUE, "DCNN": RED, "FNN": GREEN}


def _ticks(scale: str) -> alt.ExprRef:
    """Asking for no more ticks than there are decades leaves only the powers of ten."""
    decades = f"log(domain('{scale}')[1] / domain('{scale}')[0]) / LN10"
    return alt.ExprRef(f"{decades} > 2 ? min(floor({decades}), 6) : 5")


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
    return alt.layer(
        level.mark_rule(strokeDash=[6, 4], strokeWidth=2),
        # The training error is the wider line, since the test error often lies on top of it.
        curves.mark_line(strokeJoin="round", opacity=0.85).encode(
            strokeWidth=alt.when("datum.network == 'Training'")
            .then(alt.value(5))
            .otherwise(alt.value(2)),
            detail="repeat:N",
        ),
        curves.transform_filter("datum.dot").mark_circle(size=55, opacity=1),
        height=height,
    )
