"""Running a network on a table's rows, in the table's own names and units."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import quote
from mdcnn.frames import fold
from mdcnn.network import Input, Network
from mdcnn.table_choices import Choices
from mdcnn.tables import matching
from mdcnn.tables.columns import missing_numbers
from mdcnn.tables.dataset import REACH
from mdcnn.tables.dates import DAYS, date_text
from mdcnn.tables.numerals import read_numbers
from mdcnn.tables.pixels import WHITE
from mdcnn.tables.table import Table

_SLACK = 1e-9  # of a range: a value at its very end may be off by round-off
_BLOCK = 2048  # rows between two reports of progress
_TOO_FAR = "too far outside the fitted range to predict"

_Unknown = tuple[list[int], np.ndarray]  # a column's inputs, and the rows that match none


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


def predict(network: Network, table: Table) -> pd.DataFrame:
    """For each row in turn, indexed by its row number: "prediction", any details, and "flag".

    The details are each class's probability, or each of several outputs. A row with a missing
    value, or beyond where the network is exact, gets NaN. A row with an unknown category gets the
    mean over the known ones.
    """
    flags, unknown = _Flags(len(table.rows)), list[_Unknown]()
    x = _cells(network, table, flags) if network.grid else _columns(network, table, flags, unknown)
    y = np.full((len(x), np.size(network.constant)), np.nan)
    y[flags.usable] = _run(network, x, np.flatnonzero(flags.usable), unknown)
    if network.outcome_range:  # each input can be in range, and their combination unlike any row
        low, high = network.outcome_range
        odd = np.abs(y[:, 0] - (low + high) / 2) > 0.6 * (high - low)
        flags.add(odd, f"prediction is outside the outcomes fitted ({low:.6g} to {high:.6g})")
    found = _answers(network, y, flags.usable) | {"flag": flags.text}
    return pd.DataFrame(found, pd.Index(table.rows, name="row"))


def _answers(network: Network, y: Array, usable: np.ndarray) -> dict[str, object]:
    """Where several outputs have no names, the prediction is the place of the largest, from 0."""
    if y.shape[1] == 1:
        return {"prediction": y[:, 0]}
    if network.classes:
        names, values = [f"probability of {name}" for name in network.classes], softmax(y, axis=1)
    else:
        names, values = [f"output {place}" for place in range(y.shape[1])], y
    labels = pd.array(network.classes, "str") if network.classes else pd.array(range(len(names)))
    best = labels.take(np.where(usable, y.argmax(axis=1), -1), allow_fill=True)
    return {"prediction": best, **dict(zip(names, values.T, strict=True))}


def grid_cells(network: Network, table: Table, places: Indices) -> Array:
    """What a network with a grid is given for the rows in these places."""
    return _cells(network, table, _Flags(len(table.rows)))[places]


def _cells(network: Network, table: Table, flags: _Flags) -> Array:
    domain, fitted = network.domain, matching.fitted_choices(network)
    # A model from elsewhere states no range. Most take pictures from 0 to 1.
    low, high = (domain.low.min(), domain.high.max()) if domain else (0.0, 1.0)
    if table.pictures and table.block is not None:
        flags.add(np.isnan(table.block[:, 0]), "no picture, or a damaged one", withhold=True)
        flags.add(flags.usable & (domain is None), "its shades were taken to run from 0 to 1")
        return (
            table.block if (low, high) == (0, WHITE) else low + table.block * (high - low) / WHITE
        )
    x = np.empty((len(table.rows), network.dim))
    columns = zip(
        matching.match_cells(network, table), matching.network_inputs(network), strict=True
    )
    for j, (name, source) in enumerate(columns):
        if name in table.cells:
            x[:, j] = matching.read_as_fitted(table, name, fitted, "numbers", source.unit).values
        else:
            x[:, j] = table.frame[name]
    for code in missing_numbers(fitted):
        x[x == code] = np.nan
    least, most = x.min(axis=1), x.max(axis=1)
    flags.add(np.isnan(least), "missing value in a cell of the grid", withhold=True)
    if domain:
        size = np.maximum(high + low - 2 * least, 2 * most - high - low) / (high - low)
        flags.add(size > 1.2, f"outside the fitted range ({low:.6g} to {high:.6g})")
        flags.add(size > REACH, _TOO_FAR, withhold=True)
        is_faint = (most > least) & (most - least < (high - low) / 200)
        flags.add(is_faint, f"tiny beside the fitted range ({low:.6g} to {high:.6g})")
    return x


def _columns(network: Network, table: Table, flags: _Flags, unknown: list[_Unknown]) -> Array:
    inputs, fitted = matching.network_inputs(network), matching.fitted_choices(network)
    places = matching.input_places(inputs)
    found = matching.match_columns(network, list(places), table)
    x = np.zeros((len(table.rows), network.dim))
    # The scaling in a file of the paper's layers stands for a range. A stock model's does not.
    is_stock = network.readout.ndim == 3 or any(layer.shared_bias for layer in network.layers)
    is_foreign = not (network.domain or network.inputs) and is_stock
    for column, place in places.items():
        source = inputs[place[0]]
        if is_foreign:
            source = replace(source, low=-np.inf, high=np.inf)
        if source.category is None:
            x[:, place[0]] = _numbers(table, found[column], source, fitted, flags)
        else:
            names = [str(inputs[j].category) for j in place]
            cells = matching.read_as_fitted(table, found[column], fitted, "categories").values
            codes, missing = _category_places(cells, names)
            x[:, place] = codes[:, None] == np.arange(len(place))
            unknown.append((place, (codes < 0) & ~missing))
            flags.add(unknown[-1][1], f"unknown category in {quote(column)}")
            flags.add(missing, f"missing value in {quote(column)}", withhold=True)
    if network.domain is not None:
        domain = network.domain
        size = np.linalg.norm(domain.to_unit(x), 2 if domain.ball else np.inf, axis=1)
        flags.add((size > 1 + _SLACK) & domain.ball, "outside the ball that was fitted")
        too_far = size > domain.reach * (1 + _SLACK)
        flags.add(too_far, _TOO_FAR, withhold=True)
    return x


def _numbers(table: Table, name: str, source: Input, fitted: Choices, flags: _Flags) -> Array:
    is_date, label = source.unit == DAYS, quote(source.column)
    column = matching.read_as_fitted(
        table, name, fitted, "dates" if is_date else "numbers", source.unit
    )
    values = column.values.to_numpy()
    if column.unit == "%" and not source.unit and "%" in source.column and source.high > 1:
        values = 100 * values
    elif column.unit not in (source.unit, "") and column.unit not in source.column:
        flags.add(~np.isnan(values), f"{label} is in {quote(column.unit)}, but was fitted unitless")
    slack = _SLACK * (source.high - source.low)
    outside = (values < source.low - slack) | (values > source.high + slack)
    span = " to ".join(map(date_text if is_date else "{:.6g}".format, (source.low, source.high)))
    flags.add(outside, f"outside the fitted range of {label} ({span})")
    unread = column.values.index.isin(column.unread.index)
    wanted = "a date" if is_date else f"a number in {source.unit}".removesuffix(" in ")
    flags.add(unread, f"missing value in {label} (the cell is not {wanted})", withhold=True)
    flags.add(np.isnan(values) & ~unread, f"missing value in {label}", withhold=True)
    return values


def _category_places(cells: pd.Series, categories: list[str]) -> tuple[Indices, np.ndarray]:
    """Each row's place among the categories, or -1, and whether its cell is empty."""
    codes, different = pd.factorize(cells)
    known = {fold(name): j for j, name in enumerate(categories)}
    # A spreadsheet program may have turned the category 01 or 1.0 into 1.
    by_value = {value: j for j, value in enumerate(_plain_numbers(categories))}
    pairs = zip(different, _plain_numbers(list(different)), strict=True)
    places = [known.get(fold(text), by_value.get(value, -1)) for text, value in pairs]
    return np.array([*places, -1])[codes], codes < 0


def _plain_numbers(texts: list[str]) -> list[float]:
    readings = read_numbers(pd.Series(texts, dtype="str"))
    return np.where(readings.units == "", readings.values("."), np.nan).tolist()


def _run(network: Network, x: Array, rows: Indices, unknown: list[_Unknown]) -> Array:
    """(len(rows), outputs)."""
    y = np.empty((len(rows), np.size(network.constant)))
    for first in range(0, len(rows), _BLOCK):
        progress.report(first / len(rows), "Predicting")
        block, outputs = rows[first : first + _BLOCK], y[first : first + _BLOCK]
        points = x[block]
        outputs[:] = network(points).reshape(outputs.shape)
        # With several unknown categories in one row, each runs through its known ones in step.
        turns = np.max([np.zeros(len(block), int), *(len(p) * u[block] for p, u in unknown)], 0)
        total = np.zeros(outputs.shape)
        for turn in range(turns.max()):
            for place, is_unknown in unknown:
                category = np.eye(len(place))[turn % len(place)]
                points[np.ix_(is_unknown[block], np.array(place))] = category
            total[turns > turn] += network(points[turns > turn]).reshape(-1, y.shape[1])
        np.divide(total, turns[:, None], out=outputs, where=turns[:, None] > 0)
    return y
