"""The shallow fully connected network: one hidden unit for each term of the sum."""

import numpy as np

from mdcnn.architectures.architecture import Architecture, Layout
from mdcnn.network import Layer, Network, Readout
from mdcnn.outline import Outline, Stretch
from mdcnn.ridge_sum import RidgeSum


def build(fit: RidgeSum, layout: Layout) -> Network:
    """A unit is a channel of width 1: d taps, of which only position d - 1 sees every input."""
    domain = fit.domain
    directions, bias, weights = fit.directions, -fit.thresholds, fit.weights
    names = [f"term {number}" for number in range(1, fit.terms + 1)]
    offsets = np.zeros(fit.terms)
    caption = f"Every unit weighs all {domain.dim} inputs, so one layer forms {fit.terms:,} terms"
    if not layout.ridge:
        offset = domain.bound(fit.linear)  # carries the linear part through ReLU
        directions = np.vstack([directions, fit.linear])
        bias, offsets = np.append(bias, offset), np.append(offsets, offset)
        weights = np.append(weights, 1.0)
        names.append("linear")
        caption += " and the linear part"
    readout = Readout(weights[:, None], fit.constant - float(weights @ offsets))
    layer = Layer(
        filters=directions[:, None, ::-1].copy(),
        keep=np.array([domain.dim - 1], dtype=np.int64),
        bias=bias[:, None],
        names=tuple(names),
        offsets=offsets[:, None],
        stage="All terms at once",
        caption=caption + ".",
        running=readout,
    )
    return Network(domain.centre, domain.radius, (layer,), *readout, domain)


def outline(layout: Layout, terms: int) -> Outline:
    units = terms if layout.ridge else terms + 1
    return Outline.of([Stretch(layers=1, channels=units, width=1, taps=layout.dim)])


ARCHITECTURE = Architecture(
    "Shallow dense network",
    "The classical fully connected network, with one hidden layer and one unit for each term.",
    build,
    outline,
    fixed_depth=True,
)
