"""What a user can choose about a table, and the questions that a file leaves to them."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, Self

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.limits import Limit
from mdcnn.setting_fields import Checked, declared, refuse_others, setting
from mdcnn.text import listing

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first"}
CODE_PAGES = {
    "cp1251": "Cyrillic",
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1252": "Western European",
}
# These choose from what the others read.
ROLES = ("predict", "inputs", "ignore", "drop_wild", "grid", "classify")
KINDS = ("numbers", "categories", "dates")
# Of `tables.examples`, here so that a menu can list them without loading the table reader.
GRID_EXAMPLES = {
    "signals": "Shifted signals",
    "shapes": "Small shapes",
    "digits": "Handwritten digits",
}


def read_grid_shape(given: object) -> tuple[int, ...]:
    """The sides of a grid given as "40", "28x28", 40 or (28, 28)."""
    text = grid_text(given) if isinstance(given, tuple | list) else str(given)
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[xX×*,]\s*([0-9]{1,9})\s*)?", text)
    sides = tuple(int(side) for side in found.groups() if side) if found else (0,)
    if not all(sides):
        raise InputError(
            f"The grid cannot be {quote(given)}; give a signal's length, such as 40, "
            "or an image's rows and columns, such as 28x28."
        )
    if prod(sides) > limits.GRID.most:
        raise InputError(
            f"The grid {grid_text(sides)} is past the limit of {limits.GRID.most:,} inputs; "
            "choose a smaller one."
        )
    return sides


def grid_text(sides: Sequence[object]) -> str:
    return "x".join(map(str, sides))


def _titled(words: Mapping[str, str]) -> dict[str, str]:
    return {word: word.capitalize() for word in words}


@dataclass(frozen=True)
class Choices(Checked):
    """What is not set is taken from the file."""

    sheet: str | None = setting(None, "Sheet", "The workbook's sheet to read.")
    encoding: str | None = setting(
        None, "Encoding", "A text file's code page, such as cp1251. Set it if letters look wrong."
    )
    separator: str | None = setting(
        None, "Separator", "What stands between cells.", _titled(SEPARATORS)
    )
    header: int | None = setting(
        None,
        "Header row",
        "The row that names the columns, or 0 if none does.",
        Limit("header row", 0, 10**9),
    )
    decimal: str | None = setting(
        None, "Decimal mark", "For numbers such as 1,234.", _titled(MARKS)
    )
    date_order: str | None = setting(
        None, "Date order", "For dates such as 01/02/2026.", DATE_ORDERS
    )
    missing: Sequence[str] = setting((), "Means missing", "Values, such as -1 or unknown.")
    not_missing: Sequence[str] = setting((), "Is not missing", "Numbers to keep, such as -999.")
    skip_rows: Sequence[int] = setting((), "Rows to leave out", "Row numbers in the file.")
    keep_rows: Sequence[int] = setting(
        (), "Rows to keep", "Rows that are data, though they look like totals, comments or titles."
    )
    invert: bool = setting(
        False, "Swap light and dark", "Turn pictures into their negatives, as for ink on paper."
    )
    numbers: Sequence[str] = setting((), "Number", "Columns to read as numbers.")
    categories: Sequence[str] = setting((), "Category", "Columns to read as categories.")
    dates: Sequence[str] = setting((), "Date", "Columns to read as dates.")
    predict: str | None = setting(
        None, "Column to predict", "The column to predict; by default the last with numbers."
    )
    inputs: Sequence[str] | None = setting(
        None,
        "From these columns",
        "The columns that the network may use. Leave out any that would not be known in advance.",
    )
    ignore: Sequence[str] = setting((), "Ignored", "Columns to leave out.")
    drop_wild: bool = setting(
        False, "", "Leave out rows with values far outside the rest of their column."
    )
    grid: str | int | tuple[int, ...] | None = setting(
        None,
        "Grid",
        "The inputs, in their order, are one signal (40) or one image, row by row (28x28). "
        "Pictures are brought to this size.",
    )
    classify: bool = setting(
        False,
        "The outcome is a class",
        "Predict a class, such as a name or a digit, not an amount.",
    )

    def __post_init__(self) -> None:
        if self.grid is not None:
            object.__setattr__(self, "grid", grid_text(read_grid_shape(self.grid)))
        super().__post_init__()

    @property
    def sides(self) -> tuple[int, ...] | None:
        """The grid, as numbers."""
        return None if self.grid is None else read_grid_shape(self.grid)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From keywords, or settings in a file. A sign such as ";" may stand for its name."""
        refuse_others(values, CHOICES)
        words = {sign: word for word, sign in (SEPARATORS | MARKS).items()}
        signs = {n: v for n in ("separator", "decimal") if isinstance(v := values.get(n), str)}
        return super().of({**values, **{name: words.get(v, v) for name, v in signs.items()}})

    @property
    def settings(self) -> dict[str, Any]:
        """The choices that were made, as plain values."""
        made = {n: v for n, v in vars(self).items() if v != getattr(Choices, n)}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in made.items()}

    @property
    def reading(self) -> "Choices":
        return Choices(**{name: v for name, v in vars(self).items() if name not in ROLES})

    def answered(self, answer: Mapping[str, Any]) -> "Choices":
        """With one of a question's answers. A list adds to what was chosen before."""
        before = self.settings
        added = {n: [*before.get(n, ()), *v] for n, v in answer.items() if CHOICES[n].item}
        return Choices.of({**before, **answer, **added})


CHOICES = declared(Choices)
READING = [name for name in CHOICES if name not in (*ROLES, *KINDS)]  # of the file as a whole
FOR_PICTURES = ("encoding", "invert")  # those of them that apply; the encoding is of a zip's names


def refuse_choices(choices: Choices, names: Sequence[str], cause: str) -> None:
    for name in names:
        if name in choices.settings:
            raise InputError(f"{cause}, so the setting {quote(name)} does not apply; leave it out.")


class Question(InputError):
    """A doubt that changes the answer, and that the file cannot settle."""

    def __init__(self, doubt: str, answers: Mapping[str, Mapping[str, Any]]) -> None:
        self.doubt, self.answers = doubt, answers  # each answer's label, and its choices
        ways = [f"{_flags(answer)} ({label})" for label, answer in answers.items()]
        super().__init__(f"{doubt}; add {listing(ways, 'or')}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Question, (self.doubt, self.answers)


def _flags(answer: Mapping[str, Any]) -> str:
    texts = {n: ",".join(map(str, v)) if CHOICES[n].item else str(v) for n, v in answer.items()}
    return " ".join(f"--{n.replace('_', '-')} {shlex.quote(text)}" for n, text in texts.items())
