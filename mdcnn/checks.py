"""Refusing a value of the wrong type where it enters."""

from typing import Any

from mdcnn.errors import InputError, quote


def check_type(name: str, value: object, kind: Any, wanted: str) -> None:
    """`kind` is as for `isinstance`; `wanted` is the same in words, such as "True or False"."""
    if not isinstance(value, kind):
        raise InputError(f"The {name} cannot be {quote(value)}; give {wanted}.")
