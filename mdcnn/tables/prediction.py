"""Running a network on a table's rows, in the table's own names and units."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError, quote
from mdcnn.network import Input, Network
from mdcnn.tables.columns import read_column, settle_mark
from mdcnn.tables.dataset import Dataset
from mdcnn.tables.numerals import read_numbers
from mdcnn.tables.table import Table, fold, match
from mdcnn.tables.wording import name_list
from mdcnn.text import plural

_SLACK = 1e-9  # of a range: a value at its very end may be off by round-off
_BLOCK = 2048  # rows between two reports of progress
_EFFECT_POINTS, _EFFECT_RUNS = 25, 50_000


def predict(network: Network, table: Table) -> pd.DataFrame:
    """The columns "prediction" and "flag", for each row in turn, indexed by its row number.

    A row with a missing value, or beyond where the network is exact, gets NaN. A row with an
    unknown category gets the mean over the known ones.
    """
    inputs = network_inputs(network)
    places = _places(inputs)
    found = _match_columns(list(places), table, by_position=network.inputs is None)
    x = np.zeros((len(table.rows), network.dim))
    flags = _Flags(len(x))
    unknown = []
    for column, place in places.items():
        source = inputs[place[0]]
        if source.category is None:
            x[:, place[0]] = values = _numbers(table, found[column])
            slack = _SLACK * (source.high - source.low)
            outside = (values < source.low - slack) | (values > source.high + slack)
            span = f"{source.low:.6g} to {source.high:.6g}"
            flags.add(outside, f"outside the fitted range of {quote(column)} ({span})")
            missing = np.isnan(values)
        else:
            codes, missing = _codes(table, found[column], [str(inputs[j].category) for j in place])
            x[:, place] = codes[:, None] == np.arange(len(place))
            unknown.append((place, (codes < 0) & ~missing))
            flags.add(unknown[-1][1], f"unknown category in {quote(column)}")
        flags.add(missing, f"missing value in {quote(column)}", withhold=True)
    if network.domain is not None:
        domain = network.domain
        size = np.linalg.norm(domain.to_unit(x), 2 if domain.ball else np.inf, axis=1)
        too_far = size > domain.reach * (1 + _SLACK)
        flags.add(too_far, "too far outside the fitted range to predict", withhold=True)

    y = np.full(len(x), np.nan)
    y[flags.usable] = _run(network, x, np.flatnonzero(flags.usable), unknown)
    if network.outcome_range:  # each input can be in range, and their combination unlike any row
        low, high = network.outcome_range
        odd = np.abs(y - (low + high) / 2) > 0.6 * (high - low)
        flags.add(odd, f"prediction is outside the outcomes fitted ({low:.6g} to {high:.6g})")
    return pd.DataFrame({"prediction": y, "flag": flags.text}, pd.Index(table.rows, name="row"))


def network_inputs(network: Network) -> tuple[Input, ...]:
    """A network that was not fitted to a table takes the columns x1, x2 and so on."""
    box = network.input_domain
    ranges = enumerate(zip(box.low.tolist(), box.high.tolist(), strict=True), 1)
    return network.inputs or tuple(Input(f"x{j}", low, high) for j, (low, high) in ranges)


def effects(network: Network, dataset: Dataset) -> pd.DataFrame:
    """Partial dependence: the mean prediction over a sample of rows, with one column set by hand.

    "input" is the column's name. A number stands in "value"; a category stands in "category".
    """
    places = _places(dataset.inputs)
    count = min(len(dataset.y), 200, _EFFECT_RUNS // (_EFFECT_POINTS * len(places)))
    sample = dataset.x[np.random.default_rng(0).choice(len(dataset.y), count, replace=False)]
    parts = []
    for done, (column, place) in enumerate(places.items()):
        progress.report(done / len(places), "Finding each input's effect")
        names = [dataset.inputs[j].category for j in place]
        is_number = names[0] is None
        settings = _stops(dataset.x[:, place[0]])[:, None] if is_number else np.eye(len(place))
        points = np.tile(sample, (len(settings), 1))
        points[:, place] = np.repeat(settings, count, axis=0)
        part = {
            "input": column,
            "value": settings[:, 0] if is_number else np.nan,
            "category": None if is_number else names,
            "prediction": network(points).reshape(-1, count).mean(axis=1),
        }
        parts.append(pd.DataFrame(part).astype({"category": "str"}))
    return pd.concat(parts, ignore_index=True)


class _Flags:
    def __init__(self, count: int) -> None:
        self.text = np.full(count, "", dtype=object)
        self.usable = np.ones(count, dtype=bool)
        self._counts = np.zeros(count, dtype=int)

    def add(self, rows: np.ndarray, words: str, withhold: bool = False) -> None:
        """A row names its first few faults, and always the first that costs it its prediction."""
        named = rows & ((self._counts < 3) | (self.usable & withhold))
        self.text[named & (self._counts > 0)] += "; "
        self.text[named] += words
        self._counts += named
        self.usable &= ~(rows & withhold)


def _places(inputs: Sequence[Input]) -> dict[str, list[int]]:
    """Which of the inputs come from each column."""
    places: dict[str, list[int]] = {}
    for j, source in enumerate(inputs):
        places.setdefault(source.column, []).append(j)
    return places


def _match_columns(wanted: list[str], table: Table, by_position: bool) -> dict[str, str]:
    found = {column: name for column in wanted if (name := match(column, table.columns))}
    if len(set(found.values())) == len(wanted):
        return found
    # A header that names some of the inputs was meant to name them all.
    unnamed = not table.has_header or (by_position and not found)
    if unnamed and len(table.columns) == len(wanted):
        return dict(zip(wanted, table.columns, strict=True))
    if not table.has_header:
        raise InputError(
            f"The table has no header and {plural(len(table.columns), 'column')}; "
            f"give it just the columns {name_list(wanted, 12)} in that order, or add a header."
        )
    lacking = [column for column in wanted if column not in found] or wanted
    raise InputError(
        f"The table has no column {name_list(lacking)}; add or rename columns to match "
        f"(it has {name_list(table.columns)})."
    )


def _numbers(table: Table, column: str) -> Array:
    cells = table.frame[column]
    if cells.dtype == float:
        return cells.to_numpy()
    # Among a few rows, stray words can outnumber the numbers.
    cells = cells.fillna("")
    digits = pa.chunked_array([cells.where(read_numbers(cells).is_number, "").tolist()])
    read = read_column(digits)
    if read.doubt:
        read = read_column(digits, settle_mark(read, set(), None, table.rows))
    return read.values.to_numpy() if read.values.dtype == float else np.full(len(cells), np.nan)


def _codes(table: Table, column: str, categories: list[str]) -> tuple[Indices, np.ndarray]:
    """Each row's place among the categories, or -1, and whether its cell is empty."""
    cells = table.frame[column]
    known: dict[object, int] = {fold(name): j for j, name in enumerate(categories)}
    if cells.dtype == float:  # categories such as 1, 2 and 3+ may have been read as numbers
        values = read_numbers(pd.Series(categories, dtype="str")).values(".")
        known |= {value: j for j, value in enumerate(values.tolist())}
        cells = cells.astype(object)
        if column in table.unread:
            cells[table.unread[column].index] = table.unread[column].to_numpy()
    codes, different = pd.factorize(cells)
    places = [known.get(fold(v) if isinstance(v, str) else v, -1) for v in different]
    return np.array([*places, -1])[codes], codes < 0


