"""What each ingredient is worth, a sweep, and a race."""

import altair as alt

from mdcnn.charts import style
from mdcnn.charts.figure import on, template
from mdcnn.charts.style import CONTEXT, FAINT, NETWORK, ONE_CHANNEL, axis, coloured, hover
from mdcnn.studies.variants import DENSE, MULTICHANNEL, OWN, SINGLE

CONSTRUCTED = "Constructed"
_COLOURS = {OWN: NETWORK, MULTICHANNEL: style.LIGHT_BLUE, CONSTRUCTED: style.DARK_BLUE}
_COLOURS |= {SINGLE: ONE_CHANNEL, DENSE: style.DENSE}  # the linear model is a baseline, in grey
_COLOURS |= {"MDCNN": NETWORK, "DCNN": ONE_CHANNEL, "FNN": style.DENSE}  # in early scene files
# A bar is the error that comes without an ingredient: more, less, or no different.
_EFFECTS = {"helps": style.ERROR, "hurts": style.NEGATIVE, "none": CONTEXT}
_HEIGHT = 340


@template
def worth(for_classes: bool) -> alt.LayerChart:
    """Data "rows": label, place, effect, start, gap; "seeds": label, place, gap, score;
    "band": gap, end. A label has two lines, parted by a bar."""
    if for_classes:
        scale = alt.Scale(nice=False, padding=14)
        x_axis = axis("Points lost without it (measured)", tickCount=5)
    else:
        scale = alt.Scale(type="log", nice=False, padding=14)
        x_axis = style.log_axis("Error without ÷ with (measured)", "x")
    x = alt.X("gap:Q", scale=scale, axis=x_axis)
    labels = alt.Axis(
        title=None,
        labelExpr="split(datum.label, '|')",
        labelLimit=170,
        labelOffset=-7,
        labelOverlap=False,
        labelPadding=8,
        ticks=False,
    )
    y = alt.Y("label:N", sort=alt.EncodingSortField("place", "min"), axis=labels)
    colour = coloured("effect", list(_EFFECTS), list(_EFFECTS.values()), legend=False)
    rows, title = on("rows"), "Share right" if for_classes else "RMS error"
    return alt.layer(
        on("band").mark_rect(color=FAINT).encode(x, x2="end:Q"),
        rows.mark_rule(color=CONTEXT).encode(x=alt.X("start:Q")),
        rows.mark_point(opacity=0).encode(y),  # keeps the rows that have no bar
        rows.mark_bar(size=18, opacity=0.75).encode(x, y, colour, x2="start:Q"),
        on("seeds")
        .mark_point(size=45, fill="white", stroke="#31333f", strokeWidth=1.5, opacity=1)
        .encode(x, y, tooltip=hover(seed="Seed", score=title)),
        height=_HEIGHT + 30,
    )


@template
def sweep(
    title: str, values: tuple[float, ...], is_share: bool, names: tuple[str, ...], for_classes: bool
) -> alt.LayerChart:
    """Data "points": network, value, score, least, most, stored. `is_share` is of the values."""
    kind, form = ("linear", ".4~%") if is_share else ("log", ",d")
    x = alt.X(
        "value:Q",
        scale=alt.Scale(type=kind, domain=[values[0], values[-1]], nice=False, padding=20),
        axis=axis(title, values=list(values), format=form, tickCount=50),
    )
    y = _score("score", for_classes)
    points = on("points").encode(x, color=_colours(names))
    tooltip = ["network:N", *hover(value=title, score="Median", stored="Parameters")]
    return alt.layer(
        points.mark_area(opacity=0.18).encode(_score("least", for_classes), y2="most:Q"),
        points.mark_line(strokeWidth=2.5).encode(y),
        points.mark_circle(size=55, opacity=1).encode(y, tooltip=tooltip),
        height=_HEIGHT,
    )


@template
def race(names: tuple[str, ...], for_classes: bool) -> alt.LayerChart:
    """Data "curves": network, seed, seconds, score, dot; "level", if named: network, score."""
    scale = alt.Scale(nice=False, domainMin=0)
    x = alt.X("seconds:Q", scale=scale, axis=axis("Seconds of training", tickCount=4))
    y, colour = _score("score", for_classes), _colours(names)
    tooltip = ["network:N", *hover(seconds="Seconds", score="On the test")]
    curves = on("curves").encode(x, y, colour, tooltip=tooltip)
    level = on("level").encode(y, colour, tooltip=hover(score="Constructed network's RMS error"))
    return alt.layer(
        *[level.mark_rule(strokeDash=[6, 4], strokeWidth=2)] * (CONSTRUCTED in names),
        curves.mark_line(strokeWidth=2).encode(detail="seed:N"),
        curves.transform_filter("datum.dot").mark_circle(size=55, opacity=1),
        height=_HEIGHT,
    )


def _score(field: str, for_classes: bool) -> alt.Y:
    if not for_classes:
        return style.log_y(field, "Typical error (RMS, measured)")
    shares = axis("Share right (measured)", format=".0%")
    return alt.Y(f"{field}:Q", scale=alt.Scale(domain=[0, 1]), axis=shares)


def _colours(names: tuple[str, ...]) -> alt.Color:
    return coloured("network", names, [_COLOURS.get(name, CONTEXT) for name in names])
