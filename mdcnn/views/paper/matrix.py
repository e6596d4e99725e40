"""The paper's question about matrix convolution: it is Definition 4 on the flattened image."""

from typing import NamedTuple

import numpy as np

from mdcnn.arrays import Array
from mdcnn.network import Layer, Network
from mdcnn.panels import View
from mdcnn.text import number, plural
from mdcnn.views.paper.charts import Place, Sheet

_TAPS = 2  # on each axis, so that the flattened image fits a phone


class Pair(NamedTuple):
    matrix: Network  # on the image
    flat: Network  # one axis, on the image with a 0 after each row


def both_ways(kernel: Array, side: int) -> Pair:
    """The whole matrix convolution of a square image, as a layer on two axes and on one.

    With taps - 1 zeros after each row, going down a row is going along by the padded width. So the
    filter's rows lie that far apart, and a downsampling set picks the positions that are wanted.
    """
    taps, pitch = len(kernel), side + len(kernel) - 1
    sparse = np.pad(kernel, [(0, 0), (0, pitch - taps)]).ravel()[: taps - pitch or None]
    # Of the full convolution, these are the positions whose window lies inside the image.
    inside = np.arange(taps - 1, side)
    keep = inside[:, None] * pitch + inside

    def network(filters: Array, keep: np.ndarray, grid: tuple[int, ...]) -> Network:
        layer, ones = (
            Layer(filters[None, None], keep, np.zeros((1, keep.size))),
            np.ones(np.prod(grid)),
        )
        return Network(0 * ones, ones, (layer,), np.ones((1, keep.size)), 0.0, grid=grid)

    return Pair(network(kernel, keep, (side, side)), network(sparse, keep.ravel(), (side * pitch,)))


def flattened(image: Array, taps: int) -> Array:
    return np.pad(image, [(0, 0), (0, taps - 1)]).ravel()


def view(pixels: Array, weights: Array) -> View:
    """Nine `pixels` and four `weights`, row by row."""
    image, kernel = pixels.reshape(3, 3), weights.reshape(_TAPS, _TAPS)
    pair, line = both_ways(kernel, len(image)), flattened(image, _TAPS)
    square = next(pair.matrix.activations([image.ravel()]))[0, :, 0]
    row = next(pair.flat.activations([line]))[0, :, 0]
    sparse = pair.flat.layers[0].filters[0, 0]
    sheet, scale = Sheet(), max(np.abs(image).max(), square.max())
    heaviest = np.abs(kernel).max()

    def draw(at: Place, name: str, values: Array, are_weights: bool) -> None:
        sheet.row(at, name, values, heaviest if are_weights else scale, are_weights=are_weights)

    grids = (("Image", image, 0), ("Filter", kernel, 4), ("Result", square.reshape(2, 2), 7))
    for name, values, left in grids:
        sheet.label((left, 0), name)
        for down, cells in enumerate(values):
            draw((left, 0.9 + down), f"{name}, row {down + 1}", cells, values is kernel)
    lines = {
        "The image in one row, with a 0 after each of its rows": line,
        "The filter in one row, with zeros between its rows": sparse,
        "The result: slide, keep four sums, ReLU": row,
    }
    for index, (name, values) in enumerate(lines.items()):
        sheet.label((0, top := 4.2 + 2 * index), name)
        draw((0, top + 0.9), name, values, values is sparse)
    for cell in range(len(row)):
        (_, pixel), (taps, along) = (each.geometry[0].reads(cell) for each in pair)
        reads = [(p % 3, 0.9 + p // 3) for p in pixel]
        reads += [(p, 5.1) for p in along[taps % (len(line) // 3) < _TAPS]]
        twins = (7 + cell % 2, 0.9 + cell // 2), (cell, 9.1)
        for reader in twins:
            sheet.link(reader, [*reads, *twins])
    gap = float(np.abs(square - row).max())
    sentence = "Pictures need no new theory: lay one out in a row, and the same layer does the job."
    evidence = (
        "The paper ends by asking about filters that slide both ways. In one row, that is a filter "
        f"of {plural(len(sparse), 'weight')}, some of them 0. The two results differ by "
        f"{number(gap)} (measured)."
    )
    caption = (
        "Point at a cell of either result to see what it reads. As in any true convolution, the "
        "filter lies on its window reversed."
    )
    return View(
        sentence, (sheet.figure("Matrix convolution", 34, (7, 0.9)),), caption, evidence=evidence
    )
