"""Read a formula as a textbook would. The text is matched against a grammar, never executed.

Without brackets it can be unclear where an argument, an exponent or a divisor ends. So each formula
is read twice, ending them in one way and then in the other, and is refused if the readings differ.
"""

from mdcnn.errors import InputError
from mdcnn.targets import printing
from mdcnn.targets.expression import Expression
from mdcnn.targets.grammar import Parser
from mdcnn.targets.notation import NUMPY_SINC, tokens

_SHOWN = 70  # characters of a reading in a message


def parse(text: str, profile: bool = False) -> Expression:
    """The text as an expression in x1, x2, ..., or for a profile, in t alone."""
    first, second = _readings(tokens(text), profile)
    if first is second:
        return first
    while True:  # to the smallest part in which they differ
        pairs = [
            (a, b) for a, b in zip(first.arguments, second.arguments, strict=False) if a is not b
        ]
        if first.name != second.name or len(pairs) != 1:
            break
        first, second = pairs[0]
    texts = (printing.plain(reading, input_names(text, profile)) for reading in (first, second))
    one, other = (r if len(r) <= _SHOWN else f"{r[:_SHOWN]}…" for r in texts)
    raise InputError(f"The formula can be read in two ways; write {one} or {other}.")


def first_reading(text: str, profile: bool) -> str:
    """A formula from a file that records no notation, with brackets to say what it meant."""
    found = ["sinc" if token == NUMPY_SINC else token for token in tokens(text)]
    first, second = _readings(found, profile)
    if first is second and found == tokens(text):
        return text
    return printing.plain(first, input_names(text, profile))


def input_names(text: str, profile: bool) -> tuple[str, ...]:
    """What to call the first inputs when writing the formula back to whoever typed it."""
    return ("t",) if profile else ("x", "y", "z") * bool({"x", "y", "z"} & set(tokens(text)))


def _readings(found: list[str], profile: bool) -> list[Expression]:
    return [Parser(found, profile, is_second).whole() for is_second in (False, True)]
