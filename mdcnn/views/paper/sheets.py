"""The small example, cell by cell: its channels, its Toeplitz matrices, and Lemma 11."""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.charts.figure import Figure
from mdcnn.panels import View
from mdcnn.settings_table import KEEPS
from mdcnn.text import plural
from mdcnn.views.paper import example as examples
from mdcnn.views.paper.charts import Sheet, written
from mdcnn.views.paper.example import Example

_HEADED = 1.7  # the height of a row with a label above it
_KNOWN = {(1.0, -1.0): ", finds rises", (-1.0, 1.0): ", finds falls"}


def _listed(values: Array) -> str:
    return f"({', '.join(map(written, values))})"


def channels(example: Example) -> Figure:
    sheet, states, layers = Sheet(), example.states(), example.network.layers
    a, b = layers[0].filters[:, 0]
    is_sum = layers[1].filters.shape[2] == 1 and (layers[1].filters == 1).all()
    names = [
        ["The input: one channel"],
        [
            f"Layer 1, channel {n}: filter {_listed(w)}{_KNOWN.get(tuple(w), '')}"
            for n, w in enumerate((a, b), 1)
        ],
        [f"Layer 2: {'adds' if is_sum else 'filters and adds'} both channels"],
    ]
    scale, top, before = max(np.abs(state).max() for state in states), -0.15, list[float]()
    for number, state in enumerate(states):
        rows = []
        for channel, values in enumerate(state):
            sheet.label((0, top), names[number][channel])
            rows.append(row := top + 0.85)
            sheet.row((0, row), names[number][channel], values, scale)
            top += _HEADED
            for cell in range(len(values) * bool(number)):
                _, read = example.network.geometry[number - 1].reads(cell)
                sheet.link((cell, row), [(column, above) for above in before for column in read])
        before = rows
    return sheet.figure("What a channel is", 42, (_strongest(example), 0.7 + _HEADED))


def _strongest(example: Example) -> int:
    return int(example.states()[1][0].argmax())


def worked_cell(example: Example) -> str:
    """The sum that makes the cell which is outlined at first."""
    cell, network = _strongest(example), example.network
    taps, read = network.geometry[0].reads(cell)
    pairs = list(zip(network.layers[0].filters[0, 0, taps], example.x[read], strict=True))

    def factor(value: float) -> str:
        return f"({written(value)})" if value < 0 else written(value)

    total = sum(weight * value for weight, value in pairs)
    products = " + ".join(f"{factor(weight)} × {factor(value)}" for weight, value in pairs)
    return f"cell {cell + 1} of channel 1 is {products} = {written(total)}" + (
        ", which ReLU makes 0" * bool(total < 0)
    )


def _product(title: str, filters: Array, state: Array, keep: Indices) -> Figure:
    """One output channel: a Toeplitz matrix for each of the (in, taps) filters, under its input."""
    sheet, width = Sheet(), state.shape[1]
    matrices = [examples.toeplitz(taps, width) for taps in filters]
    result = sum(matrix @ values for matrix, values in zip(matrices, state, strict=True))
    scale, end = max(np.abs(state).max(), np.abs(result).max()), len(state) * (width + 0.4)
    sheet.label((0, 0), title)
    for channel, (matrix, values) in enumerate(zip(matrices, state, strict=True)):
        left = channel * (width + 0.4)
        sheet.row((left, 1), f"Input channel {channel + 1}", values, scale)
        for row, weights in enumerate(matrix):
            name = f"Matrix {channel + 1}, row {row + 1}"
            sheet.row(
                (left, 2.4 + row), name, weights, np.abs(filters).max(), row not in keep, True
            )
    sheet.label((end, 1.4), "Sum")
    for row, value in enumerate(np.asarray(result)):
        sheet.row((end, 2.4 + row), f"Sum {row + 1}", value[None], scale, row not in keep)
        read = [
            (channel * (width + 0.4) + column, at)
            for channel, matrix in enumerate(matrices)
            for column in np.flatnonzero(matrix[row])
            for at in (1, 2.4 + row)
        ]
        sheet.link((end, 2.4 + row), read)
    return sheet.figure(f"Toeplitz matrix: {title.lower()}", 30)


def downsamplings(example: Example) -> View:
    filters, width = example.network.layers[0].filters[0], len(example.x)
    taps = filters.shape[1]
    sets = {f"{KEEPS[end]} {width}": examples.kept(end, width, taps) for end in ("first", "last")}
    figures = (_product(title, filters, example.x[None], keep) for title, keep in sets.items())
    sentence = "Sliding a filter is multiplying by a matrix whose rows all hold that filter."
    evidence = (
        f"The filter {_listed(filters[0])} on {width} cells gives {width + taps - 1} sums "
        f"(counted). Downsampling keeps only the first or the last {width}, so the network never "
        "widens."
    )
    caption = (
        "The input lies on top. Multiply a grey row of this Toeplitz matrix by it, cell by cell, "
        "and add, to get that row's sum. Faint rows are dropped."
    )
    return View(sentence, tuple(figures), caption, evidence=evidence)


def multichannel(example: Example) -> View:
    layer = example.network.layers[1]
    figure = _product(
        "Layer 2 reads both channels", layer.filters[0], example.states()[1], layer.keep
    )
    sentence = "With several channels, each has its own filter, and the results are added."
    return View(sentence, (figure,), "A real layer also adds a set number, its bias, to each cell.")


def lemma_11(x: Array, filter_size: int) -> View:
    a, network = examples.lemma_11(x, filter_size)
    states = [cells[:, :, 0] for cells in examples.signals(network, x[None])]
    sheet, left, top = Sheet(), 1.6, 2.3
    scale = max(np.abs(state).max() for state in states)
    for row, (name, values) in enumerate({"weights": a, "input": x}.items()):
        sheet.label((0, row), name)
        sheet.row((left, row), name, values, scale, are_weights=values is a)
    for number, (layer, state) in enumerate(zip(network.layers, states, strict=True), 1):
        sheet.label((left, top), f"Layer {number} adds {layer.caption}")
        for row, (name, values) in enumerate(zip(layer.names or (), state, strict=True), 1):
            sheet.label((0, top + row), name)
            sheet.row((left, top + row), f"Layer {number}, {name}", values, scale)
        sheet.link(answer := (left + len(x) - 1, top + 1), [])
        top += 4.2
    shape = network.outline
    sentence = f"A short filter cannot see all {len(x)} inputs, so the layers pass them along."
    evidence = (
        f"After {plural(shape.depth, 'layer')} the last cell of “sum” holds "
        f"{written(network(x[None])[0])} (measured), and the weights times the input make "
        f"{written(float(a @ x))}."
    )
    caption = (
        "“shifted” slides the inputs along, “sum” gathers them in its last cell, and “data” keeps "
        "a copy. Each cell also carries an offset, hidden here, so that ReLU never cuts it to 0."
    )
    figure = sheet.figure("Lemma 11, cell by cell", 28, answer)
    return View(sentence, (figure,), caption, evidence=evidence)
