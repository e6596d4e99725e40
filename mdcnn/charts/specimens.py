"""A few rows on a grid, drawn as small curves or pictures with a label under each."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.charts.figure import Figure, on, template
from mdcnn.charts.raster import data_uri
from mdcnn.charts.style import CONTEXT, TARGET
from mdcnn.geometry import Grid

_GAP, _LINE = 8, 15  # pixels between tiles, and for a line of a label
_NARROWEST, _TALLEST = {1: 96, 2: 72}, 110  # of a tile, by the grid's axes


def specimens(title: str, x: Array, grid: Grid, labels: Sequence[str]) -> Figure:
    """Each row of the (n, d) `x`, all on one scale. A label may have several lines."""
    x = np.asarray(x, float)
    shares = (x - x.min()) / (np.ptp(x) or 1.0) if x.size else x
    tiles = pd.DataFrame({"tile": np.arange(len(x)), "label": pd.array(list(labels), "str")})
    if len(grid) == 2:
        urls = [data_uri(row.reshape(grid), ("black", "white")) for row in shares]
        drawn = tiles[["tile"]].assign(url=urls)
    else:
        tile, point = np.divmod(np.arange(x.size), grid[0])
        along = point / max(grid[0] - 1, 1)
        drawn = pd.DataFrame({"tile": tile, "along": along, "share": shares.ravel()})
    lines = 1 + max((label.count("\n") for label in labels), default=0)
    table = tiles[["label"]].join(pd.DataFrame(x).rename(columns=lambda j: f"x{j + 1}"))
    return Figure(
        title, _tiles(tuple(grid), len(x), lines), {"tiles": tiles, "drawn": drawn}, table
    )


@template
def _tiles(grid: Grid, count: int, lines: int) -> alt.LayerChart:
    """The tiles wrap to the chart's width, and the chart grows downwards to hold them."""
    shape = float(np.clip(grid[0] / grid[1], 0.2, 2)) if len(grid) == 2 else 0.6
    fitting = f"max(1, floor((width + {_GAP}) / {_NARROWEST[len(grid)] + _GAP}))"
    sizes = {
        "across": f"max(1, ceil({count} / ceil({max(count, 1)} / {fitting})))",  # even rows
        "wide": f"clamp((width + {_GAP} - 2) / across - {_GAP}, 1, {_TALLEST / shape})",
        "tall": f"wide * {shape}",
    }

    def placed(name: str, **fields: str) -> alt.Chart:
        left = f"1 + datum.tile % across * (wide + {_GAP})"
        top = f"1 + floor(datum.tile / across) * (tall + {lines * _LINE + 2 * _GAP})"
        chart = on(name).transform_calculate(left=left, top=top).transform_calculate(**fields)
        return chart.encode(alt.X("x:Q", scale=None), alt.Y("y:Q", scale=None))

    corner = {"x": "datum.left", "y": "datum.top"}
    box = {"width": alt.ExprRef("wide"), "height": alt.ExprRef("tall"), "aria": False}
    box |= {"align": "left", "baseline": "top"}
    if len(grid) == 2:
        drawing = placed("drawn", **corner).mark_image(smooth=False, **box).encode(url="url:N")
    else:
        drawing = (
            placed(
                "drawn",
                x="datum.left + 3 + datum.along * (wide - 6)",
                y="datum.top + 4 + (1 - datum.share) * (tall - 8)",
            )
            .mark_line(color=TARGET, strokeWidth=1.5, strokeJoin="round", aria=False)
            .encode(detail="tile:N")
        )
    frame = (
        placed("tiles", **corner, x2="datum.left + wide", y2="datum.top + tall")
        .mark_rect(fill="transparent", stroke=CONTEXT, strokeOpacity=0.5)
        .encode(x2="x2:Q", y2="y2:Q", tooltip=alt.Tooltip("label:N", title="Label"))
    )
    words = (
        placed("tiles", x="datum.left + wide / 2", y="datum.top + tall + 4")
        .mark_text(baseline="top", color=CONTEXT, fontSize=12, lineBreak="\n", lineHeight=_LINE)
        .encode(text="label:N")
    )
    words.mark.limit = alt.ExprRef("wide")
    return (
        alt.layer(drawing, frame, words)
        .add_params(*(alt.param(name, expr=size) for name, size in sizes.items()))
        .properties(
            height=int(_NARROWEST[len(grid)] * shape) + lines * _LINE,  # of one row, at least
            view=alt.ViewBackground(stroke=None),
            autosize=alt.AutoSizeParams(type="fit-x", contains="padding", resize=True),
        )
    )
