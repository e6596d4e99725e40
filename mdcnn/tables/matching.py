"""New rows are read, and their columns found, as those that a network was fitted to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mdcnn.errors import InputError, quote
from mdcnn.frames import fold, matches, spelling
from mdcnn.network import Input, Network
from mdcnn.table_choices import Choices, grid_text
from mdcnn.tables.columns import Column, read_column
from mdcnn.tables.on_grid import offered_cells
from mdcnn.tables.pictures import open_album, read_unlabelled
from mdcnn.tables.reading import read_file
from mdcnn.tables.roles import numbered_columns
from mdcnn.tables.table import Table
from mdcnn.tables.wording import name_list
from mdcnn.text import inputs_text, plural


def read_new(network: Network, data: bytes, name: str, choices: Choices) -> Table:
    """A file to predict. Pictures are brought to the network's grid."""
    fitted = fitted_choices(network)
    if album := open_album(data, name, choices.encoding or fitted.encoding):
        if len(network.grid or ()) != 2:
            raise InputError(
                f"{quote(name)} holds pictures, but the network takes "
                f"{inputs_text(network.dim, network.grid)}; give it a table."
            )
        chosen = replace(choices, grid=network.grid, invert=choices.invert or fitted.invert)
        return replace(read_unlabelled(album, name, chosen), data=data)
    table = read_file(data, name, choices)
    if table.assumed_western and fitted.encoding:  # it names no code page of its own
        return read_file(data, name, replace(table.choices, encoding=fitted.encoding))
    return table


def network_inputs(network: Network) -> tuple[Input, ...]:
    """A network that was not fitted to a table takes a column for each of its names."""
    box = network.input_domain
    return network.inputs or tuple(map(Input, network.names, box.low.tolist(), box.high.tolist()))


def input_places(inputs: Sequence[Input]) -> dict[str, list[int]]:
    """Which of the inputs come from each column."""
    places: dict[str, list[int]] = {}
    for j, source in enumerate(inputs):
        places.setdefault(source.column, []).append(j)
    return places


def fitted_choices(network: Network) -> Choices:
    settings = network.settings or {}
    return Choices.of(
        {n: settings.get(n) for n in ("encoding", "decimal", "date_order", "missing", "invert")}
    )


def match_columns(network: Network, inputs: list[str], table: Table) -> dict[str, str]:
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


def read_as_fitted(table: Table, name: str, fitted: Choices, kind: str, unit: str = "") -> Column:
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


def match_cells(network: Network, table: Table) -> list[str]:
    """The table's column for each cell of the network's grid: by name, or else in order."""
    alike = defaultdict(list)
    for column in table.columns:
        alike[fold(column)].append(column)
    found = [matches(alike[fold(name)], name) for name in network.names]
    if all(len(columns) == 1 for columns in found):
        return [columns[0] for columns in found]
    offered = offered_cells(table, (network.outcome or "") * table.has_header)
    # Where the header names some of the cells, another column must not stand in for one.
    is_partly_named = table.has_header and network.inputs and any(found)
    others = offered if table.has_header else list(table.columns)
    for columns in [numbered_columns(offered), *[others] * (not is_partly_named)]:
        if len(columns) == network.dim:
            return columns
    if is_partly_named:
        lacking = [name for name, columns in zip(network.names, found, strict=True) if not columns]
        raise InputError(
            f"The table has no column {name_list(lacking or network.names, 3)}; "
            "add or rename columns to match."
        )
    raise InputError(
        f"Each row has {plural(len(offered), 'number')}, but the network's grid "
        f"{grid_text(network.grid or ())} takes {network.dim:,}; give just those, in their order."
    )
