"""Refusing a value of the wrong type where it enters."""

from collections.abc import Collection
from typing import Any

from mdcnn.errors import InputError, quote


def check_type(name: str, value: object, kind: Any, wanted: str) -> None:
    """`kind` is as for `isinstance`; `wanted` is the same in words, such as "True or False"."""
    if not isinstance(value, kind):
        raise InputError(f"The {name} cannot be {quote(value)}; give {wanted}.")


def check_choice(noun: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {noun} {quote(value)}; choose from {', '.join(choices)}.")
