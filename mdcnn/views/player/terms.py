"""The words that the player and the editor use, each explained once."""

from collections.abc import Iterable

MEANINGS = {
    "channel": "a row or grid of numbers",
    "cell": "one of those numbers",
    "filter": "a few weights, its taps, slid along a channel",
    "stride": "how far a filter moves at each step",
    "bias": "a number added to the sum",
    "ReLU": "turns a negative number into 0",
    "inner product": "a weighted sum of the inputs",
    "term": "one bend",
    "zigzag": "a line folded to and fro",
    "offset": "added to shield a value from ReLU",
    "parameter": "a number that training adjusts",
    "readout": "the last weighted sum, which gives the output",
}


def explained(words: Iterable[str]) -> str:
    """As one line of Markdown."""
    return " · ".join(f"**{word[0].upper()}{word[1:]}:**&nbsp;{MEANINGS[word]}" for word in words)
