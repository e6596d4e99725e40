"""A network's cells and weights, layer by layer. Everything shown is counted from 1."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, islice
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdcnn.arrays import Array, Indices
from mdcnn.geometry import Geometry
from mdcnn.network import Layer, Network
from mdcnn.text import plural

MOST_CHANNELS = 8  # drawn a row each; with more of width 1, they are drawn as one row of units
UNITS = "units"
_MAP = (1000, 12, 32)  # the most layers, rows, and cells a row in the map of all layers
_MOST_RUNS = 4


class Stage(NamedTuple):
    name: str
    first: int
    last: int


class CellMap(NamedTuple):
    """One input's way through the network; of a large one, a sample."""

    layers: Indices  # (columns,)
    rows: dict[str, Array]  # by channel: (cells, columns), NaN where there is no such cell
    cells: dict[str, Indices]  # by channel: which cells those are
    sampled: bool


@lru_cache(256)
def spread(count: int, most: int) -> Indices:
    """At most `most` of 0..count-1, evenly, with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def is_dense(layer: Layer) -> bool:
    channels, width = layer.bias.shape
    return width == 1 and channels > MOST_CHANNELS


def channel_name(layer: Layer | None, channel: int) -> str:
    """No layer means the input."""
    if layer is None:
        return "input"
    return layer.names[channel] if layer.names else f"channel {channel + 1}"


def with_previous(network: Network, index: int) -> tuple[Layer, Layer | None]:
    return network.layers[index], network.layers[index - 1] if index else None


def stages(network: Network) -> list[Stage]:
    found, first = [], 1
    for name, run in groupby(layer.stage for layer in network.layers):
        count = len(list(run))
        found += [Stage(name, first, first + count - 1)] if name else []
        first += count
    return found


def liveliest(network: Network, x: Array, among: Sequence[int]) -> int:
    """The first of these layers where half the cells carry a signal, or else the nearest to it."""
    states = zip(
        range(1, max(among) + 1), network.layers, network.activations(x[None]), strict=False
    )
    shares = {
        place: min(float(np.mean(signal(layer, state[:, :, 0]) != 0)), 0.5)
        for place, layer, state in states
        if place in among
    }
    return max(shares, key=shares.__getitem__)


def signal(layer: Layer, cells: Array) -> Array:
    """The cells less their offsets. What round-off leaves of an offset counts as 0."""
    if layer.offsets is None:
        return cells
    less = cells - layer.offsets
    return np.where(np.abs(less) > 1e-13 * np.abs(layer.offsets), less, 0.0)


def cell_map(network: Network, x: Array, raw: bool = False) -> CellMap:
    drawn = spread(len(network.layers), _MAP[0])
    column_of = {int(index): column for column, index in enumerate(drawn)}
    sampled = len(drawn) < len(network.layers)
    width = network.outline.width
    by_name = (
        len({n for each in network.layers for n in (each.names or ())[:MOST_CHANNELS]}) <= _MAP[1]
    )
    rows: dict[str, Array] = {}
    cells: dict[str, Indices] = {}
    for index, state in enumerate(network.activations(np.reshape(x, (1, -1)))):
        if index not in column_of:
            continue
        layer = network.layers[index]
        values = state[:, :, 0] if raw else signal(layer, state[:, :, 0])
        if is_dense(layer):
            named, longest = {UNITS: values[:, 0]}, network.outline.channels
        else:
            # Without names, the first ones: layers that differ in channels then share their rows.
            count = len(values) if layer.names else min(len(values), MOST_CHANNELS)
            channels = spread(count, MOST_CHANNELS)
            named = {
                channel_name(layer, c) if by_name else f"channel {c + 1}": values[c]
                for c in channels
            }
            longest = width
            sampled |= len(channels) < len(values)
        for name, row in named.items():
            if name not in rows and len(rows) < _MAP[1]:
                cells[name] = spread(longest, _MAP[2])
                rows[name] = np.full((len(cells[name]), len(drawn)), np.nan)
            sampled |= name not in rows or longest > _MAP[2]
            if name in rows:
                present = cells[name][cells[name] < len(row)]
                rows[name][: len(present), column_of[index]] = row[present]
    return CellMap(drawn + 1, rows, {name: kept + 1 for name, kept in cells.items()}, sampled)


def caption(layer: Layer, before: Layer | None) -> str:
    """The construction's own words, or else what can be seen from the weights."""
    if layer.caption:
        return layer.caption
    channels, inputs, taps = layer.filters.shape
    source = "the input" if before is None else f"the {plural(inputs, 'channel')} before it"
    if len(layer.keep) == 1:
        return f"Weighs {source} to make {plural(channels, 'unit')}, each a single number."
    return (
        f"Slides filters of {plural(taps, 'tap')} along {source} to make "
        f"{plural(channels, 'channel')} of {plural(len(layer.keep), 'cell')}."
    )


