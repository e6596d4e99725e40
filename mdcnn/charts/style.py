"""Colours that survive colour blindness (after Okabe and Ito) on light and dark grounds."""

import re
from collections.abc import Sequence
from typing import Any

import altair as alt

from mdcnn.architectures import ARCHITECTURES

BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#2b87c8",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
GREY, FAINT = "#858b98", "#858b9830"
PURPLE, BROWN = "#9467bd", "#a0783c"

# One colour means one thing, on every page. What is pointed at takes the ink of the text.
TARGET = ORANGE  # the function or the data to imitate
NETWORK = BLUE  # the multichannel network on show: its output, and the values in its cells
ERROR = RED  # how far apart those two are
DENSE = GREEN  # fully connected rivals
ONE_CHANNEL = PINK  # single-channel rivals
CONTEXT = GREY  # proved bounds, baselines, and whatever else is there to be compared with

PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, PURPLE, SKY)
SEQUENTIAL = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")
DIVERGING = ("#0b5394", "#6aaed6", "#f1f1f1", "#f0a35e", "#b34700")

LOG_FLOOR = 1e-17  # an error of 0 is drawn here, since a log axis cannot show it
ON_CANVAS = {"embedOptions": {"renderer": "canvas"}}  # redraws many marks sooner than SVG

# Of channels, by the names that the constructions give them.
ROLES = {"data": BLUE, "value": BLUE, "sum": SKY, "shifted": PINK, "idle": FAINT}
ROLES |= {"term": ORANGE, "terms": ORANGE, "total": GREEN}
ROLES |= {"memory": SKY, "zigzag": ORANGE, "bend": PINK, "excess": PINK}

SAMPLED = "Sampled terms"
_OF_SERIES = dict(zip((a.label for a in ARCHITECTURES.values()), PALETTE, strict=False))
_OF_SERIES[SAMPLED] = BROWN


def role_of(channel: str, is_compiled: bool) -> str:
    """A compiled network names its channels for parts of the formula: too many to colour."""
    name = re.sub(r"( \d+| \(\d+\))?( at \d+)?$", "", channel)
    if not is_compiled or name in ROLES:
        return name
    return "total" if name.endswith("so far") else "value"


def series_colours(names: Sequence[str], field: str = "network", legend: bool = True) -> alt.Color:
    """An architecture keeps its colour on every chart; anything else is grey."""
    return coloured(field, names, [colour_of(name) for name in names], legend)


def colour_of(name: str) -> str:
    return _OF_SERIES.get(name.split(",")[0], GREY)


def coloured(
    field: str, names: Sequence[str], colours: Sequence[str], legend: bool = True
) -> alt.Color:
    scale = alt.Scale(domain=list(names), range=list(colours))
    return alt.Color(f"{field}:N", scale=scale, legend=top_legend(names) if legend else None)


def top_legend(names: Sequence[str]) -> alt.Legend:
    """In as many columns as fit a phone, or else a wide page."""
    entry = 40 + 6.5 * max(map(len, names))
    columns = f"windowSize()[0] < 900 ? {max(int(320 / entry), 1)} : {max(int(700 / entry), 1)}"
    return alt.Legend(
        title=None, orient="top", columns=alt.ExprRef(columns), labelLimit=320, symbolOpacity=1
    )


def axis(title: str | None, **options: Any) -> alt.Axis:
    """The title may be a user's text. Vega-Lite pastes titles into expressions when it describes
    marks, so marks under such an axis must set aria=False or have a tooltip of their own."""
    usual = {
        "format": ",.8~g",
        "tickCount": 6,
        "labelOverlap": True,
        "labelPadding": 6,
        "titlePadding": 8,
    }
    if options.get("format") in ("d", ",d"):  # a short axis would repeat its rounded labels
        usual["labelExpr"] = "datum.value % 1 ? '' : datum.label"
    return alt.Axis(title=title, **usual | options)


def log_axis(title: str | None, along: str | None = None, **options: Any) -> alt.Axis:
    """Given its direction, "x" or "y", ticks fall on 1, 2 and 5, or else on powers of ten."""
    if along:
        decades = f"log(peek(domain('{along}')) / domain('{along}')[0]) / LN10"
        fine = [float(f"{digit}e{power}") for power in range(-17, 10) for digit in (1, 2, 5)]
        ticks = f"{decades} > 3.2 ? {fine[::3]} : {decades} > 0.8 ? {fine} : null"
        usable = f"peek(domain('{along}')) < 1e10"
        options |= {"values": alt.ExprRef(f"{usable} ? ({ticks}) : null"), "tickCount": 11}
    label = "format(datum.value, datum.value >= 0.001 && datum.value < 1e6 ? ',~f' : '~e')"
    return axis(title, labelExpr=label, **options)


def hover(**titles: str) -> list[alt.Tooltip]:
    """Tooltips for numeric fields."""
    return [
        alt.Tooltip(f"{field}:Q", title=title, format=",.4~g") for field, title in titles.items()
    ]


def hover_strip(base: alt.Chart, tooltip: list[alt.Tooltip]) -> alt.Chart:
    """Answers the pointer anywhere above or below a line."""
    return base.mark_rule(strokeWidth=10, opacity=0.001, aria=False).encode(tooltip=tooltip)


def free_x(title: str, field: str = "position", **options: Any) -> alt.X:
    """An axis that ends where its data do."""
    return alt.X(f"{field}:Q", axis=axis(title, **options), scale=alt.Scale(nice=False, zero=False))


def log_x(field: str, title: str, padding: int = 20, **scale: Any) -> alt.X:
    scale = {"type": "log", "nice": False, "padding": padding} | scale
    return alt.X(f"{field}:Q", scale=alt.Scale(**scale), axis=log_axis(title, "x"))


def log_y(field: str, title: str) -> alt.Y:
    scale = alt.Scale(type="log", nice=False, padding=20)
    return alt.Y(f"{field}:Q", scale=scale, axis=log_axis(title, "y"))
