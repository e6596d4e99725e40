"""Two-dimensional maps of the target, the network and the error."""

import math

import altair as alt
import numpy as np
import pandas as pd

from mdcnn.charts import raster
from mdcnn.charts.figure import Figure, on, template
from mdcnn.charts.style import ERRORS, HEIGHTS, ON_CANVAS, axis, hover

TITLES = {"target": "Target", "network": "Network", "error": "Network minus target"}
_COARSE = 4  # pixels a side of each patch that answers the pointer


def plane(grid: pd.DataFrame, field: str, titles: tuple[str, str]) -> Figure:
    """`grid` is square, row by row. Target and network share one colour scale."""
    side = math.isqrt(len(grid))
    columns = {name: grid[name].to_numpy() for name in grid}  # pandas would take far longer
    if field == "error":
        high = np.nanmax(np.abs(columns["error"])) or 1.0
        low = -high
    else:
        heights = np.append(columns["target"], columns["network"])
        low, high = np.nanmin(heights), np.nanmax(heights)
    shares = (columns[field].reshape(side, side)[::-1] - low) / ((high - low) or 1.0)
    x, y = columns["x"], columns["y"]
    dx, dy = x[1] - x[0], y[side] - y[0]
    box = {
        "left": x[0] - dx / 2,
        "right": x[-1] + dx / 2,
        "low": y[0] - dy / 2,
        "high": y[-1] + dy / 2,
    }
    picture = pd.DataFrame([box | {"url": raster.data_uri(shares, _colours(field))}])
    picked = np.arange(len(grid)).reshape(side, side)[1::_COARSE, 1::_COARSE].ravel()
    edges = {
        "left": x[picked] - 1.5 * dx,
        "right": x[picked] + (_COARSE - 1.5) * dx,
        "low": y[picked] - 1.5 * dy,
        "high": y[picked] + (_COARSE - 1.5) * dy,
    }
    patches = pd.DataFrame({name: column[picked] for name, column in columns.items()} | edges)
    data = {
        field: patches,
        f"{field}_picture": picture,
        f"{field}_range": pd.DataFrame({"value": [low, high]}),
    }
    return Figure(f"Map: {TITLES[field].lower()}", _map(field, *titles), data, grid)


def _colours(field: str) -> tuple[str, ...]:
    return ERRORS if field == "error" else HEIGHTS


@template
def _map(field: str, x_title: str, y_title: str) -> alt.LayerChart:
    exact = alt.Scale(nice=False, zero=False)
    box = (
        alt.X("left:Q", scale=exact, axis=axis(x_title, grid=False, tickCount=4)),
        alt.X2("right:Q"),
        alt.Y("high:Q", scale=exact, axis=axis(y_title, grid=False, tickCount=4)),
        alt.Y2("low:Q"),
    )
    picture = on(f"{field}_picture").mark_image(aspect=False, aria=False).encode(*box, url="url:N")
    tooltip = hover(x="Across", y="Up", target="Target", network="Network", error="Error")
    patches = on(field).mark_rect(opacity=0, aria=False).encode(*box, tooltip=tooltip)
    scale = alt.Scale(range=list(_colours(field)), interpolate="rgb", nice=False, zero=False)
    legend = alt.Legend(
        title=TITLES[field],
        orient="top",
        direction="horizontal",
        gradientLength=170,
        format=".3~g",
        gradientThickness=8,
        gradientOpacity=1,
        titleFontSize=15,
        titleFontWeight=600,
        tickCount=3,
    )
    key = on(f"{field}_range").mark_point(size=0, aria=False)
    colour_bar = key.encode(alt.Color("value:Q", scale=scale, legend=legend))
    # In SVG the colour bar refers to the page's address, and a formula's brackets break that.
    return alt.layer(picture, patches, colour_bar, height=320, usermeta=ON_CANVAS)
