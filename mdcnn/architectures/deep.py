"""A compiled formula as an MDCNN.

A filter is the same at every position, so wherever a channel has no work, its bias switches it off.
"""

import numpy as np

from mdcnn.architectures.architecture import Architecture, Layout
from mdcnn.architectures.wiring import Channel, Wiring
from mdcnn.arrays import Array
from mdcnn.deep import placement
from mdcnn.deep.linear import Linear, size
from mdcnn.deep.machine import MEMORY, Cell, Unit
from mdcnn.deep.placement import Placed
from mdcnn.deep.program import Program
from mdcnn.network import Network
from mdcnn.outline import Outline, Stretch


def build(program: Program, layout: Layout) -> Network:
    outline(layout, program).check_limits()
    wiring = Wiring(program, layout.filter_size)
    cells = {unit.cell.place: unit.cell for each in program.layers if (unit := each.step.stored)}
    largest = max([1.0, *(size(cell.span) for cell in cells.values())])
    for layer, stage in zip(program.layers, program.stage_names(), strict=True):
        wiring.filter_size, source = layer.taps, MEMORY if wiring.layers else "input"
        channels = {u.cell.channel: _channel(u, layer, source, largest) for u in layer.step.units}
        if layer.has_memory:
            earlier = source if source in wiring.names else None
            channels = {MEMORY: _memory(layer, earlier, cells)} | channels
        so_far = placement.weights(layer, program.output) if layer is program.layers[-1] else None
        wiring.add(stage, layer.step.caption, channels, so_far, np.array(layer.keep, np.int64))
    return wiring.network()


def outline(layout: Layout, program: Program) -> Outline:
    return Outline.of(Stretch(1, e.channels, len(e.keep), e.taps) for e in program.layers)


def _filters(value: Linear, layer: Placed, at: int, source: str) -> dict[str, Array]:
    """Those that give the value at this position of the new layer."""
    filters: dict[str, Array] = {}
    for cell, weight in value.terms.items():
        name = source if cell.channel == MEMORY else cell.channel
        tap = layer.keep[at] - placement.position(cell, layer.before, bool(layer.step.lanes))
        filters.setdefault(name, np.zeros(layer.taps))[tap] += weight
    return filters


def _channel(unit: Unit, layer: Placed, source: str, largest: float) -> Channel:
    value, head, is_on = unit.value, layer.after.head, np.zeros(len(layer.keep), bool)
    is_on[layer.positions(unit)] = True
    most = sum(abs(w) * max(size(cell.span), largest) for cell, w in value.terms.items())
    threshold = np.where(is_on, -value.constant, 2 * most)
    return Channel(_filters(value, layer, head, source), is_on * unit.cell.offset, threshold)


def _memory(layer: Placed, source: str | None, cells: dict[int, Cell]) -> Channel:
    """Every cell stays as it is, and one may be added. The inputs have an offset of 1."""
    places, stored = layer.after.places, layer.step.stored
    offsets = np.array([cells[place].offset if place in cells else 1.0 for place in places])
    filters, threshold = dict[str, Array](), np.zeros(len(places))
    if stored:
        filters, threshold[0] = _filters(stored.value, layer, 0, MEMORY), -stored.value.constant
    if source:
        moved = layer.taps - 1 if stored else layer.keep[0] - layer.before.places.index(places[0])
        filters[source] = np.eye(layer.taps)[moved]
    return Channel(filters, offsets, threshold)


ARCHITECTURE = Architecture(
    "MDCNN (deep)",
    "Compiles the formula into squares and products, so that each layer gains digits: our way.",
    build,
    outline,
    from_formula=True,
    channels=8,
)
