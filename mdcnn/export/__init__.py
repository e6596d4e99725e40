"""A network, a table or a chart -> the bytes of a file. `mdcnn.files.write` puts them on disk."""

from mdcnn.export.figures import FIGURE_ENDINGS, export_figure
from mdcnn.export.networks import NETWORK_ENDINGS, export_network
from mdcnn.export.tables import TABLE_ENDINGS, export_table

__all__ = [
    "FIGURE_ENDINGS",
    "NETWORK_ENDINGS",
    "TABLE_ENDINGS",
    "export_figure",
    "export_network",
    "export_table",
]
