"""A network beside its rivals, and its confusion matrix."""

import altair as alt

from mdcnn.charts.figure import on, template
from mdcnn.charts.style import CONTEXT, DENSE, ERRORS, INK, LIGHT_BLUE, NETWORK, axis, coloured

_BLANK, _WRONG, _INK = "#eceff4", ERRORS[-2], "#1a1d24"  # opaque, so one ink suits both themes


@template
def standing(title: str, names: tuple[str, ...], is_share: bool) -> alt.LayerChart:
    """Data "standing": network, value, low, high, label. The network and its dense rival lead."""
    base = on("standing").encode(alt.Y("network:N", sort=None, axis=None))
    x_axis = axis(title, tickCount=5, grid=False, **{"format": ".0%"} if is_share else {})
    scale = alt.Scale(domain=[0, 1]) if is_share else alt.Scale(zero=True)
    colours = [NETWORK, DENSE, *[CONTEXT] * len(names)][: len(names)]
    bars = base.mark_bar(size=18, yOffset=10, aria=False).encode(
        alt.X("value:Q", axis=x_axis, scale=scale),
        coloured("network", names, colours, legend=False),
        tooltip=alt.Tooltip("label:N"),
    )
    spans = base.mark_bar(size=3, yOffset=10, color=INK, aria=False)
    labels = base.mark_text(align="left", dy=-9, x=0, color=CONTEXT, fontSize=14, fontWeight=600)
    return alt.layer(
        bars,
        *[spans.encode(alt.X("low:Q"), alt.X2("high:Q"))] * is_share,
        labels.encode(text="label:N"),
        height=60 + 50 * len(names),
    )


@template
def confusion(classes: int) -> alt.LayerChart:
    """Data "confusion": actual, predicted, rows, and shade, which is negative where it is wrong."""
    options = {"labelLimit": 80, "labelOverlap": True, "ticks": False, "domain": False}
    width = f"min(width, {max(60 * classes, 300)})"  # so that cells stay nearly square
    tilt = alt.ExprRef(f"length(join(domain('x'), '')) * 9 > {width} ? -45 : 0")
    across = alt.Axis(title="The network's answer", labelAngle=tilt, **options)
    spread = alt.Scale(range=[0, alt.ExprRef(width)], paddingInner=0.06)
    down = alt.Axis(title="True class", **options)
    base = on("confusion").encode(
        alt.X("predicted:N", sort=None, axis=across, scale=spread),
        alt.Y("actual:N", sort=None, axis=down, scale=alt.Scale(paddingInner=0.06)),
    )
    shades = alt.Scale(domain=[-1, 0, 1], range=[_WRONG, _BLANK, LIGHT_BLUE], interpolate="rgb")
    cells = base.mark_rect(cornerRadius=2, aria=False).encode(
        alt.Color("shade:Q", scale=shades, legend=None),
        tooltip=["actual:N", "predicted:N", "rows:Q"],
    )
    counts = base.transform_filter("datum.rows").mark_text(color=_INK, fontSize=13, aria=False)
    layers = [cells, *[counts.encode(text="rows:Q")] * (classes <= 16)]
    return alt.layer(*layers, height=min(150 + 26 * classes, 520))