def downsampling(geometry: Geometry) -> str:
    length, keep = prod(geometry.full), geometry.keep
    dropped = np.ones(length, bool)
    dropped[keep] = False
    if not dropped.any():
        return f"Downsampling drops nothing here: the convolution has {plural(length, 'position')}."
    stride = geometry.slide.stride if geometry.slide and keep.size > 1 else (1,)
    if keep.ndim == 2 or max(stride) > 1:
        full, kept = ("×".join(map(str, grid)) for grid in (geometry.full, keep.shape))
        steps = " by ".join(map(str, dict.fromkeys(stride)))
        subject = f"A stride of {steps}" if max(stride) > 1 else "Downsampling"
        return f"{subject} keeps {kept} of the convolution’s {full} positions."
    return (
        f"Of the convolution’s {length:,} positions, downsampling keeps {_runs(keep)} "
        f"and drops {_runs(np.flatnonzero(dropped))}."
    )


def _runs(positions: Indices) -> str:
    """Such as "1–5, 8"."""
    starts = np.flatnonzero(np.diff(positions, prepend=-2) != 1)
    ends = np.append(starts[1:], len(positions)) - 1
    words = [
        f"{positions[a] + 1:,}" + (f"–{positions[b] + 1:,}" if b > a else "")
        for a, b in zip(starts[:_MOST_RUNS], ends, strict=False)
    ]
    return ", ".join(words) + (f", … ({len(positions):,} in all)" * (len(starts) > _MOST_RUNS))


def in_use(layer: Layer) -> np.ndarray:
    """(out, in): whether each filter has a tap that is not 0."""
    return np.asarray(layer.filters.reshape(*layer.filters.shape[:2], -1).any(axis=2))


def filter_table(layer: Layer, before: Layer | None, most: tuple[int, int]) -> pd.DataFrame:
    """A row for each filter that is not all 0, as far as `most` (rows, columns) allows."""
    outs, ins = (side[: most[0]] for side in np.nonzero(in_use(layer)))
    labels = {
        "To": [channel_name(layer, channel) for channel in outs],
        "From": [channel_name(before, channel) for channel in ins],
    }
    return _numbered(labels, "Tap", layer.filters[outs, ins], most[1])


def bias_table(layer: Layer, most: tuple[int, int]) -> pd.DataFrame:
    bias = layer.bias[: most[0]]
    labels = {"Channel": [channel_name(layer, c) for c in range(len(bias))]}
    if layer.shared_bias:
        return pd.DataFrame({**labels, "Every cell": bias[:, 0]})
    return _numbered(labels, "Cell", bias.reshape(len(bias), *layer.keep.shape), most[1])


def _numbered(labels: dict[str, list[str]], noun: str, numbers: Array, most: int) -> pd.DataFrame:
    """A column for each of the first places of (rows, *grid) numbers: "Tap 3", or "Tap 1, 3"."""
    columns = {
        f"{noun} {', '.join(str(i + 1) for i in place)}": numbers[:, *place]
        for place in islice(np.ndindex(numbers.shape[1:]), most)
    }
    return pd.DataFrame({**labels, **columns})
