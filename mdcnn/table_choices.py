"""What a user can choose about a table, and the questions that a file leaves to them."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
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
ROLES = ("predict", "inputs", "ignore", "drop_wild")  # these choose from what the others read
KINDS = ("numbers", "categories", "dates")

_MENUS = {"separator": SEPARATORS, "decimal": MARKS, "date_order": DATE_ORDERS}
_NAMES, _ROWS = (str | Integral, "column names"), (Integral, "row numbers")
_LISTS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys((*KINDS, "inputs", "ignore"), _NAMES),
    **dict.fromkeys(("skip_rows", "keep_rows"), _ROWS),
    **dict.fromkeys(("missing", "not_missing"), (str | Real, "values")),
}


@dataclass(frozen=True)
class Choices:
    """Each field is a keyword and a flag. What is not set is taken from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None  # its row; 0 if there is none
    decimal: str | None = None  # for columns whose own numbers leave it open
    date_order: str | None = None  # likewise
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    predict: str | None = None
    inputs: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    drop_wild: bool = False

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Choices":
        """Check keywords, or settings from a file."""
        return cls(**{n: _checked(n, v) for n, v in settings.items() if v is not None})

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
        added = {n: [*before.get(n, ()), *v] for n, v in answer.items() if n in _LISTS}
        return Choices.of({**before, **answer, **added})


CHOICES = tuple(field.name for field in fields(Choices))


class Question(InputError):
    """A doubt that changes the answer, and that the file cannot settle."""

    def __init__(self, doubt: str, answers: Mapping[str, Mapping[str, Any]]) -> None:
        self.doubt, self.answers = doubt, answers  # each answer's label, and its choices
        ways = [f"{_flags(answer)} ({label})" for label, answer in answers.items()]
        super().__init__(f"{doubt}; add {listing(ways, 'or')}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Question, (self.doubt, self.answers)


def _flags(answer: Mapping[str, Any]) -> str:
    texts = {n: ",".join(map(str, v)) if n in _LISTS else str(v) for n, v in answer.items()}
    return " ".join(f"--{n.replace('_', '-')} {shlex.quote(text)}" for n, text in texts.items())


def _checked(name: str, value: Any) -> Any:
    subject = f"setting {quote(name)}"
    if name not in CHOICES:
        raise InputError(f"The {subject} does not apply here; leave it out.")
    if name in _LISTS:
        kind, noun = _LISTS[name]
        is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        has_items = is_list and getattr(value, "shape", None) != ()
        items = list(value) if has_items else [value]
        for item in items:
            check_type(subject, item, () if isinstance(item, bool) else kind, f"a list of {noun}")
        return tuple(dict.fromkeys(map(int if kind is Integral else str, items)))
    if name == "header":
        is_row = isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0
        check_type(subject, value, Integral if is_row else (), "a row number, or 0 for none")
        return int(value)
    if name == "drop_wild":
        check_type(subject, value, bool, "True or False")
        return value
    check_type(subject, value, str, "text")
    if menu := _MENUS.get(name):
        value = {sign: word for word, sign in menu.items()}.get(value, value)
        if value not in menu:
            raise InputError(
                f"The {subject} cannot be {quote(value)}; choose {listing(list(menu), 'or')}."
            )
    return value
