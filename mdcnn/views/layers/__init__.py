"""One input on its way through the layers."""

from mdcnn.views.layers.playing import lead

__all__ = ["lead"]
