"""A design with one of its numbers changed throughout."""

from dataclasses import replace

from mdcnn.design.notation import Design, Word
from mdcnn.errors import InputError


def convolutions(design: Design) -> list[Word]:
    """Its layers that are not dense."""
    return [word for word in design.layers if word.taps]


def with_channels(design: Design, channels: int) -> Design:
    """A dense layer keeps its width, unless all the layers are dense."""
    if convolutions(design):
        return _with(design, channels=channels)
    return replace(design, layers=(Word(channels, None),) * len(design.layers))


def with_taps(design: Design, taps: int) -> Design:
    if not convolutions(design):
        raise InputError("A dense design has no taps; add a convolution, or vary another number.")
    return _with(design, taps=taps)


def with_stride(design: Design, stride: int) -> Design:
    return _with(design, stride=stride)


def with_depth(design: Design, depth: int) -> Design:
    """Cut layers from the end, or repeat the last convolution without its stride."""
    layers = list(design.layers)
    last = max(range(len(layers)), key=lambda place: (bool(layers[place].taps), place))
    layers[last + 1 : last + 1] = [layers[last]._replace(stride=1)] * (depth - len(layers))
    return replace(design, layers=tuple(layers[:depth]))


def _with(design: Design, **numbers: int) -> Design:
    layers = (word._replace(**numbers) if word.taps else word for word in design.layers)  # type: ignore[arg-type]
    return replace(design, layers=tuple(layers))
