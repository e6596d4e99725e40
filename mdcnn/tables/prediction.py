"""Running a network on a table's rows, in the table's own names and units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mdcnn import progress
from mdcnn.arrays import Array, Indices
from mdcnn.errors import InputError, quote
from mdcnn.frames import fold, matches, spelling
from mdcnn.network import Input, Network
from mdcnn.table_choices import Choices
from mdcnn.tables.columns import Column, read_column
from mdcnn.tables.dates import DAYS, date_text
from mdcnn.tables.numerals import read_numbers
from mdcnn.tables.reading import read_file
from mdcnn.tables.table import Table
from mdcnn.tables.wording import name_list
from mdcnn.text import plural

_SLACK = 1e-9  # of a range: a value at its very end may be off by round-off
_BLOCK = 2048  # rows between two reports of progress


def predict(network: Network, table: Table) -> pd.DataFrame:
    """The columns "prediction" and "flag", for each row in turn, indexed by its row number.

    A row with a missing value, or beyond where the network is exact, gets NaN. A row with an
    unknown category gets the mean over the known ones.
    """
    inputs = network_inputs(network)
    places = input_places(inputs)
    found, fitted = _match_columns(network, list(places), table), _fitted_choices(network)
    x = np.zeros((len(table.rows), network.dim))
    flags = _Flags(len(x))
    unknown = []
    for column, place in places.items():
        source = inputs[place[0]]
        if source.category is None:
            x[:, place[0]] = _numbers(table, found[column], source, fitted, flags)
        else:
            names = [str(inputs[j].category) for j in place]
            cells = _read(table, found[column], fitted, "categories").values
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
        flags.add(too_far, "too far outside the fitted range to predict", withhold=True)

    y = np.full(len(x), np.nan)
    y[flags.usable] = _run(network, x, np.flatnonzero(flags.usable), unknown)
    if network.outcome_range:  # each input can be in range, and their combination unlike any row
        low, high = network.outcome_range
        odd = np.abs(y - (low + high) / 2) > 0.6 * (high - low)
        flags.add(odd, f"prediction is outside the outcomes fitted ({low:.6g} to {high:.6g})")
    return pd.DataFrame({"prediction": y, "flag": flags.text}, pd.Index(table.rows, name="row"))


def as_fitted(network: Network, table: Table) -> Table:
    """A file that names no code page is taken to be in that of the table that was fitted."""
    encoding = _fitted_choices(network).encoding
    if table.data is None or not (table.assumed_western and encoding):
        return table
    return read_file(table.data, table.name, replace(table.choices, encoding=encoding))


def network_inputs(network: Network) -> tuple[Input, ...]:
    """A network that was not fitted to a table takes a column for each of its names."""
    box = network.input_domain
    return network.inputs or tuple(map(Input, network.names, box.low.tolist(), box.high.tolist()))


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


def input_places(inputs: Sequence[Input]) -> dict[str, list[int]]:
    """Which of the inputs come from each column."""
    places: dict[str, list[int]] = {}
    for j, source in enumerate(inputs):
        places.setdefault(source.column, []).append(j)
    return places


def _fitted_choices(network: Network) -> Choices:
    settings = network.settings or {}
    return Choices.of(
        {n: settings.get(n) for n in ("encoding", "decimal", "date_order", "missing")}
    )


def _match_columns(network: Network, inputs: list[str], table: Table) -> dict[str, str]:
    """The table's column for each of the network's."""
    spelled = inputs if network.inputs else spelling(table.columns, inputs)
    wanted = list(spelled or inputs)
    found = {c: alike[0] for c in wanted if len(alike := matches(table.columns, c)) == 1}
    if len(set(found.values())) == len(wanted):
        return dict(zip(inputs, found.values(), strict=True))
    # A header that names some of the inputs was meant to name them all.
    if not (table.has_header and spelled) and len(table.columns) == len(wanted):
        return dict(zip(inputs, table.columns, strict=True))
    if table.assumed_western:
        table.require_settled([])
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


def _read(table: Table, name: str, fitted: Choices, kind: str, unit: str = "") -> Column:
    """A column, read as the fitted one was. That also settles what this file leaves open."""
    if table.is_uncalculated(name):
        raise table.doubts[name]
    cells = table.cells.get(name, table.frame[name].set_axis(table.rows))
    choices = table.choices.answered({"missing": fitted.missing})
    column = read_column(cells, choices, table.separator, kind, unit)
    if column.question is None:
        return column
    if (habit := getattr(fitted, column.needs)) is None:
        raise column.question
    return read_column(cells, choices.answered({column.needs: habit}), table.separator, kind, unit)


def _numbers(table: Table, name: str, source: Input, fitted: Choices, flags: _Flags) -> Array:
    is_date, label = source.unit == DAYS, quote(source.column)
    column = _read(table, name, fitted, "dates" if is_date else "numbers", source.unit)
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
                category = np.eye(len(place))[turn % len(place)]
                points[np.ix_(is_unknown[block], np.array(place))] = category
            total[turns > turn] += network(points[turns > turn])
        np.divide(total, turns, out=y[first : first + _BLOCK], where=turns > 0)
    return y
