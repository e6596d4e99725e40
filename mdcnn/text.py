"""Numbers and lists as they appear in sentences, and as people type them."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context

from mdcnn.errors import InputError, quote

LARGEST_CELL = 99
LEVEL = 1.1  # errors closer than this factor are a tie
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 2) -> str:
    """0.0044, 1,200 or 3.1e-07: a form that can be typed back in."""
    if 10**digits <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}"


def at_most(value: float, digits: int = 2) -> str:
    """As `number`, but rounded up: for bounds, and for figures that follow "within"."""
    if 10**digits <= value < 1e9:
        return number(math.ceil(value), digits)
    return number(float(Context(digits, ROUND_CEILING).create_decimal(str(value))), digits)


def rounded_up(value: float) -> float:
    """The number that `at_most` writes."""
    return float(at_most(value).replace(",", ""))


def count(value: int) -> str:
    """A whole number of any size, even past the range of a float."""
    if value < 10**12:
        return f"{value:,}"
    power = math.floor(math.log10(value))
    return f"{value / 10**power:.1f} × 10{str(power).translate(_RAISED)}"


def plural(amount: int, noun: str) -> str:
    return f"{count(amount)} {noun}{'' if amount == 1 else 's'}"


def inputs_text(dim: int, grid: Sequence[int] | None) -> str:
    """Such as "5 inputs" or "28×28 pictures"."""
    if grid is None:
        return plural(dim, "input")
    return f"{grid[0]}×{grid[1]} pictures" if len(grid) == 2 else f"{dim:,}-point signals"


def share_text(share: float) -> str:
    """A share of rows, such as 97.4%. Only all of them are 100%."""
    return f"{min(100 * share, 99.9) if share < 1 else 100:.1f}%".replace(".0%", "%")


def percent(share: float) -> str:
    return "under 0.001%" if share < 1e-5 else f"{number(100 * share)}%"


def compared(error: float, other: float) -> str:
    """Such as "level with" or "3.2 times better than"."""
    low, high = sorted([error, other])
    if high <= LEVEL * low:
        return "level with"
    times = f"{number(high / low)} times" if high < 1e6 * low else "far"
    return f"{times} {'better' if error < other else 'worse'} than"


def listing(items: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def read_numbers(text: str) -> tuple[float, ...]:
    """A typed list: "1, 2", "1,2" or "1 2". In "1,5; 2,5" and "1,5 2,5" the commas are decimal."""
    plain = text.replace("−", "-").strip("()[],; \t\n")
    if "." not in plain and re.search(r"\d,\d", plain) and re.search(r"[;\s]", plain):
        if re.search(r",(?!\d+(?![\d,]))", plain):
            raise InputError(
                f"In {quote(text)} a comma could be a decimal sign or a separator; "
                "write decimals with a point, or put semicolons between the numbers."
            )
        plain = plain.replace(",", ".")
    try:
        return tuple(map(float, re.split(r"[,;\s]+", plain)))
    except ValueError:
        raise InputError(
            f"{quote(text)} is not a list of numbers; write it like 1, 2, 0."
        ) from None


def read_short_list(least: int, most: int, text: str) -> tuple[float, ...]:
    """As `read_numbers`, for numbers that are each written in a cell of a picture."""
    span = f"{least} to {most}" if least < most else most
    wanted = f"give {span} numbers from −{LARGEST_CELL} to {LARGEST_CELL}"
    try:
        values = read_numbers(text)
    except InputError as error:
        raise InputError(f"{str(error).removesuffix('.')}, and {wanted}.") from None
    if not (least <= len(values) <= most and all(abs(value) <= LARGEST_CELL for value in values)):
        raise InputError(f"{quote(text)} will not fit the picture; {wanted}.")
    return values
