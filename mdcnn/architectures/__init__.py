"""Approximant -> Network. Menus, command-line choices and the shared tests read ARCHITECTURES."""

from types import ModuleType

from mdcnn.architectures import (
    compact_ridge,
    compact_sum,
    dcnn,
    dcnn_downsampled,
    deep,
    deep_dense,
    fnn,
    inner_product,
    paper_ridge,
    paper_sum,
)
from mdcnn.architectures.architecture import CHANNELS, Architecture, Layout

__all__ = [
    "ARCHITECTURES",
    "CHANNELS",
    "COMPACT",
    "DEEP",
    "DENSE",
    "PAPER",
    "Architecture",
    "Layout",
]

PAPER, COMPACT = "mdcnn-paper", "mdcnn-compact"
DEEP, DENSE = "mdcnn-deep", "fnn-deep"


def _mdcnn(label: str, summary: str, ridge: ModuleType, general: ModuleType) -> Architecture:
    return Architecture(
        label,
        summary,
        build=lambda fit, layout: (ridge if layout.ridge else general).build(fit, layout),
        outline=lambda layout, terms: (ridge if layout.ridge else general).outline(layout, terms),
        notes=inner_product.notes,
    )


ARCHITECTURES = {
    PAPER: _mdcnn(
        "MDCNN (paper)",
        "A multichannel deep convolutional network, as the paper's Theorems 6 and 9 build it.",
        paper_ridge,
        paper_sum,
    ),
    COMPACT: _mdcnn(
        "MDCNN (compact)",
        "A multichannel deep convolutional network in fewer layers: our way, not the paper's.",
        compact_ridge,
        compact_sum,
    ),
    "fnn": fnn.ARCHITECTURE,
    "dcnn": dcnn.ARCHITECTURE,
    "dcnn-downsampled": dcnn_downsampled.ARCHITECTURE,
    DEEP: deep.ARCHITECTURE,
    DENSE: deep_dense.ARCHITECTURE,
}
