"""Colours that survive colour blindness (after Okabe and Ito) on light and dark grounds."""

import re
from collections.abc import Sequence
from typing import Any

import altair as alt

from mdcnn.architectures import ARCHITECTURES

# One colour means one thing, on every page. What is pointed at takes the ink of the text.
TARGET = "#e69f00"  # the function or the data to imitate
NETWORK = "#2b87c8"  # the multichannel network on show: its output, and the values in its cells
ERROR = "#d55e00"  # how far apart those two are
DENSE = "#009e73"  # fully connected rivals
ONE_CHANNEL = "#cc79a7"  # single-channel rivals
CONTEXT = "#858b98"  # proved bounds, baselines, and whatever else is there to be compared with
NEGATIVE = "#7d5ba6"  # a value, a weight or an error below zero

INK = "currentColor"  # the text's, in either theme
FAINT = f"{CONTEXT}30"
PALE_BLUE, LIGHT_BLUE, SLATE_BLUE, DARK_BLUE = "#b3dbf5", "#6cbcf0", "#7c9cb8", "#3458c8"

# Ramps, in even steps. The signed ones have 0 in the middle.
VALUES = ("#4d3470", "#a892c4", "#f1f1f1", LIGHT_BLUE, "#1668a8")  # of cells and weights
ERRORS = (*VALUES[:3], "#f09a6c", "#b34700")
HEIGHTS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")  # shared by two maps to compare

LOG_FLOOR = 1e-17  # an error of 0 is drawn here, since a log axis cannot show it
ON_CANVAS = {"embedOptions": {"renderer": "canvas"}}  # redraws many marks sooner than SVG

# Of channels, by the names that the constructions give them: darker as the answer takes shape.
ROLES = dict.fromkeys(("shifted", "bend", "excess"), PALE_BLUE)
ROLES |= dict.fromkeys(("sum", "memory"), SLATE_BLUE)
ROLES |= dict.fromkeys(("term", "terms", "zigzag"), LIGHT_BLUE)
ROLES |= {"data": NETWORK, "value": NETWORK, "total": DARK_BLUE, "idle": FAINT}

# A family of architectures shares a hue. Shade and the shape of its points tell its members apart.
_LOOKS = {
    "mdcnn-paper": (NETWORK, "circle"),
    "mdcnn-compact": (LIGHT_BLUE, "diamond"),
    "mdcnn-deep": (DARK_BLUE, "cross"),
    "fnn": (DENSE, "square"),
    "fnn-deep": ("#6fcf97", "triangle-right"),
    "dcnn": (ONE_CHANNEL, "triangle-up"),
    "dcnn-downsampled": ("#a8406f", "triangle-down"),
}
SAMPLED = "Sampled terms"
_OF_SERIES = {ARCHITECTURES[name].label: look for name, look in _LOOKS.items()}
_OF_SERIES[SAMPLED] = (SLATE_BLUE, "triangle-left")
for _kind, _like in {"MDCNN": "mdcnn-paper", "DCNN": "dcnn", "FNN": "fnn"}.items():
    _OF_SERIES[f"Trained {_kind}"] = _LOOKS[_like]
_OF_SERIES |= dict.fromkeys(("Trained design", "Loaded network"), _LOOKS["mdcnn-paper"])


def role_of(channel: str, is_compiled: bool) -> str:
    """A compiled network names its channels for parts of the formula: too many to colour."""
    name = re.sub(r"( \d+| \(\d+\))?( at \d+)?$", "", channel)
    if not is_compiled or name in ROLES:
        return name
    return "total" if name.endswith("so far") else "value"


def series_colours(names: Sequence[str], field: str = "network", legend: bool = True) -> alt.Color:
    """An architecture keeps its colour on every chart; anything else is grey."""
    return coloured(field, names, [colour_of(name) for name in names], legend)


def series_shapes(names: Sequence[str], lines: Sequence[str] = ()) -> alt.Shape:
    """With `series_colours`, in one legend. `lines` are further series, which have no points."""
    shapes = [_look(name)[1] for name in names] + ["stroke"] * len(lines)
    scale = alt.Scale(domain=[*names, *lines], range=shapes)
    legend = top_legend([*names, *lines], symbolSize=130, symbolStrokeWidth=1.5)
    return alt.Shape("network:N", scale=scale, legend=legend)


def colour_of(name: str) -> str:
    return _look(name)[0]


def _look(name: str) -> tuple[str, str]:
    """A series is named by an architecture's label, and after a comma by whatever else."""
    return _OF_SERIES.get(name.split(",")[0], (CONTEXT, "circle"))


def coloured(
    field: str, names: Sequence[str], colours: Sequence[str], legend: bool = True
) -> alt.Color:
    scale = alt.Scale(domain=list(names), range=list(colours))
    return alt.Color(f"{field}:N", scale=scale, legend=top_legend(names) if legend else None)


def top_legend(names: Sequence[str], **options: Any) -> alt.Legend:
    """In as many columns as fit a phone, or else a wide page."""
    entry = 40 + 6.5 * max(map(len, names))
    columns = f"windowSize()[0] < 900 ? {max(int(320 / entry), 1)} : {max(int(700 / entry), 1)}"
    usual = {"title": None, "orient": "top", "labelLimit": 320, "symbolOpacity": 1}
    return alt.Legend(columns=alt.ExprRef(columns), **usual | options)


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
