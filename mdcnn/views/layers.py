"""One input on its way through the layers."""

from mdcnn.arrays import Array
from mdcnn.charts import activations
from mdcnn.charts.figure import Figure
from mdcnn.network import Network
from mdcnn.studies import layers


def activations_figure(network: Network, x: Array, raw: bool = False) -> Figure:
    """Each channel's cells across all layers, for one (d,) input in the user's units."""
    return activations.all_layers(layers.cell_map(network, x, raw), layers.stages(network))
