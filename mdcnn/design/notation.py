"""A design as a value, and as the line that people type."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from mdcnn import limits
from mdcnn.checks import check_choice, check_type
from mdcnn.errors import InputError, quote

READOUTS = {"mean": "Mean over positions", "flat": "Every cell"}
STYLES = {
    "centred": "Centred: one bias a channel",
    "paper": "The paper's: same width, a bias a cell",
    "wide": "Zhou's: widening, a bias a cell",
}
_WORD = re.compile(
    r"(\d{1,9})x(\d{1,9}|all)(?:/(\d{1,9}))?(?::([a-z]+))?(?:\*(\d{1,9}))?", re.ASCII
)
_EXAMPLE = "as in 16x5 16x3/2*2 mean"


class DesignError(InputError):
    """A design that cannot be made. `layer` breaks it, from 1; one past the last is the readout."""

    def __init__(self, message: str, layer: int = 0) -> None:
        super().__init__(message)
        self.layer = layer


class Word(NamedTuple):
    """One layer: a convolution, a bias and ReLU. On two axes, taps and stride apply to both."""

    channels: int
    taps: int | None  # None reads every cell at once, which makes a dense layer
    stride: int = 1
    style: str = "centred"

    def __str__(self) -> str:
        stride, style = f"/{self.stride}" * (self.stride != 1), f":{self.style}"
        return f"{self.channels}x{self.taps or 'all'}{stride}{style * (self.style != 'centred')}"


@dataclass(frozen=True)
class Design:
    layers: tuple[Word, ...]
    readout: str = "mean"
    # An ablation that no line and no Network can hold: such a design is only trained and measured.
    lacking: Literal["", "sharing", "locality", "relu"] = ""

    def __post_init__(self) -> None:
        check_choice("readout", self.readout, READOUTS)
        if not self.layers:
            raise DesignError(f"The design has no layers; give at least one, {_EXAMPLE}.")
        limits.LAYERS.refuse_above(len(self.layers), "The design", "use fewer")
        for word in dict.fromkeys(self.layers):
            try:
                _check(word)
            except InputError as error:
                number = self.layers.index(word) + 1
                raise DesignError(f"Layer {number}: {error}", number) from None

    def __str__(self) -> str:
        runs = ((word, len(list(run))) for word, run in groupby(self.layers))
        return " ".join([*(f"{word}" + f"*{n}" * (n > 1) for word, n in runs), self.readout])

    @classmethod
    def parse(cls, line: str) -> "Design":
        """Words of CHANNELSxTAPS[/STRIDE][:STYLE][*REPEATS], and then the readout."""
        check_type("design", line, str, f"text, {_EXAMPLE}")
        limits.DESIGN_LENGTH.refuse_above(len(line), "The design", "write repeats as in 8x3*20")
        texts = re.sub(r"\s*([x/:*])\s*(?!mean|flat)(?=\w)", r"\1", line.lower().replace("×", "x"))
        *words, last = texts.replace(",", " ").split() or [""]
        layers: list[Word] = []
        for text in words if last in READOUTS else filter(None, [*words, last]):
            number = len(layers) + 1
            if not (match := _WORD.fullmatch(text)):
                fault = "comes too early" if text in READOUTS else "is not a layer"
                raise DesignError(
                    f"At layer {number}, {quote(text)} {fault}; write each layer as "
                    f"CHANNELSxTAPS and end with mean or flat, {_EXAMPLE}.",
                    number,
                )
            channels, taps, stride, style, times = match.groups()
            repeats, room = int(times or 1), limits.LAYERS.most - len(layers)
            if not 1 <= repeats <= room:
                raise DesignError(
                    f"Layer {number} cannot be repeated {repeats:,} times; a design has "
                    f"{limits.LAYERS.span} layers.",
                    number,
                )
            size = None if taps == "all" else int(taps)
            layers += [Word(int(channels), size, int(stride or 1), style or "centred")] * repeats
        if layers and last not in READOUTS:
            message = f"The design has no readout; end it with mean or flat, {_EXAMPLE}."
            raise DesignError(message, len(layers) + 1)
        return cls(tuple(layers), last or "mean")


def _check(word: Word) -> None:
    limits.DESIGN_CHANNELS.check(word.channels)
    limits.STRIDE.check(word.stride)
    check_choice("style", word.style, STYLES)
    if word.taps is not None:
        limits.TAPS.check(word.taps)
    elif word != Word(word.channels, None):
        raise InputError("A dense layer has no stride or style; leave that out.")
