"""A setting is a dataclass field, declared once. Its keyword, flag, check and control follow.

Settings of the library are declared in `experiment/spec.py` and `table_choices.py`, and those of
the dashboard alone in `settings_table.py`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin

import numpy as np

from mdcnn.checks import check_choice, check_type
from mdcnn.errors import InputError, quote
from mdcnn.limits import Limit
from mdcnn.text import read_numbers

# A range; the choices, each with a label or something that has one; or a reader of typed text.
Rule = Limit | Mapping[str, Any] | Callable[[str], Any] | None

_ITEMS = {str: (str | Real, "names"), int: (Integral, "whole numbers"), float: (Real, "numbers")}


@dataclass(frozen=True)
class Setting:
    label: str = ""  # of its control
    help: str = ""  # Markdown
    rule: Rule = None
    control: Mapping[str, Any] = field(default_factory=dict)  # options of `ui.controls.setting`
    name: str = ""
    annotation: Any = None
    default: Any = None

    @property
    def kind(self) -> Any:
        """Its type, without None."""
        options = get_args(self.annotation) if isinstance(self.annotation, UnionType) else ()
        return next((each for each in options if each is not NoneType), self.annotation)

    @property
    def item(self) -> type | None:
        """The type of its items, if it is a list."""
        return get_args(self.kind)[0] if get_origin(self.kind) is Sequence else None

    @property
    def labels(self) -> dict[str, str]:
        choices = self.rule if isinstance(self.rule, Mapping) else {}
        return {name: str(getattr(choice, "label", choice)) for name, choice in choices.items()}

    def checked(self, value: Any) -> Any:
        """The value in plain, hashable types. One that cannot be used is refused."""
        value = value.item() if isinstance(value, np.generic) else value
        subject = f"setting {self.name}"
        if value is None and self.default is None:
            return None
        if self.item:
            return _items(subject, value, self.item)
        if isinstance(self.rule, Limit):
            self.rule.check(value)
        elif isinstance(self.rule, Mapping):
            check_choice(self.name.replace("_", " "), value, self.rule)
        elif self.kind in (str, bool):
            check_type(subject, value, self.kind, "text" if self.kind is str else "True or False")
        return value


def setting(default: Any, label: str, help: str, rule: Rule = None, **control: Any) -> Any:
    """Declare a setting."""
    return field(default=default, metadata={"setting": Setting(label, help, rule, control)})


def like(home: type, default: Any, **changes: Any) -> Any:
    """Take over the setting of this name in another class, with a default of its own."""
    return field(default=default, metadata={"home": home, "changes": changes})


def declared(home: Any) -> dict[str, Setting]:
    """The settings of a dataclass, by name."""
    return _declared(home)


@cache
def _declared(home: Any) -> dict[str, Setting]:
    found = {}
    for each in fields(home):
        known = each.metadata.get("setting", Setting())
        if "home" in each.metadata:
            known = replace(declared(each.metadata["home"])[each.name], **each.metadata["changes"])
        found[each.name] = replace(
            known, name=each.name, annotation=each.type, default=each.default
        )
    return found


@dataclass(frozen=True)
class Checked:
    """The base of a dataclass whose settings are checked when it is made."""

    def __post_init__(self) -> None:
        for name, each in declared(type(self)).items():
            object.__setattr__(self, name, each.checked(getattr(self, name)))

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From those of the values that are its own, and not None."""
        return cls(**{n: v for n, v in values.items() if n in declared(cls) and v is not None})

    @property
    def given(self) -> dict[str, Any]:
        """The settings that are not None."""
        return {name: value for name, value in vars(self).items() if value is not None}


def refuse_others(names: Iterable[str], allowed: Iterable[str]) -> None:
    for name in sorted({*names} - {*allowed}):
        raise InputError(f"The setting {quote(name)} does not apply here; leave it out.")


def _items(subject: str, value: Any, kind: type) -> tuple[Any, ...]:
    """One item stands for a list of it. Numbers may be typed text, and keep their repeats."""
    if kind is float and isinstance(value, str):
        return read_numbers(value)
    unusable = (str, bytes, Mapping, *[Set] * (kind is float))
    is_list = isinstance(value, Iterable) and not isinstance(value, unusable)
    items = list(value) if is_list and getattr(value, "shape", None) != () else [value]
    allowed, noun = _ITEMS[kind]
    for item in items:
        is_plain = not isinstance(item, bool) and not (isinstance(item, int) and abs(item) > 1e300)
        check_type(subject, item, allowed if is_plain else (), f"a list of {noun}")
    return tuple(map(kind, items) if kind is float else dict.fromkeys(map(kind, items)))
