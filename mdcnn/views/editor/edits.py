"""What can be done to a design in the editor."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import msgspec

from mdcnn import limits
from mdcnn.design import Design, DesignError, Word
from mdcnn.errors import InputError

DENSE = "dense"  # offered beside the styles of a convolution
NUMBERS = {"channels": limits.DESIGN_CHANNELS, "taps": limits.TAPS, "stride": limits.STRIDE}
_NEW_TAPS = 3

OfDesign = Literal["set", "step", "style", "add", "copy", "remove", "move", "readout"]
OfDraft = Literal["line", "start", "recall", "undo", "redo"]  # these replace the whole design


class Edit(msgspec.Struct, frozen=True):
    """As the browser reports it."""

    kind: Literal[OfDesign, OfDraft]
    layer: int = 0  # from 1; a layer is added after it
    field: Literal["channels", "taps", "stride"] = "channels"
    amount: int = 0  # the number to set, the step to take, the place to move to, or a run's number
    text: str = ""  # a style, a readout, a line or the name of a start


def edited(design: Design, edit: Edit) -> Design:
    """A place past either end means that end, since an edit may follow one not yet drawn."""
    if edit.kind == "readout":
        return replace(design, readout=edit.text)
    words = list(design.layers)
    index = _within(edit.layer, 1, len(words)) - 1
    word = words[index]
    match edit.kind:
        case "set" | "step" if word.taps or edit.field == "channels":
            amount = edit.amount
            if edit.kind == "step":
                amount = _within(getattr(word, edit.field) + amount, 1, NUMBERS[edit.field].most)
            words[index] = word._replace(**{edit.field: amount})  # type: ignore[arg-type]
        case "style" if edit.text == DENSE:
            words[index] = Word(word.channels, None)
        case "style":
            words[index] = word._replace(taps=word.taps or _NEW_TAPS, style=edit.text)
        case "add":
            new = word._replace(taps=word.taps and _NEW_TAPS, stride=1)
            words.insert(index + (edit.layer > 0), new)
        case "copy":
            words.insert(index, word)
        case "remove" if len(words) == 1:
            raise DesignError("A design needs a layer; add another before removing this one.", 1)
        case "remove":
            del words[index]
        case "move":
            words.insert(_within(edit.amount, 1, len(words)) - 1, words.pop(index))
    return replace(design, layers=tuple(words))


def is_readable(line: str) -> bool:
    """An empty one is: it leaves the design to the other settings."""
    with suppress(InputError):
        return not line or bool(Design.parse(line))
    return False


def tidied(line: str) -> str:
    """In its usual spelling. One that cannot be read stays as it was typed."""
    return str(Design.parse(line)) if line and is_readable(line) else line


def readable_part(line: str) -> Design | None:
    """The layers that come before whatever breaks the line."""
    words: list[Word] = []
    with suppress(InputError):
        for text in line[: limits.DESIGN_LENGTH.most].replace(",", " ").split():
            more = Design.parse(f"{text} mean").layers
            limits.LAYERS.check(len(words) + len(more))
            words += more
    return Design(tuple(words)) if words else None


def _within(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)
