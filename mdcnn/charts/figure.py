"""A chart is a template, built once by Altair, and the data that fill it.

Building with Altair takes far longer than drawing, and the browser redraws an unchanged template
without compiling it again.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, ParamSpec

import altair as alt
import pandas as pd

P = ParamSpec("P")
Spec = dict[str, Any]
_TOP_LEVEL = ("$schema", "usermeta")


@dataclass(frozen=True, eq=False)
class Figure:
    title: str  # names it in menus and to screen readers
    spec: Spec
    data: dict[str, pd.DataFrame]  # by the names that the spec uses
    table: pd.DataFrame | None = None  # what to export as CSV, if not the first of `data`

    @property
    def numbers(self) -> pd.DataFrame:
        return next(iter(self.data.values())) if self.table is None else self.table

    def standalone(self, width: int = 560) -> Spec:
        """One Vega-Lite value with its data inside."""
        size = {} if "concat" in self.spec else {"width": width}
        datasets = {
            name: frame.astype(object).where(frame.notna(), None).to_dict("records")
            for name, frame in self.data.items()
        }
        return self.spec | size | {"datasets": datasets}


def row(title: str, figures: Sequence[Figure]) -> Figure:
    """Several figures side by side, for print."""
    if len(figures) == 1:
        return figures[0]
    parts, data = [], {}
    for number, figure in enumerate(figures):
        text = json.dumps({k: v for k, v in figure.spec.items() if k not in _TOP_LEVEL})
        for name, frame in figure.data.items():  # two figures may use one name
            data[own := f"{name}_{number}"] = frame
            for form in ('{{"name": "{}"}}', "data('{}')"):
                text = text.replace(form.format(name), form.format(own))
        parts.append(json.loads(text) | {"width": 240})
    spec = {"$schema": figures[0].spec["$schema"], "concat": parts, "columns": 3}
    spec["resolve"] = {"scale": {"color": "independent"}}
    return Figure(title, spec, data, figures[0].numbers)


def template(build: Callable[P, Any]) -> Callable[P, Spec]:
    """Turn a function that returns an Altair chart into one that returns its spec, remembered."""

    @wraps(build)
    def spec(*args: P.args, **kwargs: P.kwargs) -> Spec:
        built: Spec = build(*args, **kwargs).to_dict(validate=False)
        built.pop("config", None)
        return built

    return lru_cache(64)(spec)  # type: ignore[return-value]


def on(name: str) -> alt.Chart:
    """A chart of the data with this name."""
    return alt.Chart(alt.NamedData(name))
