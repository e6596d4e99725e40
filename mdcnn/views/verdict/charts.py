"""A network beside its rivals, and its confusion matrix."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import BLUE, GREEN, GREY, RED, axis, coloured


@template
def standing(title: str, names: tuple[str, ...], is_share: bool) -> alt.LayerChart:
    """Data "standing": network, value, low, high, label. The network and its dense rival lead."""
    base = on("standing").encode(alt.Y("network:N", sort=None, axis=None))
    x_axis = axis(title, tickCount=5, grid=False, **{"format": ".0%"} if is_share else {})
    scale = alt.Scale(domain=[0, 1]) if is_share else alt.Scale(zero=True)
    colours = [BLUE, GREEN, *[GREY] * len(names)][: len(names)]
    bars = base.mark_bar(size=18, yOffset=10, aria=False).encode(
        alt.X("value:Q", axis=x_axis, scale=scale),
        coloured("network", names, colours, legend=False),
        tooltip=alt.Tooltip("label:N"),
    )
    spans = base.mark_bar(size=3, yOffset=10, color="#e69f00", aria=False)
    labels = base.mark_text(align="left", dy=-9, x=0, color=GREY, fontSize=14, fontWeight=600)
    return alt.layer(
        bars,
        *[spans.encode(alt.X("low:Q"), alt.X2("high:Q"))] * is_share,
        labels.encode(text="label:N"),
        height=60 + 50 * len(names),
    )


@template
def confusion(classes: int) -> alt.LayerChart:
    """Data "confusion": actual, predicted, rows, shade, right; sorted by both classes."""
    options = {"labelLimit": 80, "labelOverlap": True, "ticks": False, "domain": False}
    across = alt.Axis(title="The network's answer", labelAngle=alt.ExprRef(_TILT), **options)
    base = on("confusion").encode(
        alt.X("predicted:N", sort=None, axis=across),
        alt.Y("actual:N", sort=None, axis=alt.Axis(title="True class", **options)),
    )
    cells = base.mark_rect(cornerRadius=2, aria=False).encode(
        alt.Color("right:N", scale=alt.Scale(domain=[True, False], range=[BLUE, RED]), legend=None),
        alt.Opacity("shade:Q", scale=None),
        tooltip=["actual:N", "predicted:N", "rows:Q"],
    )
    counts = base.transform_filter("datum.rows").mark_text(color=GREY, fontWeight=700, aria=False)
    layers = [cells, *[counts.encode(text="rows:Q")] * (classes <= 16)]
    return alt.layer(*layers, height=min(150 + 26 * classes, 520))


# Names stand upright unless they fit side by side.
_TILT = "length(join(domain('x'), '')) * 9 > width ? -45 : 0"
