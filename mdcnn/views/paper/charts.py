"""Cells with their numbers written in, and a channel as a curve."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import altair as alt
import pandas as pd

from mdcnn.arrays import Array
from mdcnn.charts.figure import Figure, on, template
from mdcnn.charts.style import CONTEXT, INK, NEGATIVE, NETWORK, TARGET, axis, hover

_GAP = 0.05  # of a cell, on each side
Place = tuple[float, float]  # (column, row)


@dataclass
class Sheet:
    """A drawing on squared paper. Pointing at a cell outlines the cells that it reads."""

    cells: list[dict[str, object]] = field(default_factory=list)
    labels: list[tuple[float, float, str]] = field(default_factory=list)
    reads: list[dict[str, object]] = field(default_factory=list)

    def label(self, at: Place, text: str) -> None:
        """The text is centred on the height of a cell at that place."""
        self.labels.append((at[0] + _GAP, at[1] + 0.5, text))

    def row(
        self,
        at: Place,
        name: str,
        values: Array,
        scale: float,
        faint: bool = False,
        are_weights: bool = False,
    ) -> None:
        """A cell is fully coloured when its value reaches `scale`. Weights stay grey."""
        for index, value in enumerate(values):
            share, text = min(abs(value) / (scale or 1.0), 1.0), written(value)
            fill = CONTEXT if are_weights or text == "0" else NETWORK if value > 0 else NEGATIVE
            ink = 0.45 if faint else 1.0
            # The ground shows through, so the text's ink can be read in both themes.
            drawn = {"text": text, "fill": fill, "opacity": ink * (0.14 + 0.56 * share), "ink": ink}
            named = {"name": name, "cell": index + 1, "value": float(value)}
            self.cells.append(named | drawn | _box((at[0] + index, at[1])))

    def link(self, reader: Place, sources: Iterable[Place]) -> None:
        self.reads += [_box(place) | {"id": _id(reader)} for place in (reader, *sources)]

    def figure(self, title: str, row_height: int, pointed: Place = (-1, -1)) -> Figure:
        cells = pd.DataFrame(self.cells)
        data = {
            "cells": cells,
            "labels": pd.DataFrame(self.labels, columns=["x", "y", "text"]),
            "reads": pd.DataFrame(self.reads or [_box((0, 0)) | {"id": "none"}]),
        }
        size = (float(cells["right"].max()), float(cells["bottom"].max()) + _GAP)
        spec = _sheet(*size, row_height, _id(pointed))
        return Figure(title, spec, data, cells[["name", "cell", "value"]])


def written(value: float) -> str:
    rounded = round(value, 9) + 0.0  # neither round-off nor a negative zero
    return (f"{rounded:.0f}" if abs(rounded) >= 100 else f"{rounded:.3g}").replace("-", "−")


def _id(place: Place) -> str:
    return f"{place[0]:g} {place[1]:g}"


def _box(place: Place) -> dict[str, object]:
    x, y = place
    sides = {"left": x + _GAP, "right": x + 1 - _GAP, "top": y + _GAP, "bottom": y + 1 - _GAP}
    return {"id": _id(place), "x": x + 0.5, "y": y + 0.5} | sides


@template
def _sheet(columns: float, rows: float, row_height: int, pointed: str) -> alt.LayerChart:
    # On a wide page the drawing keeps to the left, so that its cells stay nearly square.
    right = alt.ExprRef(f"min(width, {columns * row_height * 1.9:.0f})")
    x_scale = alt.Scale(domain=[0, columns], range=[0, right], nice=False)
    y_scale = alt.Scale(domain=[0, rows], reverse=True, nice=False)

    def at(x: str, y: str) -> Sequence[alt.X | alt.Y]:
        return alt.X(f"{x}:Q", scale=x_scale, axis=None), alt.Y(f"{y}:Q", scale=y_scale, axis=None)

    box = (*at("left", "top"), alt.X2("right:Q"), alt.Y2("bottom:Q"))
    opacity = alt.Opacity("opacity:Q", scale=None)
    pointer = alt.selection_point(
        "pointer",
        fields=["id"],
        on="pointerover",
        value=[{"id": pointed}],
        toggle=False,
        clear=False,
    )
    cells = on("cells").mark_rect(cornerRadius=4, aria=False)
    fitting = "1.6 * (scale('x', 1) - scale('x', 0)) / length(datum.text)"
    size = alt.ExprRef(f"min({row_height * 0.2 + 7:.0f}, {fitting})")
    texts = on("cells").mark_text(color=INK, fontSize=size, aria=False)
    reads = on("reads").mark_rect(
        filled=False, stroke=INK, strokeWidth=2.5, cornerRadius=4, aria=False, tooltip=False
    )
    labels = on("labels").mark_text(align="left", color=INK, fontSize=13, tooltip=False)
    chart = alt.layer(
        cells.encode(*box, alt.Fill("fill:N", scale=None), opacity),
        texts.encode(*at("x", "y"), alt.Opacity("ink:Q", scale=None), text="text:N"),
        reads.encode(*box).transform_filter({"param": "pointer", "empty": False}),
        labels.encode(*at("x", "y"), text="text:N"),
        on("cells")
        .mark_rect(opacity=0, aria=False, tooltip=False)
        .encode(*box)
        .add_params(pointer),
    )
    return chart.properties(height=round(rows * row_height) + 10)


@template
def channel(name: str, title: str, colour: str, span: tuple[float, float]) -> alt.LayerChart:
    """Data "channels": position, target, and `name`. The target is drawn behind "total"."""
    x = alt.X("position:Q", axis=axis("t", tickCount=4), scale=alt.Scale(nice=False))
    base, scale = on("channels").encode(x), alt.Scale(domain=list(span), nice=False)

    def y(column: str) -> alt.Y:
        return alt.Y(f"{column}:Q", axis=axis(None, tickCount=4), scale=scale)

    target = base.mark_line(color=TARGET, strokeWidth=8, opacity=0.5, aria=False).encode(
        y("target")
    )
    line = base.mark_line(color=colour, strokeWidth=2.5, clip=True, aria=False)
    line = line.encode(y(name), tooltip=hover(position="t", **{name: name}))
    heading = alt.Title(title, fontSize=14, color=CONTEXT)
    return alt.layer(*[target] * (name == "total"), line, height=230, title=heading)