def _run(
    network: Network, x: Array, rows: Indices, unknown: list[tuple[list[int], np.ndarray]]
) -> Array:
    y = np.empty(len(rows))
    for first in range(0, len(rows), _BLOCK):
        progress.report(first / len(rows), "Predicting")
        block = rows[first : first + _BLOCK]
        points = x[block]
        y[first : first + _BLOCK] = network(points)
        # With several unknown categories in one row, each runs through its known ones in step.
        turns = np.max([np.zeros(len(block), int), *(len(p) * u[block] for p, u in unknown)], 0)
        total = np.zeros(len(block))
        for turn in range(turns.max()):
            for place, is_unknown in unknown:
                points[np.ix_(is_unknown[block], np.array(place))] = np.eye(len(place))[
                    turn % len(place)
                ]
            total[turns > turn] += network(points[turns > turn])
        np.divide(total, turns, out=y[first : first + _BLOCK], where=turns > 0)
    return y


def _stops(values: Array) -> Array:
    """The column's own values if they are few; else even steps, leaving out the far ends."""
    different = np.unique(values)
    if len(different) <= _EFFECT_POINTS:
        return different
    low, high = np.quantile(values, [0.01, 0.99])
    if low == high:
        low, high = different[0], different[-1]
    return np.linspace(low, high, _EFFECT_POINTS)
